use patchlight_audio::*;

use super::sturdy::{assert_file_is_refused, assert_file_says};
use crate::files::load;
use crate::listen::*;

fn product(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a * b)).sum::<f64>() / a.len().min(b.len()) as f64
}

/// Not even when one is shifted by a few samples. 0.05 is five standard deviations for 10,000 samples.
#[track_caller]
fn assert_unrelated(a: &[f32], b: &[f32]) {
    let scale = (product(a, a) * product(b, b)).sqrt();
    let related = |shift: usize| product(&a[shift..], b).abs().max(product(a, &b[shift..]).abs()) / scale;
    assert!(scale > 0.1 && (0..8).all(|shift| related(shift) < 0.05));
}

/// The power of each octave from 1/2,560 of the rate to 0.4 of it, in dB.
fn octaves(sound: &[f32]) -> Vec<f64> {
    let spectra: Vec<Vec<f64>> = sound.windows(25_600).step_by(6400).map(spectrum).collect();
    let power =
        |octave: u32| spectra.iter().flat_map(|bins| &bins[10 << octave..20 << octave]).map(|bin| bin * bin).sum();
    (0..10).map(|octave| db(f64::sqrt(power(octave)))).collect()
}

#[test]
fn white_noise_is_even_and_flat_and_pink_has_equal_octaves() {
    let (white, pink) = (render(1_500_000, Patch::noise), render(1_500_000, Patch::pink));
    for tenth in 0..10 {
        let count = white.iter().filter(|&&sample| ((sample + 1.0) * 5.0).floor() == tenth as f32).count();
        assert!(count.abs_diff(150_000) < 1500, "{count} samples in tenth {tenth}");
    }
    assert!((product(&pink, &pink).sqrt() - 0.2).abs() < 0.005);
    for (levels, slope) in [(octaves(&white), db(2_f64.sqrt())), (octaves(&pink), 0.0)] {
        let errors: Vec<f64> = (0..10).map(|at| levels[at] - levels[9] + slope * (9 - at) as f64).collect();
        assert!(errors.iter().all(|error| error.abs() < 0.5), "{errors:?}");
    }
}

#[test]
fn nodes_channels_and_seeds_each_have_their_own_noise_in_every_run() {
    let pair = |describe: fn(&Patch) -> [Signal<'_>; 2]| {
        let sound = render(10_000, |patch| describe(patch)[0].pan(-1.0) + describe(patch)[1].pan(1.0));
        (channel(&sound, 0, 2), channel(&sound, 1, 2))
    };
    let (left, right) = pair(|patch| [patch.noise(), patch.noise()]);
    assert_unrelated(&left, &right);
    assert!((left, right) == pair(|patch| [patch.noise(), patch.noise()]));
    let (left, right) = pair(|patch| [patch.noise().seed(0), patch.noise().seed(1)]);
    assert_unrelated(&left, &right);
    assert_eq!(peak(&render(100, |patch| patch.pink().seed(5) - patch.pink().seed(5))), 0.0);
    let wide = render(10_000, |patch| patch.wide_noise(2).seed(5));
    assert_unrelated(&channel(&wide, 0, 2), &channel(&wide, 1, 2));
}

#[test]
fn notes_instruments_and_the_nodes_of_a_voice_each_have_their_own_noise() {
    // Each sum is of unrelated noises, whose powers add.
    let power = |notes: &[(&str, Note)]| {
        let (audio, mut engine) = start(|patch| {
            let [a, b] = ["a", "b"].map(|name| patch.poly(name, 4, |voice| voice.noise() + voice.noise()));
            patch.signal(a) + b
        });
        notes.iter().for_each(|&(poly, note)| _ = audio.note_on(poly, note, 1.0).unwrap());
        let sound = engine.render(20_000);
        (3.0 * product(&sound, &sound)).round()
    };
    assert_eq!(power(&[("a", Note::C4)]), 2.0);
    assert_eq!(power(&[("a", Note::C4), ("a", Note::D4)]), 4.0);
    assert_eq!(power(&[("a", Note::C4), ("b", Note::C4)]), 4.0);
}

#[test]
fn a_rebuilt_patch_keeps_its_noise_going() {
    fn hiss(patch: &Patch) -> Signal<'_> {
        patch.pink() + patch.noise()
    }
    let (mut audio, mut engine) = start(hiss);
    let mut sound = engine.render(1000);
    audio.replace(patch(|patch| hiss(patch) + patch.signal(0.0))).unwrap();
    sound.extend(engine.render(2000));
    let unbroken = render(3000, hiss);
    assert_follows(&sound, 1e-6, |at| unbroken[at].into());

    // Another node before it changes its stream, and not which node it is.
    let old = patch(|patch| patch.pink().named("wind")).plan().unwrap();
    let new = patch(|patch| patch.noise() + patch.pink().named("wind")).plan().unwrap();
    assert!(new.diff(&old).removed().all(|step| step.node().name().is_none()));
}

#[test]
fn noise_in_a_file_follows_its_name_or_its_seed() {
    let [a, b] = ["a", "b"].map(|output| {
        let text = format!("output = '{output}'\nnodes.a.type = 'noise'\nnodes.b.type = 'noise'");
        Audio::detached(load(&[("a.toml", &text)]).unwrap(), RATE).unwrap().1.render(10_000)
    });
    assert_unrelated(&a, &b);
    assert_file_says("type = 'pink', seed = 3, channels = 2", |patch| patch.wide_pink(2).seed(3));
    assert_file_is_refused("type = 'noise', channels = 9", &["8"]);
}
