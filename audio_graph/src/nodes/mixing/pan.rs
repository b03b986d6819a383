use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneMath, LaneNode, Lanes, Signal, Spec};

/// `pan`: places `input` in stereo, from -1 (left) to 1 (right), at equal power: the centre is 3 dB down on each
/// side. The channels of a stereo input keep their sides, and get the same two gains.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pan;

portable!(Pan);

impl LaneNode<2> for Pan {
    precompiled!();

    const INLETS: [Inlet; 2] = [Inlet::sound("input"), Inlet::control("pan", 0.0)];
    type Coefficients<L: Lanes> = L;
    type State<L: Lanes> = ();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("pan").channels(2).tail(0.0)
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [_, pan]: [L; 2], cx: &LaneContext<L>) -> L {
        let side = if cx.channel() == 0 { -0.125 } else { 0.125 };
        pan.clamp(-1.0, 1.0).mul_add(side, 0.125).sin_turns()
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, _]: [L; 2], &gain: &L, _: &mut ()) -> L {
        input * gain
    }
}

impl Signal<'_> {
    /// Places the signal in stereo, from -1 (left) to 1 (right).
    #[must_use]
    pub fn pan(self, position: impl Into<Feed>) -> Self {
        self.through(Pan).also("pan", position)
    }
}
