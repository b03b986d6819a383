use patchlight_audio::*;
use realfft::RealFftPlanner;

use super::energy;
use crate::listen::*;

/// Both sides of the response to an impulse, with no damping unless `adjust` sets it.
fn room(rate: u32, seconds: f32, size: f32, adjust: impl FnOnce(Signal<'_>) -> Signal<'_>) -> [Vec<f32>; 2] {
    let sound = render_at(rate, (seconds * rate as f32) as usize, |patch| {
        adjust(patch.impulse().through(nodes::Reverb::sized(size)).with("mix", 1.0).with("damping", 1e6))
    });
    [0, 1].map(|side| channel(&sound, side, 2))
}

/// Twice the time in which the energy that is left falls from -5 to -35 dB, as ISO 3382 has it.
fn decay_time(response: &[f32], rate: u32) -> f64 {
    let total = energy(response);
    let [start, end] = [-0.5, -3.5].map(|bels| {
        let mut left = total;
        response.iter().position(|&sample| {
            left -= f64::from(sample).powi(2);
            left < total * 10_f64.powf(bels)
        })
    });
    2.0 * (end.expect("it decays") - start.expect("it decays")) as f64 / f64::from(rate)
}

/// What is within a sixth of an octave of `freq`.
fn band(response: &[f32], freq: f32) -> Vec<f32> {
    let (mut samples, mut planner) = (response.to_vec(), RealFftPlanner::new());
    samples.resize(2 * response.len(), 0.0);
    let (forward, inverse) = (planner.plan_fft_forward(samples.len()), planner.plan_fft_inverse(samples.len()));
    let mut bins = forward.make_output_vec();
    forward.process(&mut samples, &mut bins).expect("the lengths come from the plan");
    for (index, bin) in bins.iter_mut().enumerate() {
        let octaves = (index as f32 * RATE as f32 / samples.len() as f32 / freq).log2();
        *bin *= (1.0 - 36.0 * octaves * octaves).max(0.0).powi(2) / samples.len() as f32;
    }
    inverse.process(&mut bins, &mut samples).expect("the lengths come from the plan");
    samples[..response.len()].to_vec()
}

#[test]
fn a_reverb_takes_its_decay_time_at_the_same_loudness() {
    for (rate, decay, size) in [(48_000, 2.0, 1.0), (96_000, 0.4, 0.2), (44_100, 0.8, 1.0), (8_000, 12.0, 2.0)] {
        for side in room(rate, decay, size, |reverb| reverb.with("decay", decay)) {
            let (time, level) = (decay_time(&side, rate), db(energy(&side).sqrt()));
            eprintln!("MEASURE rt60 {decay} {time:.3} level {level:.2}");
            assert!((time / f64::from(decay) - 1.0).abs() < 0.05 && level.abs() < 1.0, "{time} s, {level} dB");
        }
    }
}

#[test]
fn a_reverb_halves_its_decay_at_the_damping_frequency() {
    let [left, _] = room(RATE, 2.0, 1.0, |reverb| reverb.with("damping", 5000.0));
    let [middle, high] = [700.0, 5000.0].map(|freq| decay_time(&band(&left, freq), RATE));
    eprintln!("MEASURE damped {middle} {high}");
    assert!((middle - 2.0).abs() < 0.2 && (high - 1.0).abs() < 0.1, "{middle} s and {high} s");
}

#[test]
fn a_reverb_waits_for_its_pre_delay_and_is_as_dense_as_noise_50_ms_later() {
    let [left, _] = room(RATE, 0.7, 1.0, |reverb| reverb.with("pre_delay", 0.1));
    assert!(peak(&left[..4800]) == 0.0 && peak(&left[..6000]) > 1e-3);
    for (index, window) in left[7200..].chunks_exact(1200).enumerate() {
        // Abel and Huang's echo density: 31.7% of Gaussian noise lies beyond its standard deviation.
        let deviation = (energy(window) / 1200.0).sqrt() as f32;
        let density = window.iter().filter(|sample| sample.abs() > deviation).count() as f64 / 1200.0 / 0.317;
        eprintln!("MEASURE density {density:.2}");
        assert!(density > 0.85, "window {index}: {density}");
    }
}

#[test]
fn a_reverb_has_no_colour_and_its_sides_are_unrelated() {
    let [left, right] = room(RATE, 1.5, 1.0, |reverb| reverb);
    let power: Vec<f64> = spectrum(&left[SECOND / 2..])[100..16_000].iter().map(|bin| bin * bin).collect();
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    // For noise, the geometric mean of the bins is 0.56 of their mean. Modes that ring make it less.
    let flatness = mean(&power.iter().map(|bin| bin.ln()).collect::<Vec<_>>()).exp() / mean(&power);
    let tilt = power.chunks_exact(1000).map(|band| db((mean(band) / mean(&power)).sqrt()).abs()).fold(0.0, f64::max);
    let product = |lag: usize| left[48..].iter().zip(&right[lag..]).map(|(a, b)| f64::from(a * b)).sum::<f64>().abs();
    let correlation = (0..96).map(product).fold(0.0, f64::max) / (energy(&left) * energy(&right)).sqrt();
    eprintln!("MEASURE flat {flatness} tilt {tilt} corr {correlation}");
    assert!(flatness > 0.52 && tilt < 1.5 && correlation < 0.1, "{flatness}, {tilt} dB, {correlation}");
}

#[test]
fn a_reverb_leaves_the_dry_share_alone_and_ends_in_true_silence() {
    let sound = render(2 * SECOND, |patch| patch.impulse().reverb(0.3).with("decay", 0.3));
    assert!(sound[..2] == [0.7; 2] && peak(&sound[2..]) > 1e-3 && peak(&sound[3 * SECOND..]) == 0.0);
}

#[test]
fn zz_dump() {
    let dump = |name: &str, sound: Vec<f32>| std::fs::write(format!("../target/{name}.f32"), bytemuck::cast_slice(&sound)).unwrap();
    dump("ir", render(3 * SECOND, |patch| patch.impulse().reverb(1.0)));
    dump("pl", render(3 * SECOND, |patch| patch.pluck(196.0, 2.0).reverb(0.3)));
    dump("si", render(3 * SECOND, |patch| (patch.saw(330.0) * patch.hit(0.002, 0.3)).reverb(1.0)));
}
