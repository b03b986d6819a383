use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneMath, LaneNode, Lanes, Mask, Patch, Phase, Signal, Spec};

/// `sine`: a sine wave of `freq` Hz. `phase` is added to its phase, in turns. Above half the rate it is silent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sine;

portable!(Sine);

impl LaneNode<2> for Sine {
    precompiled!();

    const INLETS: [Inlet; 2] = [
        Inlet::control("freq", 440.0).in_units("Hz").timing(),
        Inlet::signal("phase", 0.0).in_units("turns"),
    ];
    type Coefficients<L: Lanes> = (Phase<L>, L::Mask);
    type State<L: Lanes> = Phase<L>;

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("sine").pauses_when_unheard()
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [freq, _]: [L; 2], cx: &LaneContext<L>) -> Self::Coefficients<L> {
        let cycles = freq * cx.rate().recip();
        (Phase::step(cycles), cycles.abs().lt(0.5))
    }

    #[inline(always)]
    fn tick<L: Lanes>(
        &self,
        [_, offset]: [L; 2],
        &(step, fits): &Self::Coefficients<L>,
        phase: &mut Phase<L>,
    ) -> L {
        fits.select((phase.advance(step).turns() + offset).sin_turns(), 0.0)
    }
}

impl Patch {
    /// A sine wave, with its frequency in Hz.
    pub fn sine(&self, freq: impl Into<Feed>) -> Signal<'_> {
        self.add(Sine).also("freq", freq)
    }
}

impl Signal<'_> {
    /// Modulates the phase of this oscillator, in turns.
    pub fn phase(self, turns: impl Into<Feed>) -> Self {
        self.with("phase", turns)
    }
}
