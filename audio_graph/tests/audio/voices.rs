mod overlaps;
mod rests;

use std::f64::consts::TAU;

use patchlight_audio::*;

use crate::listen::*;
use crate::patches::{Channels, Line};

fn organ(voicing: impl Into<Voicing>) -> (Audio, Engine) {
    start(|patch| {
        patch.signal(patch.poly("organ", voicing, |voice| {
            voice.sine(voice.pitch()) * voice.velocity() * voice.adsr(0.005, 0.0, 1.0, 0.01)
        }))
    })
}

/// The notes that can be heard in the next half second, once any fades are over.
fn heard(engine: &mut Engine) -> Vec<Note> {
    engine.render(2000);
    let sound = engine.render(SECOND / 2);
    (48..96).map(Note::new).filter(|note| amplitude(&sound, note.hz().into(), RATE) > 0.8).collect()
}

#[test]
fn every_note_of_a_chord_sounds_at_its_pitch_and_velocity() {
    let (audio, mut engine) = organ(37);
    let velocity = |number: u8| f32::from(number) / 127.0;
    for number in 55..92 {
        audio.note_on("organ", Note::new(number), velocity(number)).unwrap();
    }
    let sound = engine.render(SECOND);
    for number in 55..92 {
        let level = amplitude(&sound, Note::new(number).hz().into(), RATE);
        assert!((level - f64::from(velocity(number))).abs() < 1e-3, "note {number} is at {level}");
    }
    assert_eq!(audio.voices(), 37);
}

#[test]
fn feedback_takes_one_sample_in_every_lane() {
    for count in [1, 3, 21] {
        let (audio, mut engine) = start(|patch| {
            patch.signal(patch.poly("fm", 32, |voice| {
                let back = voice.feedback();
                back.close(voice.sine(voice.pitch()).phase(0.1 * back))
            }))
        });
        let mut model: Vec<(f64, f64)> =
            (0..count).map(|index| (Note::new(50 + index).hz().into(), 0.0)).collect();
        (0..count).for_each(|index| _ = audio.note_on("fm", Note::new(50 + index), 1.0).unwrap());
        assert_follows(&engine.render(1500), 2e-3, |at| {
            model
                .iter_mut()
                .for_each(|(hz, last)| *last = (TAU * (*hz * at as f64 / 48_000.0 + 0.1 * *last)).sin());
            model.iter().map(|voice| voice.1).sum()
        });
    }
}

#[test]
fn notes_start_and_end_on_their_exact_samples() {
    let (audio, mut engine) = start(|patch| patch.signal(patch.poly("gates", 8, |voice| voice.gate())));
    let spans = [(Note::C4, 7, 1000), (Note::E4, 513, 514), (Note::G4, 700, 700)];
    for (note, on, off) in spans {
        audio.at(When::Frame(on)).note_on("gates", note, 1.0).unwrap();
        audio.at(When::Frame(off)).note_off("gates", note).unwrap();
    }
    // A note of no length lasts 40 ms.
    let held = |at| {
        spans
            .iter()
            .filter(|&&(_, on, off)| (on..if off == on { on + 1920 } else { off }).contains(&(at as u64)))
            .count()
    };
    assert_follows(&engine.render(3000), 0.0, |at| held(at) as f64);
}

#[test]
fn a_voice_ends_after_its_tail_and_starts_clean() {
    let (audio, mut engine) =
        start(|patch| {
            patch.signal(patch.poly("late", 1, |voice| {
                (voice.saw(voice.pitch()) * voice.gate()).through(Line::delay(5000))
            }))
        });
    let mut play = || {
        audio.note_on("late", Note::A4, 1.0).unwrap();
        audio.at(When::Frame(audio.frame() + 100)).note_off("late", Note::A4).unwrap();
        engine.render(15_001)
    };
    let (first, second) = (play(), play());
    assert!(peak(&first[5000..5100]) > 0.9 && first == second);
    assert_eq!(audio.voices(), 0);
}

#[test]
fn stealing_takes_a_released_voice_first_then_the_oldest_and_does_not_click() {
    let (audio, mut engine) = organ(2);
    audio.note_on("organ", Note::C4, 1.0).unwrap();
    audio.note_on("organ", Note::E4, 1.0).unwrap();
    let mut sound = engine.render(1000);
    audio.note_on("organ", Note::G4, 1.0).unwrap();
    sound.extend(engine.render(1000));
    assert!(steepest(&sound) < 0.11, "{}", steepest(&sound));
    assert_eq!(heard(&mut engine), [Note::E4, Note::G4]);
    audio.note_off("organ", Note::G4).unwrap();
    audio.note_on("organ", Note::B4, 1.0).unwrap();
    assert_eq!(heard(&mut engine), [Note::E4, Note::B4]);
}

#[test]
fn mono_and_legato_return_to_the_key_that_is_still_down() {
    for voicing in [Voicing::Mono, Voicing::Legato] {
        let (audio, mut engine) = organ(voicing);
        audio.note_on("organ", Note::C4, 1.0).unwrap();
        engine.render(1000);
        audio.note_on("organ", Note::G4, 1.0).unwrap();
        engine.render(10);
        assert_eq!(
            audio.voices(),
            if voicing == Voicing::Mono { 2 } else { 1 },
            "only legato keeps its voice"
        );
        assert_eq!(heard(&mut engine), [Note::G4]);
        audio.note_off("organ", Note::G4).unwrap();
        assert_eq!(heard(&mut engine), [Note::C4]);
        audio.note_off("organ", Note::C4).unwrap();
        assert_eq!(heard(&mut engine), []);
    }
}

#[test]
fn the_pedal_holds_notes_and_a_bend_moves_them() {
    let (audio, mut engine) = organ(4);
    audio.sustain("organ", true).unwrap();
    audio.note_on("organ", Note::C4, 1.0).unwrap();
    audio.note_off("organ", Note::C4).unwrap();
    audio.bend("organ", 2.0).unwrap();
    audio.note_on("organ", Note::G4, 1.0).unwrap();
    assert_eq!(heard(&mut engine), [Note::D4, Note::A4]);
    audio.sustain("organ", false).unwrap();
    assert_eq!(heard(&mut engine), [Note::A4]);
}

#[test]
fn signals_from_outside_reach_every_voice_with_their_channels() {
    for count in [1_u8, 2, 20] {
        let (audio, mut engine) = start(|patch| {
            let shared = patch.sine(100.0) * patch.add(Channels(2));
            patch.signal(patch.poly("copy", 32, |voice| shared * voice.gate()))
        });
        (0..count).for_each(|number| _ = audio.note_on("copy", Note::new(number), 1.0).unwrap());
        let wanted =
            |at: usize| f64::from(count) * (1 + at % 2) as f64 * (TAU * (at / 2) as f64 / 480.0).sin();
        assert_follows(&engine.render(1200), 2e-3, wanted);
    }
}

#[test]
fn a_gate_signal_plays_an_instrument() {
    let sound = render(2000, |patch| {
        let poly = patch.poly("pitches", 4, |voice| voice.pitch() * voice.gate());
        patch.signal(poly).with("gate", patch.sine(100.0).phase(0.001)).with("pitch", 7.0)
    });
    assert_follows(&sound, 0.0, |at| if at % 480 < 240 { 7.0 } else { 0.0 });
}
