use std::f64::consts::{FRAC_1_SQRT_2, PI, TAU};

use patchlight_audio::{Db, Signal};

use crate::listen::*;
use crate::sources::sturdy::{assert_file_says, assert_sturdy};

const KINDS: [&str; 7] = ["lowpass", "highpass", "bandpass", "notch", "peak", "lowshelf", "highshelf"];

fn filter<'p>(kind: &str, input: Signal<'p>, [cutoff, q, gain]: [Signal<'p>; 3]) -> Signal<'p> {
    match kind {
        "lowpass" => input.lowpass(cutoff, q),
        "highpass" => input.highpass(cutoff, q),
        "bandpass" => input.bandpass(cutoff, q),
        "notch" => input.notch(cutoff, q),
        "peak" => input.peak(cutoff, q, gain),
        "lowshelf" => input.lowshelf(cutoff, q, gain),
        _ => input.highshelf(cutoff, q, gain),
    }
}

/// The numerator and the denominator of the Audio EQ Cookbook's biquad.
fn cookbook(kind: &str, cutoff: f64, q: f64, decibels: f64) -> [[f64; 3]; 2] {
    let ((sin, cos), a) = ((TAU * cutoff / f64::from(RATE)).sin_cos(), 10_f64.powf(decibels / 40.0));
    let alpha = sin / (2.0 * q);
    let poles = [1.0 + alpha, -2.0 * cos, 1.0 - alpha];
    let shelf = |side: f64| {
        let (cos, beta) = (side * cos, 2.0 * a.sqrt() * alpha);
        let (above, below) = (a + 1.0 - (a - 1.0) * cos, a + 1.0 + (a - 1.0) * cos);
        [
            [a * (above + beta), side * 2.0 * a * (a - 1.0 - (a + 1.0) * cos), a * (above - beta)],
            [below + beta, side * -2.0 * (a - 1.0 + (a + 1.0) * cos), below - beta],
        ]
    };
    match kind {
        "lowpass" => [[0.5, 1.0, 0.5].map(|b| b * (1.0 - cos)), poles],
        "highpass" => [[0.5, -1.0, 0.5].map(|b| b * (1.0 + cos)), poles],
        "bandpass" => [[alpha, 0.0, -alpha], poles],
        "notch" => [[1.0, -2.0 * cos, 1.0], poles],
        "peak" => [alpha * a, alpha / a].map(|alpha| [1.0 + alpha, -2.0 * cos, 1.0 - alpha]),
        "lowshelf" => shelf(1.0),
        _ => shelf(-1.0),
    }
}

#[test]
fn the_state_variable_filters_have_the_cookbooks_responses() {
    for kind in KINDS {
        for (cutoff, q, decibels) in
            [(50.0, 0.5, 9.0), (1200.0, 0.7, -18.0), (8000.0, 5.0, 6.0), (20_000.0, 2.0, -4.0)]
        {
            let controls = [cutoff, q, Db(decibels as f32).gain().into()];
            let sound = render(4000, |patch| {
                filter(kind, patch.impulse(), controls.map(|value| patch.signal(value)))
            });
            let ([b, a], mut past) = (cookbook(kind, cutoff, q, decibels), [0.0; 2]);
            assert_follows(&sound, 2e-4, |at| {
                past = [(b.get(at).unwrap_or(&0.0) - a[1] * past[0] - a[2] * past[1]) / a[0], past[0]];
                past[0]
            });
        }
    }
}

#[test]
fn filters_stay_bounded_under_wild_modulation() {
    for kind in KINDS {
        let sound = render(SECOND, |patch| {
            filter(
                kind,
                patch.saw(110.0),
                [patch.saw(3001.0) * 1e5, patch.sine(777.0) * 8.0, patch.sine(91.0) * 0.5 + 1.0],
            )
        });
        println!("{kind} {}", peak(&sound));
    }
    let sound =
        render(SECOND, |patch| patch.saw(110.0).lowpass(patch.saw(3001.0) * 1e5, patch.sine(777.0) * 8.0));
    assert!((0.1..20.0).contains(&peak(&sound)), "{}", peak(&sound));
}

#[test]
fn the_filters_are_sturdy() {
    for kind in KINDS {
        // The highest `q` times the highest gain.
        let bound = if KINDS[..4].contains(&kind) { 1e3 } else { 1e6 };
        assert_sturdy(bound, |patch, controls| filter(kind, patch.saw(110.0), controls));
    }
    assert_sturdy(3.0, |patch, [a, b, c]| patch.saw(110.0).ladder(a, b).with("drive", c));
    assert_sturdy(3.0, |_, [a, b, c]| c.ladder(a, b));
    assert_sturdy(1.001, |patch, [a, ..]| patch.sine(1100.0).onepole(a));
    assert_sturdy(2.0, |patch, [a, ..]| patch.sine(1100.0).dcblock().with("cutoff", a));
    assert_file_says("type = 'highshelf', input = 'tick', cutoff = 80, q = 1, gain = 2", |patch| {
        patch.lfo(Default::default(), 99.0).highshelf(80.0, 1.0, 2.0)
    });
}

#[test]
fn a_quiet_ladder_has_the_response_of_four_poles_in_a_loop() {
    for (cutoff, resonance) in [(200.0, 0.0), (1500.0, 0.5), (12_000.0, 0.9)] {
        let sound = render(8000, |patch| (patch.impulse() * 1e-3).ladder(cutoff, resonance) * 1e3);
        for freq in [30.0, 200.0, 1400.0, 3000.0, 12_000.0].into_iter().filter(|&freq| freq < 8.0 * cutoff) {
            // |(1 + s)⁴ + 4 resonance|, at the warped frequency.
            let w = (PI * freq / 48_000.0).tan() / (PI * cutoff / 48_000.0).tan();
            let loss = (1.0 - 6.0 * w * w + w.powi(4) + 4.0 * resonance).hypot(4.0 * w - 4.0 * w.powi(3));
            let error = db(response(&sound, freq, RATE) * loss);
            assert!(error.abs() < 0.05, "{freq} Hz is {error:.2} dB off, at {cutoff} Hz and {resonance}");
        }
    }
}

#[test]
fn a_ladder_sings_at_its_cutoff_only_above_a_resonance_of_one() {
    for cutoff in [220.0, 1760.0, 9000.0] {
        let late = |resonance: f64| {
            render(3 * SECOND, |patch| patch.impulse().ladder(cutoff, resonance)).split_off(2 * SECOND)
        };
        let bins = spectrum(&late(1.1));
        assert!(
            bins[cutoff as usize] > 0.1 && bins.iter().all(|&bin| bin <= bins[cutoff as usize]),
            "{cutoff} Hz"
        );
        assert_eq!(peak(&late(0.9)), 0.0);
    }
}

#[test]
fn a_ladders_drive_saturates() {
    let level = render(2000, |patch| patch.signal(0.5).ladder(2000.0, 0.0).with("drive", 6.0));
    assert_follows(&level[1000..], 1e-5, |_| 3.0 / 10_f64.sqrt());
}

#[test]
fn a_ladder_aliases_less_at_a_lower_drive() {
    for (drive, most) in [(1.0, -48.0), (0.25, -70.0)] {
        let sound = render(2 * SECOND, |patch| patch.saw(1009.0).ladder(4000.0, 0.5).with("drive", drive));
        let aliases = alias_level(&sound[SECOND..], 1009.0);
        assert!(aliases < most, "{aliases:.1} dB at a drive of {drive}");
    }
}

#[test]
fn a_onepole_is_3_db_down_at_its_cutoff_and_reaches_its_input() {
    for cutoff in [30.0, 1000.0, 20_000.0] {
        let sound = render(8000, |patch| patch.impulse().onepole(cutoff));
        assert!((response(&sound, cutoff, RATE) - FRAC_1_SQRT_2).abs() < 1e-4, "{cutoff} Hz");
        assert_follows(&sound, 1e-6, |at| f64::from(sound[0]) * (1.0 - f64::from(sound[0])).powi(at as i32));
    }
    assert_eq!(render(2 * SECOND, |patch| patch.signal(440.0).onepole(2.0)).last(), Some(&440.0));
}

#[test]
fn a_dc_blocker_leaves_no_offset_and_spares_the_rest() {
    let sound = render(SECOND, |patch| patch.impulse().dcblock());
    for freq in [2.0, 10.0, 100.0, 20_000.0] {
        assert!((response(&sound, freq, RATE) - freq / freq.hypot(10.0)).abs() < 1e-3, "{freq} Hz");
    }
    assert_eq!(render(SECOND, |patch| patch.signal(100.0).dcblock()).last(), Some(&0.0));
}
