//! The nodes behind the operators. The engine also sums, mixes and fades inputs with them.

use crate::dsp::precompiled;
use crate::{Inlet, LaneContext, LaneNode, Lanes, Mask, Spec};

/// Declares a lane node that has no state and no coefficients.
macro_rules! formula {
    ($(#[$doc:meta])* $vis:vis $node:ident, $spec:expr, $count:literal, $inlets:expr, |$inputs:pat_param| $body:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        $vis struct $node;

        $crate::replica::portable!($node);

        impl LaneNode<$count> for $node {
            precompiled!();

            const INLETS: [Inlet; $count] = $inlets;
            type Coefficients<L: Lanes> = ();
            type State<L: Lanes> = ();

            fn spec(&self, _rate: f32) -> Spec {
                $spec
            }

            #[inline(always)]
            fn prepare<L: Lanes>(&self, _: [L; $count], _: &LaneContext<L>) {}

            #[inline(always)]
            fn tick<L: Lanes>(&self, $inputs: [L; $count], _: &(), _: &mut ()) -> L {
                $body
            }
        }
    };
}

formula! {
    /// `mix`: the sum of all that is connected to `input`.
    pub Mix, Spec { is_identity: true, ..Spec::new("mix").tail(0.0) }, 1, [Inlet::sound("input")], |[input]| input
}

formula! {
    /// `gain`: `input` times `gain`.
    pub Gain, Spec { is_product: true, ..Spec::new("gain").tail(0.0) }, 2,
    [Inlet::sound("input"), Inlet::signal("gain", 1.0).mutes()],
    |[input, gain]| input * gain
}

formula! {
    /// `divide`: `input` over `by`, and 0 where `by` is 0.
    pub Divide, Spec::new("divide").tail(0.0), 2, [Inlet::sound("input"), Inlet::signal("by", 1.0)],
    |[input, by]| by.eq(0.0).select(0.0, input / by)
}

formula! {
    /// Where the sound of a patch or a voice ends up.
    pub(crate) Sink, Spec { is_identity: true, ..Spec::new("output").tail(0.0) }, 1, [Inlet::sound("input").optional()], |[input]| input
}

formula! {
    pub(crate) MulAdd, Spec::new("mul_add"), 3, [Inlet::sound("a"), Inlet::sound("b"), Inlet::sound("c")],
    |[factor, other, term]| factor.mul_add(other, term)
}
