//! Sounds: files that are loaded or streamed, and patches that are played as files are.

mod clip;
mod deck;
mod decoder;
mod design;
mod format;
mod kernels;
mod reel;
mod speed_gate;
mod stream;
mod varispeed;

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use patchlight_files::Files;

pub(crate) use self::clip::Clip;
pub(crate) use self::deck::{Deck, Pass};
pub(crate) use self::design::Design;
pub(crate) use self::reel::Reel;
pub(crate) use self::speed_gate::SpeedGate;
pub(crate) use self::varispeed::Varispeed;
use crate::machine::Samples;
use crate::patch::NOMINAL_RATE;
use crate::program::BLOCK;
use crate::replica::{Packer, Portable, Unpacker};
use crate::{Error, Patch, RATES, Result};

/// How long a pause, a stop or a jump takes, in seconds, so that it does not pop.
pub(crate) const DECLICK: f32 = 0.005;

/// No sample of a played sound, and no gain on it, is greater: 200 dB over full scale. So their products are finite,
/// and so is the sum of all sounds.
pub(crate) const LOUDEST: f32 = 1e10;

/// Something to play: a WAV, AIFF, FLAC, Ogg Vorbis or MP3 file, plain samples, or a patch. Clones share their memory.
///
/// ```
/// # use patchlight_audio::*;
/// let click = Sound::from_samples(&[1.0, -0.5, 0.25], 1, 48_000)?;
/// let patch = Patch::new();
/// patch.output(patch.sample(&click));
/// let (_, mut engine) = Audio::detached(patch, 48_000)?;
/// assert_eq!(engine.render(4), [1.0, -0.5, 0.25, 0.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Sound(pub(crate) Content);

#[derive(Clone)]
pub(crate) enum Content {
    Clip(Arc<Clip>),
    Patch(Arc<Design>),
}

impl Sound {
    /// The most samples, over all channels, that a sound holds in memory: 1 GiB, or 46 minutes of stereo at 48 kHz.
    /// A streamed file may be longer.
    pub const SAMPLE_LIMIT: usize = 1 << 28;

    /// The most times faster than recorded that a sound plays.
    pub const SPEED_LIMIT: f32 = 16.0;

    /// Decodes a whole file into memory. A damaged file gives what it has, with a [warning](Sound::warnings). One
    /// with more than [`Sound::SAMPLE_LIMIT`] is refused before any of it is decoded.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Clip::load(files, path.as_ref())?.into())
    }

    /// Opens a file to be decoded as it plays, by a thread that lasts as long as the playing does.
    pub fn stream(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Clip::stream(files, path.as_ref())?.into())
    }

    /// A sound of these samples, with the channels interleaved.
    pub fn from_samples(samples: &[f32], channels: usize, rate: u32) -> Result<Self> {
        Clip::from_samples(samples, channels, rate).map(Self::from).map_err(Error::Invalid)
    }

    /// A sound that runs this patch from its start each time that it is played, until it falls silent.
    pub fn from_patch(patch: Patch) -> Result<Self> {
        Ok(Self(Content::Patch(Arc::new(Design::new(patch)?))))
    }

    /// How many channels it has, from 1 to 8.
    pub fn channels(&self) -> usize {
        match &self.0 {
            Content::Clip(clip) => clip.channels(),
            Content::Patch(design) => design.channels,
        }
    }

    /// Samples a second, as recorded. A patch runs at any rate, and says 48,000.
    pub fn rate(&self) -> u32 {
        self.clip().map_or(NOMINAL_RATE, |clip| clip.rate)
    }

    /// How long it lasts at speed 1. That of a patch is not known until it has been played.
    pub fn duration(&self) -> Option<Duration> {
        self.clip().ok().map(|clip| Duration::from_secs_f64(clip.seconds()))
    }

    /// What was wrong with the file, though not enough to refuse it.
    pub fn warnings(&self) -> Vec<String> {
        let clip = self.clip().ok();
        clip.and_then(|clip| Some(format!("{}: {}", clip.name, clip.flaw?))).into_iter().collect()
    }

    /// The samples of each channel, converted to `rate`. They are unchanged if the rates agree. A patch has none.
    pub fn samples_at(&self, rate: u32) -> Result<Vec<Vec<f32>>> {
        let clip = self.clip()?;
        if !RATES.contains(&rate) {
            return Err(Error::Invalid(format!("cannot convert `{}` to {rate} Hz", clip.name)));
        }
        let frames = clip.frames.saturating_mul(rate.into()).div_ceil(clip.rate.into());
        if frames > (Self::SAMPLE_LIMIT / clip.channels()) as u64 {
            return Err(Error::Invalid(format!("`{}` takes more than 1 GiB at {rate} Hz", clip.name)));
        }
        let invalid = |why: &str| Error::Invalid(format!("`{}`: {why}", clip.name));
        let mut samples = clip::reserve(clip.channels(), frames as usize).map_err(|why| invalid(&why))?;
        let mut deck = Deck::new(Reel::new(clip, false, 0), rate);
        let mut block = vec![0.0; BLOCK * clip.channels()];
        while samples[0].len() < frames as usize {
            let count = BLOCK.min(frames as usize - samples[0].len());
            let speed = Samples::Steady(1.0);
            deck.play(Pass {
                out: &mut block,
                stride: BLOCK,
                frames: 0..count,
                speed,
                heard: true,
                real_time: false,
            });
            for (channel, block) in samples.iter_mut().zip(block.chunks(BLOCK)) {
                channel.extend_from_slice(&block[..count]);
            }
        }
        deck.take_trouble().map_or(Ok(samples), |trouble| Err(invalid(trouble)))
    }

    pub(crate) fn clip(&self) -> Result<&Arc<Clip>> {
        match &self.0 {
            Content::Clip(clip) => Ok(clip),
            Content::Patch(_) => {
                Err(Error::Invalid("this takes a sound file or samples, not a patch".into()))
            }
        }
    }
}

impl From<Clip> for Sound {
    fn from(clip: Clip) -> Self {
        Self(Content::Clip(Arc::new(clip)))
    }
}

/// Two sounds that were loaded from the same samples hash alike, so a node can name one in its settings.
impl std::hash::Hash for Sound {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match &self.0 {
            Content::Clip(clip) => clip.fingerprint.hash(state),
            Content::Patch(design) => Arc::as_ptr(design).hash(state),
        }
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sound").field(&self.clip().map_or("(patch)", |clip| &clip.name)).finish()
    }
}

/// For the nodes that hold one. They take no patch.
impl Portable for Sound {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.clip().ok()?.pack(out)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Arc::unpack(input).map(|clip| Self(Content::Clip(clip)))
    }
}
