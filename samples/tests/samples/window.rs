//! Real windows, real keys and the real sound stream. Each check is repeated until it holds, so none depends on speed.
#![cfg(target_os = "linux")]

use std::ops::Range;
use std::process::Command;
use std::time::Duration;

use crate::desktop::{Window, claim_devices};
use crate::process::{eventually, require, within};
use crate::recording::Recording;
use crate::spectrum::{amplitude, clang, hz, is_loudest};

type Area = (Range<usize>, Range<usize>);

/// The note of the key S.
pub const D4: i32 = 62;
pub const KEY_S: Area = (300..335, 575..600);
const TITLE: Area = (560..720, 262..282);
/// Sky that the light of the key S, far on the left, reaches only through the kaleidoscope.
const RIGHT_OF_THE_SCOPE: Area = (830..900, 215..330);
/// The night is darker than this.
const DARK: usize = 48;

#[track_caller]
fn await_brightness(window: &Window, what: &str, (columns, rows): Area, wanted: Range<usize>) {
    eventually(what, || {
        let brightness = window.screenshot()?.brightness(columns.clone(), rows.clone());
        require(wanted.contains(&brightness), brightness)
    });
}

/// Types it again only if a stall has made it late, which the demo shows by saying nothing.
fn type_konami_code(window: &Window, answer: &str) {
    eventually("the demo takes the code", || {
        window.keys("key Up Up Down Down Left Right Left Right b a");
        within(Duration::from_secs(30), || window.process.said(answer))
    });
}

#[test]
fn keys_play_and_light_the_demo_and_the_konami_code_rewires_both_graphs() {
    play_the_demo(&mut Command::new(env!("CARGO_BIN_EXE_synth")));
}

#[test]
#[ignore = "`scripts/check-platform windows` packs the demo, and runs this"]
fn the_demo_that_was_packed_for_windows_plays_under_wine() {
    let program = std::env::var_os("PATCHLIGHT_TEST_PACKED_DEMO").expect("the script names the program");
    play_the_demo(Command::new("wine").arg(program));
}

fn play_the_demo(demo: &mut Command) {
    let _devices = claim_devices();
    let recording = Recording::start();
    let mut window = Window::open(demo, "Patchlight demo");
    let await_sound = |what, wanted_clang: Range<f64>| {
        eventually(what, || {
            let sound = recording.latest()?;
            let seen = (amplitude(&sound, hz(D4)), clang(&sound, D4));
            require(is_loudest(&sound, D4) && wanted_clang.contains(&seen.1), seen)
        });
    };
    let await_silence = || {
        eventually("it is silent", || {
            require(recording.latest()?.iter().all(|sample| sample.abs() < 1e-4), "sound")
        });
    };

    await_brightness(&window, "the first frame shows", TITLE, 30..256);
    await_brightness(&window, "the key is dark", KEY_S, 1..90);
    await_silence();

    window.keys("keydown s");
    await_brightness(&window, "the key lights up", KEY_S, 180..256);
    await_sound("a saw plays D4", 0.0..0.03);
    await_brightness(&window, "the far sky is dark", RIGHT_OF_THE_SCOPE, 0..DARK);

    // The key stays down, so the note has to go on through both edits.
    type_konami_code(&window, "Rewired");
    await_brightness(&window, "the kaleidoscope shows", RIGHT_OF_THE_SCOPE, DARK + 10..256);
    await_sound("a bell plays D4", 0.25..1.0);
    type_konami_code(&window, "Wired back");
    await_brightness(&window, "the kaleidoscope is gone", RIGHT_OF_THE_SCOPE, 0..DARK);
    await_sound("the saw is back", 0.0..0.03);

    window.resize(640, 360);
    eventually("the key is drawn at half the size", || {
        let shot = window.screenshot()?;
        let seen = (shot.width, shot.height, shot.brightness(150..167, 288..300));
        require((seen.0, seen.1) == (640, 360) && seen.2 > 180, seen)
    });

    window.keys("keyup s");
    await_brightness(&window, "the key goes dark", (150..167, 288..300), 1..90);
    await_silence();

    window.keys("key ctrl+q");
    assert!(window.process.await_exit().success());
}

#[test]
fn with_no_sound_device_hello_runs_on_and_an_arrow_key_moves_its_sprite() {
    let _devices = claim_devices();
    let mut hello = Command::new(env!("CARGO_BIN_EXE_hello"));
    let window = Window::open(hello.env("ALSA_CONFIG_PATH", "/dev/null"), "Hello");
    await_brightness(&window, "the ship shows", (635..645, 355..365), 200..256);
    eventually("the ship has moved right", || {
        window.keys("key --delay 100 Right");
        let shot = window.screenshot()?;
        let seen = (shot.brightness(0..640, 360..370), shot.brightness(640..1280, 360..370));
        require(seen.0 == 0 && seen.1 > 0, seen)
    });
}

#[test]
fn with_no_display_a_game_ends_with_an_error_that_says_so() {
    let output = Command::new(env!("CARGO_BIN_EXE_hello")).env("SDL_VIDEO_DRIVER", "dummy").output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("Error: there is no display"), "{output:?}");
}
