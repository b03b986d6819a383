//! Output through cpal.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, FromSample, SampleFormat, SizedSample, StreamConfig, SupportedBufferSize};

use crate::{Engine, Error, Result};

/// The callback size that is asked for: about 10 ms. Devices take it as a hint.
const WANTED_FRAMES: u32 = 512;

/// Keeps a device playing.
pub(crate) struct Stream {
    _stream: cpal::Stream,
}

impl Stream {
    /// Opens the default device, and plays the engine that `make` gives for its sample rate.
    pub fn open<T>(make: impl FnOnce(u32) -> Result<(T, Engine)>) -> Result<(T, Self)> {
        let refused = |error: cpal::Error| Error::Device(error.to_string());
        let device = cpal::default_host()
            .default_output_device()
            .ok_or_else(|| Error::Device("there is none".into()))?;
        let supported = device.default_output_config().map_err(refused)?;
        let mut config = supported.config();
        if let SupportedBufferSize::Range { min, max } = *supported.buffer_size() {
            config.buffer_size = BufferSize::Fixed(WANTED_FRAMES.max(min).min(max));
        }
        let (made, mut engine) = make(config.sample_rate)?;
        engine.set_channels(config.channels.into());
        let stream = match supported.sample_format() {
            SampleFormat::F32 => build::<f32>(&device, config, engine),
            SampleFormat::F64 => build::<f64>(&device, config, engine),
            SampleFormat::I8 => build::<i8>(&device, config, engine),
            SampleFormat::I16 => build::<i16>(&device, config, engine),
            SampleFormat::I24 => build::<cpal::I24>(&device, config, engine),
            SampleFormat::I32 => build::<i32>(&device, config, engine),
            SampleFormat::U8 => build::<u8>(&device, config, engine),
            SampleFormat::U16 => build::<u16>(&device, config, engine),
            SampleFormat::U32 => build::<u32>(&device, config, engine),
            other => return Err(Error::Device(format!("it takes only {other} samples"))),
        };
        let stream = stream.map_err(refused)?;
        stream.play().map_err(refused)?;
        Ok((made, Self { _stream: stream }))
    }
}

fn build<S>(
    device: &cpal::Device,
    config: StreamConfig,
    mut engine: Engine,
) -> Result<cpal::Stream, cpal::Error>
where
    S: SizedSample + FromSample<f32>,
{
    let mut floats = vec![0.0; WANTED_FRAMES as usize * engine.channels()];
    let callback = move |samples: &mut [S], _: &cpal::OutputCallbackInfo| {
        for chunk in samples.chunks_mut(floats.len()) {
            engine.fill(&mut floats[..chunk.len()]);
            for (sample, float) in chunk.iter_mut().zip(&floats) {
                *sample = S::from_sample(float.clamp(-1.0, 1.0_f32.next_down()));
            }
        }
    };
    device.build_output_stream(config, callback, |_| {}, None)
}
