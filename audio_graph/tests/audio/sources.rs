use std::f64::consts::{PI, TAU};

use crate::listen::*;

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
fn a_saw_aliases_below_minus_90_db() {
    for rate in [44_100, 48_000, 96_000] {
        for freq in [27.5, 110.3, 440.7, 1761.1, 2637.1, 3521.3, 4999.1, 6101.7, 7040.3, 7999.0] {
            let level = alias_level(&render_at(rate, rate as usize, |patch| patch.saw(freq)), freq);
            assert!(level < -90.0, "{freq} Hz at {rate} Hz aliases at {level:.1} dB");
        }
    }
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
        assert_eq!(peak(&render(1000, |patch| patch.saw(freq) + patch.sine(freq))), 0.0);
    }
}
