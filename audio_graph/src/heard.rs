//! Which beat is being heard: the audio thread publishes the tempo and the latency, and any thread works it out.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use web_time::Instant;

use crate::command::Status;
use crate::{Sender, Transport};

/// Callbacks come unevenly, so what they say about the time is averaged over this many seconds.
const SMOOTHING: f64 = 0.5;

/// A change of more seconds than this is no jitter, and is followed at once.
const JUMP: f64 = 0.1;

struct Number(AtomicU64);

impl Number {
    fn new(number: f64) -> Self {
        Self(number.to_bits().into())
    }

    fn get(&self) -> f64 {
        f64::from_bits(self.0.load(SeqCst))
    }

    fn set(&self, number: f64) {
        self.0.store(number.to_bits(), SeqCst);
    }
}

/// Only the thread that runs the engine writes to it, and that never waits for a reader.
pub(crate) struct Heard {
    epoch: Instant,
    /// The seconds from `epoch` at which frame 0 was heard, had the sound never paused. NaN for a detached engine.
    origin: Number,
    /// The engine that this one is nested in.
    pub outer: OnceLock<Arc<Status>>,
    /// A frame of the outer engine is this one's frame `step[0] + step[1] * frame`.
    step: [Number; 2],
    /// Odd while `step` or `change` is being written.
    version: AtomicU64,
    /// The last change of tempo: its frame, its beat, the tempo before it and the tempo after, which are negative in
    /// a pause; and how often the beat has been set.
    change: [Number; 5],
    /// That count and the beat, as they were last read. Only readers take the lock.
    latest: Mutex<(f64, f64)>,
}

impl Default for Heard {
    fn default() -> Self {
        let tempo = Transport::new(1).tempo();
        Self {
            epoch: Instant::now(),
            origin: Number::new(f64::NAN),
            outer: OnceLock::new(),
            step: [0.0; 2].map(Number::new),
            version: 0.into(),
            change: [0.0, 0.0, tempo, tempo, 0.0].map(Number::new),
            latest: Mutex::default(),
        }
    }
}

impl Heard {
    /// Notes that the transport has changed at this frame.
    pub fn follow(&self, frame: u64, transport: &Transport, has_jumped: bool) {
        let (frame, pace) = transport.stop().map_or((frame, 1.0), |stop| (stop.max(frame), -1.0));
        let [last, _, before, after, jumps] = self.change.each_ref().map(Number::get);
        let before = if last >= frame as f64 { before } else { after };
        let change = [
            frame as f64,
            transport.beat_at(frame),
            before,
            pace * transport.tempo(),
            jumps + f64::from(has_jumped),
        ];
        self.write(self.change.iter().zip(change));
    }

    /// Notes that the sound at `position` will be heard `wait` after `now`. This counts as much as the
    /// `span` of sound that it comes with is long. All are in seconds.
    pub fn set_time(&self, position: f64, now: Instant, wait: f64, span: f64) {
        let (old, new) = (self.origin.get(), (now - self.epoch).as_secs_f64() + wait - position);
        let is_jitter = (new - old).abs() < JUMP;
        self.origin.set(if is_jitter { old + (new - old) * (span / SMOOTHING).min(1.0) } else { new });
    }

    /// Notes how the frames of a nested engine follow from those of the outer one.
    pub fn keep_step(&self, offset: f64, speed: f64) {
        self.write(self.step.iter().zip([offset, speed]));
    }

    fn write<'a>(&self, numbers: impl Iterator<Item = (&'a Number, f64)>) {
        self.version.fetch_add(1, SeqCst);
        numbers.for_each(|(place, number)| place.set(number));
        self.version.fetch_add(1, SeqCst);
    }

    /// Reads numbers that were written together.
    fn read<const N: usize>(&self, numbers: &[Number; N]) -> [f64; N] {
        loop {
            let (version, values) = (self.version.load(SeqCst), numbers.each_ref().map(Number::get));
            if version.is_multiple_of(2) && version == self.version.load(SeqCst) {
                return values;
            }
            std::thread::yield_now();
        }
    }

    /// The frame that is being heard, of the `made` that there are.
    pub fn frame(&self, made: u64, rate: f64) -> f64 {
        let frame = match self.outer.get() {
            Some(outer) => {
                let [offset, speed] = self.read(&self.step);
                offset + speed * outer.heard.frame(outer.frame.load(SeqCst), rate)
            }
            None => (self.epoch.elapsed().as_secs_f64() - self.origin.get()) * rate,
        };
        // `min` passes over NaN.
        frame.min(made as f64).max(0.0)
    }

    /// The beat and the tempo at a frame, and how often the beat has been set.
    pub fn at(&self, frame: f64, rate: f64) -> (f64, f64, f64) {
        let [start, beat, before, after, jumps] = self.read(&self.change);
        let tempo = if frame < start { before } else { after };
        (beat + (frame - start) * tempo.max(0.0) / (60.0 * rate), tempo.abs(), jumps)
    }
}

impl Sender {
    /// The beat that is being heard now.
    ///
    /// It allows for the [latency](Sender::latency), moves on between callbacks, and goes back only when it is [set](Sender::set_beat). For a
    /// detached engine, it is the beat at [`Sender::frame`].
    pub fn beat(&self) -> f64 {
        let mut latest = self.status.heard.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let (beat, _, jumps) = self.beat_and_tempo();
        *latest = (jumps, beat.max(if jumps == latest.0 { latest.1 } else { 0.0 }));
        latest.1
    }

    /// The beats a minute that are being heard now.
    pub fn tempo(&self) -> f64 {
        self.beat_and_tempo().1
    }

    /// How far the engine is ahead of what is heard, as the device reports it. Zero for a detached engine.
    pub fn latency(&self) -> Duration {
        let (made, rate) = (self.frame(), f64::from(self.rate()));
        Duration::from_secs_f64((made as f64 - self.status.heard.frame(made, rate)) / rate)
    }

    fn beat_and_tempo(&self) -> (f64, f64, f64) {
        let (heard, rate) = (&self.status.heard, f64::from(self.rate()));
        heard.at(heard.frame(self.frame(), rate), rate)
    }
}
