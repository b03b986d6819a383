//! What the audio thread promises, on random patches played by random scripts.

use std::time::Duration;

use fastrand::Rng;
use patchlight_audio::*;

use crate::listen::*;
use crate::patches::Line;

/// Adds random nodes, each of which reads some of the signals so far.
fn tangle<'p>(patch: &'p Patch, mut signals: Vec<Signal<'p>>, random: &mut Rng) -> Signal<'p> {
    let (back, echo) = (patch.feedback(), patch.forward());
    signals.extend([back * 0.3, echo * 0.3]);
    for _ in 0..random.usize(2..9) {
        let [a, b] = [(); 2].map(|()| signals[random.usize(..signals.len())]);
        signals.push(match random.u8(..9) {
            0 => (a + b) * 0.5,
            1 => a * Param::named("level"),
            2 => a.lowpass(b * 300.0 + 900.0, 0.7),
            3 => a.pan(b),
            4 => patch.saw(a * 2000.0 + 3000.0) * b,
            5 => patch.sine(330.0).phase(a * 0.1) * b,
            6 => a.adsr(0.001, 0.002, 0.5, 0.003) * b,
            7 => a.through(Line::latency(random.usize(1..90))),
            _ => a.through(Line::delay(random.usize(1..900))),
        });
    }
    let mut pick = || signals[random.usize(..signals.len())];
    back.close(pick() * 1.0);
    echo.close(pick().through(Line::delay(77)));
    signals[0] + signals[signals.len() - 1]
}

fn random_patch(seed: u64, voice_seed: u64) -> Patch {
    patch(|patch| {
        let level = patch.signal(patch.param("level", 0.5));
        let wobble = patch.sine(3.0) * level;
        let lead = patch.poly("lead", 20, |voice| {
            let envelope = voice.adsr(0.001, 0.01, 0.5, 0.005);
            let tone = voice.saw(voice.pitch()) * envelope;
            tangle(&voice, vec![tone, wobble * envelope], &mut Rng::with_seed(voice_seed)) * 0.05
        });
        tangle(patch, vec![patch.signal(lead), wobble], &mut Rng::with_seed(seed))
    })
}

/// Plays a script with edits in it, pulling `block()` frames at a time, and counts the engine's allocations.
fn perform(seed: u64, mut block: impl FnMut() -> usize) -> (Vec<f32>, u64) {
    const ACT: usize = 12_345;
    let (mut audio, mut engine) =
        Audio::detached(random_patch(seed, seed), RATE).expect("the patch compiles");
    engine.set_channels(2);
    let _tap = audio.tap("lead").expect("there is a lead");
    let (mut random, mut sound, mut allocations) = (Rng::with_seed(seed), vec![0.0; 2 * 4 * ACT], 0);
    for (act, mut samples) in (0..).zip(sound.chunks_mut(2 * ACT)) {
        for _ in 0..[40, 1, 3, 25][act as usize] {
            let (start, note) = (act * ACT as u64 + random.u64(..3000), Note::new(random.u8(40..100)));
            audio.at(When::Frame(start)).note_on("lead", note, 1.0).expect("there is room");
            audio.at(When::Frame(start + random.u64(..3000))).note_off("lead", note).expect("there is room");
        }
        let (level, glide) = (f32::from(random.u8(..2)), Duration::from_millis(random.u64(..30)));
        audio.at(When::NextMultiple(0.125)).ramp("level", level, glide).expect("there is room");
        audio.cancel(audio.at(When::NextBar).set_tempo(99.0).expect("there is room")).expect("there is room");
        audio.replace(random_patch(seed + act / 2, seed + act.div_ceil(2))).expect("the patch compiles");
        while !samples.is_empty() {
            let (now, rest) = samples.split_at_mut((2 * block()).min(samples.len()));
            let counted = allocation_counter::measure(|| engine.fill(now));
            allocations += counted.count_total + counted.count_current.unsigned_abs();
            samples = rest;
        }
    }
    assert_eq!(audio.take_faults(), []);
    (sound, allocations)
}

#[test]
fn the_size_of_the_callback_changes_no_bit_and_nothing_is_allocated_or_freed() {
    for seed in 0..40 {
        let (usual, allocations) = perform(seed, || usize::MAX / 2);
        assert!(peak(&usual) > 0.01 && allocations == 0, "seed {seed}: {allocations} allocations");
        let mut random = Rng::with_seed(seed);
        let (ragged, allocations) = perform(seed, || if seed < 2 { 1 } else { random.usize(1..200) });
        let first_difference = usual.iter().zip(&ragged).position(|(a, b)| a != b);
        assert_eq!((first_difference, allocations), (None, 0), "seed {seed}");
    }
}
