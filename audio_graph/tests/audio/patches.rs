use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use patchlight_audio::*;

use crate::listen::*;

/// Puts 1, 2, 3 and so on in its channels, and delays nothing.
#[derive(Clone)]
pub struct Channels(pub usize);

impl SliceNode for Channels {
    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("channels").channels(self.0).settings(self.0)
    }

    fn reset(&mut self, _seed: u32) {}

    fn process(&mut self, _: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        outputs.iter_mut().zip(1_u8..).for_each(|(channel, number)| channel.fill(number.into()));
    }
}

/// A mono delay of whole samples, which declares that as its latency or else as its least delay.
#[derive(Clone)]
pub struct Line {
    is_latency: bool,
    ring: Vec<f32>,
    at: usize,
}

impl Line {
    pub fn delay(samples: usize) -> Self {
        Self { is_latency: false, ring: vec![0.0; samples], at: 0 }
    }

    pub fn latency(samples: usize) -> Self {
        Self { is_latency: true, ..Self::delay(samples) }
    }
}

impl SliceNode for Line {
    fn spec(&self, rate: f32) -> Spec {
        let (length, spec) = (self.ring.len(), Spec::new("line").inlets([Inlet::sound("input")]).channels(1));
        let spec = spec.tail(length as f32 / rate).settings((length, self.is_latency));
        if self.is_latency { spec.latency(length as u32) } else { spec.least_delay(length as u32) }
    }

    fn reset(&mut self, _seed: u32) {
        self.ring.fill(0.0);
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        for (out, &sample) in outputs.get(0, 0).iter_mut().zip(inputs.get(0, 0)) {
            *out = std::mem::replace(&mut self.ring[self.at], sample);
            self.at = (self.at + 1) % self.ring.len();
        }
    }

    fn absorb(&mut self, inputs: &Inputs<'_>) {
        let length = self.ring.len();
        for (frame, &sample) in inputs.get(0, 0).iter().enumerate() {
            self.ring[(self.at + length - inputs.frames() + frame) % length] = sample;
        }
    }
}

#[test]
fn operators_compute_what_they_say() {
    let sound = render(700, |patch| {
        let (x, offset) = (patch.sine(100.0), patch.param("offset", 3.0));
        (2.0 * x - 0.5) / (offset + x) - -x * Db(-20.0) + (1.0 - x) * (1.0 / patch.signal(4))
    });
    assert_follows(&sound, 1e-4, |at| {
        let x = (TAU * at as f64 / 480.0).sin();
        (2.0 * x - 0.5) / (3.0 + x) + x * 0.1 + (1.0 - x) / 4.0
    });
}

#[test]
fn a_pan_keeps_the_power() {
    for position in [-1.0, -0.3, 0.0, 1.0] {
        let angle = (position + 1.0) * TAU / 8.0;
        let frame = render(1, |patch| patch.signal(1.0).pan(position));
        assert_follows(&frame, 1e-6, |channel| [angle.cos(), angle.sin()][channel]);
    }
}

#[test]
fn mono_goes_to_every_channel_and_other_signals_keep_theirs() {
    assert_eq!(render(1, |patch| patch.add(Channels(3)) + 10.0), [11.0, 12.0, 13.0]);
    assert_eq!(render(1, |patch| patch.add(Channels(2)) + patch.add(Channels(4))), [2.0, 4.0, 3.0, 4.0]);
    assert_eq!(render(1, |patch| patch.signal(2.0) * patch.add(Channels(8))).len(), 8);
}

