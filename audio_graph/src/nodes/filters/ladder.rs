use super::svf::tangent;
use crate::dsp::precompiled;
use crate::replica::portable;
use crate::{Feed, Inlet, LaneContext, LaneNode, Lanes, Signal, Spec};

/// `ladder`: four poles in a loop with no delay in it. It falls 24 dB an octave above `cutoff`.
///
/// `resonance` is from 0 to 1.25, and thins the lows to `1 / (1 + 4 * resonance)`. Above 1, any sound sets the
/// filter singing at its cutoff. The input is multiplied by `drive`, from 0 to 100, and with the feedback it
/// saturates softly towards ±1, at the engine's own rate.
///
/// So a loud input aliases, and a lopsided one leaves an offset. At a `cutoff` of 4 kHz, the aliases of a 1 kHz saw
/// are about 50 dB down at a `drive` of 1, and 70 dB down at 0.25.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ladder;

portable!(Ladder);

impl LaneNode<4> for Ladder {
    precompiled!();

    const INLETS: [Inlet; 4] = [
        Inlet::sound("input"),
        Inlet::control("cutoff", 1000.0).in_units("Hz"),
        Inlet::control("resonance", 0.0),
        Inlet::control("drive", 1.0).in_units("linear"),
    ];
    /// A pole's instant gain, and the weights of the input and of the poles' memory in what enters the first.
    type Coefficients<L: Lanes> = [L; 3];
    type State<L: Lanes> = [L; 4];

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("ladder").tail(0.01)
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, [_, cutoff, resonance, drive]: [L; 4], cx: &LaneContext<L>) -> [L; 3] {
        let (sin, cos) = tangent(cutoff.min(0.45 * cx.rate()), cx.rate());
        let (gain, feedback) = (sin / (sin + cos), resonance.clamp(0.0, 1.25) * 4.0);
        let solved = L::from(1.0) / (gain * gain * (gain * gain)).mul_add(feedback, 1.0);
        [gain, drive.clamp(0.0, 100.0) * solved, (gain - 1.0) * feedback * solved]
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input, ..]: [L; 4], &[gain, ahead, back]: &[L; 3], poles: &mut [L; 4]) -> L {
        let memory = poles[0].mul_add(gain, poles[1]).mul_add(gain, poles[2]).mul_add(gain, poles[3]);
        let sum = memory.mul_add(back, input * ahead).clamp(-1e6, 1e6);
        // Unlike a tanh made of exponentials, this keeps its precision near zero, so that a tail dies away.
        let mut signal = sum / sum.mul_add(sum, 1.0).sqrt();
        for pole in poles {
            let change = (signal - *pole) * gain;
            signal = *pole + change;
            *pole = signal + change;
        }
        signal
    }
}

impl Signal<'_> {
    /// Cuts the highs above `cutoff` Hz by 24 dB an octave. Above a `resonance` of 1 it sings by itself.
    ///
    /// Feed its inlet `drive` to saturate it harder.
    #[must_use]
    pub fn ladder(self, cutoff: impl Into<Feed>, resonance: impl Into<Feed>) -> Self {
        self.through(Ladder).also("cutoff", cutoff).also("resonance", resonance)
    }
}
