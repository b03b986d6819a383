//! Recorded sound: all of it in memory, or its start and where to find the rest.

use std::hash::BuildHasher;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use patchlight_files::{Error, Files, Result};

use super::LOUDEST;
use super::decoder::{Decoder, SoundFile};
use super::stream::{HEAD, PAGE};
use crate::replica::{Packer, Portable, Unpacker};
use crate::{CHANNEL_LIMIT, Sound};

const RATES: RangeInclusive<u32> = 1_000..=768_000;

const BAD_LOOP: &str = "the sound file's loop points mark no part of it, so a loop plays all of it";

pub(crate) struct Clip {
    pub name: Arc<str>,
    pub rate: u32,
    pub frames: u64,
    /// The frames that a loop repeats: those between the file's loop points, or all. It is never empty.
    pub looped: Range<u64>,
    /// By channel. A streamed clip has only its head here, so that it can start with no wait.
    pub samples: Vec<Vec<f32>>,
    /// The same for the places to which a streamed clip may turn at the end of a round: the start of its loop, and
    /// what follows the loop. Each has its first frame, which starts a page.
    loop_heads: Vec<(u64, Vec<Vec<f32>>)>,
    /// The file of a streamed clip.
    pub origin: Option<SoundFile>,
    pub flaw: Option<&'static str>,
    pub fingerprint: u64,
    whole: OnceLock<Option<Arc<Clip>>>,
}

impl Clip {
    pub fn load(files: &Files, path: &Path) -> Result<Self> {
        let file = SoundFile::open(files, path)?;
        let frames = file.survey.frames;
        if frames > (Sound::SAMPLE_LIMIT / file.channels) as u64 {
            let gibibytes = frames as f64 * file.channels as f64 / Sound::SAMPLE_LIMIT as f64;
            let why =
                format!("decoded, it takes {gibibytes:.1} GiB of memory, and the limit is 1 GiB; stream it");
            return Err(Error::in_file(path, why));
        }
        Self::of_file(file, frames as usize)
    }

    pub fn stream(files: &Files, path: &Path) -> Result<Self> {
        let file = SoundFile::open(files, path)?;
        let held = file.survey.frames.min(HEAD as u64);
        Self::of_file(file, held as usize)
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
        let channel = |channel| {
            samples[channel..].iter().step_by(channels).map(|x| x.clamp(-LOUDEST, LOUDEST)).collect()
        };
        let frames = (samples.len() / channels) as u64;
        Ok(Self::new("(samples)", rate, frames, 0..frames, (0..channels).map(channel).collect()))
    }

    pub fn channels(&self) -> usize {
        self.samples.len()
    }

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }

    /// Each channel from `frame` on, if that is in memory. They reach at least to the end of its page, or of the clip.
    pub fn held(&self, frame: u64) -> Option<impl Iterator<Item = &[f32]>> {
        let loop_heads = self.loop_heads.iter().map(|(start, channels)| (*start, channels));
        std::iter::once((0, &self.samples)).chain(loop_heads).find_map(|(start, channels)| {
            let (offset, length) = (frame.checked_sub(start)?, channels[0].len());
            (offset < length as u64).then(|| channels.iter().map(move |channel| &channel[offset as usize..]))
        })
    }

    /// The same clip with nothing left to stream, unless that is too large or cannot be read.
    pub fn in_memory(self: &Arc<Self>) -> Option<Arc<Self>> {
        let Some(SoundFile { files, path, .. }) = &self.origin else { return Some(self.clone()) };
        let load = || Self::load(files, path).ok().filter(|whole| whole.channels() == self.channels());
        self.whole.get_or_init(|| load().map(Arc::new)).clone()
    }

    /// Decodes the first `held` frames. Any others are left to be streamed.
    fn of_file(file: SoundFile, held: usize) -> Result<Self> {
        let frames = file.survey.frames;
        if frames == 0 {
            return Err(Error::in_file(
                &file.path,
                "it has no samples: its data is empty or cannot be decoded",
            ));
        }
        let marked =
            file.loop_points.as_ref().map_or(0..frames, |points| points.start..points.end.min(frames));
        let loop_flaw = marked.is_empty().then_some(BAD_LOOP);
        let looped = if marked.is_empty() { 0..frames } else { marked };

        let mut decoder = Decoder::new(&file)?;
        let mut read = |start: u64, count: usize| {
            decoder.go_to(start)?;
            let samples = decoder.read(count)?;
            if samples[0].len() < count {
                return Err(Error::in_file(&file.path, "it changed while it was being read"));
            }
            Ok(samples)
        };
        let samples = read(0, held)?;
        let is_streamed = frames > held as u64;
        let mut loop_heads = Vec::new();
        for point in [looped.start, looped.end] {
            if is_streamed && (1..frames).contains(&point) {
                let start = point - point % PAGE as u64;
                loop_heads.push((start, read(start, (frames - start).min((HEAD + PAGE) as u64) as usize)?));
            }
        }
        let flaw = file.survey.flaw.or(decoder.flaw).or(loop_flaw);
        let clip = Self::new(&file.path.display().to_string(), file.rate, frames, looped, samples);
        Ok(Self { flaw, loop_heads, origin: is_streamed.then(|| file.clone()), ..clip })
    }

    fn new(name: &str, rate: u32, frames: u64, looped: Range<u64>, samples: Vec<Vec<f32>>) -> Self {
        let bits: Vec<&[u32]> = samples.iter().map(|channel| bytemuck::cast_slice(channel)).collect();
        let fingerprint =
            foldhash::quality::FixedState::default().hash_one((name, rate, frames, &looped, bits));
        let (loop_heads, whole) = (Vec::new(), OnceLock::new());
        Self {
            name: name.into(),
            rate,
            frames,
            looped,
            samples,
            loop_heads,
            origin: None,
            flaw: None,
            fingerprint,
            whole,
        }
    }
}

/// Empty channels with room for this many frames. A machine that has not that much gives an error, and does not abort.
pub(super) fn reserve(channels: usize, frames: usize) -> Result<Vec<Vec<f32>>, String> {
    let mut samples = vec![Vec::new(); channels];
    let mebibytes = (channels * frames * size_of::<f32>()).div_ceil(1 << 20);
    for channel in &mut samples {
        channel
            .try_reserve_exact(frames)
            .map_err(|_| format!("there is no memory for its {mebibytes} MiB of samples"))?;
    }
    Ok(samples)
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

impl Portable for Clip {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        let starts = Vec::from_iter(self.loop_heads.iter().map(|head| head.0));
        out.put(&(
            &self.name,
            self.rate,
            self.frames,
            &self.looped,
            self.fingerprint,
            self.channels(),
            starts,
        ))?;
        let heads = self.loop_heads.iter().flat_map(|head| &head.1);
        self.samples.iter().chain(heads).try_for_each(|channel| out.put_slice(channel))?;
        self.origin.pack(out)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        let (name, rate, frames, looped, fingerprint, channels, starts): (_, _, _, _, _, usize, Vec<u64>) =
            input.take()?;
        let mut samples = || (0..channels).map(|_| input.take_slice()).collect::<Option<Vec<_>>>();
        Some(Self {
            samples: samples()?,
            loop_heads: starts.into_iter().map(|start| Some((start, samples()?))).collect::<Option<_>>()?,
            origin: Portable::unpack(input)?,
            name,
            rate,
            frames,
            looped,
            flaw: None,
            fingerprint,
            whole: OnceLock::new(),
        })
    }
}
