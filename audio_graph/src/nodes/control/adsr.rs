use crate::dsp::{EnvelopeWords, precompiled};
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneMath, LaneNode, Lanes, Mask, Patch, Signal, Spec, Voice};

/// `adsr`: an envelope. While `gate` is above zero it rises to 1 in `attack` seconds and falls to `sustain` in
/// `decay`; then it falls to 0 in `release`.
///
/// The attack is straight, and the falls are exponential over 60 dB. Each stage starts from the level of the
/// moment and takes exactly its time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Adsr;

/// The falls aim this far past their end, so that they get there.
const OVERSHOOT: f32 = 0.001;

portable!(Adsr);

impl LaneNode<5> for Adsr {
    precompiled!();

    const INLETS: [Inlet; 5] = [
        Inlet::signal("gate", 1.0),
        Inlet::control("attack", 0.01).in_units("s"),
        Inlet::control("decay", 0.1).in_units("s"),
        Inlet::control("sustain", 1.0),
        Inlet::control("release", 0.1).in_units("s"),
    ];
    /// The share of the way that one sample takes in each stage, and the sustain level.
    type Coefficients<L: Lanes> = [L; 4];
    /// The stage (0 release, 1 attack, 2 decay), the level at its start, how much of it is left, and the level.
    type State<L: Lanes> = [L; 4];

    fn spec(&self, _rate: f32) -> Spec {
        Spec { envelope: Some(EnvelopeWords { left: 2, level: 3 }), ..Spec::new("adsr") }
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [_, attack, decay, sustain, release]: [L; 5], cx: &LaneContext<L>) -> [L; 4] {
        let rise = L::from(1.0) / (attack * cx.rate()).max(1.0);
        [rise, fall(decay * cx.rate()), sustain.clamp(0.0, 1.0), fall(release * cx.rate())]
    }

    #[inline(always)]
    fn tick<L: Lanes>(
        &self,
        [gate, ..]: [L; 5],
        &[rise, decay, sustain, release]: &[L; 4],
        state: &mut [L; 4],
    ) -> L {
        let [stage, start, left, level] = state;
        let high = gate.gt(0.0);
        let (turned, peaked) = (high ^ stage.gt(0.0), stage.eq(1.0) & left.eq(0.0));
        if (turned | peaked).any() {
            *stage = turned.select(high.select(1.0, 0.0), peaked.select(2.0, *stage));
            *start = (turned | peaked).select(*level, *start);
            *left = (turned | peaked).select(1.0, *left);
        }
        let (rising, share) = (stage.eq(1.0), high.select(decay, release));
        let end = rising.select(1.0, high.select(sustain, 0.0));
        let (slope, step) = (rising.select(0.0, -share), rising.select(rise, share * OVERSHOOT));
        *left = left.mul_add(slope, *left - step).max(0.0);
        *level = (*start - end).mul_add(*left, end);
        *level
    }
}

/// The share of the distance to its aim that a fall of this many samples covers in each.
#[inline(always)]
pub(super) fn fall<L: Lanes>(samples: L) -> L {
    // 1 - exp(-x) in a form that keeps its precision for a tiny x.
    let x = L::from((1.0 / OVERSHOOT + 1.0).ln()) / samples.max(1e-3);
    let grown = x * x.polynomial([1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0]);
    grown / (grown + 1.0)
}

impl Signal<'_> {
    /// An envelope that this signal gates. The times are in seconds, and `sustain` is from 0 to 1.
    #[must_use]
    pub fn adsr(
        self,
        attack: impl Into<Feed>,
        decay: impl Into<Feed>,
        sustain: impl Into<Feed>,
        release: impl Into<Feed>,
    ) -> Self {
        self.through(Adsr)
            .also("attack", attack)
            .also("decay", decay)
            .also("sustain", sustain)
            .also("release", release)
    }
}

impl<'p> Voice<'p> {
    /// An envelope that the note gates. The times are in seconds, and `sustain` is from 0 to 1.
    pub fn adsr(
        self,
        attack: impl Into<Feed>,
        decay: impl Into<Feed>,
        sustain: impl Into<Feed>,
        release: impl Into<Feed>,
    ) -> Signal<'p> {
        self.gate().adsr(attack, decay, sustain, release)
    }
}

impl Patch {
    /// An envelope that starts with the patch or the note, rises in `attack` seconds, and dies away in `decay`.
    pub fn hit(&self, attack: impl Into<Feed>, decay: impl Into<Feed>) -> Signal<'_> {
        self.add(Adsr).also("attack", attack).also("decay", decay).also("sustain", 0.0)
    }
}
