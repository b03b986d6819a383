mod noise;
pub mod sturdy;
mod sync;
mod wavetable;

use std::f64::consts::{PI, TAU};

use patchlight_audio::{Patch, Signal};

use self::sturdy::assert_sturdy;
use crate::listen::*;

const PITCHES: [f64; 10] = [27.5, 110.3, 440.7, 1761.1, 2637.1, 3521.3, 4999.1, 6101.7, 7040.3, 7999.0];

/// The highest that `level` gets at the usual rates, for a second of an oscillator at each of the pitches.
fn worst(oscillator: impl Fn(&Patch, f64) -> Signal<'_>, level: impl Fn(&[f32], f64) -> f64) -> f64 {
    let cases = [44_100, 48_000, 96_000].into_iter().flat_map(|rate| PITCHES.map(|freq| (rate, freq)));
    let sound = |rate: u32, freq: f64| render_at(rate, rate as usize, |patch| oscillator(patch, freq));
    let worst = cases.map(|(rate, freq)| level(&sound(rate, freq), freq)).fold(f64::MIN, f64::max);
    println!("worst: {worst:.1} dB");
    worst
}

/// The loudest alias, in dB below the fundamental of a square between -1 and 1.
fn below_a_square(second: &[f32], freq: f64) -> f64 {
    alias_level(second, freq) + db(spectrum(second).into_iter().fold(0.0, f64::max) * PI / 4.0)
}

#[test]
fn a_sine_follows_its_formula() {
    let sound = render(4800, |patch| patch.sine(1000.0).phase(0.25));
    assert_follows(&sound, 1e-4, |at| (TAU * at as f64 / 48.0).cos());
}

#[test]
fn a_very_slow_sine_stays_in_tune() {
    let sound = render(5 * SECOND, |patch| patch.sine(0.05));
    assert_follows(&sound, 2e-4, |at| (TAU * 0.05 * at as f64 / 48_000.0).sin());
}

#[test]
fn a_saw_a_square_and_a_triangle_alias_below_minus_90_db() {
    assert!(worst(|patch, freq| patch.saw(freq), alias_level) < -90.0);
    assert!(worst(|patch, freq| patch.square(freq), alias_level) < -90.0);
    assert!(worst(|patch, freq| patch.triangle(freq), alias_level) < -90.0);
}

#[test]
fn the_aliases_of_a_pulse_are_90_db_below_a_square() {
    for width in [0.125, 0.3, 0.95] {
        assert!(worst(|patch, freq| patch.square(freq).width(width), below_a_square) < -90.0, "{width}");
    }
}

#[test]
fn a_pulse_and_a_triangle_have_their_fourier_series_up_to_15_khz() {
    for freq in [500.0, 5000.0] {
        let pulse = render_at(44_100, 22_050, |patch| patch.square(freq).width(0.23));
        let triangle = render_at(44_100, 22_050, |patch| patch.triangle(freq));
        for k in (1..=(15_000.0 / freq) as u32).step_by(2).map(f64::from) {
            let errors = [
                db(amplitude(&pulse, freq * k, 44_100) / (4.0 / (PI * k) * (PI * k * 0.23).sin().abs())),
                db(amplitude(&triangle, freq * k, 44_100) / (8.0 / (PI * k).powi(2))),
            ];
            let limit = if k == 1.0 { 0.1 } else { 1.0 };
            assert!(errors.iter().all(|error| error.abs() < limit), "harmonic {k} of {freq} Hz: {errors:?}");
        }
    }
}

#[test]
fn away_from_their_edges_a_pulse_and_a_triangle_are_the_ideal_waves() {
    let between_edges = |sound: Vec<f32>| sound.into_iter().skip(10).step_by(20).collect::<Vec<_>>();
    let turns = |at: usize| ((10 + 20 * at) as f64 / 480.0 + 0.125).fract();
    let pulse = between_edges(render(2000, |patch| patch.square(100.0).width(0.25).phase(0.125)));
    assert_follows(&pulse, 1e-5, |at| if turns(at) < 0.25 { 1.0 } else { -1.0 });
    let triangle = between_edges(render(2000, |patch| patch.triangle(100.0).phase(0.125)));
    assert_follows(&triangle, 1e-5, |at| (TAU * turns(at)).sin().asin() * 2.0 / PI);
}

#[test]
fn frequency_and_phase_modulation_give_bessel_sidebands() {
    let table = patchlight_audio::nodes::Wavetable::new(&[[0.0, 1.0, 0.0, -1.0]]).unwrap();
    let sounds = [
        render(SECOND / 2, |patch| patch.sine(3000.0 + 200.0 * patch.sine(100.0))),
        render(SECOND / 2, |patch| patch.sine(3000.0).phase(patch.sine(100.0) / PI)),
        render(SECOND / 2, |patch| patch.triangle(3000.0 + 200.0 * patch.sine(100.0)) * (PI * PI / 8.0)),
        render(SECOND / 2, |patch| patch.square(3000.0).phase(patch.sine(100.0) / PI) * (PI / 4.0)),
        render(SECOND / 2, |patch| patch.wavetable(&table, 3000.0 + 200.0 * patch.sine(100.0), 0.0)),
        render(SECOND / 2, |patch| patch.wavetable(&table, 3000.0, 0.0).phase(patch.sine(100.0) / PI)),
    ];
    for (index, sound) in sounds.iter().enumerate() {
        // Jₙ(2), from tables.
        for (freq, bessel) in [(3000.0, 0.223_891), (3100.0, 0.576_725), (2800.0, 0.352_834)] {
            let heard = amplitude(sound, freq, RATE);
            assert!((heard - bessel).abs() < 0.005, "sound {index} has {heard} at {freq} Hz");
        }
    }
}

#[test]
fn the_oscillators_are_sturdy() {
    assert_sturdy(3.0, |patch, [a, b, c]| patch.square(a).phase(b).width(c));
    assert_sturdy(1.1, |patch, [a, b, _]| patch.triangle(a).phase(b));
}

#[test]
fn a_saws_harmonics_are_true_up_to_15_khz() {
    let sound = render_at(44_100, 44_100, |patch| patch.saw(500.0));
    for harmonic in (1..=30).map(f64::from) {
        let error = db(amplitude(&sound, 500.0 * harmonic, 44_100) * PI * harmonic / 2.0);
        assert!(
            error.abs() < if harmonic == 1.0 { 0.05 } else { 1.0 },
            "harmonic {harmonic} is {error:.2} dB off"
        );
    }
}

#[test]
fn a_negative_frequency_runs_the_saw_backwards() {
    let forwards = render(2000, |patch| patch.saw(5000.0));
    assert_follows(&render(2000, |patch| patch.saw(-5000.0)), 1e-4, |at| -f64::from(forwards[at]));
}

#[test]
fn oscillators_are_silent_above_half_the_rate() {
    for freq in [24_000.0, 30_000.0, -1e30] {
        let sound = render(1000, |patch| {
            patch.saw(freq)
                + patch.sine(freq)
                + patch.square(freq)
                + patch.triangle(freq)
                + patch.sync_saw(freq, 100.0)
        });
        assert_eq!(peak(&sound), 0.0);
    }
}
