use std::f64::consts::TAU;

use patchlight_audio::nodes::Wavetable;

use super::sturdy::{assert_file_is_refused, assert_file_says, assert_sturdy};
use super::worst;
use crate::listen::*;

/// The hardest case: a click, whose 1,024 harmonics all have an amplitude of 1/1,024.
fn click() -> Wavetable {
    let cycle: Vec<f32> = (0..2048).map(|at| f32::from(at == 0)).collect();
    Wavetable::new(&[cycle]).expect("the cycle is right")
}

#[test]
fn a_wavetable_aliases_below_minus_90_db() {
    let table = click();
    // The mean would count twice in the spectrum.
    assert!(worst(|patch, freq| patch.wavetable(&table, freq, 0.0) - 1.0 / 2048.0, alias_level) < -90.0);
}

#[test]
fn a_wavetable_keeps_its_harmonics_up_to_15_khz_at_any_pitch() {
    let table = click();
    for freq in (0..120).map(|step| 27.5 * 1.0488_f64.powi(step)) {
        let sound = render_at(44_100, 16_000, |patch| patch.wavetable(&table, freq, 0.0));
        let error = db(amplitude(&sound, (15_000.0 / freq).floor() * freq, 44_100) * 1024.0);
        assert!(error.abs() < 0.1, "at {freq} Hz the last harmonic is {error:.2} dB off");
    }
}

#[test]
fn a_wavetable_morphs_between_its_cycles() {
    let wave = |cycle: f64, turns: f64| (TAU * (cycle + 1.0) * turns + cycle).sin() + 0.1 * cycle;
    let cycle = |cycle: f64| (0..9).map(|at| wave(cycle, f64::from(at) / 9.0) as f32).collect::<Vec<_>>();
    let table = Wavetable::new(&[0.0, 1.0, 2.0].map(cycle)).unwrap();
    for (position, shares) in [(-1.0, [1.0, 0.0, 0.0]), (0.625, [0.0, 0.75, 0.25]), (1.0, [0.0, 0.0, 1.0])] {
        assert_follows(
            &render(1000, |patch| patch.wavetable(&table, -300.0, position).phase(0.1)),
            1e-4,
            |at| {
                (0_u8..)
                    .zip(shares)
                    .map(|(cycle, share)| share * wave(cycle.into(), 0.1 - at as f64 / 160.0))
                    .sum()
            },
        );
    }
}

#[test]
fn a_harmonic_fades_out_as_the_pitch_rises() {
    let table = Wavetable::new(&[[1.0, -1.0, 1.0, -1.0]]).unwrap();
    let level =
        |freq: f64| amplitude(&render(4800, |patch| patch.wavetable(&table, freq, 0.0)), 2.0 * freq, RATE);
    assert_follows(&[10_000.0, 11_400.0, 12_001.0].map(|freq| level(freq) as f32), 1e-3, |at| {
        [1.0, 0.5, 0.0][at]
    });
}

#[test]
fn a_wavetable_is_sturdy_and_can_be_in_a_file() {
    let table = Wavetable::new(&[[0.0, 1.0, -0.5], [1.0, 0.0, 0.0]]).unwrap();
    assert_sturdy(1.1, |patch, [a, b, c]| patch.wavetable(&table, a, b).phase(c));
    assert_file_says("type = 'wavetable', cycles = [[0, 1, -0.5], [1, 0, 0]], position = 0.3", |patch| {
        patch.wavetable(&table, 440.0, 0.3)
    });
    assert_file_says("type = 'wavetable', cycles = [0, 1, -0.5]", |patch| {
        patch.wavetable(&table, 440.0, 0.0)
    });
    assert_file_is_refused("type = 'wavetable', cycles = [[0, 1], [0, 1, 2]]", &["one length"]);
    assert_file_is_refused("type = 'wavetable', cycles = []", &["2 to 2048"]);
    assert_mentions(&Wavetable::new(&[[0.0, f32::NAN]]).unwrap_err().to_string(), &["NaN"]);
}
