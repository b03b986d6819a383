use std::f64::consts::TAU;

use super::damper::Damper;
use super::line::{Head, Line};
use super::memo::Memo;
use crate::dsp::built_in;
use crate::replica::portable;
use crate::{Feed, Inlet, Inputs, Outputs, Patch, Setup, Signal, SliceNode, Spec};

/// In Hz.
const LOWEST: f32 = 16.0;
/// How far along the string it is plucked.
const PLACE: f32 = 0.22;

/// `pluck`: a string of `freq` Hz, from 16 to a quarter of the rate, that is plucked whenever `gate` rises above
/// zero. With no gate it is plucked once, as the patch or the note starts.
///
/// Its fundamental falls by 60 dB in `decay` seconds. Its overtones die sooner, the lower `brightness` (0 to 1) is.
#[derive(Clone, Debug, Default)]
pub struct Pluck {
    rate: f32,
    line: Line,
    tuning: Memo<[f32; 3], Tuning>,
    damped: f32,
    is_held: bool,
    seed: u32,
    stroke: Stroke,
}

#[derive(Clone, Debug)]
struct Tuning {
    /// In samples.
    period: f32,
    head: Head,
    damper: Damper,
    gain: f32,
}

impl Tuning {
    fn new([freq, decay, brightness]: [f32; 3], rate: f32) -> Self {
        let (freq, rate) = (f64::from(freq.clamp(LOWEST, 0.25 * rate)), f64::from(rate));
        let (period, angle) = (rate / freq, TAU * freq / rate);
        // Losses are in nepers a round. A string's grow with the square of the frequency.
        let loss = (1000_f64.ln() / (freq * f64::from(decay.clamp(0.01, 1000.0)))).min(5.0);
        let loss_at_1_khz = 10.0 * 0.01_f64.powf(brightness.clamp(0.0, 1.0).into()) / freq;
        let wanted = 2.0 * loss_at_1_khz / (TAU * 1000.0 / rate).powi(2);
        // The damper may take only a part of the fundamental's loss, so that the loop's gain stays under 1, and
        // only a little on one round, or it would pull the pitch.
        let strength = wanted.min((1.6 * loss).min(0.1).exp_m1() / Damper::bend(angle));
        let gain = (-loss).exp() * (1.0 + strength * Damper::bend(angle)).sqrt();
        let damper = Damper::new(strength);
        Self {
            period: period as f32,
            head: Head::new(period - damper.delay(angle), 1),
            damper,
            gain: gain as f32,
        }
    }
}

/// What one pluck feeds into the string: a period of a rough ramp, less its reflection from the near end. That is
/// the pulse with which a real string pulls on its bridge, and it sums to zero.
#[derive(Clone, Copy, Debug, Default)]
struct Stroke {
    length: u32,
    age: u32,
    roughness: f32,
    seed: u32,
}

impl Stroke {
    fn next(&mut self) -> f32 {
        let age = self.age;
        if age >= 2 * self.length {
            return 0.0;
        }
        self.age += 1;
        let reflection = (self.length as f32 * PLACE).ceil() as u32;
        self.wave(age) - age.checked_sub(reflection).map_or(0.0, |age| self.wave(age))
    }

    fn wave(&self, age: u32) -> f32 {
        if age >= self.length {
            return 0.0;
        }
        let noise = scramble(self.seed.wrapping_add(age)) as i32 as f32 / 2_f32.powi(31);
        0.6 * (0.5 - age as f32 / self.length as f32) + self.roughness * noise
    }
}

fn scramble(bits: u32) -> u32 {
    (0..3).fold(bits, |bits, _| (bits ^ bits >> 15).wrapping_add(1).wrapping_mul(0x9e37_79b1))
}

portable!(Pluck {}..Self::default());

impl SliceNode for Pluck {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        let inlets = [
            Inlet::signal("freq", 440.0).in_units("Hz"),
            Inlet::signal("decay", 2.0).in_units("s"),
            Inlet::signal("brightness", 0.5),
            Inlet::signal("gate", 1.0),
        ];
        Spec::new("pluck").inlets(inlets).channels(1).settings(())
    }

    fn setup(&mut self, setup: &Setup) {
        (self.rate, self.line) = (setup.rate, Line::new(1.0 / LOWEST, setup.rate));
    }

    fn memory(&self, setup: &Setup) -> usize {
        Line::memory(1.0 / LOWEST, setup.rate)
    }

    fn reset(&mut self, seed: u32) {
        self.line.clear();
        (self.damped, self.is_held, self.seed, self.stroke) = (0.0, false, seed, Stroke::default());
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        let [freq, decay, brightness, gate] = [0, 1, 2, 3].map(|inlet| inputs.get(inlet, 0));
        for (frame, out) in outputs.get(0, 0).iter_mut().enumerate() {
            let controls = [freq[frame], decay[frame], brightness[frame]];
            let tuning = self.tuning.get(controls, |controls| Tuning::new(controls, self.rate));
            let was_held = std::mem::replace(&mut self.is_held, gate[frame] > 0.0);
            if self.is_held && !was_held {
                self.seed = scramble(self.seed);
                let roughness = 0.15 * brightness[frame].clamp(0.0, 1.0);
                self.stroke =
                    Stroke { length: tuning.period.round() as u32, age: 0, roughness, seed: self.seed };
            }
            let returning = self.line.read(&tuning.head, 1) * tuning.gain;
            *out = tuning.damper.tick(returning + self.stroke.next(), &mut self.damped);
            self.line.push(*out);
        }
    }
}

impl Patch {
    /// A string of `freq` Hz that is plucked as the patch or the note starts, and rings for `decay` seconds.
    pub fn pluck(&self, freq: impl Into<Feed>, decay: impl Into<Feed>) -> Signal<'_> {
        self.add(Pluck::default()).also("freq", freq).also("decay", decay)
    }
}
