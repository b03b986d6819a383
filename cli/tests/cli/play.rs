//! `play`, heard through a private PulseAudio.
#![cfg(target_os = "linux")]

#[allow(dead_code, reason = "only the audio tests signal the server")]
#[path = "../../../audio_graph/tests/audio/devices/server.rs"]
mod server;

use std::fs::{self, File};

use self::server::{Running, Server, await_that, confine};
use crate::folder::Folder;

fn tone(freq: &str) -> String {
    format!(
        "kind = 'audio'\noutput = 'out'\nnodes.osc = {{ type = 'sine', freq = {freq} }}\n\
        nodes.out = {{ type = 'gain', input = 'osc', gain = 0.5 }}"
    )
}

fn start(folder: &Folder, arguments: &str) -> (Server, Running) {
    fs::create_dir(folder.path("sound")).expect("a scratch folder");
    let server = Server::start(&folder.path("sound"), "float32le", 48_000, 2);
    let log = File::create(folder.path("log")).expect("a scratch file");
    let player = confine(&mut folder.command(arguments), &folder.path("sound")).stderr(log).spawn();
    (server, Running(player.expect("the command starts")))
}

#[track_caller]
fn await_message(folder: &Folder, words: &str) {
    await_that(words, || fs::read_to_string(folder.path("log")).is_ok_and(|log| log.contains(words)));
}

#[test]
fn the_pitch_follows_each_save_and_survives_a_broken_one() {
    let folder = Folder::with(&[("tone.toml", &tone("440"))]);
    let (server, _player) = start(&folder, "play tone.toml --device default");
    server.await_sine(440.0, &[0.5; 2]);
    folder.write("tone.toml", tone("660"));
    server.await_sine(660.0, &[0.5; 2]);

    folder.write("tone.toml", tone("'nowhere'"));
    await_message(&folder, "tone.toml:3:");
    server.await_sine(660.0, &[0.5; 2]);

    for freq in [880.0, 550.0] {
        folder.write("tone.toml~", tone(&freq.to_string()));
        fs::rename(folder.path("tone.toml~"), folder.path("tone.toml")).unwrap();
        server.await_sine(freq, &[0.5; 2]);
    }

    folder.write(
        "tone.toml",
        "kind = 'audio'\noutput = 'a'\nnodes.a = { type = 'subgraph', path = 'new/part.toml' }",
    );
    await_message(&folder, "part.toml");
    fs::create_dir(folder.path("new")).unwrap();
    for freq in [330.0, 220.0] {
        folder.write("new/part.toml", tone(&freq.to_string()));
        server.await_sine(freq, &[0.5; 2]);
    }

    folder.write(
        "new/part.toml",
        tone("220") + "\nnodes.x = { type = 'gain', input = 1e38, gain = 1e38, onto = 'out' }",
    );
    await_message(&folder, "NaN or infinity");
}

#[test]
fn a_midi_note_is_held_through_a_save_of_its_voice() {
    let organ = "kind = 'audio'\noutput = 'organ'\nnodes.organ = { type = 'poly', voice = 'voice.toml' }";
    let voice = tone("'key.pitch'") + "\nnodes.key.type = 'note'";
    let folder = Folder::with(&[("organ.toml", organ), ("voice.toml", &voice)]);
    // One A, for three hours.
    folder.write(
        "song.mid",
        b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x0a\0\x90\x45\x7f\xff\xff\x7f\xff\x2f\0",
    );
    let (server, _player) = start(&folder, "play organ.toml --midi song.mid");
    server.await_sine(440.0, &[0.5; 2]);
    folder.write("voice.toml", voice.replace("0.5", "0.25"));
    server.await_sine(440.0, &[0.25; 2]);
}

#[test]
fn what_cannot_be_played_is_refused_at_the_start() {
    let folder = Folder::with(&[
        ("tone.toml", &tone("440")),
        ("bad.toml", &tone("'x'")),
        ("picture.toml", "kind = 'render'\noutput = 'gone'"),
    ]);
    let run = |arguments: &str| confine(&mut folder.command(arguments), &folder.path("")).output().unwrap();
    for (arguments, words) in [
        ("play picture.toml", "picture.toml:2:"),
        ("play bad.toml", "bad.toml:3:"),
        ("play tone.toml --midi gone.mid", "gone.mid"),
        ("play tone.toml --device narow", "did you mean `narrow`"),
    ] {
        let done = run(arguments);
        let errors = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.code() == Some(1) && errors.contains(words), "{arguments}: {errors}");
    }
    assert!(String::from_utf8_lossy(&run("devices").stdout).contains("narrow   Old radio\n"));
}
