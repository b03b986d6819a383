//! Notes that start or sound while a sequencer is edited, or while a parameter is set.

use std::time::Duration;

use patchlight_audio::nodes::Steps;
use patchlight_audio::*;

use crate::listen::*;

/// Its sound is the pitch of the note that is held.
fn lead(patch: &Patch) -> Poly {
    patch.poly("lead", 4, |voice| voice.pitch() * voice.gate())
}

/// A step takes 500 ms, and its note 400.
fn sequencer(patch: &Patch, steps: impl Into<Steps>) -> Signal<'_> {
    patch.sequencer(steps, Beats(1.0)).gate_length(0.8)
}

/// The millisecond of each change in the first 1.2 s, and the value from then on.
fn changes(old: Patch, new: Patch, edit_ms: usize) -> Vec<(usize, f32)> {
    let (mut audio, mut engine) = Audio::detached(old, RATE).expect("the patch compiles");
    let (mut sound, mut rest) = (engine.render(48 * edit_ms), vec![0.0; 48 * (1200 - edit_ms)]);
    audio.replace(new).expect("the patch compiles");
    let counted = allocation_counter::measure(|| engine.fill(&mut rest));
    assert_eq!((counted.count_total, counted.count_current), (0, 0));
    sound.extend(rest);
    let is_new = |&at: &usize| at == 0 || (sound[at] - sound[at - 1]).abs() > 0.01;
    (0..sound.len()).filter(is_new).map(|at| ((at + 24) / 48, sound[at].round())).collect()
}

fn melody(second: f32, third: f32) -> Vec<(usize, f32)> {
    vec![(0, 110.0), (400, 0.0), (500, second), (900, 0.0), (1000, third)]
}

#[test]
fn an_edit_of_the_steps_lets_the_note_go_on_and_is_heard_from_the_next_step() {
    let ways: [fn(&str) -> Patch; 3] = [
        |steps| patch(|patch| sequencer(patch, steps).named("steps").plays(lead(patch))),
        |steps| patch(|patch| sequencer(patch, steps).plays(lead(patch))),
        |steps| patch(|patch| patch.clock(Beats(1.0)).gate_length(0.8).sequencer(steps).plays(lead(patch))),
    ];
    for song in ways {
        for (old, new, edit_ms, wanted) in [
            ("A2 A2 A2 A2", "A2 A4 A3 A2", 600, melody(110.0, 220.0)),
            ("A2 A2 A2 A2", "A2 A4 A2 A2", 495, melody(440.0, 110.0)),
            ("A2 A2 A2 A2", "A2 . A4", 600, melody(110.0, 440.0)),
            ("A2 . A2 .", "A2 A4 A2 .", 600, vec![(0, 110.0), (400, 0.0), (1000, 110.0)]),
            (". . . .", "C5 C5 C5 C5", 600, vec![(0, 0.0), (1000, 523.0)]),
            ("A2 A2 A4", "A2 _ A4", 200, vec![(0, 110.0), (900, 0.0), (1000, 440.0)]),
            ("A2 A2 A4", "A2 _ A4", 450, vec![(0, 110.0), (400, 0.0), (1000, 440.0)]),
        ] {
            assert_eq!(changes(song(old), song(new), edit_ms), wanted, "{old} to {new} at {edit_ms} ms");
        }
    }
}

#[test]
fn an_edit_of_the_steps_in_a_voice_lets_its_note_go_on() {
    let song = |steps: &str| {
        patch(|patch| {
            let arpeggio = patch.poly("arpeggio", 4, |voice| {
                let steps = sequencer(&voice, steps);
                steps * steps.outlet("gate")
            });
            patch.signal(arpeggio).with("gate", 1.0)
        })
    };
    assert_eq!(changes(song("A2 A2 A2"), song("A2 A4 A3"), 600), melody(110.0, 220.0));
}

#[test]
fn an_edit_of_the_length_of_a_step_starts_no_note_between_steps() {
    let song = |beats| patch(|patch| patch.sequencer("A2 A3 A4", Beats(beats)).plays(lead(patch)));
    let wanted = [(0, 110.0), (250, 0.0), (500, 220.0), (750, 0.0), (750, 110.0), (875, 0.0), (1000, 220.0)];
    assert_eq!(changes(song(1.0), song(0.5), 550)[..7], wanted);
}

#[test]
fn after_an_edit_of_the_length_of_a_step_the_note_lasts_to_its_own_end_or_to_the_next_step() {
    let song = |steps, beats| patch(|patch| patch.sequencer(steps, Beats(beats)).plays(lead(patch)));
    let shorter = [(0, 110.0), (125, 0.0), (125, 220.0), (188, 0.0), (250, 110.0)];
    assert_eq!(changes(song("A2 A3", 1.0), song("A2 A3", 0.25), 70)[..5], shorter);
    assert_eq!(changes(song("A2 A3", 1.0), song("A2 A3", 0.25), 125)[..5], shorter);
    let longer = [(0, 110.0), (63, 0.0), (125, 220.0), (188, 0.0), (1000, 220.0)];
    assert_eq!(changes(song("A2 A3", 0.25), song("A2 A3", 2.0), 130), longer);
    // The first step on the new grid is a tie, which must not strike the note again.
    assert_eq!(changes(song("A2 _", 0.25), song("A2 _", 2.0), 30), [(0, 110.0), (125, 0.0)]);
}

