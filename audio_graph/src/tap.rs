//! A look at a signal from the game's thread.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering};

use realfft::RealFftPlanner;

use crate::CHANNEL_LIMIT;
use crate::command::Status;

/// The samples of all channels. What is heard lies some way behind the newest, so mono and stereo, which leave room for
/// more than a second, are right even through a wireless headset.
const RING_SAMPLES: usize = 2 * CHANNEL_LIMIT * Tap::FRAME_LIMIT;

/// The frames at the old end of a ring that no reader gets, since the audio thread may be about to write there.
const MARGIN: u64 = 2048;

/// What is being heard of one signal: a meter, a scope and a spectrum. Any thread can read it, and none waits.
///
/// The engine runs ahead of the device by the [latency](crate::Sender::latency), and a tap allows for that.
#[derive(Clone)]
pub struct Tap {
    pub(crate) ring: Arc<Ring>,
    pub(crate) status: Arc<Status>,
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
    /// The first frame that was written with that many channels.
    start: AtomicU64,
    /// The frame after the last one written.
    end: AtomicU64,
}

impl Ring {
    pub fn new() -> Self {
        let samples = (0..RING_SAMPLES).map(|_| AtomicU32::new(0)).collect();
        Self { samples, channels: AtomicUsize::new(1), start: AtomicU64::new(0), end: AtomicU64::new(0) }
    }

    /// Each channel gives its sample at a frame, counted from `start`.
    pub fn write(&self, start: u64, frames: usize, channels: impl ExactSizeIterator<Item: Fn(usize) -> f32>) {
        let count = channels.len();
        if self.channels.swap(count, Ordering::Relaxed) != count {
            self.start.store(start, Ordering::Relaxed);
        }
        for (channel, sample) in channels.enumerate() {
            let lane = self.lane(channel, count);
            for frame in 0..frames {
                at(lane, start + frame as u64).store(sample(frame).to_bits(), Ordering::Relaxed);
            }
        }
        self.end.store(start + frames as u64, Ordering::Release);
    }

    /// The part of the ring that one of `count` channels has. Its length is a power of two.
    fn lane(&self, channel: usize, count: usize) -> &[AtomicU32] {
        let frames = RING_SAMPLES / count.next_power_of_two();
        &self.samples[channel * frames..][..frames]
    }
}

fn at(lane: &[AtomicU32], frame: u64) -> &AtomicU32 {
    &lane[frame as usize & (lane.len() - 1)]
}

impl Tap {
    /// The most frames that can be read back.
    pub const FRAME_LIMIT: usize = 8192;

    /// How many channels the signal has.
    pub fn channels(&self) -> usize {
        self.ring.channels.load(Ordering::Relaxed)
    }

    /// Samples a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// How many frames it keeps. With more channels, they are fewer.
    pub fn capacity(&self) -> u64 {
        self.ring.lane(0, self.channels()).len() as u64 - MARGIN
    }

    /// How many of its engine's frames have been heard. All that it tells ends there.
    pub fn position(&self) -> u64 {
        let end = self.ring.end.load(Ordering::Acquire);
        let heard = self.status.heard.frame(self.status.frame.load(Ordering::Acquire), self.rate.into());
        // Where the device is later than the ring is long, early is better than silent.
        let oldest = end.saturating_sub(self.capacity() - Self::FRAME_LIMIT as u64);
        (heard.round() as u64).clamp(oldest, end)
    }

    /// One channel over some of the engine's frames, as those between two [positions](Self::position).
    ///
    /// Frames that are long past or still to come give 0. A channel that the signal lacks gives its last one.
    pub fn samples(&self, channel: usize, frames: Range<u64>) -> impl Iterator<Item = f32> + use<'_> {
        let (count, end) = (self.channels(), self.ring.end.load(Ordering::Acquire));
        let lane = self.ring.lane(channel.min(count - 1), count);
        let start =
            self.ring.start.load(Ordering::Relaxed).max((end + MARGIN).saturating_sub(lane.len() as u64));
        frames.map(move |frame| match (start..end).contains(&frame) {
            true => f32::from_bits(at(lane, frame).load(Ordering::Relaxed)),
            false => 0.0,
        })
    }

    /// The engine's beat at a frame near the [position](Self::position).
    pub fn beat_at(&self, frame: u64) -> f64 {
        self.status.heard.at(frame as f64, self.rate.into()).0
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
        self.read(channel, self.position(), frames).collect()
    }

    /// The latest frames, oldest first, as the mean of the channels.
    pub fn scope(&self, frames: usize) -> Vec<f32> {
        let (channels, end) = (self.channels(), self.position());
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
        let frames = frames.min(Self::FRAME_LIMIT) as u64;
        let before_the_start = std::iter::repeat_n(0.0, frames.saturating_sub(end) as usize);
        before_the_start.chain(self.samples(channel, end.saturating_sub(frames)..end))
    }
}

impl fmt::Debug for Tap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tap").field("channels", &self.channels()).finish_non_exhaustive()
    }
}
