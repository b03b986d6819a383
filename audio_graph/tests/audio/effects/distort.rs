use std::f64::consts::{FRAC_PI_2, TAU};

use patchlight_audio::nodes::Distortion::{Fold, Hard, Soft, Tube};
use patchlight_audio::*;

use crate::listen::*;

#[test]
fn each_curve_makes_the_harmonics_of_its_formula() {
    fn soft(x: f64) -> f64 {
        x / x.hypot(1.0)
    }
    let curves: [fn(f64) -> f64; 4] = [
        soft,
        |x| x.clamp(-1.0, 1.0),
        |x| (x * FRAC_PI_2).sin().asin() / FRAC_PI_2,
        |x| (soft(x + 0.5) - soft(0.5)) * 1.25_f64.powf(1.5),
    ];
    for (shape, curve) in [Soft, Hard, Fold, Tube].into_iter().zip(curves) {
        let sound = render(6000, |patch| patch.sine(480.0).distort_as(shape, 4.0));
        let cycle: Vec<f32> = (0..4800).map(|at| curve(4.0 * (TAU * f64::from(at) / 4800.0).sin()) as f32).collect();
        for harmonic in (1..10).map(f64::from) {
            let wanted = response(&cycle, harmonic, 4800) / 2400.0;
            let found = amplitude(&sound[1200..], 480.0 * harmonic, RATE);
            assert!((found - wanted).abs() < 1e-3, "{shape:?} {harmonic}: {found}, not {wanted}");
        }
    }
}

#[test]
fn a_high_note_that_is_driven_12_db_aliases_below_70_db() {
    for shape in [Soft, Hard, Fold, Tube] {
        for (freq, drive) in [(1234.0, 12.0), (4186.0, 12.0), (4186.0, 24.0)] {
        let sound = render(SECOND + 1000, |patch| patch.sine(freq).distort_as(shape, Db(drive)));
        let aliases = alias_level(&sound[1000..], freq);
        eprintln!("MEASURE alias {shape:?} {freq} {drive} {aliases:.1}");
        assert!(drive > 12.0 || aliases < -70.0, "{shape:?}: {aliases} dB");
        }
    }
}

#[test]
fn a_clean_distortion_cancels_against_the_dry_path() {
    let sound = render(2000, |patch| {
        let dry = (patch.sine(300.0) + patch.sine(3000.0)) * 0.4;
        dry.distort_as(Hard, 1.0) - dry
    });
    assert!(peak(&sound[100..]) < 3e-4, "{}", peak(&sound[100..]));
}
