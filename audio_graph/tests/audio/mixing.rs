use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, PI};

use patchlight_audio::*;

use crate::effects::file_with;
use crate::listen::*;

#[test]
fn a_crossfade_keeps_the_power() {
    for mix in [-1.0, 0.0, 0.3, 0.5, 1.0, 2.0_f64] {
        let frame = render(1, |patch| patch.join([1, 0]).crossfade(patch.join([0, 1]), mix));
        let (sin, cos) = (mix.clamp(0.0, 1.0) * FRAC_PI_2).sin_cos();
        assert_follows(&frame, 1e-6, |side| [cos, sin][side]);
    }
}

#[test]
fn a_position_is_heard_on_its_side_and_quieter_with_distance() {
    // Where the source is from the listener, the heading, and the pan and the gain that follow.
    for ([x, y, z], heading, pan, gain) in [
        ([200, 0, 0], 0.0, 1.0, 0.5),
        ([-400, 0, 0], 0.0, -1.0, 0.25),
        ([0, -100, 0], 0.0, 0.0, 1.0),
        ([300, 400, 0], 0.0, 0.6, 0.2),
        ([300, 0, 400], 0.0, 0.6, 0.2),
        ([0, 200, 0], FRAC_PI_2, 1.0, 0.5),
        ([200, 0, 0], PI, -1.0, 0.5),
        ([0, 0, 0], 1.0, 0.0, 1.0),
    ] {
        let frame = render(1, |patch| {
            let source = patch.signal(1.0).position(x + 70, y - 20).with("z", z + 5);
            source.listener(70, -20, heading).with("listener_z", 5)
        });
        let (sin, cos) = ((pan + 1.0) * FRAC_PI_4).sin_cos();
        assert_follows(&frame, 1e-5, |side| gain * [cos, sin][side]);
    }
}

#[test]
fn the_law_of_distance_can_be_set() {
    for (x, gain) in [(10, 1.0), (40, 1.0 / 16.0), (70, 0.5 / 49.0), (80, 0.0)] {
        let frame = render(1, |patch| patch.signal(1.0).position(x, 0).with("near", 10).with("rolloff", 2).with("far", 80));
        assert_follows(&frame, 1e-6, |side| [0.0, gain][side]);
    }
}

#[test]
fn a_source_passes_through_the_listener_without_a_jump() {
    let sound = render(1000, |patch| patch.signal(1.0).position(patch.generate(|seconds| seconds * 48_000.0 - 500.0), 0));
    let [left, right] = [0, 1].map(|side| channel(&sound, side, 2));
    assert!(left[400] > 0.99 && right[600] > 0.99 && steepest(&left).max(steepest(&right)) < 0.01);
}

#[test]
fn channels_are_joined_and_picked() {
    for count in 1..=8_u8 {
        let values: Vec<f32> = (1..=count).map(f32::from).collect();
        assert_eq!(render(1, |patch| patch.join(values.clone())), values);
        assert_eq!(render(1, |patch| patch.join(values.clone()).channel(values.len() - 1)), [f32::from(count)]);
    }
    assert_eq!(render(1, |patch| patch.join([1, 2]).channel(2)), [0.0]);
    assert_eq!(render(1, |patch| patch.signal(3).channel(1)), [3.0]);
    let swapped = render(700, |patch| {
        let stereo = patch.join([patch.sine(100.0), patch.saw(100.0)]);
        patch.join([stereo.channel(1), stereo.channel(0)])
    });
    assert_eq!(swapped, render(700, |patch| patch.join([patch.saw(100.0), patch.sine(100.0)])));
    let (_, mut engine) = Audio::detached(file_with("type = 'join', in0 = 4, in2 = 5").unwrap(), RATE).unwrap();
    assert_eq!(engine.render(1), [4.0, 0.0, 5.0]);
    assert_mentions(&refusal(|patch| patch.join([0; 9])), &["1 to 8 channels, not 9"]);
    assert_mentions(&refusal(|patch| patch.impulse().remix(0)), &["not 0"]);
}

#[test]
fn a_remix_follows_the_rules_of_any_inlet() {
    assert_eq!(render(1, |patch| patch.signal(2).remix(3)), [2.0; 3]);
    assert_eq!(render(1, |patch| patch.join([1, 2]).remix(1)), [1.5]);
    assert_eq!(render(1, |patch| patch.join([1, 2]).remix(4)), [1.0, 2.0, 0.0, 0.0]);
    let folded = render(1, |patch| patch.join(1..=6).remix(2));
    assert_follows(&folded, 1e-5, |side| [1.0 + 8.0 * FRAC_1_SQRT_2, 2.0 + 9.0 * FRAC_1_SQRT_2][side]);
}
