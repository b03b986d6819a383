use std::f64::consts::TAU;

use patchlight_audio::*;

use super::{noise, play};
use crate::files::load;
use crate::listen::*;

#[test]
fn a_delay_of_whole_samples_is_exact() {
    let input = noise(1500, 1);
    for rate in [4_000, 44_100, 768_000] {
        for samples in [0, 1, 3, 441, 1001] {
            let sound =
                render_at(rate, 1500, |patch| play(patch, &input).delay(samples as f32 / rate as f32));
            assert_follows(&sound, 0.0, |at| at.checked_sub(samples).map_or(0.0, |at| input[at].into()));
        }
    }
}

#[test]
fn a_moving_delay_reads_between_samples_within_80_db() {
    let time = |seconds: f64| 0.003 + 0.002 * (TAU * 30.0 * seconds).sin();
    let tone = |seconds: f64| (TAU * 5000.0 * seconds).sin();
    let sound = render(4000, |patch| patch.generate(tone).delay(patch.generate(time)));
    assert_follows(&sound[300..], 1e-4, |at| {
        let seconds = (at + 300) as f64 / 48_000.0;
        tone(seconds - time(seconds))
    });
}

#[test]
fn a_loop_through_a_delay_takes_exactly_its_time_in_code_and_in_a_file() {
    for samples in [1, 2, 37, 816, 4000] {
        let time = samples as f32 / RATE as f32;
        let from_code = render(9000, |patch| {
            let back = patch.forward();
            back.close(patch.impulse() + back.delay(time) * 0.5)
        });
        // Below -140 dB the loop may fall asleep.
        assert_follows(&from_code, 1e-7, |at| {
            if at % samples == 0 { 0.5_f64.powi((at / samples) as i32) } else { 0.0 }
        });
        let file = format!(
            "output = 'sum'\nnodes.hit.type = 'impulse'
            nodes.sum = {{ type = 'mix', input = ['hit', 'half'] }}
            nodes.line = {{ type = 'delay', input = 'sum', time = {time} }}
            nodes.half = {{ type = 'gain', input = 'line', gain = 0.5 }}"
        );
        let (_, mut engine) = Audio::detached(load(&[("a.toml", &file)]).unwrap(), RATE).unwrap();
        assert!(engine.render(9000) == from_code);
    }
}

#[test]
fn a_loop_at_its_least_time_has_the_response_of_a_fractional_comb() {
    let time = 100.4 / 48_000.0;
    let sound = render(8000, |patch| {
        let back = patch.forward();
        back.close(patch.impulse() + back.delay_within(time, time..=0.01) * 0.8)
    });
    for freq in [100.0, 478.0, 2390.0, 3000.0] {
        let comb = (1.64 - 1.6 * (TAU * freq * f64::from(time)).cos()).sqrt().recip();
        assert!((response(&sound, freq, RATE) / comb - 1.0).abs() < 1e-3, "{freq} Hz");
    }
}

#[test]
fn a_loop_with_a_fixed_time_runs_by_the_block() {
    let echo = patch(|patch| {
        let back = patch.forward();
        back.close(patch.impulse() + back.delay(0.25) * 0.5)
    });
    assert!(echo.plan().unwrap().groups().find_map(|group| group.stride()).unwrap() >= 512);
}

#[test]
fn a_small_change_of_time_keeps_what_is_in_the_line() {
    let delayed = |time: f32| patch(|patch| patch.impulse().delay(time));
    let (mut audio, mut engine) = Audio::detached(delayed(0.25), RATE).unwrap();
    engine.render(1000);
    audio.replace(delayed(0.3)).unwrap();
    assert_follows(&engine.render(15_000), 0.0, |at| f64::from(at + 1000 == 14_400));
}

#[test]
fn a_time_beyond_the_bounds_is_held_and_reported_once() {
    let (mut audio, mut engine) = start(|patch| patch.impulse().delay_within(5.0, 0.0..=0.01).named("slap"));
    assert_follows(&engine.render(2000), 0.0, |at| f64::from(at == 480));
    let [fault] = &audio.take_faults()[..] else { panic!("not one fault") };
    assert_mentions(&fault.to_string(), &["`slap`", "max_time"]);
}

#[test]
fn an_echo_repeats_on_the_beat() {
    let sound = render(SECOND, |patch| patch.impulse().echo(Beats(0.25), -0.5, 0.25));
    assert_follows(&sound, 1e-7, |at| match (at / 6000, at % 6000) {
        (0, 0) => 0.75,
        (repeat, 0) => 0.25 * (-0.5_f64).powi(repeat as i32 - 1),
        _ => 0.0,
    });
}

#[test]
fn a_chorus_is_three_swinging_copies_on_each_side() {
    let tone = |seconds: f64| (TAU * 700.0 * seconds).sin();
    let sound = render(20_000, |patch| patch.generate(tone).chorus(0.4).with("freq", 3.0));
    assert_follows(&sound[3000..], 1e-5, |at| {
        let (seconds, side) = ((1500 + at / 2) as f64 / 48_000.0, (at % 2) as f64);
        let copies = [0.0, 1.0, 2.0].map(|copy| {
            let swing = (TAU * (3.0 * seconds + copy / 3.0 + side / 4.0)).sin();
            tone(seconds - (0.011 + 0.006 * copy + 0.002 * swing))
        });
        0.6 * tone(seconds) + 0.4 * copies.iter().sum::<f64>() / 3_f64.sqrt()
    });
}
