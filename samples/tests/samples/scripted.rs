use std::process::Command;

use crate::desktop::claim_devices;
use crate::screenshot::Screenshot;
use crate::spectrum::{RATE, amplitude, clang, hz, is_loudest, mono};

#[test]
fn with_no_display_the_demo_says_so_and_writes_a_picture_and_a_tune() {
    let _devices = claim_devices();
    let folder = tempfile::tempdir().unwrap();
    let mut demo = Command::new(env!("CARGO_BIN_EXE_synth"));
    let output = demo.current_dir(&folder).env("SDL_VIDEO_DRIVER", "offscreen").output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{output:?}");
    assert!(said.contains("there is no display") && !said.contains("sound device"), "{said}");

    let picture = Screenshot::from_png(&folder.path().join("out/demo.png"));
    assert_eq!((picture.width, picture.height), (1280, 720));
    let (held_key, idle_key) =
        (picture.brightness(190..230, 575..600), picture.brightness(480..505, 575..600));
    assert!(held_key > 180 && idle_key < 100, "the keys are at {held_key} and {idle_key}");
    let (stream, night) = (picture.brightness(190..250, 460..540), picture.brightness(0..60, 480..540));
    assert!(stream > 100 && night < 50, "the sky is at {stream} and {night}");

    let mut wav = hound::WavReader::open(folder.path().join("out/demo.wav")).unwrap();
    assert_eq!((wav.spec().channels, wav.spec().sample_rate as usize), (2, RATE));
    let stereo: Vec<f32> = wav.samples().map(Result::unwrap).collect();
    let peak = stereo.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    assert!(
        (0.1..1.0).contains(&peak) && stereo.iter().all(|sample| sample.is_finite()),
        "the peak is {peak}"
    );

    let sound = mono(&stereo);
    let from = |ms: usize| &sound[ms * RATE / 1000..][..RATE / 5];
    for (ms, note) in [(200, 69), (800, 76), (1400, 74)] {
        assert!(is_loudest(from(ms), note), "note {note} is not heard at {ms} ms");
    }
    // F4 is held from 1,900 to 3,650 ms, and the code ends at 3,040. After the second code, B4 is a saw again.
    assert!(clang(from(2700), 65) < 0.05 && clang(from(3300), 65) > 0.2 && clang(from(9900), 71) < 0.05);
    assert!(amplitude(from(3300), hz(65)) > 0.5 * amplitude(from(2700), hz(65)));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_sound_device_the_demo_says_so() {
    use crate::process::{Process, eventually};
    let _devices = claim_devices();
    let folder = tempfile::tempdir().unwrap();
    let mut demo = Command::new(env!("CARGO_BIN_EXE_synth"));
    let demo = Process::start(demo.current_dir(&folder).env("ALSA_CONFIG_PATH", "/dev/null"));
    eventually("it says so", || demo.said("scripted run instead: cannot open a sound device"));
    assert!(demo.said("no display").is_err());
}
