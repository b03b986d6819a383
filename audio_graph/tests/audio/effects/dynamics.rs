use patchlight_audio::*;

use super::{noise, play};
use crate::listen::*;

#[test]
fn a_compressor_settles_on_its_curve() {
    for level in [-40.0, -24.0, -20.0, -17.0, -10.0, 6.0] {
        let sound = render(4000, |patch| {
            patch.signal(Db(level)).compress(Db(-20.0), 4.0).with("knee", 10.0).with("makeup", Db(3.0))
        });
        let bent = match level {
            ..-25.0 => level,
            ..-15.0 => level - 0.75 * (level + 25.0).powi(2) / 20.0,
            _ => -20.0 + (level + 20.0) / 4.0,
        };
        assert!((Db::from_gain(sound[3999]).0 - bent - 3.0).abs() < 1e-3, "{level} dB");
    }
}

#[test]
fn a_side_chain_turns_all_channels_down_in_the_attack_time_and_back_in_the_release_time() {
    let sound = render(20_000, |patch| {
        let key = patch.join([patch.signal(0.0), patch.signal(0.0), play(patch, &[-1.0; 4800])]);
        patch.join([1.0, 0.01]).duck(key, Db(-40.0), 2.0).with("attack", 0.002).with("release", 0.2)
    });
    let reduction = |frame: usize| -db(sound[2 * frame].into());
    assert!((reduction(95) - 20.0 * 0.632).abs() < 0.01 && (reduction(4799) - 20.0).abs() < 0.01);
    assert!((reduction(4800 + 9600 + 96) - 20.0 * 0.368).abs() < 0.01);
    assert_follows(&channel(&sound, 1, 2), 1e-8, |at| 0.01 * f64::from(sound[2 * at]));
}

#[test]
fn a_gain_recovers_while_its_node_sleeps() {
    let input = [vec![4.0; 2000], vec![0.0; SECOND], vec![0.05; 300]].concat();
    let compressed = render(input.len(), |patch| play(patch, &input).compress(0.1, 10.0));
    let limited = render(input.len(), |patch| play(patch, &input).limit(0.1));
    assert_follows(&[compressed[input.len() - 1], limited[input.len() - 1]], 1e-4, |_| 0.05);
}

#[test]
fn a_limiter_lets_no_sample_pass_its_ceiling() {
    let [left, right] = [1, 2].map(|seed| noise(20_000, seed).iter().map(|x| 1e-3 / (x + 1e-9)).collect::<Vec<_>>());
    for look_ahead in [0.0, 0.0003, 0.005] {
        let sound = render(21_000, |patch| {
            let spikes = patch.join([play(patch, &left), play(patch, &right) * 1e3]);
            spikes.through(nodes::Limiter::looking_ahead(look_ahead)).with("ceiling", 0.7).with("release", 0.001)
        });
        assert!((0.69..=0.7).contains(&peak(&sound)), "{}", peak(&sound));
    }
}

#[test]
fn a_limiter_only_delays_what_is_under_its_ceiling_and_does_not_distort_what_is_over() {
    let input = noise(2000, 1);
    let quiet = render(2000, |patch| play(patch, &input).limit(1.0) + play(patch, &input));
    assert_follows(&quiet, 0.0, |at| at.checked_sub(240).map_or(0.0, |at| 2.0 * f64::from(input[at])));
    let loud = render(9000, |patch| (patch.sine(200.0) * 8.0).limit(0.5));
    assert_follows(&loud[2400..], 1e-4, |at| 0.5 * (std::f64::consts::TAU * at as f64 / 240.0).sin());
}