#[test]
fn a_note_whose_tie_is_edited_away_lasts_to_the_end_of_its_step() {
    let ways: [fn(&str) -> Patch; 2] = [
        |steps| patch(|patch| patch.sequencer(steps, Beats(1.0)).plays(lead(patch))),
        |steps| patch(|patch| patch.clock(Beats(1.0)).sequencer(steps).plays(lead(patch))),
    ];
    for song in ways {
        for edit_ms in [100, 300, 500] {
            let wanted = [(0, 110.0), (500, 0.0), (500, 220.0), (750, 0.0), (1000, 220.0)];
            assert_eq!(changes(song("A2 _ _ _"), song("A2 A3 A3 A3"), edit_ms), wanted, "at {edit_ms} ms");
        }
    }
}

#[test]
fn a_gate_that_is_made_longer_after_it_has_fallen_strikes_no_extra_note() {
    let ways: [fn(f32) -> Patch; 2] = [
        |length| patch(|patch| patch.sequencer("A2 A3", Beats(1.0)).gate_length(length).plays(lead(patch))),
        |length| {
            patch(|patch| patch.clock(Beats(1.0)).gate_length(length).sequencer("A2 A3").plays(lead(patch)))
        },
    ];
    for song in ways {
        let wanted = [(0, 110.0), (125, 0.0), (500, 220.0), (950, 0.0), (1000, 110.0)];
        assert_eq!(changes(song(0.25), song(0.9), 250), wanted);
    }
}

#[test]
fn steps_that_play_once_start_over_after_the_sounding_note() {
    let song = |steps| patch(|patch| sequencer(patch, Steps::new(steps).once()).plays(lead(patch)));
    assert_eq!(changes(song("A2 A2 A2"), song("A4 A3 A3"), 600), melody(110.0, 440.0));
}

#[test]
fn a_note_that_starts_during_an_edit_of_what_feeds_its_pitch_has_the_new_pitch() {
    fn song(tune: impl Fn(Signal<'_>) -> Signal<'_>) -> Patch {
        patch(|patch| {
            let steps = sequencer(patch, "A2");
            steps.plays(lead(patch)).with("pitch", tune(steps))
        })
    }
    let edits = [
        song(|pitch| pitch * 4.0),
        song(|pitch| pitch * 1.0 + 330.0),
        song(|pitch| (pitch + 330.0) * 1.0),
        song(|pitch| pitch.patch().signal(440.0)),
        patch(|patch| sequencer(patch, "A4").named("another").plays(lead(patch))),
    ];
    for (number, new) in edits.into_iter().enumerate() {
        assert_eq!(changes(song(|pitch| pitch * 1.0), new, 495), melody(440.0, 440.0), "edit {number}");
    }
}

#[test]
fn a_pitch_a_velocity_and_a_gate_that_are_set_together_make_one_note() {
    let (audio, mut engine) = start(|patch| {
        let lead = patch.poly("lead", 4, |voice| voice.pitch() * voice.velocity() * voice.gate());
        let pitch = patch.signal(patch.param("pitch", 55.0)) * 2.0;
        let lead = patch.signal(lead).with("gate", patch.param("gate", 0.0)).with("pitch", pitch);
        // The pitch is also part of what is heard.
        lead.with("velocity", patch.param("velocity", 0.0)) + (pitch - pitch)
    });
    engine.render(4800);
    for pitch in [220.0, 110.0] {
        audio.together(|| {
            audio.set("gate", 1.0).unwrap();
            audio.set("pitch", pitch).unwrap();
            audio.set("velocity", 0.5).unwrap();
        });
        assert_follows(&engine.render(2000), 0.0, |_| pitch);
        audio.set("gate", 0.0).unwrap();
        assert_eq!(engine.render(10), [0.0; 10]);
    }
}

#[test]
fn a_hold_takes_the_value_that_is_set_with_its_trigger() {
    let (audio, mut engine) =
        start(|patch| patch.signal(patch.param("value", 1.0)).hold(patch.param("trigger", 0.0)));
    engine.render(100);
    audio.set("value", 5.0).unwrap();
    audio.set("trigger", 1.0).unwrap();
    assert_eq!(engine.render(2000)[1999], 5.0);
}

#[test]
fn a_stated_ramp_of_a_pitch_and_a_velocity_that_is_also_heard_still_glide() {
    let (mut audio, mut engine) = start(|patch| {
        let level = patch.param("level", 0.0);
        patch.signal(lead(patch)).with("pitch", patch.param("pitch", 0.0)).with("velocity", level) + level
    });
    let pitch = audio.tap("pitch").unwrap();
    engine.render(1000);
    audio.set("level", 1.0).unwrap();
    audio.ramp("pitch", 4800.0, Duration::from_millis(100)).unwrap();
    assert_follows(&engine.render(2000), 1e-6, |at| (at as f64 / 960.0).min(1.0));
    assert!((1900.0..2000.0).contains(&pitch.level().peak), "{:?}", pitch.level());
}
