use std::time::Duration;

use patchlight_audio::*;

use crate::listen::*;
use crate::patches::Line;

fn tone(patch: &Patch) -> Signal<'_> {
    patch.saw(110.0).named("osc").lowpass(500.0, 4.0).named("filter")
}

#[test]
fn nodes_that_stay_keep_their_state() {
    let add_silence = |patch: &Patch| {
        patch.output(patch.node("filter") + patch.sine(0.0));
        Ok(())
    };
    let rebuilt = patch(|patch| patch.sine(0.0) + tone(patch));
    let (mut audio, mut engine) = start(tone);
    let mut sound = engine.render(777);
    audio.edit(add_silence).unwrap();
    sound.extend(engine.render(777));
    audio.replace(rebuilt).unwrap();
    sound.extend(engine.render(2000));
    let untouched = render(sound.len(), tone);
    assert_follows(&sound, 1e-5, |at| untouched[at].into());
}

#[test]
fn unnamed_nodes_keep_their_state_in_a_rebuilt_patch() {
    fn echo(patch: &Patch) -> Signal<'_> {
        let back = patch.feedback();
        back.close((patch.saw(50.0) * 0.01 + back * 0.99).through(Line::delay(100)))
    }
    let (mut audio, mut engine) = start(echo);
    let mut sound = engine.render(1234);
    audio.replace(patch(|patch| echo(patch) * 1.0)).unwrap();
    sound.extend(engine.render(2000));
    let untouched = render(sound.len(), echo);
    assert_follows(&sound, 1e-5, |at| untouched[at].into());
}

#[test]
fn a_rewire_is_a_straight_crossfade() {
    let (mut audio, mut engine) = start(|patch| patch.signal(patch.param("one", 1.0)));
    audio
        .edit(|patch| {
            patch.output(patch.param("three", 3.0));
            Ok(())
        })
        .unwrap();
    assert_follows(&engine.render(1000), 1e-5, |at| 1.0 + 2.0 * (at as f64 / 480.0).min(1.0));
}

#[test]
fn an_inserted_node_is_crossfaded_in_and_then_leaves_no_trace_of_the_old_edge() {
    let run = |callback: usize| {
        let (mut audio, mut engine) = start(tone);
        let mut sound = engine.render(100);
        audio
            .edit(|patch| {
                patch.node("filter").insert(|filter| filter * -0.5);
                Ok(())
            })
            .unwrap();
        (0..3000 / callback).for_each(|_| sound.extend(engine.render(callback)));
        sound
    };
    let (sound, untouched) = (run(3000), render(3100, tone));
    let gain = |at: usize| 1.0 - 1.5 * ((at as f64 - 100.0) / 480.0).clamp(0.0, 1.0);
    assert_follows(&sound, 1e-5, |at| gain(at) * f64::from(untouched[at]));
    assert_follows(&sound[580..], 0.0, |at| -0.5 * f64::from(untouched[580 + at]));
    assert!([1, 30, 500].into_iter().all(|callback| run(callback) == sound));
}

#[test]
fn a_gain_that_is_rewired_to_zero_is_heard_until_its_fade_is_over() {
    let (mut audio, mut engine) = start(|patch| {
        let one = patch.param("one", 1.0);
        (patch.sine(100.0) * one).named("gain") * one
    });
    audio
        .edit(|patch| {
            patch.node("gain").without("gain").with("gain", patch.param("zero", 0.0));
            Ok(())
        })
        .unwrap();
    assert_follows(&engine.render(1000), 1e-4, |at| {
        (std::f64::consts::TAU * at as f64 / 480.0).sin() * (1.0 - at as f64 / 480.0).max(0.0)
    });
}

#[test]
fn a_changed_number_glides_and_a_set_parameter_is_left_alone() {
    let build = |number: f32| patch(|patch| patch.signal(patch.param("offset", 0.0)) + number);
    let (mut audio, mut engine) = Audio::detached(build(1.0), RATE).unwrap();
    audio.ramp("offset", 10.0, Duration::ZERO).unwrap();
    engine.render(1);
    audio.replace(build(2.0)).unwrap();
    assert_follows(&engine.render(2000), 1e-5, |at| 11.0 + (at as f64 / 960.0).min(1.0));
}

#[test]
fn an_inlet_fades_from_and_to_its_default() {
    let (mut audio, mut engine) = start(|patch| patch.signal(1.0).through(nodes::Gain).named("gain"));
    audio
        .edit(|patch| {
            patch.node("gain").with("gain", 3.0);
            Ok(())
        })
        .unwrap();
    audio
        .edit(|patch| {
            patch.node("gain").without("gain");
            Ok(())
        })
        .unwrap();
    assert_follows(&engine.render(1200), 1e-5, |at| (3.0 - (at as f64 - 480.0).abs() / 240.0).max(1.0));
}

