use super::blep::Pace;
use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneNode, Lanes, Patch, Phase, Signal, Spec};

/// `saw`: a band-limited saw of `freq` Hz that starts at 0 and rises. `phase` is added to its phase, in turns.
#[derive(Clone, Copy, Debug, Default)]
pub struct Saw;

portable!(Saw);

impl LaneNode<2> for Saw {
    precompiled!();

    const INLETS: [Inlet; 2] = [
        Inlet::control("freq", 440.0).in_units("Hz").timing(),
        Inlet::control("phase", 0.0).in_units("turns"),
    ];
    type Coefficients<L: Lanes> = (Pace<L>, Phase<L>);
    type State<L: Lanes> = Phase<L>;

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("saw").pauses_when_unheard()
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [freq, offset]: [L; 2], cx: &LaneContext<L>) -> Self::Coefficients<L> {
        (Pace::new(freq, cx.rate()), Phase::from_turns(offset) + Phase((1 << 31).into()))
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, _: [L; 2], (pace, offset): &Self::Coefficients<L>, phase: &mut Phase<L>) -> L {
        pace.saw(phase.advance(pace.step) + *offset)
    }
}

impl Patch {
    /// A band-limited saw, with its frequency in Hz.
    pub fn saw(&self, freq: impl Into<Feed>) -> Signal<'_> {
        self.add(Saw).also("freq", freq)
    }
}
