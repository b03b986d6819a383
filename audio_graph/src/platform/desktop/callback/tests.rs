use std::f64::consts::TAU;

use super::*;
use crate::{Audio, Patch};

/// A mono callback that plays a sine of 1 kHz, whose amplitude is the parameter `level`.
fn sine(level: f32, engine_rate: u32, rate: u32) -> (Audio, Callback) {
    let patch = Patch::new();
    patch.output(patch.sine(1000.0) * patch.param("level", level));
    let (audio, engine) = Audio::detached(patch, engine_rate).expect("the patch compiles");
    let (stage, signs) = (Arc::new(Stage::default()), Signs { has_turn: true.into(), ..Signs::default() });
    *stage.enter().expect("nobody else is there") = Some(engine);
    (audio, Callback::new(stage, Arc::new(signs), engine_rate, rate, 1).expect("the rates are fine"))
}

/// Pulls in callbacks of uneven sizes, and fails if one of them allocates or frees.
fn pull<S: Sample + FromSample<f32>>(callback: &mut Callback, frames: usize) -> Vec<S> {
    let mut samples = vec![S::from_sample(0.7); frames];
    let counted = allocation_counter::measure(|| {
        let (mut rest, mut sizes) = (&mut samples[..], [341, 1, 0, 682, 9000].into_iter().cycle());
        while let Some(size) = sizes.next().filter(|_| !rest.is_empty()) {
            let (chunk, after) = rest.split_at_mut(size.min(rest.len()));
            callback.fill(chunk, Duration::ZERO);
            rest = after;
        }
    });
    assert_eq!((counted.count_total, counted.count_current), (0, 0));
    samples
}

/// The amplitude at 1 kHz over whole cycles, and the greatest difference from that sine.
fn fit(samples: &[f32], rate: u32) -> (f64, f64) {
    let angles = || (0..).map(|at| (TAU * 1000.0 * f64::from(at) / f64::from(rate)).sin_cos());
    let pairs = || samples.iter().map(|&sample| f64::from(sample)).zip(angles());
    let scale = 2.0 / samples.len() as f64;
    let (a, b) =
        pairs().fold((0.0, 0.0), |(a, b), (x, (sin, cos))| (a + scale * x * sin, b + scale * x * cos));
    (a.hypot(b), pairs().map(|(x, (sin, cos))| (x - a * sin - b * cos).abs()).fold(0.0, f64::max))
}

#[test]
fn every_sample_format_holds_a_full_scale_sine() {
    fn check<S: Sample + FromSample<f32>>(bits: i32)
    where
        f64: FromSample<S>,
    {
        for (at, sample) in pull::<S>(&mut sine(1.0, 48_000, 48_000).1, 480).into_iter().enumerate() {
            let error = f64::from_sample(sample) - (TAU * at as f64 / 48.0).sin();
            assert!(error.abs() < 2.0_f64.powi(1 - bits) + 1e-5, "{}: {error}", std::any::type_name::<S>());
        }
    }
    check::<i8>(8);
    check::<u8>(8);
    check::<i16>(16);
    check::<u16>(16);
    check::<cpal::I24>(24);
    check::<cpal::U24>(24);
    check::<i32>(32);
    check::<u32>(32);
    check::<i64>(64);
    check::<u64>(64);
    check::<f32>(24);
    check::<f64>(53);
}

#[test]
fn another_rate_keeps_the_pitch_and_adds_nothing_above_minus_90_db() {
    for (from, to) in [(48_000, 44_100), (44_100, 48_000), (8_000, 96_000), (192_000, 16_000)] {
        let (audio, mut callback) = sine(0.5, from, to);
        let sound = pull::<f32>(&mut callback, to as usize / 5);
        let (level, rest) = fit(&sound[to as usize / 10..], to);
        assert!((level - 0.5).abs() < 1e-3 && rest < 0.5 * 3.1e-5, "{from} to {to}: {level}, {rest}");
        assert!((audio.frame() as f64 / f64::from(from) - 0.2).abs() < 0.02);
    }
}

#[test]
fn an_overload_is_turned_down_unclipped_and_then_forgotten() {
    let (audio, mut callback) = sine(8.0, 48_000, 48_000);
    let loud = pull::<f32>(&mut callback, 9600);
    assert!(loud.iter().all(|sample| sample.abs() <= 1.0));
    let (level, rest) = fit(&loud[480..], 48_000);
    assert!(level > 0.999 && rest < 1e-4, "{level}, {rest}");

    audio.set("level", 0.5).unwrap();
    let (level, rest) = fit(&pull::<f32>(&mut callback, 24_000)[19_200..], 48_000);
    assert!((level - 0.5).abs() < 1e-5 && rest < 1e-5, "{level}, {rest}");
}

#[test]
fn what_is_no_number_never_reaches_a_device() {
    let mut frame = [f32::NAN, f32::INFINITY, f32::MIN, 500.0];
    Limiter::new(48_000).limit(&mut frame);
    assert_eq!(frame, [0.0, 0.0, -1.0, 0.5]);
}

#[test]
fn a_callback_gives_silence_while_the_engine_is_away_and_then_fades_in() {
    let (_audio, mut callback) = sine(1.0, 48_000, 48_000);
    pull::<f32>(&mut callback, 12);
    let stage = callback.stage.clone();
    let place = stage.enter();
    assert_eq!(pull::<u8>(&mut callback, 100), [128; 100]);
    drop(place);
    for (at, sample) in pull::<f32>(&mut callback, 480).into_iter().enumerate() {
        let wanted = (TAU * at as f64 / 48.0).cos() * ((at + 1) as f64 / 240.0).min(1.0);
        assert!((f64::from(sample) - wanted).abs() < 1e-4);
    }
}

#[test]
fn the_beat_that_is_heard_is_behind_by_the_latency() {
    let (audio, mut callback) = sine(1.0, 48_000, 48_000);
    audio.set_tempo(60.0).unwrap();
    pull::<f32>(&mut callback, 480_000);
    let began = Instant::now();
    callback.fill(&mut [0.0_f32; 480], Duration::from_secs(3));
    let late = audio.beat() - 7.0;
    assert!((-1e-6..=began.elapsed().as_secs_f64() + 1e-6).contains(&late), "{late}");
}

#[test]
fn a_tap_shows_what_is_heard_and_not_what_was_made_last() {
    let (audio, mut callback) = sine(1.0, 48_000, 48_000);
    let tap = audio.tap_mix();
    pull::<f32>(&mut callback, 480_000);
    let began = Instant::now();
    callback.fill(&mut [0.0_f32; 480], Duration::from_secs(1));
    let (position, elapsed) = (tap.position(), began.elapsed().as_secs_f64());
    let late = (position as f64 - 432_000.0) / 48_000.0;
    assert!((0.0..=elapsed + 1e-4).contains(&late), "{late}");
    for (frame, sample) in (position - 100..).zip(tap.samples(0, position - 100..position)) {
        // The next sample differs by 0.13 near a crossing, and nine seconds leave the sine's phase 0.002 off.
        assert!((f64::from(sample) - (TAU * frame as f64 / 48.0).sin()).abs() < 1e-2, "{sample} at {frame}");
    }
}
