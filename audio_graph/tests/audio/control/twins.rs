//! Nodes with state, loops and paths with latency that are both heard and latched.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use patchlight_audio::nodes::{LfoShape, Scale, Wavetable};
use patchlight_audio::*;

use crate::listen::*;
use crate::patches::Line;

type Path = for<'p> fn(Signal<'p>) -> Signal<'p>;

/// What may lie between a parameter and a note. Each has state that an edit can copy.
const PATHS: [(&str, Path); 13] = [
    ("slew", |value| value.glide(0.03)),
    ("filter", |value| value.lowpass(40.0, 0.7)),
    ("quantised slew", |value| (value * 110.0).glide(0.03).quantize(&Scale::MAJOR, Note::C4)),
    ("delay", |value| value.delay(0.002)),
    ("echo", |value| value.echo(0.002, 0.5, 0.5)),
    ("closure with state", |value| {
        let mut level = 0.0;
        value.map(move |value| {
            level += (value - level) * 0.002;
            level
        })
    }),
    ("depth of an LFO", |value| (value.patch().lfo(LfoShape::Sine, 3.0) * value).onepole(50.0)),
    ("phase of an LFO", |value| value.patch().lfo(LfoShape::Sine, 3.0).with("phase", value * 0.1)),
    ("position in a wavetable", |value| {
        let table = Wavetable::new(&[[0.0, 1.0, 0.0, -1.0], [1.0, 0.0, -1.0, 0.0]]).expect("it is a table");
        value.patch().wavetable(&table, 3.0, value * 0.2)
    }),
    ("feedback", |value| {
        let back = value.patch().feedback();
        back.close(value * 0.01 + back * 0.99)
    }),
    ("loop through a delay", |value| {
        let back = value.patch().forward();
        back.close((value + back * 0.5).delay(0.001))
    }),
    ("previous sample", |value| {
        let back = value.patch().feedback();
        back.close(value);
        back * 1.0
    }),
    ("held back", |value| value * 1.0 + value.patch().impulse().through(Line::latency(40)) * 0.0),
];

fn value(patch: &Patch) -> Signal<'_> {
    patch.signal(patch.param("value", 1.0))
}

/// Its sound is the pitch of the note that is held.
fn note<'p>(pitch: Signal<'p>, gate: impl Into<Feed>) -> Signal<'p> {
    let lead = pitch.patch().poly("lead", 4, |voice| voice.pitch() * voice.gate());
    pitch.patch().signal(lead).with("pitch", pitch).with("gate", gate)
}

