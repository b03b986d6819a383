//! The trapezoidal state-variable filter. It has the response of the Audio EQ Cookbook's biquads, and unlike
//! them stays stable however fast its cutoff moves.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use crate::{Feed, Inlet, LaneContext, LaneMath, LaneNode, Lanes, Signal, Spec};

/// The gains of the two integrators, solved for their instant feedback.
#[derive(Clone, Copy)]
pub struct Svf<L>([L; 3]);

impl<L: Lanes> Svf<L> {
    /// The cutoff is held between 0.1 Hz and just under half the rate, and `q` between 0.01 and 1,000.
    #[inline(always)]
    fn new(cutoff: L, q: L, rate: f32) -> Self {
        let (sin, cos) = (cutoff.clamp(0.1, 0.499 * rate) * (PI / rate)).tan_fraction();
        let (q, cross) = (q.clamp(0.01, 1000.0), sin * cos);
        let scale = q / sin.mul_add(sin, cos * cos).mul_add(q, cross);
        Self([cos * cos * scale, cross * scale, sin * sin * scale])
    }

    /// Returns the band-pass and the low-pass output.
    #[inline(always)]
    fn tick(&self, input: L, [first, second]: &mut [L; 2]) -> (L, L) {
        let [a1, a2, a3] = self.0;
        let drive = input - *second;
        let band = a2.mul_add(drive, a1 * *first);
        let low = a3.mul_add(drive, a2.mul_add(*first, *second));
        (*first, *second) = (band.mul_add(2.0, -*first), low.mul_add(2.0, -*second));
        (band, low)
    }
}

/// `lowpass`: lets through what is below `cutoff`, and falls 12 dB an octave above it. `q` is the gain there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lowpass;

impl LaneNode<3> for Lowpass {
    const INLETS: [Inlet; 3] = [
        Inlet::sound("input"),
        Inlet::control("cutoff", 1000.0).in_units("Hz"),
        Inlet::control("q", FRAC_1_SQRT_2),
    ];
    type Coefficients<L: Lanes> = Svf<L>;
    type State<L: Lanes> = [L; 2];

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("lowpass").tail(0.01)
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [_, cutoff, q]: [L; 3], cx: &LaneContext<L>) -> Svf<L> {
        Svf::new(cutoff, q, cx.rate())
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, ..]: [L; 3], svf: &Svf<L>, state: &mut [L; 2]) -> L {
        svf.tick(input, state).1
    }
}

impl Signal<'_> {
    /// Cuts the highs above `cutoff` Hz. A `q` of 0.707 is flat, and more rings.
    #[must_use]
    pub fn lowpass(self, cutoff: impl Into<Feed>, q: impl Into<Feed>) -> Self {
        self.through(Lowpass).also("cutoff", cutoff).also("q", q)
    }
}
