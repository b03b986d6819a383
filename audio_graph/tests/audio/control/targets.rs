//! A signal that is both heard and latched: the latch gets the new value at once, while what is heard glides.

use std::time::Duration;

use patchlight_audio::*;

use crate::listen::*;

/// The frames of a glide and of a crossfade.
const GLIDE: f64 = 960.0;
const CROSSFADE: f64 = 480.0;

/// Its sound is the pitch times the velocity of the note that is held.
fn lead(patch: &Patch) -> Signal<'_> {
    patch.signal(patch.poly("lead", 4, |voice| voice.pitch() * voice.velocity() * voice.gate()))
}

/// Checks that the left channel is `latched` throughout, and that the right one goes from 1 to 4 in `frames`.
#[track_caller]
fn assert_splits(engine: &mut Engine, latched: f64, frames: f64) {
    let mut sound = vec![0.0; 4000];
    assert_eq!(allocation_counter::measure(|| engine.fill(&mut sound)).count_total, 0);
    assert_follows(&channel(&sound, 0, 2), 1e-3, |_| latched);
    assert_follows(&channel(&sound, 1, 2), 1e-3, |at| 1.0 + 3.0 * (at as f64 / frames).min(1.0));
}

type Latch = for<'p> fn(Signal<'p>, Param) -> Signal<'p>;

/// Each gives 110 times the value that it finds when the gate rises.
const LATCHES: [Latch; 6] = [
    |value, gate| lead(value.patch()).with("gate", gate).with("pitch", value * 110.0),
    |value, gate| lead(value.patch()).with("gate", gate).with("pitch", 110.0).with("velocity", value),
    |value, gate| (value * 110.0).hold(gate),
    |value, gate| value.map(|value| value * 110.0).hold(gate),
    |value, gate| {
        let patch = value.patch();
        let poly = patch.poly("lead", 4, |voice| (voice.pitch() * value).hold(0.0) * voice.gate());
        patch.signal(poly).with("gate", gate).with("pitch", 110.0)
    },
    |value, gate| {
        let patch = value.patch();
        let poly = patch.poly("lead", 4, |voice| {
            let pitch = voice.pitch() * value;
            (pitch.hold(0.0) + (pitch + pitch * -1.0)) * voice.gate()
        });
        patch.signal(poly).with("gate", gate).with("pitch", 110.0)
    },
];

fn song(latch: Latch, describe: impl FnOnce(&Patch) -> Signal<'_>) -> Patch {
    patch(|patch| {
        let value = describe(patch);
        patch.join([latch(value, patch.param("gate", 0.0)), value])
    })
}

fn started(patch: Patch) -> (Audio, Engine) {
    let (audio, mut engine) = Audio::detached(patch, RATE).expect("the patch compiles");
    // Long enough for what stands still to be taken off the agenda.
    engine.render(10_000);
    (audio, engine)
}

#[test]
fn a_parameter_that_is_set_with_the_gate_is_latched_at_its_new_value_and_is_heard_to_glide() {
    let values: [fn(&Patch) -> Signal<'_>; 5] = [
        |patch| patch.signal(patch.param("value", 1.0)),
        |patch| (patch.signal(patch.param("value", 1.0)) + 1.0).range(-1.0, 9.0).over(0.0, 10.0),
        |patch| patch.signal(patch.param("value", 1.0)).map(|value| value),
        |patch| {
            let table = Vec::from([0.0, 10.0]);
            patch.signal(patch.param("value", 1.0)).map_with(10.0, move |value, top| table[1] * value / top)
        },
        |patch| patch.join([patch.param("other", 0.0), patch.param("value", 1.0)]).channel(1),
    ];
    for latch in LATCHES {
        for value in values {
            let (audio, mut engine) = started(song(latch, value));
            audio.set("value", 4.0).unwrap();
            audio.set("gate", 1.0).unwrap();
            assert_splits(&mut engine, 440.0, GLIDE);
        }
    }
}

#[test]
fn an_edit_is_latched_at_its_new_value_and_is_heard_to_glide_or_to_crossfade() {
    fn scaled(patch: &Patch, depth: f32) -> Signal<'_> {
        (patch.generate(|_| 1.0).named("source") * depth).named("value")
    }
    let paths: [for<'p> fn(Signal<'p>) -> Signal<'p>; 2] = [|value| value, |value| value.map(|value| value)];
    for (latch, path) in LATCHES.into_iter().flat_map(|latch| paths.map(|path| (latch, path))) {
        let edits = [
            (song(latch, |patch| path(scaled(patch, 4.0))), GLIDE),
            (song(latch, |patch| path(scaled(patch, 1.0).also("input", 3.0))), CROSSFADE),
            (song(latch, |patch| path(scaled(patch, 1.0).with("input", patch.generate(|_| 4.0)))), CROSSFADE),
        ];
        for (new, frames) in edits {
            let (mut audio, mut engine) = started(song(latch, |patch| path(scaled(patch, 1.0))));
            audio.replace(new).unwrap();
            audio.set("gate", 1.0).unwrap();
            assert_splits(&mut engine, 440.0, frames);
        }
    }
}

#[test]
fn voices_latch_the_new_value_of_a_parameter_that_they_also_play() {
    for (name, notes) in [("outer", 1), ("outer", 20), ("inner", 1), ("inner", 20)] {
        let (audio, mut engine) = started(patch(|patch| {
            let outer = patch.param("outer", 1.0);
            patch.signal(patch.poly("lead", 32, |voice| {
                let value = voice.signal(outer) * voice.param("inner", 1.0);
                voice.join([value.hold(0.0), value]) / f32::from(notes)
            }))
        }));
        audio.set(name, 4.0).unwrap();
        for note in 0..notes {
            audio.note_on("lead", Note::new(note), 1.0).unwrap();
        }
        assert_splits(&mut engine, 4.0, GLIDE);
    }
}

#[test]
fn a_gate_that_is_also_heard_can_fall_and_rise_within_one_glide() {
    for latch in LATCHES {
        let (audio, mut engine) = started(patch(|patch| {
            let gate = patch.param("gate", 1.0);
            patch.join([latch(patch.signal(patch.param("value", 1.0)), gate), patch.signal(gate)])
        }));
        audio.set("gate", 0.0).unwrap();
        assert!(steepest(&channel(&engine.render(800), 1, 2)) < 0.002);
        audio.set("value", 4.0).unwrap();
        audio.set("gate", 1.0).unwrap();
        assert_follows(&channel(&engine.render(2000), 0, 2), 1e-3, |_| 440.0);
    }
}

#[test]
fn a_latch_follows_a_stated_ramp() {
    for latch in LATCHES {
        let (audio, mut engine) = started(song(latch, |patch| patch.signal(patch.param("value", 1.0))));
        audio.ramp("value", 4.0, Duration::from_millis(300)).unwrap();
        engine.render(4800);
        audio.set("gate", 1.0).unwrap();
        assert_follows(&channel(&engine.render(100), 0, 2), 0.01, |_| 220.0);
    }
}
