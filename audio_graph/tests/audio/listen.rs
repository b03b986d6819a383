//! Rendering and measuring, for all the tests.

use std::f64::consts::TAU;

use patchlight_audio::{Audio, Engine, Patch, Signal};
use realfft::RealFftPlanner;

pub const RATE: u32 = 48_000;
pub const SECOND: usize = RATE as usize;

pub fn patch(describe: impl FnOnce(&Patch) -> Signal<'_>) -> Patch {
    let patch = Patch::new();
    patch.output(describe(&patch));
    patch
}

pub fn start(describe: impl FnOnce(&Patch) -> Signal<'_>) -> (Audio, Engine) {
    Audio::detached(patch(describe), RATE).expect("the patch compiles")
}

/// Interleaved, if the patch has several channels.
pub fn render(frames: usize, describe: impl FnOnce(&Patch) -> Signal<'_>) -> Vec<f32> {
    render_at(RATE, frames, describe)
}

pub fn render_at(rate: u32, frames: usize, describe: impl FnOnce(&Patch) -> Signal<'_>) -> Vec<f32> {
    let (mut audio, mut engine) = Audio::detached(patch(describe), rate).expect("the patch compiles");
    let sound = engine.render(frames);
    assert_eq!(audio.take_faults(), []);
    sound
}

/// The message with which a patch is refused.
pub fn refusal(describe: impl FnOnce(&Patch) -> Signal<'_>) -> String {
    Audio::detached(patch(describe), RATE).expect_err("the patch is wrong").to_string()
}

pub fn channel(interleaved: &[f32], channel: usize, channels: usize) -> Vec<f32> {
    interleaved.iter().skip(channel).step_by(channels).copied().collect()
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// The greatest difference between neighbours.
pub fn steepest(samples: &[f32]) -> f32 {
    samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
}

pub fn db(ratio: f64) -> f64 {
    20.0 * ratio.max(1e-15).log10()
}

/// Its side lobes are 140 dB down beyond ten bins, and its mean is 1.
fn window(index: usize, length: usize) -> f64 {
    (0.5 - 0.5 * (TAU * index as f64 / length as f64).cos()).powi(4) * 128.0 / 35.0
}

/// The amplitude of the sine at `freq` Hz.
pub fn amplitude(samples: &[f32], freq: f64, rate: u32) -> f64 {
    let weighted: Vec<f32> =
        samples.iter().enumerate().map(|(at, &x)| x * window(at, samples.len()) as f32).collect();
    2.0 * response(&weighted, freq, rate) / samples.len() as f64
}

/// The gain at `freq` Hz of the filter that has this impulse response.
pub fn response(impulse_response: &[f32], freq: f64, rate: u32) -> f64 {
    let (real, imaginary) =
        impulse_response.iter().enumerate().fold((0.0, 0.0), |(real, imaginary), (at, &x)| {
            let (sin, cos) = (TAU * freq * at as f64 / f64::from(rate)).sin_cos();
            (real + f64::from(x) * cos, imaginary + f64::from(x) * sin)
        });
    real.hypot(imaginary)
}

/// The amplitude in each bin. For a second of sound, a bin is 1 Hz.
pub fn spectrum(samples: &[f32]) -> Vec<f64> {
    let mut weighted: Vec<f64> =
        samples.iter().enumerate().map(|(at, &x)| f64::from(x) * window(at, samples.len())).collect();
    let transform = RealFftPlanner::new().plan_fft_forward(samples.len());
    let mut bins = transform.make_output_vec();
    transform.process(&mut weighted, &mut bins).expect("the lengths come from the plan");
    bins.iter().map(|bin| 2.0 * bin.norm() / samples.len() as f64).collect()
}

/// In a second of sound, the loudest thing under 20 kHz that is no harmonic of `freq`, in dB below the loudest of all.
pub fn alias_level(second: &[f32], freq: f64) -> f64 {
    let bins = spectrum(second);
    let is_harmonic = |hz: usize| (hz as f64 - (hz as f64 / freq).round() * freq).abs() < 10.0;
    let alias = (0..20_000).filter(|&hz| !is_harmonic(hz)).map(|hz| bins[hz]).fold(0.0, f64::max);
    db(alias / bins.iter().copied().fold(0.0, f64::max))
}

#[track_caller]
pub fn assert_follows(samples: &[f32], tolerance: f64, mut formula: impl FnMut(usize) -> f64) {
    assert!(!samples.is_empty());
    for (index, &sample) in samples.iter().enumerate() {
        let wanted = formula(index);
        assert!((f64::from(sample) - wanted).abs() <= tolerance, "sample {index} is {sample}, not {wanted}");
    }
}

#[track_caller]
pub fn assert_mentions(message: &str, words: &[&str]) {
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}
