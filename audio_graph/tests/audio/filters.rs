use std::f64::consts::TAU;

use crate::listen::*;

#[test]
fn a_lowpass_has_the_cookbooks_response() {
    for (cutoff, q) in [(50.0, 0.5), (1200.0, 0.7), (8000.0, 5.0), (20_000.0, 2.0)] {
        let (sin, cos) = (TAU * cutoff / f64::from(RATE)).sin_cos();
        let (b, alpha) = ((1.0 - cos) / 2.0, sin / (2.0 * q));
        let mut past = [0.0; 2];
        let sound = render(4000, |patch| patch.impulse().lowpass(cutoff, q));
        assert_follows(&sound, 2e-4, |at| {
            let input = [b, 2.0 * b, b].get(at).copied().unwrap_or(0.0);
            let output = (input + 2.0 * cos * past[0] - (1.0 - alpha) * past[1]) / (1.0 + alpha);
            past = [output, past[0]];
            output
        });
    }
}

#[test]
fn a_lowpass_stays_bounded_under_wild_modulation() {
    let sound =
        render(SECOND, |patch| patch.saw(110.0).lowpass(patch.saw(3001.0) * 1e5, patch.sine(777.0) * 8.0));
    assert!((0.1..20.0).contains(&peak(&sound)), "{}", peak(&sound));
}