#[test]
fn surround_folds_down_without_its_low_frequency_channel() {
    let (_, mut engine) = start(|patch| patch.add(Channels(6)));
    engine.set_channels(2);
    assert_follows(&engine.render(1), 1e-5, |side| {
        1.0 + side as f64 + FRAC_1_SQRT_2 * (3.0 + 5.0 + side as f64)
    });
    let (_, mut engine) = start(|patch| patch.signal(1.0));
    engine.set_channels(6);
    assert_eq!(engine.render(1), [1.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_bus_sums_what_is_sent_to_it() {
    let sound = render(1, |patch| {
        let bus = patch.bus("effects");
        patch.signal(2.0).send(bus, 0.5);
        patch.add(Channels(2)).send(bus, 10.0);
        patch.signal(bus)
    });
    assert_eq!(sound, [11.0, 21.0]);
}

#[test]
fn feedback_takes_one_sample_through_any_number_of_nodes() {
    let sound = render(1500, |patch| {
        let back = patch.feedback();
        back.close((patch.impulse() + back) * -1.0 * 0.99)
    });
    assert_follows(&sound, 1e-5, |at| (-0.99_f64).powi(at as i32 + 1));
}

#[test]
fn a_delayed_edge_outside_a_loop_is_one_sample_late() {
    let sound = render(1500, |patch| {
        let back = patch.feedback();
        back.close(patch.sine(100.0)) - back
    });
    assert_follows(&sound[1..], 1e-5, |at| {
        (TAU * (at + 1) as f64 / 480.0).sin() - (TAU * at as f64 / 480.0).sin()
    });
}

#[test]
fn a_delay_closes_a_loop_at_exactly_its_time() {
    for samples in [1, 37, 700] {
        let sound = render(3000, |patch| {
            let echo = patch.forward();
            let delayed =
                echo.close((echo * 0.5).through(Line::delay(samples)).also("input", patch.impulse()));
            delayed * 0.5 + patch.impulse()
        });
        assert_follows(&sound, 1e-6, |at| {
            if at % samples == 0 { 0.5_f64.powi((at / samples) as i32) } else { 0.0 }
        });
    }
}

#[test]
fn parallel_paths_are_lined_up() {
    let sound = render(1000, |patch| {
        let hit = patch.impulse();
        hit + hit.through(Line::latency(100)) + hit.through(Line::latency(300)).through(Line::latency(333))
    });
    assert_follows(&sound, 0.0, |at| if at == 633 { 3.0 } else { 0.0 });
}

#[test]
fn mistakes_are_named() {
    assert_mentions(
        &refusal(|patch| patch.saw(1.0).named("osc").with("frek", 2.0)),
        &["`osc`", "`frek`", "`freq`"],
    );
    assert_mentions(&refusal(|patch| patch.saw(1.0).named("osc") + patch.node("ocs")), &["`ocs`", "`osc`"]);
    assert_mentions(&refusal(|patch| patch.feedback() * 0.5), &["needs `close`"]);
    assert_mentions(&refusal(|patch| patch.sine(f32::NAN)), &["NaN"]);
    assert_mentions(&refusal(|patch| patch.add(nodes::Lowpass)), &["lowpass", "`input`"]);
    assert_mentions(&refusal(|patch| patch.signal(patch.poly("none", 0, |voice| voice.gate()))), &["not 0"]);
    let stranger = Patch::new();
    assert_mentions(&refusal(|patch| patch.sine(stranger.sine(1.0))), &["outside the patch"]);
    let cycle = refusal(|patch| {
        let back = patch.forward();
        back.close((back * 0.5).named("half").lowpass(100.0, 1.0).named("dull"))
    });
    assert_mentions(&cycle, &["cycle", "`half`", "`dull`"]);
}

#[test]
fn notes_have_names_and_pitches() {
    assert_eq!(
        ["C-1", "c#4", "Eb2", "G9"].map(|name| name.parse::<Note>().unwrap().number()),
        [0, 61, 39, 127]
    );
    assert!(["", "H2", "A", "G#9", "é4"].iter().all(|name| name.parse::<Note>().is_err()));
    assert_eq!((Note::C4.transposed(1).to_string(), Note::A2.hz()), ("C#4".into(), 110.0));
}

#[test]
fn a_sum_adds_any_number_of_signals() {
    assert_eq!(render(1, |patch| patch.sum([0.5, 0.25, 0.125].map(|term| patch.signal(term)))), [0.875]);
    assert_eq!(render(1, |patch| patch.sum([0.0; 0])), [0.0]);
}

/// Gives 1 under a half, 3 at it, and 2 over it.
#[derive(Clone)]
struct Compare;

impl LaneNode<1> for Compare {
    const INLETS: [Inlet; 1] = [Inlet::sound("input")];
    type Coefficients<L: Lanes> = ();
    type State<L: Lanes> = ();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("compare")
    }

    fn prepare<L: Lanes>(&self, _: [L; 1], _: &LaneContext<L>) {}

    fn tick<L: Lanes>(&self, [input]: [L; 1], _: &(), _: &mut ()) -> L {
        let mut code = input.ge(0.5).select(8.0, 2.0);
        code -= 2.0;
        code /= 6.0;
        code *= 2.0;
        code += input.le(0.5).select(1.0, 0.0);
        code
    }
}

#[test]
fn lanes_compare_and_assign_as_numbers_do() {
    let codes = [0.25, 0.5, 0.75].map(|input| render(1, |patch| patch.signal(input).through(Compare))[0]);
    assert_eq!(codes, [1.0, 3.0, 2.0]);
}
