use super::adsr::fall;
use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneNode, Lanes, Mask, Signal, Spec};

/// `glide`: follows its input exponentially, and covers all but a thousandth of a jump in `time` seconds.
///
/// It starts at its input, so a voice's first note does not slide in from zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glide;

portable!(Glide);

impl LaneNode<2> for Glide {
    precompiled!();

    const INLETS: [Inlet; 2] = [Inlet::sound("input"), Inlet::control("time", 0.1).in_units("s")];
    /// The share of the lag that one sample makes up.
    type Coefficients<L: Lanes> = L;
    /// 1 once it has started, the last input, and the lag. A level, unlike a lag, would stall short of its aim.
    type State<L: Lanes> = [L; 3];

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("glide")
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [_, time]: [L; 2], cx: &LaneContext<L>) -> L {
        fall(time * cx.rate())
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, _]: [L; 2], &share: &L, state: &mut [L; 3]) -> L {
        let [started, last, lag] = *state;
        let behind = (input - last).mul_add(started, lag);
        let lag = behind.mul_add(-share, behind);
        let output = input - lag;
        // Once it has arrived the state stands still, and what it feeds can rest.
        *state = [L::from(1.0), input, output.eq(input).select(0.0, lag)];
        output
    }
}

impl Signal<'_> {
    /// Follows this signal smoothly, taking `time` seconds over a jump.
    #[must_use]
    pub fn glide(self, time: impl Into<Feed>) -> Self {
        self.through(Glide).also("time", time)
    }
}
