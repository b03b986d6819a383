//! Real devices, through ALSA and a private PulseAudio.
#![cfg(target_os = "linux")]

mod server;

use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use patchlight_audio::*;

use self::server::{Server, await_that, confine};
use crate::listen::*;

/// Runs the calling test again in a process of its own, since ALSA is set up through the environment.
fn in_private(test: impl FnOnce(&Path)) {
    const FOLDER: &str = "PATCHLIGHT_PRIVATE_SOUND";
    if let Some(folder) = std::env::var_os(FOLDER) {
        return test(folder.as_ref());
    }
    let (folder, thread) = (tempfile::tempdir().expect("a scratch folder"), std::thread::current());
    let done = confine(&mut Command::new(std::env::current_exe().expect("its own path")), folder.path())
        .args(["--exact", thread.name().expect("a test's thread bears its name")])
        .env(FOLDER, folder.path())
        .output()
        .expect("the test starts");
    let (out, errors) = (String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
    assert!(done.status.success() && out.contains(" 1 passed"), "{out}\n{errors}");
    assert_eq!(errors, "", "nothing is printed, with a device or without");
}

/// Long callbacks, for a machine that is busy.
fn settings() -> DeviceSettings {
    DeviceSettings::new().callback_frames(4096)
}

/// Holds an A at half of full scale. Only the state of the engine knows of that note.
fn organ(settings: &DeviceSettings) -> Audio {
    let patch = Patch::new();
    let organ = patch.poly("organ", 4, |voice| voice.sine(voice.pitch()) * voice.gate());
    patch.output(patch.signal(organ) * patch.param("level", 0.5));
    let audio = Audio::start_with(patch, settings).expect("it starts, with a device or without");
    audio.note_on(organ, Note::A4, 1.0).expect("there is room");
    audio
}

/// Waits for a second in which the beat keeps to the wall clock, and moves in steps smaller than a callback.
#[track_caller]
fn assert_keeps_time(audio: &Audio) {
    await_that("the beat keeps time", || {
        let (began, first) = (Instant::now(), audio.beat());
        let (mut last, mut readings, mut moves) = (first, 0, 0);
        while began.elapsed() < Duration::from_secs(1) {
            sleep(Duration::from_millis(2));
            let beat = audio.beat();
            assert!(beat >= last && beat <= audio.frame() as f64 / f64::from(audio.rate()) * 2.0 + 1e-9);
            (readings, moves, last) = (readings + 1, moves + usize::from(beat > last), beat);
        }
        ((last - first) / began.elapsed().as_secs_f64() - 2.0).abs() < 0.04 && moves * 10 >= readings * 9
    });
}

#[test]
fn with_no_device_the_clock_runs_and_one_that_appears_is_used() {
    in_private(|folder| {
        let audio = organ(&settings());
        assert_mentions(&audio.device().unwrap_err().to_string(), &["sound device", "PulseAudio"]);
        assert_keeps_time(&audio);
        assert_eq!((audio.rate(), audio.voices()), (48_000, 1));

        let server = Server::start(folder, "float32le", 48_000, 2);
        server.await_sine(440.0, &[0.5, 0.5]);
        assert_eq!(audio.device().unwrap().device.id(), "default");
        assert_keeps_time(&audio);
        await_that("the latency is a callback or more", || audio.latency() > Duration::from_millis(85));

        drop(audio);
        server.await_sine(440.0, &[0.0, 0.0]);
    });
}

/// ALSA's PulseAudio plugin fails for the first milliseconds of most streams.
#[test]
fn a_device_that_stumbles_as_it_starts_is_kept() {
    in_private(|folder| {
        let _server = Server::start(folder, "float32le", 48_000, 2);
        for _ in 0..12 {
            let audio = organ(&settings());
            await_that("it has played for a while", || {
                audio.device().unwrap();
                audio.frame() > 12_000
            });
        }
    });
}

#[test]
fn a_note_is_held_through_a_restart_of_the_server() {
    in_private(|folder| {
        let server = Server::start(folder, "float32le", 48_000, 2);
        let audio = organ(&settings());
        server.await_sine(440.0, &[0.5, 0.5]);

        drop(server);
        await_that("the loss is seen", || audio.device().is_err());
        audio.set("level", 0.25).unwrap();
        assert_keeps_time(&audio);
        Server::start(folder, "float32le", 48_000, 2).await_sine(440.0, &[0.25, 0.25]);
    });
}

#[test]
fn a_device_that_just_stops_calling_back_is_reopened() {
    in_private(|folder| {
        let server = Server::start(folder, "float32le", 48_000, 2);
        let signal = |name: &str| {
            let command = format!("kill -s {name} {}", server.process.0.id());
            assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
        };
        let audio = organ(&settings());
        server.await_sine(440.0, &[0.5, 0.5]);

        signal("STOP");
        await_that("the stall is seen", || audio.device().is_err());
        assert_keeps_time(&audio);
        signal("CONT");
        server.await_sine(440.0, &[0.5, 0.5]);
        assert!(audio.device().is_ok());
    });
}

#[test]
fn a_mono_device_of_integers_is_listed_and_chosen_by_name() {
    in_private(|folder| {
        let server = Server::start(folder, "s16le", 44_100, 1);
        let devices = Device::list().unwrap();
        assert_eq!(devices[0].id(), "default");
        assert!(devices.iter().any(|device| (device.id(), device.name()) == ("narrow", "Old radio")));

        let audio = organ(&settings().device("old radio").rate(44_100).channels(2));
        server.await_sine(440.0, &[0.5]);
        let open = audio.device().unwrap();
        assert_eq!((open.device.id(), open.rate, open.channels), ("narrow", 44_100, 1));
        assert!(!open.format.starts_with('f'), "{open:?}");

        audio.set("level", 30.0).unwrap();
        server.await_sine(440.0, &[1.0]);
        let missing = organ(&settings().device("narow")).device().unwrap_err();
        assert_mentions(&missing.to_string(), &["`narow`", "did you mean `narrow`"]);
    });
}

#[test]
fn stereo_on_six_channels_leaves_four_silent() {
    in_private(|folder| {
        let server = Server::start(folder, "float32le", 48_000, 6);
        let left = patch(|patch| (patch.sine(440.0) * 0.5).pan(-1.0));
        let audio = Audio::start_with(left, &settings().channels(6)).unwrap();
        server.await_sine(440.0, &[0.5, 0.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(audio.device().unwrap().channels, 6);
    });
}

#[test]
fn a_rate_that_the_device_cannot_do_is_resampled() {
    in_private(|folder| {
        let server = Server::start(folder, "float32le", 48_000, 1);
        let audio = organ(&settings().rate(400_000).channels(1));
        server.await_sine(440.0, &[0.5]);
        assert_eq!((audio.rate(), audio.device().unwrap().rate), (400_000, 48_000));
    });
}

/// Takes twice as long as the sound lasts.
#[derive(Clone)]
struct Sluggard;

impl SliceNode for Sluggard {
    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("sluggard").inlets([Inlet::sound("input")])
    }

    fn reset(&mut self, _seed: u32) {}

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        sleep(Duration::from_secs_f32(inputs.frames() as f32 / 24_000.0));
        outputs.get(0, 0).copy_from_slice(inputs.get(0, 0));
    }
}

#[test]
fn a_patch_that_is_too_slow_shows_as_load_and_underruns() {
    in_private(|folder| {
        let _server = Server::start(folder, "float32le", 48_000, 2);
        let mut audio = organ(&settings());
        await_that("the load is small", || audio.cpu_load() > 0.0 && audio.cpu_load() < 0.2);
        let before = audio.underruns();
        audio.replace(patch(|patch| patch.sine(440.0).through(Sluggard))).unwrap();
        await_that("the overload shows", || audio.cpu_load() > 1.5 && audio.underruns() > before);
    });
}

#[test]
fn the_devices_thread_runs_in_real_time_if_this_user_may() {
    in_private(|folder| {
        let server = Server::start(folder, "float32le", 48_000, 2);
        let _audio = organ(&settings());
        server.await_sine(440.0, &[0.5, 0.5]);
        let chrt =
            |arguments: &[&str]| Command::new("chrt").args(arguments).output().expect("chrt is installed");
        let threads = std::fs::read_dir("/proc/self/task").unwrap().map(|thread| thread.unwrap().file_name());
        let real_time = threads.filter(|thread| {
            String::from_utf8_lossy(&chrt(&["--pid", thread.to_str().unwrap()]).stdout).contains("SCHED_RR")
        });
        assert_eq!(real_time.count(), usize::from(chrt(&["--rr", "1", "true"]).status.success()));
    });
}

#[test]
fn absurd_settings_are_refused() {
    in_private(|_| {
        for (settings, word) in [
            (settings().rate(0), "rate"),
            (settings().channels(0), "channels"),
            (settings().channels(usize::MAX), "channels"),
            (settings().callback_frames(1 << 30), "frames"),
        ] {
            assert_mentions(&Audio::start_with(Patch::new(), &settings).unwrap_err().to_string(), &[word]);
        }
    });
}

#[cfg(feature = "midi-ports")]
#[test]
fn without_a_sequencer_midi_ports_give_an_error() {
    in_private(|_| {
        let (audio, _engine) = Audio::detached(Patch::new(), RATE).unwrap();
        assert!(matches!(MidiPort::list(), Err(Error::MidiPort(_))));
        assert!(matches!(MidiPort::connect("keys", &audio), Err(Error::MidiPort(_))));
    });
}

#[test]
fn a_detached_engine_has_no_limiter_and_its_beat_is_that_of_its_frame() {
    let (audio, mut engine) = start(|patch| patch.signal(3.0));
    audio.at(When::Beat(2.0)).set_tempo(60.0).unwrap();
    assert_eq!(engine.render(SECOND / 2), [3.0; SECOND / 2]);
    assert_eq!((audio.beat(), audio.tempo(), audio.latency()), (1.0, 120.0, Duration::ZERO));
    engine.render(2 * SECOND);
    assert_eq!((audio.beat(), audio.tempo()), (3.5, 60.0));
    assert!(audio.device().is_err());
}
