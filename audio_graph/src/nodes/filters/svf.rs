//! The trapezoidal state-variable filter. It has the response of the Audio EQ Cookbook's biquads, and unlike
//! them stays stable however fast its cutoff moves.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneMath, LaneNode, Lanes, Signal, Spec};

/// An integrator's gain, as a fraction. The cutoff is held between 0.1 Hz and just under half the rate.
#[inline(always)]
pub(super) fn tangent<L: Lanes>(cutoff: L, rate: f32) -> (L, L) {
    (cutoff.clamp(0.1, 0.499 * rate) * (PI / rate)).tan_fraction()
}

#[inline(always)]
pub(super) fn held_q<L: Lanes>(q: L) -> L {
    q.clamp(0.01, 1000.0)
}

/// How far the two integrators move in a sample, solved for their instant feedback.
#[derive(Clone, Copy)]
pub struct Svf<L>([L; 3]);

impl<L: Lanes> Svf<L> {
    #[inline(always)]
    fn new(cutoff: L, q: L, rate: f32) -> Self {
        Self::from_tangent(tangent(cutoff, rate), held_q(q))
    }

    #[inline(always)]
    pub(super) fn from_tangent((sin, cos): (L, L), q: L) -> Self {
        let (cross, square) = (sin * cos, sin * sin);
        let loss = square.mul_add(q, cross);
        let scale = L::from(2.0) / (cos * cos).mul_add(q, loss);
        Self([loss * scale, cross * (q * scale), square * (q * scale)])
    }

    /// Returns the band-pass and the low-pass output.
    #[inline(always)]
    pub(super) fn tick(&self, input: L, [first, second]: &mut [L; 2]) -> (L, L) {
        let ([loss, a2, a3], drive) = (self.0, input - *second);
        // The outputs lie halfway to the next state. Finding that first keeps them out of the recursion.
        let next = (
            a2.mul_add(drive, (-loss).mul_add(*first, *first)),
            a3.mul_add(drive, a2.mul_add(*first, *second)),
        );
        let outputs = ((*first + next.0) * 0.5, (*second + next.1) * 0.5);
        (*first, *second) = next;
        outputs
    }
}

/// `lowpass`: lets through what is below `cutoff`, and falls 12 dB an octave above it. `q` is the gain there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lowpass;

portable!(Lowpass);

impl LaneNode<3> for Lowpass {
    precompiled!();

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

/// Declares a filter that mixes its input, the band-pass at a gain of 1, and the low-pass.
macro_rules! mixed_filter {
    ($(#[$doc:meta])* $node:ident, $name:literal, |$input:pat_param, $band:ident, $low:pat_param| $mix:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $node;

        $crate::replica::portable!($node);

        impl LaneNode<3> for $node {
            precompiled!();

            const INLETS: [Inlet; 3] = Lowpass::INLETS;
            /// The filter, and 1 / `q`.
            type Coefficients<L: Lanes> = (Svf<L>, L);
            type State<L: Lanes> = [L; 2];

            fn spec(&self, _rate: f32) -> Spec {
                Spec::new($name).tail(0.01)
            }

            #[inline(always)]
            fn prepare<L: Lanes>(&self, [_, cutoff, q]: [L; 3], cx: &LaneContext<L>) -> (Svf<L>, L) {
                (Svf::new(cutoff, q, cx.rate()), L::from(1.0) / held_q(q))
            }

            #[inline(always)]
            fn tick<L: Lanes>(&self, [input, ..]: [L; 3], (svf, damping): &(Svf<L>, L), state: &mut [L; 2]) -> L {
                let (band, low) = svf.tick(input, state);
                let ($input, $band, $low) = (input, band * *damping, low);
                $mix
            }
        }
    };
}

mixed_filter! {
    /// `highpass`: lets through what is above `cutoff`, and falls 12 dB an octave below it. `q` is the gain there.
    Highpass, "highpass", |input, band, low| input - band - low
}

mixed_filter! {
    /// `bandpass`: lets through a band around `cutoff`, where the gain is 1. The band is `cutoff / q` wide.
    Bandpass, "bandpass", |_, band, _| band
}

mixed_filter! {
    /// `notch`: removes a band around `cutoff`, which is `cutoff / q` wide.
    Notch, "notch", |input, band, _| input - band
}

impl Signal<'_> {
    /// Cuts the highs above `cutoff` Hz. A `q` of 0.707 is flat, and more rings.
    #[must_use]
    pub fn lowpass(self, cutoff: impl Into<Feed>, q: impl Into<Feed>) -> Self {
        self.through(Lowpass).also("cutoff", cutoff).also("q", q)
    }

    /// Cuts the lows below `cutoff` Hz. A `q` of 0.707 is flat, and more rings.
    #[must_use]
    pub fn highpass(self, cutoff: impl Into<Feed>, q: impl Into<Feed>) -> Self {
        self.through(Highpass).also("cutoff", cutoff).also("q", q)
    }

    /// Keeps a band around `cutoff` Hz. A higher `q` narrows it.
    #[must_use]
    pub fn bandpass(self, cutoff: impl Into<Feed>, q: impl Into<Feed>) -> Self {
        self.through(Bandpass).also("cutoff", cutoff).also("q", q)
    }

    /// Removes a band around `cutoff` Hz. A higher `q` narrows it.
    #[must_use]
    pub fn notch(self, cutoff: impl Into<Feed>, q: impl Into<Feed>) -> Self {
        self.through(Notch).also("cutoff", cutoff).also("q", q)
    }
}
