use patchlight_audio::*;

use super::jump;
use crate::listen::*;
use crate::sources::sturdy::{assert_file_is_refused, assert_file_says, assert_sturdy};

/// The frames at which a gate rises and falls, by turns.
pub fn edges(gate: &[f32]) -> Vec<usize> {
    (0..gate.len()).filter(|&at| (gate[at] > 0.0) != (at > 0 && gate[at - 1] > 0.0)).collect()
}

#[test]
fn a_clock_has_its_gate_length_and_swing() {
    let clock = |length: f32, swing: f32| {
        edges(&render(12_500, |patch| patch.clock(Beats(0.25)).gate_length(length).swing(swing)))
    };
    assert_eq!(clock(0.25, 0.0), [0, 1500, 6000, 7500, 12_000]);
    assert_eq!(clock(0.5, 0.25), [0, 3750, 7500, 9750, 12_000]);
    assert_eq!(clock(0.0, -1.0), [0, 1, 6000, 6001, 12_000, 12_001]);
    assert_eq!(clock(1.0, 0.0), [0, 5999, 6000, 11_999, 12_000]);
}

#[test]
fn a_clock_follows_the_tempo_and_a_change_of_swing_plays_no_step_twice() {
    let (audio, mut engine) = start(|patch| patch.clock(Beats(0.25)).swing(patch.param("swing", 0.0)));
    jump(&audio, 6100, "swing", 0.5);
    audio.at(When::Beat(0.5)).set_tempo(240.0).unwrap();
    assert_eq!(edges(&engine.render(17_000)), [0, 3000, 6000, 9000, 12_000, 14_250, 16_500]);
}

#[test]
fn a_clock_of_triplets_is_exact_to_the_sample_after_a_day() {
    let clock = patch(|patch| patch.signal(patch.poly("late", 1, |voice| voice.clock(Beats(1.0 / 3.0)))));
    let (audio, mut engine) = Audio::detached(clock, 4000).unwrap();
    audio.set_tempo(133.0).unwrap();
    audio.at(When::Frame(24 * 3600 * 4000)).note_on("late", Note::A4, 1.0).unwrap();
    let mut second = [0.0; 4000];
    (0..24 * 3600).for_each(|_| engine.fill(&mut second));
    // A day is a whole number of beats, and a minute has 798 edges.
    let wanted: Vec<usize> = (0..798_usize).map(|edge| (edge * 240_000).div_ceil(798)).collect();
    assert_eq!(edges(&engine.render(240_000)), wanted);
}

#[test]
fn a_clock_is_sturdy_never_ends_and_can_be_in_a_file() {
    assert_sturdy(1.0, |patch, [a, b, _]| patch.clock(Beats(0.01)).gate_length(a).swing(b));
    assert_eq!(start(|patch| patch.clock(Beats(64.0)).gate_length(0.0)).1.run_to_end(), None);
    assert_file_says("type = 'clock', beats = '1/24', swing = 0.2, length = 0.1", |patch| {
        patch.clock(Beats(1.0 / 24.0)).swing(0.2).gate_length(0.1)
    });
    assert_file_is_refused("type = 'clock', beats = '1/0'", &["1/128"]);
    assert_file_is_refused("type = 'clock', beats = 'fast'", &["fraction"]);
    assert_mentions(&refusal(|patch| patch.clock(Beats(0.0))), &["`beats`", "not 0"]);
}
