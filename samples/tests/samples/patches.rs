//! The `patches` program and the patch files, each held to its level and to what its design implies.

use std::process::{Command, Output};

use patchlight::audio::{Audio, Patch};

use crate::desktop::claim_devices;
use crate::process::{Process, eventually, require};
use crate::recording::Recording;
use crate::spectrum::{RATE, amplitude, hz, is_loudest, mono};

const PROGRAM: &str = env!("CARGO_BIN_EXE_patches");
const NAMES: [&str; 8] = ["bass", "pad", "bell", "pluck", "drums", "laser", "explosion", "tune"];

fn run(arguments: &[&str]) -> Output {
    Command::new(PROGRAM).args(arguments).output().expect("the program starts")
}

fn db(gain: f64) -> f64 {
    20.0 * gain.log10()
}

fn peak(samples: &[f32]) -> f64 {
    db(samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak)).into())
}

fn rms(samples: &[f32]) -> f64 {
    db((samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / samples.len() as f64).sqrt())
}

fn during(sound: &[f32], start: f64, seconds: f64) -> &[f32] {
    &sound[(start * RATE as f64) as usize..][..(seconds * RATE as f64) as usize]
}

fn loudest_note(samples: &[f32]) -> i32 {
    let levels = (24..108).map(|note| (note, amplitude(samples, hz(note))));
    levels.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are notes").0
}

/// The RMS of the steps between samples against that of the samples, in dB. It rises with the share of highs.
fn brightness(samples: &[f32]) -> f64 {
    rms(&samples.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>()) - rms(samples)
}

#[track_caller]
fn check_level(stereo: &[f32]) {
    let loudest = stereo.windows(2 * RATE * 2 / 5).step_by(RATE / 5).map(rms).fold(f64::MIN, f64::max);
    let offset = stereo.iter().map(|&sample| f64::from(sample)).sum::<f64>() / stereo.len() as f64;
    assert!((-10.0..-1.0).contains(&peak(stereo)), "the peak is {:.1} dB", peak(stereo));
    assert!((-19.0..-12.0).contains(&loudest), "the loudest 400 ms are at {loudest:.1} dB");
    assert!(offset.abs() < 1e-3, "the offset is {offset}");
}

/// Has the program write a patch, checks what holds for all of them, and returns it in mono.
#[track_caller]
fn render(name: &str) -> Vec<f32> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let out = folder.path().join("new");
    let output = run(&["--out", &out.to_string_lossy(), name]);
    assert!(output.status.success(), "{output:?}");
    let mut wav = hound::WavReader::open(out.join(format!("{name}.wav"))).expect("a WAV file");
    assert_eq!((wav.spec().channels, wav.spec().sample_rate as usize), (2, RATE));
    let stereo: Vec<f32> = wav.samples().collect::<Result<_, _>>().expect("whole samples");
    check_level(&stereo);
    assert!(peak(&stereo[..2]) < -26.0, "it starts with a jump");
    assert!(peak(&stereo[stereo.len() - RATE / 100..]) < -70.0, "its tail is cut off");
    mono(&stereo)
}

fn render_file(name: &str, seconds: usize) -> Vec<f32> {
    let patch = Patch::load(
        &patchlight::files::Files::new(),
        format!("{}/patches/{name}.toml", env!("CARGO_MANIFEST_DIR")),
    );
    let (_audio, mut engine) = Audio::detached(patch.expect("it loads"), RATE as u32).expect("it compiles");
    let stereo = engine.render(seconds * RATE);
    check_level(&stereo);
    mono(&stereo)
}

#[test]
fn the_program_lists_its_patches_and_writes_them_all() {
    let list = String::from_utf8(run(&[]).stdout).unwrap();
    assert_eq!(list.lines().filter_map(|line| line.split(' ').next()).collect::<Vec<_>>(), NAMES);
    let folder = tempfile::tempdir().unwrap();
    assert!(run(&["--out", &folder.path().to_string_lossy()]).status.success());
    assert!(NAMES.iter().all(|name| folder.path().join(format!("{name}.wav")).is_file()));
}

#[test]
fn wrong_arguments_are_answered_with_the_right_ones() {
    for (argument, hint) in [("lazer", "laser"), ("--out", "usage")] {
        let output = run(&[argument]);
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(hint));
    }
}

#[test]
fn a_patch_plays_on_the_default_device_and_then_the_program_ends() {
    let _devices = claim_devices();
    let recording = Recording::start();
    let mut program = Process::start(Command::new(PROGRAM).arg("bell"));
    eventually("the bell rings at A5", || require(is_loudest(&recording.latest()?, 81), "no A5"));
    assert!(program.await_exit().success());
}