/// On the left a note at this pitch, which the parameter `gate` plays. On the right the pitch itself.
fn latched_and_heard(pitch: Signal<'_>) -> Signal<'_> {
    pitch.patch().join([note(pitch, pitch.patch().param("gate", 0.0)), pitch])
}

/// What a path with no latch gives from frame 10,000 on, where `value` goes from 1 to 4 in `time`.
fn alone(path: Path, time: Duration) -> Vec<f32> {
    let (audio, mut engine) = start(|patch| path(value(patch)));
    engine.render(10_000);
    audio.ramp("value", 4.0, time).expect("there is room");
    engine.render(2000)
}

/// At frame 10,000, sets `value` to 4, and `gate` to 1 so many frames later. The left channel must keep what the
/// path gives after a jump, and the right one must be what it gives during a glide.
#[track_caller]
fn assert_splits(audio: &Audio, engine: &mut Engine, (name, path): (&str, Path), later: usize) {
    engine.render(10_000 - engine.frame() as usize);
    audio.set("value", 4.0).expect("there is room");
    audio.at(When::Frame(10_000 + later as u64)).set("gate", 1.0).expect("there is room");
    let mut sound = vec![0.0; 4000];
    assert_eq!(allocation_counter::measure(|| engine.fill(&mut sound)).count_total, 0);
    let latency = if name == "held back" { 40 } else { 0 };
    let wanted = alone(path, Duration::ZERO)[later + latency];
    assert_eq!(channel(&sound, 0, 2)[1999], wanted, "{name}, {later} frames later");
    assert!(channel(&sound, 1, 2) == alone(path, Duration::from_millis(20)), "{name} is not heard to glide");
}

#[test]
fn a_note_gets_a_nodes_own_lag_and_none_from_the_glide_that_is_heard() {
    for path in PATHS {
        for later in [0, 1, 300, 1200] {
            let (audio, mut engine) = start(|patch| latched_and_heard(path.1(value(patch))));
            assert_splits(&audio, &mut engine, path, later);
        }
    }
}

#[test]
fn a_hold_in_each_of_many_voices_gets_no_lag_from_the_glide() {
    for (name, path) in PATHS {
        let (audio, mut engine) = start(|patch| {
            let (value, trigger) = (patch.param("value", 1.0), patch.param("trigger", 0.0));
            patch.signal(patch.poly("choir", 32, |voice| {
                let value = path(voice.signal(value) * voice.gate());
                voice.join([value.hold(trigger), value]) / 20.0
            }))
        });
        for number in 0..20 {
            audio.note_on("choir", Note::new(number), 1.0).unwrap();
        }
        engine.render(10_000);
        audio.set("value", 4.0).unwrap();
        audio.at(When::Frame(10_300)).set("trigger", 1.0).unwrap();
        let (sound, latency) = (engine.render(2000), if name == "held back" { 40 } else { 0 });
        let (jump, glide) = (alone(path, Duration::ZERO), alone(path, Duration::from_millis(20)));
        let tolerance = 1e-5 * f64::from(peak(&jump));
        assert_follows(&channel(&sound, 0, 2)[400..], tolerance, |_| jump[300 + latency].into());
        assert_follows(&channel(&sound, 1, 2), tolerance, |at| glide[at].into());
    }
}

#[test]
fn a_slew_whose_time_is_set_to_zero_with_the_pitch_and_the_gate_gives_the_new_pitch() {
    let (audio, mut engine) = start(|patch| latched_and_heard(value(patch).glide(patch.param("time", 1.0))));
    engine.render(10_000);
    for (name, value) in [("time", 0.0), ("value", 440.0), ("gate", 1.0)] {
        audio.set(name, value).unwrap();
    }
    assert_follows(&channel(&engine.render(2000), 0, 2), 1e-3, |_| 440.0);
}

#[test]
fn an_edit_that_latches_a_running_node_goes_on_from_its_state() {
    for path in PATHS {
        let (mut audio, mut engine) = start(|patch| {
            patch.param("gate", 0.0);
            let pitch = path.1(value(patch));
            patch.join([patch.signal(0.0), pitch])
        });
        engine.render(9400);
        audio.replace(patch(|patch| latched_and_heard(path.1(value(patch))))).unwrap();
        let mut sound = [0.0; 1200];
        assert_eq!(allocation_counter::measure(|| engine.fill(&mut sound)).count_total, 0);
        // A closure that captures anything is another node in a rebuilt patch, and has a test of its own.
        if path.0 != "closure with state" {
            assert_splits(&audio, &mut engine, path, 300);
        }
    }
}

#[test]
fn a_closure_and_a_delay_that_an_edit_latches_keep_what_they_have_gathered() {
    let (mut audio, mut engine) = start(|patch| {
        let mut count = 0.0;
        let counter = value(patch).map(move |step| {
            count += step;
            count
        });
        counter.delay(0.1).named("late")
    });
    engine.render(10_000);
    let latch = |patch: &Patch| {
        patch.output(latched_and_heard(patch.node("late")));
        Ok(())
    };
    audio.edit(latch).unwrap();
    engine.set_channels(2);
    for (frame, gate) in [(11_000, 1.0), (12_000, 0.0), (20_000, 1.0)] {
        audio.at(When::Frame(frame)).set("gate", gate).unwrap();
    }
    let notes = channel(&engine.render(11_000), 0, 2);
    assert_eq!([notes[1500], notes[10_500]], [11_001.0 - 4800.0, 20_001.0 - 4800.0]);
}

#[test]
fn both_instances_of_a_node_keep_their_own_state_through_an_edit_during_a_glide() {
    for (name, path) in PATHS {
        let (mut audio, mut engine) =
            start(|patch| (latched_and_heard(path(value(patch))) * 1.0).named("all"));
        engine.render(10_000);
        audio.set("value", 4.0).unwrap();
        engine.render(280);
        let insert = |patch: &Patch| {
            patch.node("all").insert(|all| all * 1.0);
            Ok(())
        };
        audio.edit(insert).unwrap();
        audio.at(When::Frame(10_300)).set("gate", 1.0).unwrap();
        let (sound, latency) = (engine.render(1720), if name == "held back" { 40 } else { 0 });
        assert_eq!(sound[2 * 1719], alone(path, Duration::ZERO)[300 + latency], "{name}");
        assert_eq!(sound[2 * 1719 + 1], alone(path, Duration::from_millis(20))[1999], "{name}");
    }
}

#[test]
fn an_lfo_whose_rate_is_set_is_latched_where_it_is_heard() {
    let (audio, mut engine) =
        start(|patch| latched_and_heard(patch.lfo(LfoShape::Sine, value(patch)).with("phase", 0.1)));
    engine.render(SECOND);
    audio.set("value", 10.0).unwrap();
    audio.at(When::Frame(50_400)).set("gate", 1.0).unwrap();
    let sound = engine.render(4800);
    let wave = |at: usize| (TAU * (0.1 + at as f64 / 4800.0)).sin();
    assert_follows(&channel(&sound, 0, 2)[2400..], 1e-3, |_| wave(2400));
    assert_follows(&channel(&sound, 1, 2), 1e-3, wave);
}

#[test]
fn a_sequencer_that_is_heard_takes_its_step_with_the_gate_that_clocks_it() {
    let (audio, mut engine) = start(|patch| {
        let gate = patch.param("gate", 0.0);
        let pitch = patch.signal(gate).sequencer("A2 A3 A4");
        patch.join([note(pitch, gate), pitch])
    });
    for pitch in [110.0, 220.0, 440.0, 110.0] {
        audio.set("gate", 1.0).unwrap();
        assert_follows(&engine.render(100), 1e-3, |_| pitch);
        audio.set("gate", 0.0).unwrap();
        engine.render(100);
    }
}

#[test]
fn a_closure_that_no_glide_can_reach_is_called_once_for_each_sample() {
    let calls = Arc::new(AtomicUsize::new(0));
    render(1000, |patch| {
        let calls = calls.clone();
        let count = move |_| calls.fetch_add(1, Ordering::Relaxed) as f32;
        latched_and_heard(patch.clock(Beats(1.0)).gate_length(0.3).map(count))
    });
    assert_eq!(calls.load(Ordering::Relaxed), 1000);
}

#[test]
fn a_note_gets_the_new_pitch_while_the_input_of_such_a_closure_is_crossfaded() {
    let song = |steps: &str| {
        patch(|patch| {
            let notes = patch.sequencer(steps, Beats(1.0)).named(steps);
            latched_and_heard(notes.map(|pitch| pitch * 2.0).named("octave"))
        })
    };
    let (mut audio, mut engine) = Audio::detached(song("A2"), RATE).unwrap();
    engine.render(1000);
    audio.replace(song("A3")).unwrap();
    audio.set("gate", 1.0).unwrap();
    let sound = engine.render(1000);
    assert_follows(&channel(&sound, 0, 2), 1e-3, |_| 440.0);
    assert_follows(&channel(&sound, 1, 2), 1e-3, |at| 220.0 + 220.0 * (at as f64 / 480.0).min(1.0));
}

/// Silence with a latency of 200 frames.
fn late(patch: &Patch) -> Signal<'_> {
    patch.signal(0.0).through(Line::latency(200))
}

