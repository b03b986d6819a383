use std::f64::consts::TAU;

use super::level::blend;
use super::line::{Head, Line};
use crate::dsp::built_in;
use crate::replica::portable;
use crate::{Feed, Inlet, Inputs, Outputs, Setup, Signal, SliceNode, Spec};

/// The mean delays of the copies, and how far they swing at full depth, in seconds.
const DELAYS: [f64; 3] = [0.011, 0.017, 0.023];
const SWING: f64 = 0.004;
const LONGEST: f32 = 0.03;

/// `chorus`: three copies of `input`, 11, 17 and 23 ms late, whose delays swing by up to 4 ms times `depth` (0 to
/// 1), `freq` times a second (up to 20). `mix` goes from only the input at 0 to only the copies at 1.
///
/// The copies swing a third of a turn apart, and each channel a quarter turn ahead of the one before. The output
/// is at least stereo.
#[derive(Clone, Debug, Default)]
pub struct Chorus {
    rate: f64,
    /// For each channel, its line and the phase of its swing in turns.
    channels: Vec<(Line, f64)>,
}

portable!(Chorus {}..Self::default());

impl SliceNode for Chorus {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        let inlets = [
            Inlet::sound("input"),
            Inlet::signal("freq", 0.6).in_units("Hz").timing(),
            Inlet::signal("depth", 0.5),
            Inlet::signal("mix", 0.5),
        ];
        Spec::new("chorus").inlets(inlets).at_least_channels(2).tail(LONGEST).settings(())
    }

    fn setup(&mut self, setup: &Setup) {
        self.rate = setup.rate.into();
        self.channels = vec![(Line::new(LONGEST, setup.rate), 0.0); setup.channels];
    }

    fn memory(&self, setup: &Setup) -> usize {
        setup.channels * Line::memory(LONGEST, setup.rate)
    }

    fn reset(&mut self, _seed: u32) {
        for (channel, (line, phase)) in self.channels.iter_mut().enumerate() {
            line.clear();
            *phase = (0.25 * channel as f64).fract();
        }
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        for (channel, ((line, phase), out)) in self.channels.iter_mut().zip(outputs.iter_mut()).enumerate() {
            let [input, freq, depth, mix] = [0, 1, 2, 3].map(|inlet| inputs.get(inlet, channel));
            for (frame, out) in out.iter_mut().enumerate() {
                line.push(input[frame]);
                let (sin, cos) = (TAU * *phase).sin_cos();
                let swings = [sin, 0.75_f64.sqrt() * cos - 0.5 * sin, -(0.75_f64.sqrt()) * cos - 0.5 * sin];
                let reach = SWING * f64::from(depth[frame].clamp(0.0, 1.0));
                let mut copies = 0.0;
                for (delay, swing) in DELAYS.iter().zip(swings) {
                    copies += line.read(&Head::new((delay + reach * swing) * self.rate, 0), 0);
                }
                // The copies are out of step, so it is their powers that add up.
                *out = blend(input[frame], copies / 3_f32.sqrt(), mix[frame]);
                *phase += f64::from(freq[frame].clamp(0.0, 20.0)) / self.rate;
                *phase -= f64::from(*phase >= 1.0);
            }
        }
    }
}

impl Signal<'_> {
    /// Thickens and widens the signal. `mix` is the share of the wavering copies, from 0 to 1.
    #[must_use]
    pub fn chorus(self, mix: impl Into<Feed>) -> Self {
        self.through(Chorus::default()).also("mix", mix)
    }
}
