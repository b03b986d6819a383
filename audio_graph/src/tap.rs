//! A look at a signal from the game's thread.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering};

use realfft::RealFftPlanner;

use crate::CHANNEL_LIMIT;
use crate::machine::Samples;

/// Twice what can be read, so that the audio thread writes far from where a reader is.
const RING_FRAMES: usize = 2 * Tap::FRAME_LIMIT;

/// The latest samples of one node: a meter, a scope and a spectrum. Any thread can read it, and none waits.
#[derive(Clone)]
pub struct Tap {
    pub(crate) ring: Arc<Ring>,
    pub(crate) rate: u32,
}

/// How loud a [`Tap`] has been, as linear levels over all its channels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The greatest magnitude.
    pub peak: f32,
    /// The root of the mean square.
    pub rms: f32,
}

pub(crate) struct Ring {
    samples: Vec<AtomicU32>,
    channels: AtomicUsize,
    /// The frame after the last one written.
    end: AtomicU64,
}

impl Ring {
    pub fn new() -> Self {
        let samples = (0..CHANNEL_LIMIT * RING_FRAMES).map(|_| AtomicU32::new(0)).collect();
        Self { samples, channels: AtomicUsize::new(1), end: AtomicU64::new(0) }
    }

    pub fn write<'a>(&self, start: u64, frames: usize, channels: impl ExactSizeIterator<Item = Samples<'a>>) {
        self.channels.store(channels.len(), Ordering::Relaxed);
        for (channel, samples) in channels.enumerate() {
            for frame in 0..frames {
                self.at(channel, start + frame as u64).store(samples.get(frame).to_bits(), Ordering::Relaxed);
            }
        }
        self.end.store(start + frames as u64, Ordering::Release);
    }

    fn at(&self, channel: usize, frame: u64) -> &AtomicU32 {
        &self.samples[channel * RING_FRAMES + frame as usize % RING_FRAMES]
    }
}

impl Tap {
    /// The most frames that can be read back.
    pub const FRAME_LIMIT: usize = 8192;

    /// How many channels the signal has.
    pub fn channels(&self) -> usize {
        self.ring.channels.load(Ordering::Relaxed)
    }

    /// The level over the last 50 ms.
    pub fn level(&self) -> Level {
        let frames = self.rate as usize / 20;
        let samples: Vec<f32> =
            (0..self.channels()).flat_map(|channel| self.channel(channel, frames)).collect();
        let power = samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len().max(1) as f32;
        Level { peak: samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak)), rms: power.sqrt() }
    }

    /// The latest frames of one channel, oldest first. A channel that the signal lacks gives its last one.
    pub fn channel(&self, channel: usize, frames: usize) -> Vec<f32> {
        self.read(channel.min(self.channels() - 1), self.ring.end.load(Ordering::Acquire), frames).collect()
    }

    /// The latest frames, oldest first, as the mean of the channels.
    pub fn scope(&self, frames: usize) -> Vec<f32> {
        let (channels, end) = (self.channels(), self.ring.end.load(Ordering::Acquire));
        let mut mean = vec![0.0; frames.min(Self::FRAME_LIMIT)];
        for channel in 0..channels {
            mean.iter_mut()
                .zip(self.read(channel, end, frames))
                .for_each(|(mean, sample)| *mean += sample / channels as f32);
        }
        mean
    }

    /// The amplitude in each of `bins` equal bands from 0 Hz to half the sample rate, through a Hann window.
    ///
    /// A sine in the middle of a band reads as its own amplitude. There are at most half of
    /// [`Tap::FRAME_LIMIT`] bins.
    pub fn spectrum(&self, bins: usize) -> Vec<f32> {
        let mut samples = self.scope(bins.saturating_mul(2));
        let size = samples.len();
        for (index, sample) in samples.iter_mut().enumerate() {
            *sample *= 1.0 - (std::f32::consts::TAU * index as f32 / size as f32).cos();
        }
        let transform = RealFftPlanner::new().plan_fft_forward(size.max(2));
        let mut bands = transform.make_output_vec();
        match transform.process(&mut samples, &mut bands) {
            Ok(()) => bands[..size / 2].iter().map(|band| band.norm() * 2.0 / size as f32).collect(),
            Err(_) => Vec::new(),
        }
    }

    fn read(&self, channel: usize, end: u64, frames: usize) -> impl Iterator<Item = f32> {
        let sample = move |frame| f32::from_bits(self.ring.at(channel, frame).load(Ordering::Relaxed));
        (1..=frames.min(Self::FRAME_LIMIT) as u64)
            .rev()
            .map(move |ago| end.checked_sub(ago).map_or(0.0, sample))
    }
}

impl fmt::Debug for Tap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tap").field("channels", &self.channels()).finish_non_exhaustive()
    }
}