#[test]
fn a_gate_waits_for_a_pitch_that_has_latency() {
    let paths: [Path; 3] = [
        |value| value.through(Line::latency(200)),
        |value| value + late(value.patch()),
        |value| value.map(|value| value) + late(value.patch()),
    ];
    let songs: [Path; 2] =
        [latched_and_heard, |pitch| note(pitch, pitch.patch().param("gate", 0.0)).remix(2)];
    for (path, song) in paths.into_iter().flat_map(|path| songs.map(|song| (path, song))) {
        for lead_in in [0, 10_000] {
            let (audio, mut engine) = start(|patch| song(path(value(patch))));
            engine.render(lead_in);
            audio.set("value", 440.0).unwrap();
            audio.set("gate", 1.0).unwrap();
            assert_follows(
                &channel(&engine.render(2000), 0, 2),
                0.0,
                |at| if at < 200 { 0.0 } else { 440.0 },
            );
        }
    }
}

#[test]
fn a_hold_whose_trigger_has_latency_starts_at_its_parameter_and_takes_the_value_of_the_triggers_time() {
    let (audio, mut engine) =
        start(|patch| value(patch).hold(patch.signal(patch.param("gate", 0.0)).through(Line::latency(200))));
    assert_follows(&engine.render(1000), 0.0, |_| 1.0);
    audio.set("value", 2.0).unwrap();
    audio.set("gate", 1.0).unwrap();
    audio.at(When::Frame(1100)).set("value", 3.0).unwrap();
    assert_follows(&engine.render(1000), 0.0, |at| if at < 200 { 1.0 } else { 2.0 });
}

#[test]
fn voices_latch_the_new_value_of_a_signal_that_is_held_back_for_another() {
    for has_gate in [false, true] {
        let (audio, mut engine) = start(|patch| {
            let (pitch, late) = (value(patch) * 110.0, late(patch));
            let lead = patch.signal(patch.poly("lead", 4, |voice| {
                let pitch = voice.gate() * pitch + late;
                voice.join([pitch.hold(0.0), pitch])
            }));
            if has_gate { lead.with("gate", patch.param("gate", 0.0)) } else { lead }
        });
        engine.render(10_000);
        audio.set("value", 4.0).unwrap();
        match has_gate {
            true => audio.set("gate", 1.0).unwrap(),
            false => audio.note_on("lead", Note::A4, 1.0).unwrap(),
        };
        let sound = &engine.render(2000)[2 * 200..];
        assert_follows(&channel(sound, 0, 2), 0.0, |_| 440.0);
        assert_follows(&channel(sound, 1, 2), 1e-3, |at| 110.0 + 330.0 * (at as f64 / 960.0).min(1.0));
    }
}

#[test]
fn a_node_that_has_panicked_is_silent_to_a_latch_too() {
    let (mut audio, mut engine) = start(|patch| {
        latched_and_heard(value(patch).map(|value| if value > 2.0 { panic!("too high") } else { value }))
    });
    engine.render(1000);
    audio.set("value", 4.0).unwrap();
    audio.at(When::Frame(3000)).set("gate", 1.0).unwrap();
    assert_follows(&engine.render(4000), 0.0, |_| 0.0);
    assert_eq!(audio.take_faults().len(), 1);
}
