//! Filters with one pole. They remember how far they lag and not where they are, because an `f32` that creeps
//! towards a level stalls short of it, and one that creeps towards zero does not.

use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneMath, LaneNode, Lanes, Signal, Spec};

/// The share of its lag that a low-pass makes up in each sample, if it is to be 3 dB down at `cutoff`.
#[inline(always)]
fn share<L: Lanes>(cutoff: L, rate: f32) -> L {
    let sin = (cutoff.clamp(0.1, 0.5 * rate) * (0.5 / rate)).sin_turns();
    (sin.mul_add(sin, 1.0).sqrt() - sin) * sin * 2.0
}

/// Takes a sample, and returns the lag before this sample's share of it is made up.
#[inline(always)]
fn follow<L: Lanes>(input: L, share: L, [last, lag]: &mut [L; 2]) -> L {
    let behind = input - std::mem::replace(last, input) + *lag;
    *lag = behind.mul_add(-share, behind);
    behind
}

/// `onepole`: a low-pass that is 3 dB down at `cutoff`, and falls 6 dB an octave. It never overshoots.
#[derive(Clone, Copy, Debug, Default)]
pub struct Onepole;

portable!(Onepole);

impl LaneNode<2> for Onepole {
    precompiled!();

    const INLETS: [Inlet; 2] = [Inlet::sound("input"), Inlet::control("cutoff", 1000.0).in_units("Hz")];
    type Coefficients<L: Lanes> = L;
    /// The last input, and the lag.
    type State<L: Lanes> = [L; 2];

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("onepole").tail(0.0)
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [_, cutoff]: [L; 2], cx: &LaneContext<L>) -> L {
        share(cutoff, cx.rate())
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, _]: [L; 2], &share: &L, state: &mut [L; 2]) -> L {
        follow(input, share, state);
        input - state[1]
    }
}

/// `dcblock`: removes a constant offset, with a one-pole high-pass at a low `cutoff`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dcblock;

portable!(Dcblock);

impl LaneNode<2> for Dcblock {
    precompiled!();

    const INLETS: [Inlet; 2] = [Inlet::sound("input"), Inlet::control("cutoff", 10.0).in_units("Hz")];
    type Coefficients<L: Lanes> = L;
    /// The last input, and the lag.
    type State<L: Lanes> = [L; 2];

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("dcblock").tail(0.0)
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [_, cutoff]: [L; 2], cx: &LaneContext<L>) -> L {
        share(cutoff, cx.rate())
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, _]: [L; 2], &share: &L, state: &mut [L; 2]) -> L {
        // The mean of the two lags has a gain of exactly 1 at half the rate.
        (follow(input, share, state) + state[1]) * 0.5
    }
}

impl Signal<'_> {
    /// Cuts the highs above `cutoff` Hz gently, by 6 dB an octave.
    #[must_use]
    pub fn onepole(self, cutoff: impl Into<Feed>) -> Self {
        self.through(Onepole).also("cutoff", cutoff)
    }

    /// Removes a constant offset, and what is below 10 Hz.
    #[must_use]
    pub fn dcblock(self) -> Self {
        self.through(Dcblock)
    }
}