#[test]
fn held_notes_go_on_through_an_edit_of_their_voice() {
    let (mut audio, mut engine) = start(|patch| {
        patch.signal(patch.poly("lead", 32, |voice| {
            voice.sine(voice.pitch()).named("osc") * voice.adsr(0.005, 0.0, 1.0, 0.01)
        }))
    });
    (0..20).for_each(|number| _ = audio.note_on("lead", Note::new(50 + number), 1.0).unwrap());
    engine.render(1000);
    let double =
        |voice: Voice<'_>| _ = voice.node("osc").insert(|osc| (osc * voice.param("boost", 2.0)).pan(-1.0));
    audio
        .edit(|patch| {
            patch.edit_voice("lead", double);
            Ok(())
        })
        .unwrap();
    engine.set_channels(2);
    engine.render(1000);
    let left = channel(&engine.render(SECOND), 0, 2);
    assert!(
        (0..20).all(|number| (amplitude(&left, Note::new(50 + number).hz().into(), RATE) - 2.0).abs() < 0.01)
    );
    audio.release_all("lead").unwrap();
    assert_eq!(peak(&engine.render(5000)[2000..]), 0.0);
}

#[test]
fn a_note_can_follow_the_edit_that_brings_its_instrument() {
    let (mut audio, mut engine) = start(|patch| patch.sine(0.0));
    audio
        .edit(|patch| {
            patch.output(patch.saw(0.0));
            Ok(())
        })
        .unwrap();
    audio
        .edit(|patch| {
            patch.output(patch.poly("late", 1, |voice| voice.gate()));
            Ok(())
        })
        .unwrap();
    audio.note_on("late", Note::A4, 1.0).unwrap();
    assert_eq!(engine.render(2000)[1999], 1.0);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let (mut audio, mut engine) = start(tone);
    assert!(
        audio
            .edit(|patch| {
                patch.node("osc").with("freq", patch.node("filter"));
                Ok(())
            })
            .is_err()
    );
    assert!(
        audio
            .edit(|patch| {
                patch.node("osc").remove();
                Ok(())
            })
            .is_err()
    );
    assert!(
        audio
            .edit(|patch| {
                patch.node("osc").with("freq", 1.0).with("oops", 1.0);
                Ok(())
            })
            .is_err()
    );
    assert_eq!(engine.render(2000), render(2000, tone));
}

#[test]
fn nodes_that_change_places_fade_out_and_in_while_the_rest_plays_on() {
    let row = |names: [&str; 2]| {
        patch(|patch| {
            let double = |signal, name| Signal::named(signal * 2.0, name);
            names.into_iter().fold(patch.signal(patch.param("one", 1.0)), double) + 10.0
        })
    };
    let (mut audio, mut engine) = Audio::detached(row(["a", "b"]), RATE).unwrap();
    audio.replace(row(["b", "a"])).unwrap();
    // Three inputs in a row are faded.
    let fade = |at: usize| (at as f64 / 480.0 - 1.0).abs().min(1.0);
    assert_follows(&engine.render(1200), 1e-5, |at| 10.0 + 4.0 * fade(at).powi(3));
}

/// A sine through a row of named nodes, each of which keeps its level at or below 1.
fn row(freq: f32, stages: &[(u32, u8)], in_voice: bool) -> Patch {
    fn chain<'p>(source: Signal<'p>, stages: &[(u32, u8)]) -> Signal<'p> {
        stages.iter().fold(source, |signal, &(id, kind)| {
            let stage = match kind {
                0 => signal * -1.0,
                1 => signal.lowpass(2000.0, 0.5),
                2 => signal.through(Line::delay(100 + id as usize % 700)),
                3 => signal.through(Line::latency(50)),
                4 => signal * 0.5 + signal.patch().sine(70.0).named(&format!("sine{id}")) * 0.5,
                5 => signal.pan(0.3),
                6 => signal.map(|sample| sample).delay(0.001),
                _ => signal + signal.hold(0.0) * 0.0,
            };
            stage.named(&format!("stage{id}"))
        })
    }
    patch(|patch| match in_voice {
        true => patch
            .signal(patch.poly("voice", 1, |voice| chain(voice.sine(freq).named("source"), stages)))
            .with("gate", 1.0),
        false => chain(patch.sine(freq).named("source"), stages),
    })
}

/// The greatest step between samples over 1,000 random edits, with the first so many `kinds` of stage.
fn worst_step(crossfade: Duration, in_voice: bool, kinds: u8) -> f32 {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut freq, mut stages) = (100.0, Vec::new());
    let (mut audio, mut engine) =
        Audio::detached(row(freq, &stages, in_voice), RATE).expect("the row compiles");
    audio.set_crossfade(crossfade);
    engine.set_channels(2);
    let mut sound = Vec::new();
    for id in 0..1000 {
        let at = random.usize(..stages.len().max(1));
        match random.u8(..5) {
            0 | 1 if stages.len() < 5 => stages.insert(at, (id, random.u8(..kinds))),
            2 => freq = 50.0 + 50.0 * random.f32(),
            _ if stages.is_empty() => {}
            3 => stages.swap(at, 0),
            _ => _ = stages.remove(at),
        }
        audio.replace(row(freq, &stages, in_voice)).expect("the row compiles");
        sound.extend(engine.render(random.usize(1000..2500)));
    }
    assert!(peak(&sound) > 0.9);
    steepest(&channel(&sound, 0, 2)).max(steepest(&channel(&sound, 1, 2)))
}

