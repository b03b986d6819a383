use super::blep::Pace;
use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneNode, Lanes, Patch, Phase, Signal, Spec};

/// `triangle`: a band-limited triangle of `freq` Hz that starts at 0 and rises. `phase` is added to its phase, in
/// turns.
#[derive(Clone, Copy, Debug, Default)]
pub struct Triangle;

portable!(Triangle);

impl LaneNode<2> for Triangle {
    precompiled!();

    const INLETS: [Inlet; 2] = [
        Inlet::control("freq", 440.0).in_units("Hz").timing(),
        Inlet::control("phase", 0.0).in_units("turns"),
    ];
    /// The pace, the offset from the peak, and a corner's reach in turns.
    type Coefficients<L: Lanes> = (Pace<L>, Phase<L>, L);
    type State<L: Lanes> = Phase<L>;

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("triangle").pauses_when_unheard()
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [freq, offset]: [L; 2], cx: &LaneContext<L>) -> Self::Coefficients<L> {
        let pace = Pace::new(freq, cx.rate());
        (pace, Phase::from_turns(offset) + Phase((3 << 30).into()), L::from(1.0) / pace.scale)
    }

    #[inline(always)]
    fn tick<L: Lanes>(
        &self,
        _: [L; 2],
        &(pace, offset, reach): &Self::Coefficients<L>,
        phase: &mut Phase<L>,
    ) -> L {
        pace.triangle(phase.advance(pace.step) + offset, reach)
    }
}

impl Patch {
    /// A band-limited triangle, with its frequency in Hz.
    pub fn triangle(&self, freq: impl Into<Feed>) -> Signal<'_> {
        self.add(Triangle).also("freq", freq)
    }
}
