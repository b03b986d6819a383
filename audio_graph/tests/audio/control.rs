mod clock;
mod latches;
mod sequencer;
mod targets;
mod twins;

use std::f64::consts::{PI, TAU};
use std::time::Duration;

use patchlight_audio::nodes::{LfoShape, Scale};
use patchlight_audio::*;

use crate::listen::*;
use crate::sources::sturdy::{assert_file_is_refused, assert_file_says, assert_sturdy};

/// Moves a parameter at a frame, with no glide.
fn jump(audio: &Audio, frame: u64, param: &str, value: f32) {
    audio.at(When::Frame(frame)).ramp(param, value, Duration::ZERO).expect("there is room");
}

/// How much of a fall is left at this share of its time: 60 dB, shifted so that it ends at zero.
fn fall(share: f64) -> f64 {
    (1.001 * 1001.0_f64.powf(-share) - 0.001).max(0.0)
}

#[test]
fn an_envelope_takes_exactly_its_times() {
    let (audio, mut engine) = start(|patch| patch.signal(patch.param("gate", 1.0)).adsr(0.01, 0.1, 0.5, 0.2));
    audio.at(When::Frame(9600)).ramp("gate", 0.0, Duration::ZERO).unwrap();
    let sound = engine.render(24_000);
    assert_follows(&sound, 1.5e-3, |at| match at as f64 + 1.0 {
        time @ ..=480.0 => time / 480.0,
        time @ ..=9600.0 => 0.5 + 0.5 * fall((time - 480.0) / 4800.0),
        time => 0.5 * fall((time - 9600.0) / 9600.0),
    });
    assert!(sound[19_100] > 0.0 && peak(&sound[19_210..]) == 0.0);
}

#[test]
fn an_envelope_that_is_interrupted_goes_on_from_where_it_is() {
    let sound = render(SECOND, |patch| patch.saw(37.0).adsr(0.02, 0.1, 0.5, 0.2));
    assert!(peak(&sound) > 0.8 && steepest(&sound) < 1.1 / 960.0, "{}", steepest(&sound));
}

#[test]
fn an_envelope_with_no_times_is_its_gate() {
    let sound = render(20, |patch| patch.impulse().adsr(0.0, -1.0, 7.0, 0.0));
    assert_follows(&sound, 1e-6, |at| f64::from(at == 0));
}

#[test]
fn an_lfo_has_its_shape_whether_free_or_locked() {
    type Formula = fn(f64) -> f64;
    let shapes: [(LfoShape, Formula); 5] = [
        (LfoShape::Sine, |turns| (TAU * turns).sin()),
        (LfoShape::Triangle, |turns| (TAU * turns).sin().asin() * 2.0 / PI),
        (LfoShape::Up, |turns| 2.0 * turns.fract() - 1.0),
        (LfoShape::Down, |turns| 1.0 - 2.0 * turns.fract()),
        (LfoShape::Square, |turns| (TAU * turns).sin().signum()),
    ];
    for (shape, formula) in shapes {
        let wanted = |at: usize| formula(at as f64 / 3000.0 + 0.1235);
        assert_follows(&render(7000, |patch| patch.lfo(shape, 16.0).phase(0.1235)), 2e-5, wanted);
        assert_follows(
            &render(7000, |patch| patch.beat_lfo(shape, Beats(0.125)).phase(0.1235)),
            2e-5,
            wanted,
        );
    }
}

#[test]
fn a_locked_lfo_follows_the_tempo() {
    let (audio, mut engine) = start(|patch| patch.beat_lfo(LfoShape::Sine, Beats(2.0)));
    audio.at(When::Beat(0.5)).set_tempo(60.0).unwrap();
    assert_follows(&engine.render(SECOND), 1e-6, |at| {
        let beat = (at as f64 / 24_000.0).min(0.25 + at as f64 / 48_000.0);
        (PI * beat).sin()
    });
}

#[test]
fn an_lfo_keeps_its_place_while_muted() {
    let (audio, mut engine) = start(|patch| patch.lfo(LfoShape::Sine, 3.0) * patch.param("level", 0.0));
    jump(&audio, 30_000, "level", 1.0);
    assert_follows(&engine.render(32_000)[30_000..], 1e-4, |at| {
        (TAU * (at + 30_000) as f64 / 16_000.0).sin()
    });
}

#[test]
fn a_glide_starts_at_its_input_and_arrives() {
    let (audio, mut engine) = start(|patch| patch.signal(patch.param("pitch", 440.0)).glide(0.5));
    jump(&audio, 100, "pitch", 880.0);
    let sound = engine.render(2 * SECOND);
    assert_follows(&sound, 0.01, |at| 880.0 - 440.0 * 1001_f64.powf(-(at.max(99) as f64 - 99.0) / 24_000.0));
    assert_eq!((sound[0], sound[2 * SECOND - 1]), (440.0, 880.0));
}

