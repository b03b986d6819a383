use std::time::Duration;

use patchlight_audio::When;

use crate::listen::*;

/// How much of a fall is left at this share of its time: 60 dB, shifted so that it ends at zero.
fn fall(share: f64) -> f64 {
    (1.001 * 1001.0_f64.powf(-share) - 0.001).max(0.0)
}

#[test]
fn an_envelope_takes_exactly_its_times() {
    let (audio, mut engine) = start(|patch| patch.signal(patch.param("gate", 1.0)).adsr(0.01, 0.1, 0.5, 0.2));
    audio.at(When::Frame(9600)).ramp("gate", 0.0, Duration::ZERO).unwrap();
    let sound = engine.render(24_000);
    assert_follows(&sound, 1.5e-3, |at| match at as f64 + 1.0 {
        time @ ..=480.0 => time / 480.0,
        time @ ..=9600.0 => 0.5 + 0.5 * fall((time - 480.0) / 4800.0),
        time => 0.5 * fall((time - 9600.0) / 9600.0),
    });
    assert!(sound[19_100] > 0.0 && peak(&sound[19_210..]) == 0.0);
}

#[test]
fn an_envelope_that_is_interrupted_goes_on_from_where_it_is() {
    let sound = render(SECOND, |patch| patch.saw(37.0).adsr(0.02, 0.1, 0.5, 0.2));
    assert!(peak(&sound) > 0.8 && steepest(&sound) < 1.1 / 960.0, "{}", steepest(&sound));
}

#[test]
fn an_envelope_with_no_times_is_its_gate() {
    let sound = render(20, |patch| patch.impulse().adsr(0.0, -1.0, 7.0, 0.0));
    assert_follows(&sound, 1e-6, |at| f64::from(at == 0));
}
