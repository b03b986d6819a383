use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneMath, LaneNode, Lanes, Signal, Spec};

/// `crossfade`: `input` at a `mix` of 0 and `other` at 1, at equal power: halfway, each is 3 dB down.
#[derive(Clone, Copy, Debug, Default)]
pub struct Crossfade;

portable!(Crossfade);

impl LaneNode<3> for Crossfade {
    precompiled!();

    const INLETS: [Inlet; 3] = [Inlet::sound("input"), Inlet::sound("other"), Inlet::control("mix", 0.5)];
    type Coefficients<L: Lanes> = [L; 2];
    type State<L: Lanes> = ();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("crossfade").tail(0.0)
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [_, _, mix]: [L; 3], _: &LaneContext<L>) -> [L; 2] {
        let turns = mix.clamp(0.0, 1.0) * 0.25;
        [(L::from(0.25) - turns).sin_turns(), turns.sin_turns()]
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, other, _]: [L; 3], gains: &[L; 2], _: &mut ()) -> L {
        input.mul_add(gains[0], other * gains[1])
    }
}

impl Signal<'_> {
    /// Fades from this signal at a `mix` of 0 to `other` at 1, at equal power.
    #[must_use]
    pub fn crossfade(self, other: impl Into<Feed>, mix: impl Into<Feed>) -> Self {
        self.through(Crossfade).also("other", other).also("mix", mix)
    }
}
