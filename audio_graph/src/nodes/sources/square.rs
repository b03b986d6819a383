use super::blep::Pace;
use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneNode, Lanes, Patch, Phase, Signal, Spec};

/// `square`: a band-limited wave of `freq` Hz that is 1 for the first `width` of each cycle, and then -1.
///
/// `phase` is added to its phase, in turns. Its mean is `2 * width - 1`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Square;

portable!(Square);

impl LaneNode<3> for Square {
    precompiled!();

    const INLETS: [Inlet; 3] = [
        Inlet::control("freq", 440.0).in_units("Hz").timing(),
        Inlet::control("phase", 0.0).in_units("turns"),
        Inlet::control("width", 0.5).in_units("turns"),
    ];
    /// The offsets of the rising and the falling edge, and the mean.
    type Coefficients<L: Lanes> = (Pace<L>, [Phase<L>; 2], L);
    type State<L: Lanes> = Phase<L>;

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("square").pauses_when_unheard()
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [freq, offset, width]: [L; 3], cx: &LaneContext<L>) -> Self::Coefficients<L> {
        let (width, rise) = (width.clamp(0.0, 1.0), Phase::from_turns(offset));
        (Pace::new(freq, cx.rate()), [rise, rise + Phase::from_turns(-width)], width.mul_add(2.0, -1.0))
    }

    #[inline(always)]
    fn tick<L: Lanes>(
        &self,
        _: [L; 3],
        &(pace, [rise, fall], mean): &Self::Coefficients<L>,
        phase: &mut Phase<L>,
    ) -> L {
        let now = phase.advance(pace.step);
        pace.saw(now + fall) - pace.saw(now + rise) + mean
    }
}

impl Patch {
    /// A band-limited square, with its frequency in Hz. [`Signal::width`] makes it a pulse.
    pub fn square(&self, freq: impl Into<Feed>) -> Signal<'_> {
        self.add(Square).also("freq", freq)
    }
}

impl Signal<'_> {
    /// Sets the share of each cycle, from 0 to 1, for which this square is high.
    pub fn width(self, share: impl Into<Feed>) -> Self {
        self.with("width", share)
    }
}
