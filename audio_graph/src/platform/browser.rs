//! Output through Web Audio. A worker runs a [replica](crate::replica) of the engine, a little ahead of a worklet that plays it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::device::limiter::Limiter;
use crate::replica::{Follower, Leader, QUANTUM};
use crate::{Connection, Device, DeviceSettings, Engine, Error, Result};

pub(crate) const HAS_THREADS: bool = false;

#[wasm_bindgen(module = "/src/platform/browser/sound.js")]
extern "C" {
    type Sound;

    #[wasm_bindgen(constructor)]
    fn new(rate: Option<u32>, channels: Option<usize>, callback_frames: u32) -> Sound;
    #[wasm_bindgen(method, getter)]
    fn rate(this: &Sound) -> u32;
    #[wasm_bindgen(method, getter)]
    fn channels(this: &Sound) -> usize;
    /// Why nothing can be heard, if that is so.
    #[wasm_bindgen(method, getter)]
    fn trouble(this: &Sound) -> Option<String>;
    #[wasm_bindgen(method)]
    fn start(this: &Sound, leader: SoundLeader, worker_url: &str, worklet_url: &str);
    #[wasm_bindgen(method)]
    fn close(this: &Sound);
}

#[wasm_bindgen(module = "/src/platform/browser/feeder.js")]
extern "C" {
    #[wasm_bindgen(js_name = workerUrl)]
    fn worker_url() -> String;
}

#[wasm_bindgen(module = "/src/platform/browser/speaker.js")]
extern "C" {
    #[wasm_bindgen(js_name = workletUrl)]
    fn worklet_url() -> String;
}

/// A page sees only the device that the browser plays on.
pub(crate) fn devices() -> Result<Vec<Device>, String> {
    Ok(vec![device()])
}

fn device() -> Device {
    Device { id: "default".into(), name: "The browser's output".into() }
}

#[derive(Default)]
struct Readings {
    underruns: u64,
    load: f32,
}

/// Dropping it stops the sound and drops the engine.
pub(crate) struct Output {
    sound: Sound,
    readings: Arc<Mutex<Readings>>,
}

fn lock(readings: &Mutex<Readings>) -> MutexGuard<'_, Readings> {
    readings.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Output {
    /// Plays the engine that `make` gives for a sample rate.
    pub fn start<T>(
        settings: &DeviceSettings,
        make: impl FnOnce(u32) -> Result<(T, Engine)>,
    ) -> Result<(T, Self)> {
        settings.check()?;
        let sound = Sound::new(settings.rate, settings.channels, settings.callback_frames);
        let output = Self { sound, readings: Arc::default() };
        let (made, mut engine) = make(output.sound.rate())?;
        engine.set_channels(output.sound.channels());
        let (limiter, readings) = (Limiter::new(engine.rate()), Arc::clone(&output.readings));
        output.sound.start(
            SoundLeader { leader: Leader::new(engine), limiter, readings },
            &worker_url(),
            &worklet_url(),
        );
        Ok((made, output))
    }

    pub fn connection(&self) -> Result<Connection> {
        match self.sound.trouble() {
            Some(why) => Err(Error::Device(why)),
            None => Ok(Connection {
                device: device(),
                rate: self.sound.rate(),
                channels: self.sound.channels(),
                format: "f32".into(),
            }),
        }
    }

    pub fn underruns(&self) -> u64 {
        lock(&self.readings).underruns
    }

    pub fn load(&self) -> f32 {
        lock(&self.readings).load
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.sound.close();
    }
}

/// The next frames, interleaved and within full scale. Their number is a multiple of the quantum.
fn render(engine: &mut Engine, limiter: &mut Limiter, frames: usize) -> Vec<f32> {
    let channels = engine.channels();
    let mut samples = vec![0.0; frames * channels];
    for quantum in samples.chunks_mut(QUANTUM * channels) {
        engine.fill(quantum);
    }
    for frame in samples.chunks_mut(channels) {
        limiter.limit(frame);
    }
    samples
}

/// The page's engine, as `sound.js` sees it.
#[wasm_bindgen]
struct SoundLeader {
    leader: Leader,
    limiter: Limiter,
    readings: Arc<Mutex<Readings>>,
}

#[wasm_bindgen]
impl SoundLeader {
    #[wasm_bindgen(js_name = takeBatch)]
    pub fn take_batch(&mut self) -> Option<Vec<u8>> {
        self.leader.take_batch()
    }

    #[wasm_bindgen(getter)]
    pub fn obstacle(&self) -> Option<String> {
        self.leader.obstacle.map(String::from)
    }

    /// The follower has taken batches at these frames, and has come as far as `frame`.
    pub fn follow(&mut self, taken_at: &[f64], frame: f64) {
        for &frame in taken_at {
            self.leader.catch_up(frame as u64);
            self.leader.confirm();
        }
        self.leader.catch_up(frame as u64);
    }

    /// The next frame will be heard in `wait` seconds, and `span` seconds have been made since the last call.
    pub fn note(&mut self, wait: f64, span: f64, underruns: u32, load: f32) {
        self.leader.engine.will_be_heard(Instant::now(), wait, span);
        *lock(&self.readings) = Readings { underruns: underruns.into(), load };
    }

    /// For when there is no follower.
    pub fn render(&mut self, frames: usize) -> Vec<f32> {
        self.leader.pass_on();
        render(&mut self.leader.engine, &mut self.limiter, frames)
    }
}

/// The worker's engine, as `feeder.js` sees it.
#[wasm_bindgen]
struct SoundFollower {
    follower: Follower,
    limiter: Limiter,
}

#[wasm_bindgen]
impl SoundFollower {
    #[wasm_bindgen(constructor)]
    pub fn new(rate: u32) -> Self {
        Self { follower: Follower::default(), limiter: Limiter::new(rate) }
    }

    #[expect(unsafe_code, reason = "see the safety comment")]
    pub fn receive(&mut self, batch: Vec<u8>) -> bool {
        // SAFETY: the worker runs the page's own module, and is sent that page's leader's batches, in their order.
        unsafe { self.follower.receive(batch) }.is_some()
    }

    pub fn render(&mut self, frames: usize) -> Vec<f32> {
        self.follower
            .engine
            .as_mut()
            .map_or_else(Vec::new, |engine| render(engine, &mut self.limiter, frames))
    }
}
