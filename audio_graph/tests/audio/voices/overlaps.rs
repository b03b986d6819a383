//! Several notes on one key.

use patchlight_audio::*;

use crate::listen::*;

/// The output is the sum of the velocities of the notes that are held.
fn meter(voicing: impl Into<Voicing>) -> (Audio, Engine) {
    start(|patch| patch.signal(patch.poly("keys", voicing, |voice| voice.velocity() * voice.gate())))
}

/// The output once a stolen voice has faded.
fn settled(engine: &mut Engine) -> f32 {
    engine.render(500)[499]
}

#[test]
fn each_note_off_ends_the_oldest_note_on_its_key() {
    for (voicing, levels) in [
        (Voicing::Poly(8), [0.75, 0.5, 0.0]),
        // The first note has lost its voice, and its note-off must not take that of the second.
        (Voicing::Poly(1), [0.5, 0.5, 0.0]),
        (Voicing::Mono, [0.5, 0.5, 0.0]),
        (Voicing::Legato, [0.25, 0.25, 0.0]),
    ] {
        let (audio, mut engine) = meter(voicing);
        audio.note_on("keys", Note::A4, 0.25).unwrap();
        settled(&mut engine);
        audio.note_on("keys", Note::A4, 0.5).unwrap();
        for level in levels {
            assert_eq!(settled(&mut engine), level, "{voicing}");
            audio.note_off("keys", Note::A4).unwrap();
        }
    }
}

#[test]
fn neither_a_spare_note_off_nor_notes_that_were_all_released_upset_the_next_note() {
    let (audio, mut engine) = meter(8);
    audio.note_on("keys", Note::A4, 1.0).unwrap();
    audio.note_on("keys", Note::A4, 1.0).unwrap();
    settled(&mut engine);
    audio.release_all("keys").unwrap();
    audio.note_off("keys", Note::C4).unwrap();
    for note in [Note::A4, Note::C4] {
        audio.note_on("keys", note, 0.5).unwrap();
        assert_eq!(settled(&mut engine), 0.5);
        audio.note_off("keys", note).unwrap();
        assert_eq!(settled(&mut engine), 0.0);
    }
}

#[test]
fn under_the_pedal_a_key_has_one_voice_however_often_it_is_struck() {
    for overlapping in [1, 2] {
        let (audio, mut engine) = meter(4);
        audio.sustain("keys", true).unwrap();
        let mut strike = |note, velocity, times| {
            (0..times).for_each(|_| _ = audio.note_on("keys", note, velocity).unwrap());
            settled(&mut engine);
            (0..times).for_each(|_| _ = audio.note_off("keys", note).unwrap());
            settled(&mut engine)
        };
        strike(Note::C2, 0.125, 1);
        for _ in 0..20 {
            assert_eq!(strike(Note::A4, 1.0, overlapping), 1.125);
        }
        audio.sustain("keys", false).unwrap();
        assert_eq!(settled(&mut engine), 0.0);
    }
}

#[test]
fn a_full_queue_takes_the_note_offs_of_overlapping_notes() {
    let (audio, mut engine) = meter(8);
    (0..3).for_each(|_| _ = audio.note_on("keys", Note::A4, 1.0).unwrap());
    assert_eq!(settled(&mut engine), 3.0);
    while audio.at(When::Frame(u64::MAX)).bend("keys", 0.0).is_ok() {}
    (0..3).for_each(|_| _ = audio.note_off("keys", Note::A4).unwrap());
    assert_eq!(settled(&mut engine), 0.0);
}

#[test]
fn notes_that_are_never_let_go_do_not_fill_the_queue() {
    let (audio, mut engine) = meter(2);
    for _ in 0..10_000 {
        audio.note_on("keys", Note::C2, 1.0).unwrap();
        engine.render(1);
    }
    assert_eq!(settled(&mut engine), 2.0);
}

#[test]
fn a_key_struck_again_under_the_pedal_fades_its_last_voice_however_long_that_would_ring() {
    let ring = Sound::from_samples(&vec![1.0; 4 * SECOND], 1, RATE).unwrap();
    for (has_envelope, overlaps) in [(true, false), (false, false), (true, true)] {
        let (audio, mut engine) = start(|patch| {
            patch.signal(patch.poly("keys", 16, |voice| match has_envelope {
                true => voice.adsr(0.005, 0.0, 1.0, 3.0),
                false => voice.sample(&ring),
            }))
        });
        audio.sustain("keys", true).unwrap();
        let mut sound = Vec::new();
        for strike in 0..20 {
            audio.note_on("keys", Note::A4, 1.0).unwrap();
            sound.extend(engine.render(2400));
            if !overlaps || strike > 0 {
                audio.note_off("keys", Note::A4).unwrap();
            }
            sound.extend(engine.render(2400));
            assert_eq!((audio.voices(), sound[sound.len() - 1]), (1, 1.0), "strike {strike}");
        }
        assert!(!has_envelope || steepest(&sound) < 0.02, "{}", steepest(&sound));
    }
}
