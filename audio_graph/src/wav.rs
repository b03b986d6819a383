//! An engine's output as a file.

use std::io;
use std::path::Path;

use crate::{Engine, Error, Result};

/// A WAV file counts its bytes in 32 bits.
const SAMPLE_LIMIT: u64 = (u32::MAX as u64 - 128) / 4;

/// Below this a sound has ended: 100 dB under full scale.
const SILENCE: f32 = 1e-5;

/// A sound that goes on this many seconds after the last thing that could start it is taken to be endless.
const PATIENCE: u64 = 120;

/// Writes interleaved samples as a 32-bit float WAV file. If that fails, what was at `path` stays as it was.
pub fn save_wav(path: impl AsRef<Path>, samples: &[f32], channels: usize, rate: u32) -> Result<()> {
    write(path.as_ref(), channels, rate, samples.len() as u64, |push| push(samples))
}

impl Engine {
    /// Writes the next `frames` frames as a 32-bit float WAV file. If that fails, what was at `path` stays as it was.
    pub fn save_wav(&mut self, path: impl AsRef<Path>, frames: u64) -> Result<()> {
        self.save_wav_with(path, frames, 4096, drop)
    }

    /// The same, asking for `block` frames at a time as a device would. `progress` is told how many are done.
    pub fn save_wav_with(
        &mut self,
        path: impl AsRef<Path>,
        frames: u64,
        block: usize,
        mut progress: impl FnMut(u64),
    ) -> Result<()> {
        let (channels, block) = (self.channels(), (block as u64).clamp(1, frames.clamp(1, 1 << 24)));
        write(path.as_ref(), channels, self.rate(), frames.saturating_mul(channels as u64), |push| {
            let mut samples = vec![0.0; block as usize * channels];
            for done in (0..frames).step_by(block as usize) {
                let count = block.min(frames - done);
                let samples = &mut samples[..count as usize * channels];
                self.fill(samples);
                push(samples)?;
                progress(done + count);
            }
            Ok(())
        })
    }

    /// Runs until the sound has ended, and returns how many frames that took. `None` if it never would.
    ///
    /// A sound has ended when no command is waiting, no node has more to play, and it has been silent for longer
    /// than its nodes' tails. One that still goes on two minutes after the last command counts as endless.
    pub fn run_to_end(&mut self) -> Option<u64> {
        self.receive();
        let ((horizon, tail), rate, start) = (self.outlook(), u64::from(self.rate()), self.frame());
        let horizon = Some(horizon).filter(|horizon| horizon.is_finite())?.ceil() as u64;
        let (mut samples, mut end) = (vec![0.0; 1024 * self.channels()], horizon.max(start));
        while self.frame() < self.silent_since(end).saturating_add(tail).saturating_add(rate) {
            let first = self.frame();
            self.fill(&mut samples);
            if let Some(last) = samples.iter().rposition(|sample| sample.abs() > SILENCE) {
                end = end.max(first + (last / self.channels()) as u64 + 1);
            }
            if end > horizon.max(start).saturating_add(tail).saturating_add(PATIENCE * rate) {
                return None;
            }
        }
        Some(end - start)
    }
}

type Push<'a> = &'a mut dyn FnMut(&[f32]) -> io::Result<()>;

fn write(
    path: &Path,
    channels: usize,
    rate: u32,
    samples: u64,
    fill: impl FnOnce(Push<'_>) -> io::Result<()>,
) -> Result<()> {
    if samples > SAMPLE_LIMIT {
        let most = SAMPLE_LIMIT / channels.max(1) as u64 / u64::from(rate.max(1));
        return Err(Error::Invalid(format!("a WAV file holds 4 GiB, which is {most} seconds of this sound")));
    }
    if !crate::RATES.contains(&rate) || !(1..=64).contains(&channels) {
        return Err(Error::Invalid(format!("cannot write {channels} channels at {rate} Hz")));
    }
    let spec = hound::WavSpec {
        channels: channels as u16,
        sample_rate: rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    Ok(patchlight_files::save(path, |file| {
        let mut writer = hound::WavWriter::new(file, spec).map_err(io::Error::other)?;
        fill(&mut |samples| {
            samples.iter().try_for_each(|&sample| writer.write_sample(sample)).map_err(io::Error::other)
        })?;
        writer.finalize().map_err(io::Error::other)
    })?)
}
