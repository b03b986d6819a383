//! What runs on a device's own thread. It never waits, allocates, frees or logs.

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use cpal::{FromSample, Sample};

use super::converter::Converter;
use super::host::QUIRKS;
use super::stage::Stage;
use super::underruns::UnderrunDetector;
use crate::device::limiter::Limiter;

/// How many frames are turned into the device's format at a time.
const CHUNK: usize = 512;

/// A device that joins a running engine fades in over this many seconds.
const FADE_IN: f32 = 0.005;

/// What a callback and the supervisor tell each other.
#[derive(Default)]
pub(super) struct Signs {
    /// Whether this callback is the one to run the engine. Otherwise it gives silence.
    pub has_turn: AtomicBool,
    pub calls: AtomicU64,
    /// The most sound that one call has asked for, in microseconds.
    pub longest: AtomicU64,
}

pub(super) struct Callback {
    stage: Arc<Stage>,
    signs: Arc<Signs>,
    rate: u32,
    channels: usize,
    converter: Option<Converter>,
    limiter: Limiter,
    floats: Vec<f32>,
    fade: f32,
    underruns: UnderrunDetector,
}

impl Callback {
    pub fn new(
        stage: Arc<Stage>,
        signs: Arc<Signs>,
        engine_rate: u32,
        rate: u32,
        channels: usize,
    ) -> Result<Self, String> {
        let converter =
            (rate != engine_rate).then(|| Converter::new(engine_rate, rate, channels)).transpose()?;
        let (limiter, floats) = (Limiter::new(rate), vec![0.0; CHUNK * channels]);
        let underruns = UnderrunDetector::default();
        Ok(Self { stage, signs, rate, channels, converter, limiter, floats, fade: 0.0, underruns })
    }

    /// `latency` is how long it will be until the first of these samples is heard.
    pub fn fill<S: Sample + FromSample<f32>>(&mut self, samples: &mut [S], latency: Duration) {
        let began = Instant::now();
        let seconds = (samples.len() / self.channels) as f64 / f64::from(self.rate);
        self.signs.longest.fetch_max((seconds * 1e6) as u64, Ordering::Relaxed);
        self.signs.calls.fetch_add(1, Ordering::Relaxed);
        samples.fill(S::EQUILIBRIUM);

        let mut place = self.signs.has_turn.load(Ordering::Relaxed).then(|| self.stage.enter()).flatten();
        let Some(engine) = place.as_deref_mut().and_then(Option::as_mut) else {
            self.fade = 0.0;
            self.underruns = UnderrunDetector::default();
            return;
        };
        let wait = latency.as_secs_f64() + self.converter.as_ref().map_or(0.0, Converter::backlog);
        engine.will_be_heard(began, wait, if self.fade == 0.0 { f64::INFINITY } else { seconds });
        engine.set_channels(self.channels);
        if engine.frame() == 0 {
            self.fade = 1.0;
        }

        let (whole, step) =
            (samples.len() / self.channels * self.channels, 1.0 / (FADE_IN * self.rate as f32));
        for chunk in samples[..whole].chunks_mut(self.floats.len()) {
            let floats = &mut self.floats[..chunk.len()];
            match &mut self.converter {
                Some(converter) => converter.fill(engine, floats),
                None => engine.fill(floats),
            }
            for (frame, floats) in chunk.chunks_mut(self.channels).zip(floats.chunks_mut(self.channels)) {
                self.limiter.limit(floats);
                self.fade = (self.fade + step).min(1.0);
                for (sample, float) in frame.iter_mut().zip(floats) {
                    // An integer format has no 1: it would wrap around.
                    *sample = S::from_sample((*float * self.fade).min(1.0_f32.next_down()));
                }
            }
        }
        let ready = Instant::now();
        self.stage.note_load(ready - began, seconds);
        if QUIRKS.hides_underruns
            && self.underruns.note(ready, began + latency, Duration::from_secs_f64(seconds))
        {
            self.stage.underruns.fetch_add(1, Ordering::Relaxed);
        }
    }
}
