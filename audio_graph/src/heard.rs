//! Which beat is being heard: the audio thread publishes the tempo and the latency, and any thread works it out.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::{Duration, Instant};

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
    /// Odd while `change` is being written.
    version: AtomicU64,
    /// The last change of tempo: its frame, its beat, the tempo before it and the tempo after.
    change: [Number; 4],
    /// The bits of the greatest beat that has been read. Numbers that are not negative sort as their bits do.
    latest: AtomicU64,
}

impl Default for Heard {
    fn default() -> Self {
        let tempo = Transport::new(1).tempo();
        Self {
            epoch: Instant::now(),
            origin: Number::new(f64::NAN),
            version: 0.into(),
            change: [0.0, 0.0, tempo, tempo].map(Number::new),
            latest: 0.into(),
        }
    }
}

impl Heard {
    /// Notes that the transport's tempo has changed at this frame.
    pub fn set_tempo(&self, frame: u64, transport: &Transport) {
        let [last, _, before, after] = self.change.each_ref().map(Number::get);
        let before = if last == frame as f64 { before } else { after };
        let change = [frame as f64, transport.beat_at(frame), before, transport.tempo()];
        self.version.fetch_add(1, SeqCst);
        self.change.iter().zip(change).for_each(|(place, number)| place.set(number));
        self.version.fetch_add(1, SeqCst);
    }

    /// Notes that the sound at `position` will be heard `wait` after `now`. This counts as much as the
    /// `span` of sound that it comes with is long. All are in seconds.
    pub fn set_time(&self, position: f64, now: Instant, wait: f64, span: f64) {
        let (old, new) = (self.origin.get(), (now - self.epoch).as_secs_f64() + wait - position);
        let is_jitter = (new - old).abs() < JUMP;
        self.origin.set(if is_jitter { old + (new - old) * (span / SMOOTHING).min(1.0) } else { new });
    }

    /// The frame that is being heard, of the `made` that there are.
    fn frame(&self, made: u64, rate: f64) -> f64 {
        // `min` passes over NaN.
        ((self.epoch.elapsed().as_secs_f64() - self.origin.get()) * rate).min(made as f64).max(0.0)
    }

    /// The beat and the tempo at a frame.
    fn at(&self, frame: f64, rate: f64) -> (f64, f64) {
        loop {
            let version = self.version.load(SeqCst);
            let [start, beat, before, after] = self.change.each_ref().map(Number::get);
            if version.is_multiple_of(2) && version == self.version.load(SeqCst) {
                let tempo = if frame < start { before } else { after };
                return (beat + (frame - start) * tempo / (60.0 * rate), tempo);
            }
            std::thread::yield_now();
        }
    }
}

impl Sender {
    /// The beat that is being heard now, counted from the engine's start.
    ///
    /// It allows for the [latency](Sender::latency), moves on between callbacks, and never goes back. For a
    /// detached engine, it is the beat at [`Sender::frame`].
    pub fn beat(&self) -> f64 {
        let beat = self.beat_and_tempo().0;
        let bits = if beat > 0.0 { beat.to_bits() } else { 0 };
        f64::from_bits(self.status.heard.latest.fetch_max(bits, Relaxed).max(bits))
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

    fn beat_and_tempo(&self) -> (f64, f64) {
        let (heard, rate) = (&self.status.heard, f64::from(self.rate()));
        heard.at(heard.frame(self.frame(), rate), rate)
    }
}
