//! Volumes, and rows of gains, which run in one pass.

use patchlight_audio::{Audio, Cause, Patch, Signal};

use crate::listen::{RATE, channel, render, start};

/// Longer than the engine takes to notice that numbers stand still.
const SETTLED: usize = 10_000;

fn factor(index: usize) -> f32 {
    [1.37, -0.73, 0.999][index % 3]
}

fn row(input: Signal<'_>, length: usize) -> Signal<'_> {
    (0..length).fold(input, |signal, index| signal * factor(index))
}

#[test]
fn a_row_gives_the_bits_of_one_multiplication_after_another() {
    let mut random = fastrand::Rng::with_seed(1);
    for (channels, length) in [(1, 2), (1, 300), (2, 3), (2, 70), (7, 40)] {
        let dry = render(2 * SETTLED, |patch| patch.wide_noise(channels).named("dry"));
        let (_audio, mut engine) = start(|patch| row(patch.wide_noise(channels).named("dry"), length));
        let mut wet = Vec::new();
        while wet.len() < dry.len() {
            wet.extend(engine.render(random.usize(1..700)));
        }
        let scaled = |&sample: &f32| (0..length).fold(sample, |sample, index| sample * factor(index));
        assert!(dry.iter().map(scaled).eq(wet[..dry.len()].iter().copied()), "{channels} by {length}");
    }
}

#[test]
fn what_is_read_from_the_middle_of_a_row_is_the_value_there() {
    let sound = render(2 * SETTLED, |patch| {
        let dry = patch.noise();
        let middle = dry * 2.0 * 3.0;
        patch.join([dry, middle, middle * 0.5 * 0.25, middle * 1.0 * middle * 2.0])
    });
    let [dry, middle, end, square] = [0, 1, 2, 3].map(|index| channel(&sound, index, 4));
    assert!(dry.iter().map(|dry| dry * 2.0 * 3.0).eq(middle.iter().copied()));
    assert!(middle.iter().map(|middle| middle / 8.0).eq(end));
    assert!(middle.iter().map(|middle| middle * middle * 2.0).eq(square));
}

#[test]
fn a_factor_in_a_row_glides_and_the_gain_that_overflows_is_named() {
    let patch = Patch::new();
    let (level, large) = (patch.param("level", 1.0), patch.param("large", 1.0));
    let counter = patch.generate(|_| 1e10);
    patch.output((counter * 0.5 * level * 2.0 * large).named("loud") * 1e-10 * 2.0);
    let (audio, mut engine) = Audio::detached(patch, RATE).unwrap();
    engine.render(SETTLED);
    audio.set(level, 3.0).unwrap();
    let sound = engine.render(SETTLED);
    assert!(sound.is_sorted() && sound[0] < 2.1 && (sound[SETTLED - 1] - 6.0).abs() < 1e-5);

    let patch = Patch::new();
    let late = patch.generate(|seconds| if seconds < 0.3 { 1.0 } else { 1e30 });
    patch.output((late * 2.0 * 1e20).named("loud") * 1e-20 * 3.0);
    let (mut audio, mut engine) = Audio::detached(patch, RATE).unwrap();
    let sound = engine.render(2 * SETTLED);
    assert!((sound[14_398] - 6.0).abs() < 1e-5 && sound[14_401..].iter().all(|&sample| sample == 0.0));
    let faults = audio.take_faults();
    assert_eq!(
        Vec::from_iter(faults.iter().map(|fault| (&*fault.node, &fault.cause))),
        [("loud", &Cause::NotFinite)]
    );
}

#[test]
fn the_volume_and_the_master_volume_multiply() {
    let (audio, mut engine) = start(|patch| patch.signal(1.0));
    audio.set_master_volume(0.5).unwrap();
    audio.set_volume(0.25).unwrap();
    assert_eq!(engine.render(1), [0.125]);
}
