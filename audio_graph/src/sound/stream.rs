//! A thread that decodes a file ahead of where it is being played.
//!
//! The two sides share a ring of pages, each marked with its number in the file. The reader only says where it is,
//! and the thread fills the pages from there on. So a loop, a jump and a stall are all the same thing, and the
//! reader's place never depends on what the thread has managed.
//!
//! Where there are no threads, as in a browser, the reader fills each page as it waits for it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, fence};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use super::Clip;
use super::decoder::Decoder;
use crate::platform::HAS_THREADS;

/// In frames.
pub(super) const PAGE: usize = 4096;

/// The ring holds 2.7 seconds at 48 kHz.
const PAGES: u64 = 32;

/// The frames at the start of a file, and at each loop point, that are always in memory. The thread has that long to catch up.
pub(super) const HEAD: usize = 8 * PAGE;

/// How often the thread looks at the reader's place. Waking it would be a system call on the audio thread.
const POLL: Duration = Duration::from_millis(15);

const NO_PAGE: u64 = u64::MAX;

const STALLED: &str = "the stream fell behind, and was silent for a while";
const BROKEN: &str = "the streamed file can no longer be read";

pub(super) struct Stream {
    ring: Arc<Ring>,
    filler: Filler,
}

enum Filler {
    Thread(Thread),
    Reader(Box<Mutex<Worker>>),
}

struct Ring {
    pages: Vec<Page>,
    /// The page that is being read.
    wanted: AtomicU64,
    /// Set by either side, when no more pages will come.
    closed: AtomicBool,
}

struct Page {
    number: AtomicU64,
    /// One channel after another.
    samples: Vec<AtomicU32>,
}

impl Stream {
    /// The bytes of its ring, for each channel.
    pub const MEMORY: usize = PAGES as usize * PAGE * size_of::<f32>();

    pub fn start(clip: &Arc<Clip>, frame: u64) -> Self {
        let page = |_| Page {
            number: NO_PAGE.into(),
            samples: (0..PAGE * clip.channels()).map(|_| AtomicU32::new(0)).collect(),
        };
        let ring = Arc::new(Ring {
            pages: (0..PAGES).map(page).collect(),
            wanted: (frame / PAGE as u64).into(),
            closed: false.into(),
        });
        let worker = || Worker { ring: ring.clone(), clip: clip.clone(), decoder: None };
        let filler = if HAS_THREADS {
            let worker = worker();
            let thread = thread::Builder::new().name("sound stream".into()).spawn(move || worker.run());
            thread.ok().map(|thread| Filler::Thread(thread.thread().clone()))
        } else {
            None
        };
        Self { filler: filler.unwrap_or_else(|| Filler::Reader(Box::new(worker().into()))), ring }
    }

    /// Tells the thread where the reader is.
    pub fn want(&self, frame: u64) {
        self.ring.wanted.store(frame / PAGE as u64, Release);
    }

    /// Returns once the thread has decoded this frame, or has given up.
    pub fn wait_for(&self, frame: u64) {
        let number = frame / PAGE as u64;
        while self.ring.page(number).number.load(Acquire) != number && !self.ring.closed.load(Acquire) {
            match &self.filler {
                Filler::Thread(thread) => {
                    thread.unpark();
                    thread::sleep(Duration::from_micros(100));
                }
                Filler::Reader(worker) => {
                    if worker.lock().unwrap_or_else(PoisonError::into_inner).fill(number).is_none() {
                        self.close();
                    }
                }
            }
        }
    }

    /// Copies frames that lie within one page. If that fails, `out` holds leftovers.
    pub fn read(&self, channel: usize, frame: u64, out: &mut [f32]) -> Result<(), &'static str> {
        let number = frame / PAGE as u64;
        let page = self.ring.page(number);
        if page.number.load(Acquire) == number {
            let samples = &page.samples[channel * PAGE + (frame % PAGE as u64) as usize..];
            out.iter_mut().zip(samples).for_each(|(out, sample)| *out = f32::from_bits(sample.load(Relaxed)));
            // Just after a jump, the thread may be writing over this page for the old place.
            fence(Acquire);
            if page.number.load(Relaxed) == number {
                return Ok(());
            }
        }
        Err(if self.ring.closed.load(Acquire) { BROKEN } else { STALLED })
    }

    /// Lets the thread end. It frees nothing, so the audio thread can call it.
    pub fn close(&self) {
        self.ring.closed.store(true, Release);
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.close();
    }
}

impl Ring {
    fn page(&self, number: u64) -> &Page {
        &self.pages[(number % PAGES) as usize]
    }
}

struct Worker {
    ring: Arc<Ring>,
    clip: Arc<Clip>,
    decoder: Option<Decoder>,
}

impl Worker {
    fn run(mut self) -> Option<()> {
        let (ring, clip) = (self.ring.clone(), self.clip.clone());
        while !ring.closed.load(Acquire) {
            let first =
                (ring.wanted.load(Acquire)..).find(|number| clip.held(number * PAGE as u64).is_none())?;
            let mut ahead = first..(first + PAGES).min(clip.frames.div_ceil(PAGE as u64));
            match ahead.find(|&number| ring.page(number).number.load(Relaxed) != number) {
                Some(number) => self.fill(number)?,
                None => thread::park_timeout(POLL),
            }
        }
        Some(())
    }

    fn fill(&mut self, number: u64) -> Option<()> {
        let decoder = match &mut self.decoder {
            Some(decoder) => decoder,
            none => none.insert(Decoder::new(self.clip.origin.as_ref()?).ok()?),
        };
        let start = number * PAGE as u64;
        decoder.go_to(start).ok()?;
        let (samples, page) = (decoder.read(PAGE).ok()?, self.ring.page(number));
        if (samples[0].len() as u64) < (self.clip.frames - start).min(PAGE as u64) {
            return None;
        }
        page.number.store(NO_PAGE, Relaxed);
        fence(Release);
        for (channel, samples) in page.samples.chunks(PAGE).zip(samples) {
            channel.iter().zip(samples).for_each(|(to, sample)| to.store(sample.to_bits(), Relaxed));
        }
        page.number.store(number, Release);
        Some(())
    }
}

/// However the thread ends, or fails to start, nobody must go on waiting for it.
impl Drop for Worker {
    fn drop(&mut self) {
        self.ring.closed.store(true, Release);
    }
}
