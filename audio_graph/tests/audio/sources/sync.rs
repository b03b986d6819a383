use std::f64::consts::TAU;

use patchlight_audio::nodes::LfoShape;

use super::sturdy::assert_sturdy;
use super::{below_a_square, worst};
use crate::listen::*;

/// The amplitude of a harmonic of one cycle, by a slow Fourier integral.
fn harmonic(number: f64, cycle: impl Fn(f64) -> f64) -> f64 {
    let points: Vec<f32> = (0..100_000).map(|at| cycle((f64::from(at) + 0.5) / 1e5) as f32).collect();
    response(&points, number, 100_000) / 50_000.0
}

#[test]
fn synced_waves_have_the_harmonics_of_the_ideal_ones() {
    for (freq, sync) in
        [(1370.0, 500.0), (310.0, 500.0), (13_700.0, 1000.0), (9100.0, 4000.0), (17_000.0, 7000.0)]
    {
        let saw = render(SECOND / 4, |patch| patch.sync_saw(freq, sync));
        let pulse = render(SECOND / 4, |patch| patch.sync_square(freq, sync).width(0.3));
        let slave = |turns: f64| (turns * freq / sync).fract();
        for number in (1..=(15_000.0 / sync) as u32).map(f64::from) {
            let pairs = [
                (&saw, harmonic(number, |turns| 2.0 * slave(turns) - 1.0)),
                (&pulse, harmonic(number, |turns| if slave(turns) < 0.3 { 1.0 } else { -1.0 })),
            ];
            for (sound, ideal) in pairs.into_iter().filter(|pair| pair.1 > 0.005) {
                let error = db(amplitude(sound, number * sync, RATE) / ideal);
                assert!(error.abs() < 1.0, "harmonic {number} of {freq} on {sync} Hz is {error:.2} dB off");
            }
        }
    }
}

#[test]
fn hard_sync_aliases_far_below_a_square() {
    for ratio in [1.37, 2.6, 6.3] {
        let slave = |sync: f64| (sync * ratio).min(10_000.0);
        assert!(worst(|patch, sync| patch.sync_saw(slave(sync), sync), below_a_square) < -89.0, "{ratio}");
        assert!(worst(|patch, sync| patch.sync_square(slave(sync), sync), below_a_square) < -89.0, "{ratio}");
    }
}

#[test]
fn a_swept_slave_stays_band_limited() {
    let sound = render_at(96_000, 96_000, |patch| {
        patch.sync_saw(patch.lfo(LfoShape::Sine, 3.0).range(150.0, 2000.0), 110.3)
    });
    let plain =
        render_at(96_000, 96_000, |patch| patch.saw(patch.lfo(LfoShape::Sine, 3.0).range(150.0, 2000.0)));
    // A step that missed the filter would be nearly as strong at half the rate as at a quarter.
    let ratio = |bins: Vec<f64>| {
        let power = |hz: std::ops::Range<usize>| bins[hz].iter().map(|bin| bin * bin).sum::<f64>().sqrt();
        db(power(47_000..48_000) / power(23_000..24_000))
    };
    let (synced, plain) = (ratio(spectrum(&sound)), ratio(spectrum(&plain)));
    assert!(plain < -30.0 && synced < plain + 3.0, "{synced:.1} dB against {plain:.1} dB");
}

#[test]
fn with_no_master_the_slave_runs_free() {
    let free = render(3000, |patch| patch.saw(1000.0 + 20.0 * patch.sine(1.0 / TAU)).phase(0.5));
    let slave = render(3000, |patch| patch.sync_saw(1000.0 + 20.0 * patch.sine(1.0 / TAU), 0.0));
    assert_follows(&slave, 2e-3, |at| free[at].into());
}

#[test]
fn hard_sync_is_sturdy() {
    assert_sturdy(3.0, |patch, [a, b, _]| patch.sync_saw(a, b));
    assert_sturdy(3.0, |patch, [a, b, c]| patch.sync_square(a, b).width(c));
}
