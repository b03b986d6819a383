mod oversampler;

use std::f64::consts::TAU;

use self::oversampler::{LATENCY, Oversampler};
use super::damper::Damper;
use crate::dsp::built_in;
use crate::replica::{by_serde, portable};
use crate::{Feed, Inlet, Inputs, Key, KeyKind, Listing, NodeTypes, Outputs, Setup, Signal, SliceNode, Spec};

/// How far off centre [`Distortion::Tube`] works.
const BIAS: f64 = 0.5;

/// The curve of a [`Distort`]. Each leaves a quiet signal as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Distortion {
    /// `soft`: rounds off towards ±1, as x / √(1 + x²).
    #[default]
    Soft,
    /// `hard`: cuts off at ±1.
    Hard,
    /// `fold`: turns back at ±1, again and again.
    Fold,
    /// `tube`: the soft curve off centre, from -2 to 0.8, which adds even harmonics. Its offset is taken out.
    Tube,
}

impl Distortion {
    const NAMES: [(&str, Self); 4] =
        [("soft", Self::Soft), ("hard", Self::Hard), ("fold", Self::Fold), ("tube", Self::Tube)];

    /// The curve's mean between two inputs. It aliases far less than the value at one of them.
    #[inline]
    fn mean(self, from: f64, to: f64) -> f64 {
        let soft = |a: f64, b: f64| (a + b) / ((1.0 + a * a).sqrt() + (1.0 + b * b).sqrt());
        let (middle, width) = (0.5 * (from + to), to - from);
        match self {
            Self::Soft => soft(from, to),
            Self::Tube => {
                (soft(from + BIAS, to + BIAS) - soft(BIAS, BIAS)) * (1.0 + BIAS * BIAS).sqrt().powi(3)
            }
            _ if from.abs().max(to.abs()) <= 1.0 => middle,
            Self::Hard if width.abs() < 1e-5 => middle.clamp(-1.0, 1.0),
            Self::Hard => (clipped_area(to) - clipped_area(from)) / width,
            Self::Fold if width.abs() < 1e-5 => 1.0 - past_crest(middle).abs(),
            Self::Fold => (folded_area(to) - folded_area(from)) / width,
        }
    }
}

fn clipped_area(x: f64) -> f64 {
    let clipped = x.clamp(-1.0, 1.0);
    clipped * (x - 0.5 * clipped)
}

/// How far an input is past the nearest place where the fold is 1: from -2 to 2.
fn past_crest(x: f64) -> f64 {
    x - 1.0 - 4.0 * (0.25 * (x + 1.0)).floor()
}

fn folded_area(x: f64) -> f64 {
    let past = past_crest(x);
    past * (1.0 - 0.5 * past.abs())
}

/// `distort`: `input` times `drive`, bent by a curve at eight times the rate so that little aliases.
///
/// It has a latency of 47 samples, which parallel paths are delayed to match.
#[derive(Clone, Debug, Default)]
pub struct Distort {
    shape: Distortion,
    rate: f64,
    channels: Vec<Channel>,
}

#[derive(Clone, Debug)]
struct Channel {
    oversampler: Oversampler,
    previous: f64,
    offset: f32,
}

impl Distort {
    /// A distortion with this curve.
    pub fn new(shape: Distortion) -> Self {
        Self { shape, ..Self::default() }
    }
}

portable!(Distort { shape }..Self::default());

impl SliceNode for Distort {
    built_in!();

    fn spec(&self, rate: f32) -> Spec {
        Spec::new("distort")
            .inlets([Inlet::sound("input"), Inlet::signal("drive", 1.0)])
            .latency(LATENCY)
            .tail((LATENCY + 2) as f32 / rate)
            .settings(self.shape)
            .detail(format!("{:?}", self.shape).to_lowercase())
    }

    fn setup(&mut self, setup: &Setup) {
        self.rate = setup.rate.into();
        self.channels =
            vec![Channel { oversampler: Oversampler::new(), previous: 0.0, offset: 0.0 }; setup.channels];
    }

    fn memory(&self, setup: &Setup) -> usize {
        setup.channels * size_of::<Channel>() + Oversampler::SHARED_MEMORY
    }

    fn reset(&mut self, _seed: u32) {
        for channel in &mut self.channels {
            channel.oversampler.clear();
            (channel.previous, channel.offset) = (0.0, 0.0);
        }
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        let below_5_hz = Damper::new((self.rate / (TAU * 5.0)).powi(2));
        for (index, (channel, out)) in self.channels.iter_mut().zip(outputs.iter_mut()).enumerate() {
            for ((out, input), drive) in out.iter_mut().zip(inputs.get(0, index)).zip(inputs.get(1, index)) {
                *out = channel.oversampler.tick((input * drive).clamp(-1e4, 1e4), |sample| {
                    let from = std::mem::replace(&mut channel.previous, sample.into());
                    self.shape.mean(from, sample.into()) as f32
                });
                if self.shape == Distortion::Tube {
                    *out -= below_5_hz.tick(*out, &mut channel.offset);
                }
            }
        }
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let description =
        Listing::of(Distort::default(), "the input times `drive`, bent by a curve; 47 samples late")
            .explain(&[("drive", 0.0..=20.0, "the gain before the curve")])
            .key(Key::new("shape", KeyKind::choice(&Distortion::NAMES), "the curve").default("soft"));
    types.add(description, |settings| Ok(Distort::new(settings.value("shape")?.choice(&Distortion::NAMES)?)));
}

impl Signal<'_> {
    /// Amplifies the signal by `drive`, such as `Db(18.0)`, and rounds it off towards ±1.
    #[must_use]
    pub fn distort(self, drive: impl Into<Feed>) -> Self {
        self.distort_as(Distortion::Soft, drive)
    }

    /// Amplifies the signal by `drive`, and bends it by another curve.
    #[must_use]
    pub fn distort_as(self, shape: Distortion, drive: impl Into<Feed>) -> Self {
        self.through(Distort::new(shape)).also("drive", drive)
    }
}

by_serde!(Distortion);
