use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Inlet, LaneContext, LaneNode, Lanes, Patch, Signal, Spec};

/// `impulse`: 1 at the first sample of the patch or of the voice's note, and then 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Impulse;

portable!(Impulse);

impl LaneNode<0> for Impulse {
    precompiled!();

    const INLETS: [Inlet; 0] = [];
    type Coefficients<L: Lanes> = ();
    type State<L: Lanes> = L;

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("impulse")
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, _: [L; 0], _: &LaneContext<L>) {}

    #[inline(always)]
    fn tick<L: Lanes>(&self, _: [L; 0], _: &(), fired: &mut L) -> L {
        L::from(1.0) - std::mem::replace(fired, L::from(1.0))
    }
}

impl Patch {
    /// 1 at the first sample, and then 0.
    pub fn impulse(&self) -> Signal<'_> {
        self.add(Impulse)
    }
}