#[test]
fn the_bass_plays_the_root_of_each_bar_and_its_filter_closes() {
    let bass = render("bass");
    let roots = [0.0, 2.0, 4.0, 6.0].map(|bar| loudest_note(during(&bass, bar, 0.22)));
    assert_eq!(roots, [33, 29, 36, 31]);
    assert!(brightness(during(&bass, 0.0, 0.055)) > brightness(during(&bass, 0.165, 0.055)) + 3.0);
}

#[test]
fn the_pad_swells_into_a_minor_chord() {
    let pad = render("pad");
    assert!(rms(during(&pad, 0.0, 0.1)) < rms(during(&pad, 0.7, 1.0)) - 12.0);
    let level = |note| amplitude(during(&pad, 0.7, 1.2), hz(note));
    assert!([57, 60, 64].into_iter().all(|note| level(note) > 10.0 * level(61)));
}

#[test]
fn the_bell_has_partials_between_its_harmonics_that_fade_first() {
    let bell = render("bell");
    let partial = |start, ratio: f64| amplitude(during(&bell, start, 0.15), ratio * hz(76));
    assert!(partial(0.0, 2.5) > 30.0 * partial(0.0, 2.0) && partial(0.0, 4.5) > 30.0 * partial(0.0, 4.0));
    assert!(partial(0.58, 4.5) / partial(0.58, 1.0) < 0.5 * partial(0.0, 4.5) / partial(0.0, 1.0));
}

#[test]
fn the_last_string_is_in_tune_and_falls_60_db_in_its_decay_time() {
    let pluck = render("pluck");
    let level = |start, ratio: f64| db(amplitude(during(&pluck, start, 0.5), ratio * 110.0));
    assert!(level(8.5, 1.0) > level(8.5, 0.99).max(level(8.5, 1.01)));
    let fall = level(8.6, 1.0) - level(10.0, 1.0);
    assert!((fall - 60.0 * 1.4 / 2.8).abs() < 2.0, "it falls {fall:.1} dB");
}

#[test]
fn the_drums_have_a_kick_on_one_and_three_a_snare_on_two_and_four_and_hats_between() {
    let drums = render("drums");
    let [kick, snare] = [55.0, 196.0]
        .map(|hz| [0.0, 0.5, 1.0, 1.5].map(|beat| amplitude(during(&drums, beat + 0.02, 0.1), hz)));
    assert!(kick[0].min(kick[2]) > 4.0 * kick[1].max(kick[3]), "{kick:?}");
    assert!(snare[1].min(snare[3]) > 4.0 * snare[0].max(snare[2]), "{snare:?}");
    assert!(brightness(during(&drums, 0.25, 0.02)) > brightness(during(&drums, 0.22, 0.02)) + 12.0);
}

#[test]
fn the_laser_falls_by_over_an_octave_and_is_soon_over() {
    let laser = render("laser");
    // Its lowest partial starts at 1,200 Hz, and all but 60 Hz of that falls by 60 dB in 0.75 s.
    let lowest = |time: f64| 60.0 + 1140.0 * 1000_f64.powf(-time / 0.75);
    let level = |time: f64, hz| amplitude(during(&laser, time - 0.005, 0.01), hz);
    assert!([0.01, 0.05, 0.1].into_iter().all(|time| level(time, lowest(time)) > 0.1));
    assert!(level(0.01, lowest(0.1)) < 0.01);
    assert!(laser.len() < 2 * RATE);
}

#[test]
fn the_explosion_grows_quieter_and_darker() {
    let explosion = render("explosion");
    let levels = [0.0, 0.5, 1.0, 1.5, 2.0].map(|start| rms(during(&explosion, start, 0.5)));
    assert!(levels.windows(2).all(|pair| pair[1] < pair[0] - 3.0), "{levels:?}");
    assert!(brightness(during(&explosion, 0.0, 0.1)) > brightness(during(&explosion, 1.0, 0.5)) + 3.0);
}

#[test]
fn in_the_tune_the_bass_joins_at_bar_5_and_the_bell_at_bar_9() {
    let tune = render("tune");
    let level = |bar: f64, hz| amplitude(during(&tune, 2.0 * (bar - 1.0), 0.25), hz);
    assert!(level(5.0, hz(33)) > 30.0 * level(1.0, hz(33)));
    assert!(level(9.0, 4.5 * hz(76)) > 5.0 * level(5.0, 4.5 * hz(76)));
}

#[test]
fn the_arpeggio_file_plays_its_steps_through_its_voice_file() {
    let arpeggio = render_file("arpeggio", 8);
    assert_eq!([0.0, 0.25, 0.5].map(|start| loudest_note(during(&arpeggio, start, 0.12))), [45, 57, 64]);
}

#[test]
fn the_wind_file_is_louder_and_higher_in_a_gust() {
    let wind = render_file("wind", 10);
    let (gust, lull) = (during(&wind, 2.7, 1.0), during(&wind, 6.8, 1.0));
    assert!(rms(gust) > rms(lull) + 6.0 && brightness(gust) > brightness(lull) + 3.0);
}
