use std::f32::consts::PI;
use std::fmt;
use std::sync::Arc;

use patchlight_audio::Tap;
use patchlight_files::Files;
use patchlight_render::{Gives, Live, LiveContext, Result};
use realfft::{RealFftPlanner, RealToComplex};

use super::smoothing::{Smoothing, smoothing_settings};
use super::{Meter, MeterInput, wired_as_meter};

/// The spectrum of what is being heard, as a grey texture one pixel high. Each octave is as wide as the next.
///
/// A pixel is 1 for a sine at full scale, and falls evenly in decibels to 0 at the [floor](Self::floor).
#[derive(Clone, Debug)]
pub struct Spectrum {
    meter: Meter,
    smoothing: Smoothing,
    bins: u32,
    low: f32,
    high: f32,
    floor: f32,
}

impl Spectrum {
    /// The most pixels that it can have.
    pub const BIN_LIMIT: u32 = 2048;
    pub(crate) const BINS: u32 = 128;
    pub(crate) const LOW: f32 = 30.0;
    pub(crate) const HIGH: f32 = 16_000.0;
    pub(crate) const FLOOR: f32 = -60.0;

    /// 128 pixels from 30 Hz to 16 kHz, down to -60 dB, with no smoothing.
    pub fn new(name: &str, input: impl Into<MeterInput>) -> Self {
        let (meter, smoothing) = (Meter::new(name, input), Smoothing::default());
        Self { meter, smoothing, bins: Self::BINS, low: Self::LOW, high: Self::HIGH, floor: Self::FLOOR }
    }

    smoothing_settings!();

    /// Its width in pixels.
    #[must_use]
    pub fn bins(mut self, bins: u32) -> Self {
        self.meter.node.revise();
        Self { bins, ..self }
    }

    /// The frequency at its left edge, in Hz.
    #[must_use]
    pub fn low(self, low: f32) -> Self {
        Self { low, ..self }
    }

    /// The frequency at its right edge, in Hz.
    #[must_use]
    pub fn high(self, high: f32) -> Self {
        Self { high, ..self }
    }

    /// The decibels below full scale at which a pixel is 0.
    #[must_use]
    pub fn floor(self, floor: f32) -> Self {
        Self { floor, ..self }
    }

    /// The amplitude in one pixel: that of the loudest of the transform's bins in it, or one between the two beside it.
    fn amplitude(&self, pixel: usize, amplitudes: &[f32], hertz_a_bin: f32) -> f32 {
        let bin_at = |x: f32| self.low * (self.high / self.low).powf(x / self.bins as f32) / hertz_a_bin;
        let [start, end] =
            [pixel, pixel + 1].map(|x| (bin_at(x as f32).ceil() as usize).min(amplitudes.len()));
        amplitudes[start..end.max(start)].iter().copied().reduce(f32::max).unwrap_or_else(|| {
            let middle = bin_at(pixel as f32 + 0.5);
            match amplitudes.get(middle as usize..) {
                Some(&[below, above, ..]) => below + (above - below) * middle.fract(),
                _ => 0.0,
            }
        })
    }
}

/// What a spectrum remembers.
#[derive(Clone, Debug, Default)]
pub struct SpectrumState {
    analyser: Option<Analyser>,
    readings: Vec<f32>,
}

impl Live for Spectrum {
    type State = SpectrumState;
    const TYPE: &str = "spectrum";

    wired_as_meter!();

    fn gives(&mut self, _: &Files) -> Result<Gives> {
        let Self { bins, low, high, floor, .. } = *self;
        let complaint = if !(1..=Self::BIN_LIMIT).contains(&bins) {
            format!("`bins` is from 1 to {}, not {bins}", Self::BIN_LIMIT)
        } else if !(0.0 < low && low < high && high.is_finite()) {
            format!("`low` must lie above 0 Hz and below `high`, and they are {low} and {high}")
        } else if !(f32::MIN..0.0).contains(&floor) {
            format!("`floor` is in decibels below 0, not {floor}")
        } else {
            return self.smoothing.check(&self.meter.node).map(|()| Gives::Picture(bins, 1));
        };
        Err(self.meter.node.error(complaint))
    }

    fn update(&self, SpectrumState { analyser, readings }: &mut SpectrumState, cx: &mut LiveContext<'_>) {
        let (amplitudes, hertz_a_bin) = self.meter.tap(cx).map_or((Vec::new(), 1.0), |tap| {
            analyser.take_if(|analyser| analyser.rate != tap.rate());
            let analyser = analyser.get_or_insert_with(|| Analyser::new(tap.rate()));
            (analyser.amplitudes(tap), tap.rate() as f32 / analyser.window.len() as f32)
        });
        readings.resize(self.bins as usize, 0.0);
        for (pixel, reading) in readings.iter_mut().enumerate() {
            let decibels = 20.0 * self.amplitude(pixel, &amplitudes, hertz_a_bin).log10();
            self.smoothing.follow(reading, (1.0 - decibels / self.floor).clamp(0.0, 16.0), cx.delta());
        }
        cx.set_pixels(readings.iter().map(|&reading| [reading, reading, reading, 1.0]));
    }
}

#[derive(Clone)]
struct Analyser {
    rate: u32,
    /// Scaled so that a sine reads as its own amplitude.
    window: Vec<f32>,
    transform: Arc<dyn RealToComplex<f32>>,
}

impl Analyser {
    /// The seconds that it looks back, before they are rounded up to a power of two samples.
    const SECONDS: f32 = 0.08;

    fn new(rate: u32) -> Self {
        let size = ((Self::SECONDS * rate as f32) as usize).next_power_of_two().min(Tap::FRAME_LIMIT);
        // An even window would centre on what was heard 43 ms ago. This one rises slowly, and peaks a frame before now.
        let (fall, rise) = (3 * size / 16, size - 3 * size / 16);
        let slope = |at: usize, length: usize| 0.5 - 0.5 * (PI * (at as f32 + 0.5) / length as f32).cos();
        let window = (0..rise).map(|at| slope(at, rise)).chain((0..fall).rev().map(|at| slope(at, fall)));
        // Its mean is a half, and a transform gives half of a sine's amplitude for each sample.
        let window = window.map(|weight| 4.0 * weight / size as f32).collect();
        Self { rate, window, transform: RealFftPlanner::new().plan_fft_forward(size) }
    }

    /// In each bin, that of the loudest channel.
    fn amplitudes(&self, tap: &Tap) -> Vec<f32> {
        let mut bins = self.transform.make_output_vec();
        let mut powers = vec![0.0_f32; bins.len()];
        for channel in 0..tap.channels() {
            let mut samples = tap.channel(channel, self.window.len());
            samples.iter_mut().zip(&self.window).for_each(|(sample, weight)| *sample *= weight);
            if self.transform.process(&mut samples, &mut bins).is_ok() {
                powers.iter_mut().zip(&bins).for_each(|(power, bin)| *power = power.max(bin.norm_sqr()));
            }
        }
        powers.into_iter().map(f32::sqrt).collect()
    }
}

impl fmt::Debug for Analyser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyser").field("rate", &self.rate).finish_non_exhaustive()
    }
}
