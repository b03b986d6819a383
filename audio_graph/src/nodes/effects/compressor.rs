use std::f64::consts::LN_10;

use super::level::{Absence, peak, refuse_decibels, retention};
use super::memo::Memo;
use crate::dsp::built_in;
use crate::replica::portable;
use crate::{
    CHANNEL_LIMIT, Feed, Inlet, Inputs, Listing, NodeTypes, Outputs, Setup, Signal, SliceNode, Spec,
};

/// The side chain is last, so that leaving it out moves no other.
const INLETS: [Inlet; 8] = [
    Inlet::sound("input"),
    Inlet::signal("threshold", 0.125).in_units("linear"),
    Inlet::signal("ratio", 4.0),
    Inlet::signal("knee", 6.0).in_units("dB"),
    Inlet::signal("attack", 0.005).in_units("s"),
    Inlet::signal("release", 0.1).in_units("s"),
    Inlet::signal("makeup", 1.0).in_units("linear"),
    Inlet::sound("side_chain").optional().apart(),
];
const NEPERS_PER_DB: f64 = LN_10 / 20.0;

/// `compressor`: turns `input` down, so that a peak level above `threshold` rises only 1 dB for every `ratio`. The
/// bend is `knee` dB wide. The result is multiplied by `makeup`.
///
/// `attack` and `release` are the seconds in which the gain, in dB, goes 63% of its way. All channels get the gain
/// that the loudest one calls for. `threshold` and `makeup` are linear: write `Db(-18.0)`.
#[derive(Clone, Debug, Default)]
pub struct Compressor {
    has_side_chain: bool,
    rate: f32,
    curve: Memo<[f32; 3], Curve>,
    retentions: Memo<[f32; 2], [f64; 2]>,
    /// The reduction in nepers: held at its peaks and released, and then smoothed by the attack.
    held: f64,
    smooth: f64,
    absence: Absence,
}

/// All but `onset` and `slope` are in nepers.
#[derive(Clone, Debug)]
struct Curve {
    /// The linear level at which the knee starts.
    onset: f64,
    knee: f64,
    slope: f64,
}

impl Curve {
    fn new([threshold, ratio, knee]: [f32; 3]) -> Self {
        let knee = f64::from(knee.clamp(0.0, 60.0)) * NEPERS_PER_DB;
        let onset = f64::from(threshold.max(1e-6)) * (-0.5 * knee).exp();
        Self { onset, knee, slope: 1.0 - f64::from(ratio.max(1.0)).recip() }
    }

    fn reduction(&self, level: f64) -> f64 {
        if level <= self.onset {
            return 0.0;
        }
        let over = (level / self.onset).ln();
        self.slope * if over < self.knee { 0.5 * over * over / self.knee } else { over - 0.5 * self.knee }
    }
}

impl Compressor {
    /// A compressor with one more inlet, `side_chain`, which it listens to in place of its input.
    pub fn with_side_chain() -> Self {
        Self { has_side_chain: true, ..Self::default() }
    }
}

portable!(Compressor { has_side_chain }..Self::default());

impl SliceNode for Compressor {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        let inlets = INLETS.into_iter().take(INLETS.len() - usize::from(!self.has_side_chain));
        Spec::new("compressor").inlets(inlets).tail(0.0).settings(self.has_side_chain)
    }

    fn setup(&mut self, setup: &Setup) {
        self.rate = setup.rate;
    }

    fn reset(&mut self, _seed: u32) {
        (self.held, self.smooth, self.absence) = Default::default();
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        let [threshold, ratio, knee, attack, release, makeup] =
            [1, 2, 3, 4, 5, 6].map(|inlet| inputs.get(inlet, 0));
        let listened = if self.has_side_chain { INLETS.len() - 1 } else { 0 };
        let (channels, mut outputs) = (outputs.channels(), outputs.iter_mut());
        let mut outputs: [_; CHANNEL_LIMIT] = std::array::from_fn(|_| outputs.next().unwrap_or_default());
        let slept = self.absence.before(inputs);
        for frame in 0..inputs.frames() {
            let times = [attack[frame], release[frame]];
            let [attack, release] =
                *self.retentions.get(times, |times| times.map(|time| retention(time, self.rate)));
            if frame == 0 && slept > 0.0 {
                self.held *= release.powf(slept);
                self.smooth *= release.max(attack).powf(slept);
            }
            let curve = self.curve.get([threshold[frame], ratio[frame], knee[frame]], Curve::new);
            let wanted = curve.reduction(peak(inputs, listened, frame).into());
            self.held = negligible_to_zero(wanted.max(wanted + release * (self.held - wanted)));
            self.smooth = negligible_to_zero(self.held + attack * (self.smooth - self.held));
            let gain = makeup[frame] * (-self.smooth as f32).exp();
            for (channel, out) in outputs[..channels].iter_mut().enumerate() {
                out[frame] = inputs.get(0, channel)[frame] * gain;
            }
        }
    }
}

fn negligible_to_zero(nepers: f64) -> f64 {
    if nepers < 1e-20 { 0.0 } else { nepers }
}

pub(super) fn register(types: &mut NodeTypes) {
    let summary = "turns the input down while it is loud, or while `side_chain` is, if that is given";
    let description = Listing::of(Compressor::with_side_chain(), summary).explain(&[
        ("threshold", 0.0..=1.0, "the level above which it acts"),
        ("ratio", 1.0..=20.0, "how many dB more go in for one more to come out"),
        ("knee", 0.0..=24.0, "the width of the bend around the threshold"),
        ("attack", 0.0..=0.2, "how long it takes to turn down by 63%"),
        ("release", 0.0..=1.0, "how long it takes to recover as far"),
        ("makeup", 0.0..=4.0, "a gain after all that"),
        ("side_chain", -1.0..=1.0, "the signal that it listens to, in place of the input"),
    ]);
    types.add(description, |settings| {
        refuse_decibels(settings, "threshold")?;
        refuse_decibels(settings, "makeup")?;
        Ok(Compressor { has_side_chain: settings.get("side_chain").is_some(), ..Compressor::default() })
    });
}

impl Signal<'_> {
    /// Lets the level above `threshold`, such as `Db(-18.0)`, rise only 1 dB for every `ratio`. For the other
    /// inlets, see [`Compressor`].
    #[must_use]
    pub fn compress(self, threshold: impl Into<Feed>, ratio: impl Into<Feed>) -> Self {
        self.through(Compressor::default()).also("threshold", threshold).also("ratio", ratio)
    }

    /// Turns this signal down by as much as [`Signal::compress`] would turn down `side_chain`: music under speech.
    #[must_use]
    pub fn duck(
        self,
        side_chain: impl Into<Feed>,
        threshold: impl Into<Feed>,
        ratio: impl Into<Feed>,
    ) -> Self {
        self.through(Compressor::with_side_chain())
            .also("side_chain", side_chain)
            .also("threshold", threshold)
            .also("ratio", ratio)
    }
}
