//! Recorded sound: all of it in memory, or its start and where to find the rest.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use patchlight_files::{Error, Files, Result};

use super::decoder::Decoder;
use super::stream::HEAD;
use crate::{CHANNEL_LIMIT, Sound};

const RATES: RangeInclusive<u32> = 1_000..=768_000;

pub(crate) struct Clip {
    pub name: Arc<str>,
    pub rate: u32,
    pub frames: u64,
    /// By channel. A streamed clip has only its head here, so that it can start and loop with no wait.
    pub samples: Vec<Vec<f32>>,
    /// The file of a streamed clip.
    pub origin: Option<(Files, PathBuf)>,
    pub flaw: Option<&'static str>,
    pub fingerprint: u64,
    whole: OnceLock<Option<Arc<Clip>>>,
}

impl Clip {
    pub fn load(files: &Files, path: &Path) -> Result<Self> {
        let mut decoder = Decoder::open(files, path)?;
        let limit = Sound::SAMPLE_LIMIT / decoder.channels;
        let samples = decoder.read(limit + 1);
        if samples[0].len() > limit {
            return Err(Error::in_file(path, "decoded, it takes more than the limit of 1 GiB; stream it"));
        }
        Self::of_file(path, &decoder, samples)
    }

    pub fn stream(files: &Files, path: &Path) -> Result<Self> {
        let mut decoder = Decoder::open(files, path)?;
        let head = decoder.read(HEAD);
        decoder.go_to_end()?;
        let mut clip = Self::of_file(path, &decoder, head)?;
        clip.origin = (clip.frames > HEAD as u64).then(|| (files.clone(), path.into()));
        Ok(clip)
    }

    pub fn from_samples(samples: &[f32], channels: usize, rate: u32) -> Result<Self, String> {
        check_format(channels, rate)?;
        if samples.is_empty() {
            return Err("a sound needs at least one sample".into());
        }
        if !samples.len().is_multiple_of(channels) {
            return Err(format!("{} samples do not make whole frames of {channels} channels", samples.len()));
        }
        if samples.len() > Sound::SAMPLE_LIMIT {
            return Err(format!("a sound has at most {} samples", Sound::SAMPLE_LIMIT));
        }
        if let Some(at) = samples.iter().position(|sample| !sample.is_finite()) {
            return Err(format!("sample {at} is {}", samples[at]));
        }
        let channel = |channel| samples[channel..].iter().step_by(channels).copied().collect();
        let frames = (samples.len() / channels) as u64;
        Ok(Self::new("(samples)", rate, frames, (0..channels).map(channel).collect()))
    }

    pub fn channels(&self) -> usize {
        self.samples.len()
    }

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }

    /// The same clip with nothing left to stream, unless that is too large or cannot be read.
    pub fn in_memory(self: &Arc<Self>) -> Option<Arc<Self>> {
        let Some((files, path)) = &self.origin else { return Some(self.clone()) };
        let load = || Self::load(files, path).ok().filter(|whole| whole.channels() == self.channels());
        self.whole.get_or_init(|| load().map(Arc::new)).clone()
    }

    /// The decoder stands at the end of the file.
    fn of_file(path: &Path, decoder: &Decoder, mut samples: Vec<Vec<f32>>) -> Result<Self> {
        if samples[0].is_empty() {
            return Err(Error::in_file(path, "it has no samples: its data is empty or cannot be decoded"));
        }
        samples.iter_mut().for_each(Vec::shrink_to_fit);
        let clip = Self::new(&path.display().to_string(), decoder.rate, decoder.position(), samples);
        Ok(Self { flaw: decoder.flaw, ..clip })
    }

    fn new(name: &str, rate: u32, frames: u64, samples: Vec<Vec<f32>>) -> Self {
        let bits: Vec<&[u32]> = samples.iter().map(|channel| bytemuck::cast_slice(channel)).collect();
        let fingerprint = foldhash::quality::FixedState::default().hash_one((name, rate, frames, bits));
        let whole = OnceLock::new();
        Self { name: name.into(), rate, frames, samples, origin: None, flaw: None, fingerprint, whole }
    }
}

pub(super) fn check_format(channels: usize, rate: u32) -> Result<(), String> {
    if !RATES.contains(&rate) {
        return Err(format!(
            "a sound's sample rate is from {} to {} Hz, not {rate}",
            RATES.start(),
            RATES.end()
        ));
    }
    if !(1..=CHANNEL_LIMIT).contains(&channels) {
        return Err(format!("a sound has from 1 to {CHANNEL_LIMIT} channels, not {channels}"));
    }
    Ok(())
}
