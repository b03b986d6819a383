//! Brings the engine's samples to a device's rate.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters, WindowFunction};

use crate::Engine;
use crate::device::limiter::tame;

/// How many of the device's frames are made at a time.
const CHUNK: usize = 128;

/// The length of the filter, in samples of the lower rate.
const TAPS: usize = 128;

pub(super) struct Converter {
    resampler: Async<f32>,
    channels: usize,
    device_rate: f64,
    input: Vec<f32>,
    output: Vec<f32>,
    /// How many samples of `output` have been handed out.
    taken: usize,
}

impl Converter {
    pub fn new(engine_rate: u32, device_rate: u32, channels: usize) -> Result<Self, String> {
        let ratio = f64::from(device_rate) / f64::from(engine_rate);
        let taps = (TAPS as f64 / ratio.min(1.0)) as usize;
        let filter = SincInterpolationParameters::new(taps, WindowFunction::BlackmanHarris2);
        let resampler = Async::new_sinc(ratio, 1.0, &filter, CHUNK, channels, FixedAsync::Output)
            .map_err(|error| format!("cannot resample to {device_rate} Hz: {error}"))?;
        let (input, output) =
            (vec![0.0; resampler.input_frames_max() * channels], vec![0.0; CHUNK * channels]);
        Ok(Self { resampler, channels, device_rate: device_rate.into(), input, taken: output.len(), output })
    }

    /// The seconds of sound that the engine has made and that have not come out yet.
    pub fn backlog(&self) -> f64 {
        (self.resampler.output_delay() + (self.output.len() - self.taken) / self.channels) as f64
            / self.device_rate
    }

    pub fn fill(&mut self, engine: &mut Engine, mut samples: &mut [f32]) {
        while !samples.is_empty() {
            if self.taken == self.output.len() {
                self.taken = 0;
                if self.convert(engine).is_none() {
                    self.output.fill(0.0);
                }
            }
            let count = samples.len().min(self.output.len() - self.taken);
            let (chunk, rest) = samples.split_at_mut(count);
            chunk.copy_from_slice(&self.output[self.taken..][..count]);
            (self.taken, samples) = (self.taken + count, rest);
        }
    }

    fn convert(&mut self, engine: &mut Engine) -> Option<()> {
        let frames = self.resampler.input_frames_next();
        let input = self.input.get_mut(..frames * self.channels)?;
        engine.fill(input);
        tame(input);
        let input = InterleavedSlice::new(&*input, self.channels, frames).ok()?;
        let mut output = InterleavedSlice::new_mut(&mut self.output[..], self.channels, CHUNK).ok()?;
        self.resampler.process_into_buffer(&input, &mut output, None).ok().map(drop)
    }
}