/// The sine itself moves by up to 0.013 a sample, and a 10 ms fade to its inverse by 0.004 more.
const CLICK_LIMIT: f32 = 0.03;

#[test]
fn a_thousand_random_edits_do_not_click() {
    for in_voice in [false, true] {
        let step = worst_step(Duration::from_millis(10), in_voice, 6);
        assert!(step < CLICK_LIMIT, "a step of {step}");
    }
}

#[test]
fn a_thousand_random_edits_of_nodes_that_are_also_latched_do_not_click() {
    for in_voice in [false, true] {
        let step = worst_step(Duration::from_millis(10), in_voice, 10);
        assert!(step < CLICK_LIMIT, "a step of {step}");
    }
}

#[test]
fn random_edits_click_without_the_crossfade() {
    assert!(worst_step(Duration::ZERO, false, 6) > 10.0 * CLICK_LIMIT);
}

#[test]
fn a_parameter_keeps_its_value_while_it_is_unplugged() {
    let (mut audio, mut engine) = start(|patch| {
        patch.param("level", 1.0);
        patch.signal(0.0)
    });
    audio.set("level", 0.25).unwrap();
    for plugged in [true, false, true] {
        engine.render(2000);
        audio
            .edit(|patch| {
                patch.output(if plugged { Feed::from(Param::named("level")) } else { 0.0.into() });
                Ok(())
            })
            .unwrap();
        assert_eq!(engine.render(2000)[1999], if plugged { 0.25 } else { 0.0 });
    }
}

#[test]
fn a_note_waits_for_the_instrument_that_replaces_its_namesake() {
    let gates =
        |voices: usize| patch(|patch| patch.signal(patch.poly("gates", voices, |voice| voice.gate())));
    let (mut audio, mut engine) = Audio::detached(gates(8), RATE).unwrap();
    audio
        .edit(|patch| {
            patch.output(patch.node("gates") * 1.0);
            Ok(())
        })
        .unwrap();
    audio.replace(gates(16)).unwrap();
    audio.note_on("gates", Note::A4, 1.0).unwrap();
    assert_eq!(engine.render(2000)[1999], 1.0);
}

#[test]
fn only_an_effect_can_be_bypassed_and_any_node_replaced() {
    let (mut audio, mut engine) = start(tone);
    assert_mentions(
        &audio
            .edit(|patch| {
                patch.node("osc").bypass();
                Ok(())
            })
            .unwrap_err()
            .to_string(),
        &["`osc`", "no sound"],
    );
    audio
        .edit(|patch| {
            patch.node("filter").bypass();
            patch.node("osc").replace(nodes::Sine);
            Ok(())
        })
        .unwrap();
    assert_follows(&engine.render(2000)[480..], 1e-4, |at| {
        (std::f64::consts::TAU * 110.0 * (at + 480) as f64 / 48_000.0).sin()
    });
}

#[test]
fn an_edit_whose_closure_fails_changes_nothing() {
    let (mut audio, mut engine) = crate::listen::start(|patch| patch.signal(0.5));
    let failure = patchlight_audio::Error::Invalid("no".into());
    let outcome = audio.edit(|patch| {
        patch.output(0.0);
        Err::<(), _>(failure.clone())
    });
    assert_eq!((outcome, engine.render(4800)[4799]), (Err(failure), 0.5));
}

#[test]
fn every_parameter_answers_to_its_name_after_edits_that_add_others() {
    let (mut audio, mut engine) = start(|patch| patch.signal(0.0).named("sum0"));
    for index in 0..12 {
        let add = |patch: &Patch| {
            // The new term comes first, which gives all the old ones other dials.
            let term = patch.signal(patch.param(&format!("p{index}"), 0.0));
            patch.output((term + patch.node(&format!("sum{index}"))).named(&format!("sum{}", index + 1)));
            Ok(())
        };
        audio.edit(add).unwrap();
        engine.render(600);
    }
    for index in 0..12 {
        audio.set(format!("p{index}").as_str(), 2f32.powi(index)).unwrap();
        assert_eq!(engine.render(4800)[4799], 2f32.powi(index + 1) - 1.0);
    }
}

#[test]
fn an_edit_that_waits_starts_at_the_very_end_of_the_fade_before_it() {
    let (mut audio, mut engine) = start(|patch| patch.signal(1.0).named("v0"));
    for index in 0..2 {
        let double = |patch: &Patch| {
            patch.output((patch.node(&format!("v{index}")) * 2.0).named(&format!("v{}", index + 1)));
            Ok(())
        };
        audio.edit(double).unwrap();
    }
    let ramp = |at: usize, from: f64| ((at as f64 - from) / 480.0).clamp(0.0, 1.0);
    assert_follows(&engine.render(1500), 1e-5, |at| 1.0 + ramp(at, 0.0) + 2.0 * ramp(at, 480.0));
}
