use std::time::Duration;

use patchlight_audio::*;
use patchlight_files::Files;

use crate::listen::*;

const END: &[u8] = b"\0\xff\x2f\0";

/// From beat 1 to beat 2, in running status. A beat has 96 ticks.
const NOTE: &[u8] = b"\x60\x90\x45\x7f\x60\x45\0";

/// A beat lasts a second.
const SLOW: &[u8] = b"\xff\x51\x03\x0f\x42\x40";

fn smf(format: u8, tracks: &[&[u8]]) -> Vec<u8> {
    let mut bytes = [b"MThd\0\0\0\x06\0", &[format, 0, tracks.len() as u8, 0, 96][..]].concat();
    for track in tracks {
        bytes.extend([b"MTrk", &(track.len() as u32 + 4).to_be_bytes()[..], track, END].concat());
    }
    bytes
}

fn load(bytes: Vec<u8>) -> Result<MidiFile> {
    MidiFile::load(&Files::embedded([("song.mid", bytes)]), "song.mid")
}

/// The output is the sum of the held pitches of `a`, less half those of `b`, plus the parameter `knob`.
fn meter() -> (Audio, Engine) {
    start(|patch| {
        let [a, b] = ["a", "b"].map(|name| patch.poly(name, 8, |voice| voice.pitch() * voice.gate()));
        patch.signal(a) - patch.signal(b) * 0.5 + patch.param("knob", 0.0)
    })
}

/// The second of each change in the output, and the pitch from then on.
fn pitches(file: &MidiFile) -> Vec<(f64, f32)> {
    let (audio, mut engine) = meter();
    audio.play_midi(file).expect("there is room");
    let (mut changes, mut last) = (Vec::new(), 0.0);
    for (at, sample) in engine.render(5 * SECOND).into_iter().enumerate() {
        if std::mem::replace(&mut last, sample) != sample {
            changes.push((at as f64 / f64::from(RATE), (2.0 * sample).round()));
        }
    }
    changes
}

/// Sends bytes, and gives the output once it has settled.
fn after(sender: &Sender, engine: &mut Engine, bytes: &[u8]) -> f32 {
    sender.midi(bytes).expect("it is MIDI");
    engine.render(4800)[4799].round()
}

#[test]
fn a_tempo_change_in_one_track_moves_the_notes_of_another() {
    let file = load(smf(1, &[&[b"\x60", SLOW].concat(), NOTE])).unwrap();
    assert_eq!(pitches(&file), [(0.5, 440.0), (1.5, 0.0)]);
    assert_eq!((file.duration(), file.warnings()), (Duration::from_millis(1500), vec![]));
}

#[test]
fn the_tracks_of_format_2_follow_each_other_each_at_its_own_tempo() {
    let file = load(smf(2, &[&[b"\0", SLOW, NOTE].concat(), NOTE])).unwrap();
    assert_eq!(pitches(&file), [(1.0, 440.0), (2.0, 0.0), (2.5, 440.0), (3.0, 0.0)]);
}

#[test]
fn time_in_film_frames_takes_no_notice_of_the_tempo() {
    let mut bytes = smf(0, &[&[b"\0", SLOW, NOTE].concat()]);
    // 24 frames of 16 ticks.
    bytes[12..14].copy_from_slice(&[-24_i8 as u8, 16]);
    assert_eq!(pitches(&load(bytes).unwrap()), [(0.25, 440.0), (0.5, 0.0)]);
}

#[test]
fn wrappers_offsets_and_trailing_bytes_change_nothing() {
    let plain = smf(0, &[NOTE]);
    let sizes = [plain.len() as u32 + 12, plain.len() as u32].map(u32::to_le_bytes);
    for bytes in [
        [b"RIFF", &sizes[0][..], b"RMIDdata", &sizes[1], &plain].concat(),
        [&plain[..], b"\x1a\x1a\x1a"].concat(),
        [&plain[..], b"MTrk and other rubbish"].concat(),
        smf(0, &[&[b"\0\xff\x54\x05\x61\0\0\0\0", NOTE].concat()]),
        smf(0, &[&[b"\0\xff\x54\x05\x1f\x63\0\0\0", NOTE].concat()]),
        smf(0, &[b"\x60\x90\x45\x7f\0\xff\x01\x02hi\x60\x45\0"]),
        smf(0, &[b"\x60\x90\x45\x7f\x60\xb0\x7b\0\x60\xff\x01\0"]),
    ] {
        let file = load(bytes.clone()).unwrap();
        assert_eq!((pitches(&file), file.warnings()), (vec![(0.5, 440.0), (1.0, 0.0)], vec![]), "{bytes:x?}");
    }
}

#[test]
fn a_truncated_file_plays_what_it_has_and_leaves_no_note_hanging() {
    let whole = smf(0, &[b"\x60\x90\x45\x7f\x60\xb0\x07\x64\x60\x80\x45\0"]);
    let file = load(whole[..whole.len() - 5].into()).unwrap();
    assert_eq!(pitches(&file), [(0.5, 440.0), (1.0, 0.0)]);
    assert_mentions(&file.warnings()[0], &["song.mid", "cut short"]);
    for length in 0..whole.len() - 1 {
        assert!(load(whole[..length].into()).map_or(true, |file| !file.warnings().is_empty()), "{length}");
    }
}