#[test]
fn a_hold_samples_at_the_start_and_where_its_trigger_rises() {
    let sound = render(2000, |patch| patch.sine(37.0).phase(0.1).hold(-patch.clock(Beats(0.025)) + 0.5));
    let sampled_at = |at: usize| if at < 300 { 0 } else { (at - 300) / 600 * 600 + 300 };
    assert_follows(&sound, 1e-5, |at| (TAU * (0.1 + 37.0 * sampled_at(at) as f64 / 48_000.0)).sin());
}

#[test]
fn a_random_takes_the_next_number_of_its_seed_on_each_trigger() {
    let numbers = render(10, |patch| patch.noise().seed(7));
    let sound = render(6000, |patch| patch.random(patch.clock(Beats(0.025))).seed(7));
    assert_follows(&sound, 0.0, |at| numbers[at / 600].into());
    assert_ne!(render(1, |patch| patch.random(0.0) - patch.random(0.0)), [0.0]);
}

#[test]
fn ranges_map_in_a_line_or_by_ratios_and_go_no_further() {
    let input = render(480, |patch| patch.sine(100.0) * 1.5);
    let straight = render(480, |patch| (patch.sine(100.0) * 1.5).range(10.0, -30.0));
    assert_follows(&straight, 1e-5, |at| -10.0 - 20.0 * f64::from(input[at]).clamp(-1.0, 1.0));
    let curved = render(480, |patch| (patch.sine(100.0) * 1.5).exp_range(100.0, 6400.0).over(0.0, 1.0));
    assert_follows(&curved, 0.02, |at| 100.0 * 64_f64.powf(f64::from(input[at]).clamp(0.0, 1.0)));
}

#[test]
fn a_quantizer_finds_the_nearest_note_that_a_search_does() {
    fn sweep(patch: &Patch) -> Signal<'_> {
        patch.lfo(LfoShape::Up, 50.3).exp_range(31.0, 7900.0)
    }
    let cases = [
        (Scale::MINOR, &[0.0, 2.0, 3.0, 5.0, 7.0, 8.0, 10.0][..]),
        (Scale::new(&[19.0, 3.5, -1.0]).unwrap(), &[3.5, 7.0, 11.0]),
    ];
    let input = render(950, sweep);
    for (scale, semitones) in cases {
        let octaves =
            (-6..6).flat_map(|octave| semitones.iter().map(move |step| f64::from(octave) + step / 12.0));
        let notes = octaves.map(|octaves| 440.0 * octaves.exp2());
        assert_follows(&render(950, |patch| sweep(patch).quantize(&scale, Note::A2)), 0.01, |at| {
            let distance = |note: &f64| (note / f64::from(input[at])).ln().abs();
            notes.clone().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap()
        });
    }
}

#[test]
fn the_controls_are_sturdy() {
    assert_sturdy(1.01, |patch, [a, b, _]| patch.lfo(LfoShape::Triangle, a).phase(b));
    assert_sturdy(1.01, |patch, [a, ..]| patch.beat_lfo(LfoShape::Triangle, Beats(0.01)).phase(a));
    assert_sturdy(1.01, |patch, [a, ..]| patch.sine(300.0).glide(a));
    assert_sturdy(1.01, |patch, [a, ..]| patch.sine(300.0).phase(0.1).hold(a));
    assert_sturdy(1.01, |_, [a, b, c]| a.range(-1.0, 0.5).over(b, c));
    assert_sturdy(1e31, |_, [a, b, c]| a.exp_range(b, c));
    assert_sturdy(2e9, |_, [a, ..]| a.quantize(&Scale::BLUES, Note::C4));
}

#[test]
fn a_file_says_what_code_says_of_controls() {
    assert_file_says("type = 'lfo', shape = 'Down', freq = 9", |patch| patch.lfo(LfoShape::Down, 9.0));
    assert_file_says("type = 'beat_lfo', shape = 'up', beats = '2/3'", |patch| {
        patch.beat_lfo(LfoShape::Up, Beats(2.0 / 3.0))
    });
    assert_file_says("type = 'random', seed = 4", |patch| patch.random(0.0).seed(4));
    assert_file_says("type = 'quantize', input = 300, scale = 'blues', root = 'Bb'", |patch| {
        patch.signal(300.0).quantize(&Scale::BLUES, Note::B3.transposed(-1))
    });
    assert_file_says("type = 'quantize', input = 300, scale = [0, 7]", |patch| {
        patch.signal(300.0).quantize(&Scale::new(&[0.0, 7.0]).unwrap(), Note::C2)
    });
    assert_file_is_refused("type = 'quantize', input = 1, scale = 'minr'", &["`minor`"]);
    assert_file_is_refused("type = 'quantize', input = 1, scale = []", &["1 to 64"]);
    assert_file_is_refused("type = 'quantize', input = 1, root = 'H'", &["`H`"]);
}