#[test]
fn a_file_that_cannot_be_played_is_named() {
    let (mut timeless, mut huge) = (smf(0, &[NOTE]), smf(0, &[NOTE]));
    timeless[13] = 0;
    huge.resize(MidiFile::SIZE_LIMIT + 1, 0);
    for (bytes, words) in [
        (b"RIFF....WAVE".into(), "WAV), so it is a sound, where a score is wanted"),
        (timeless, "zero ticks"),
        (huge, "8 MiB"),
    ] {
        assert_mentions(&load(bytes).unwrap_err().to_string(), &["song.mid", words]);
    }
}

#[test]
fn overlapping_notes_on_one_key_each_last_to_their_own_note_off() {
    let track = b"\x60\x90\x45\x7f\x60\x45\x7f\x60\x45\0\x60\x45\0\x60\xff\x01\0";
    let heard = pitches(&load(smf(0, &[track])).unwrap());
    assert_eq!(heard, [(0.5, 440.0), (1.0, 880.0), (1.5, 440.0), (2.0, 0.0)]);
}

#[test]
fn a_file_that_ends_two_notes_with_one_note_off_leaves_neither_hanging() {
    let track = [b"\x60\x90\x45\x7f", NOTE, NOTE, b"\x60\xff\x01\0"].concat();
    let heard = pitches(&load(smf(0, &[&track])).unwrap());
    assert_eq!(heard, [(0.5, 440.0), (1.0, 880.0), (1.5, 0.0), (2.0, 440.0), (2.5, 0.0)]);
}

#[test]
fn a_file_sets_its_own_bend_range() {
    let track = b"\0\xb0\x65\0\0\x64\0\0\x06\x0c\0\x90\x45\x7f\x60\xe0\0\0\x60\x80\x45\0";
    assert_eq!(pitches(&load(smf(0, &[track])).unwrap()), [(0.0, 440.0), (0.5, 220.0), (1.0, 0.0)]);
}

#[test]
fn routes_take_channels_to_instruments_and_controllers_to_parameters() {
    let (audio, mut engine) = meter();
    let routes = MidiRoutes::new().channel(1, "a").channel(16, "b").controller_on(2, 74, "knob", 254.0..=0.0);
    let keys = audio.routed(&routes).unwrap();
    assert_eq!(after(&keys, &mut engine, &[0x90, 69, 1]), 440.0);
    assert_eq!(after(&keys, &mut engine, &[0x9f, 57, 1, 0x91, 69, 1]), 330.0);
    assert_eq!(after(&keys, &mut engine, &[0xb1, 74, 27, 0xb0, 74, 0, 0xb1, 75, 0]), 530.0);
    assert_eq!(after(&keys, &mut engine, &[0xb0, 123, 0]), 90.0);

    let song = keys.play_midi(&load(smf(0, &[NOTE])).unwrap()).unwrap();
    assert_eq!(engine.render(30_000)[29_999].round(), 530.0);
    keys.cancel(song).unwrap();
    assert_eq!(engine.render(1)[0].round(), 90.0);
}

#[test]
fn a_wrong_route_or_message_is_an_error() {
    let (audio, _engine) = meter();
    for (routes, words) in [
        (MidiRoutes::new().channel(0, "a"), "1 to 16"),
        (MidiRoutes::new().channel(1, "c"), "`c`"),
        (MidiRoutes::new().controller(1, "knop", 0.0..=1.0), "`knob`"),
        (MidiRoutes::new().controller(123, "knob", 0.0..=1.0), "0 to 119"),
        (MidiRoutes::new().controller(1, "knob", 0.0..=f32::NAN), "NaN"),
    ] {
        assert_mentions(&audio.routed(&routes).unwrap_err().to_string(), &[words]);
    }
    assert!(audio.midi(&[69, 100]).is_err() && audio.midi(&[0x90, 69]).is_err());
    assert_eq!(audio.midi(&[0xf8, 0xc0, 5, 0xf0, 1, 2, 0xf7]), Ok(()));
}

#[test]
fn the_wheel_and_the_pedal_belong_to_their_channel() {
    let (audio, mut engine) = meter();
    let keys = audio.routed(&MidiRoutes::new().channel(1, "a").channel(2, "a").bend_range(12.0)).unwrap();
    assert_eq!(after(&keys, &mut engine, &[0x90, 69, 1, 0x91, 69, 1, 0xe1, 0, 0]), 660.0);
    assert_eq!(after(&keys, &mut engine, &[0xb1, 64, 127, 0x80, 69, 0, 0x81, 69, 0]), 220.0);
    assert_eq!(after(&keys, &mut engine, &[0xb1, 121, 0]), 0.0);
    assert_eq!(after(&keys, &mut engine, &[0x91, 69, 1, 57, 1]), 660.0);
}

#[test]
fn a_message_from_another_thread_lands_on_its_sample() {
    let (audio, mut engine) = meter();
    let sender = audio.at(When::Frame(1234));
    std::thread::spawn(move || sender.midi(&[0x95, 69, 100])).join().unwrap().unwrap();
    assert_follows(&engine.render(2000), 1e-3, |at| if at < 1234 { 0.0 } else { 220.0 });
}

#[test]
fn a_full_queue_loses_no_note_off() {
    let (audio, mut engine) = meter();
    let keys = audio.routed(&MidiRoutes::new().channel(1, "a").channel(1, "b")).unwrap();
    assert_eq!(after(&keys, &mut engine, &[0x90, 69, 1, 0xb0, 64, 127]), 220.0);
    while keys.at(When::Frame(u64::MAX)).set("knob", 0.0).is_ok() {}
    assert_eq!(keys.midi(&[0x90, 57, 1, 69, 0, 0xb0, 64, 0]), Err(Error::Full));
    assert_eq!(engine.render(1), [0.0]);
}
