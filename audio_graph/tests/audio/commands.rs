use std::time::Duration;

use patchlight_audio::*;

use crate::listen::*;

fn dial() -> (Audio, Engine) {
    start(|patch| patch.signal(patch.param("level", 0.0)))
}

fn jump(audio: &Audio, when: When, value: f32) -> Ticket {
    audio.at(when).ramp("level", value, Duration::ZERO).expect("there is room")
}

/// The frames at which the sound changes.
fn changes(sound: &[f32]) -> Vec<usize> {
    (1..sound.len()).filter(|&at| sound[at] != sound[at - 1]).collect()
}

#[test]
fn a_parameter_glides_by_default() {
    let (audio, mut engine) = dial();
    audio.set("level", 1.0).unwrap();
    assert_follows(&engine.render(2000), 1e-6, |at| (at as f64 / 960.0).min(1.0));
}

#[test]
fn commands_wait_for_beats_and_bars_and_follow_the_tempo() {
    let (audio, mut engine) = dial();
    let mut sound = engine.render(100);
    jump(&audio, When::NextMultiple(0.25), 1.0);
    jump(&audio, When::NextBeat, 2.0);
    jump(&audio, When::NextBar, 3.0);
    jump(&audio, When::After(Duration::from_millis(1)), 4.0);
    audio.at(When::Beat(2.0)).set_tempo(240.0).unwrap();
    audio.cancel(jump(&audio, When::Beat(3.0), 5.0)).unwrap();
    sound.extend(engine.render(2 * SECOND));
    assert_eq!(changes(&sound), [148, 6000, 24_000, 72_000]);
}

#[test]
fn beats_as_an_input_follow_the_tempo() {
    let (audio, mut engine) = start(|patch| patch.signal(Beats(0.5)));
    assert_eq!(engine.render(1), [0.25]);
    audio.set_tempo(60.0).unwrap();
    assert_eq!(engine.render(2000)[1999], 0.5);
}

#[test]
fn an_event_lands_on_its_sample_after_a_day() {
    let (audio, mut engine) =
        Audio::detached(patch(|patch| patch.signal(patch.param("level", 0.0))), 4000).unwrap();
    audio.set_tempo(133.0).unwrap();
    let day = 24 * 3600 * 4000;
    jump(&audio, When::Frame(day + 7), 1.0);
    jump(&audio, When::Beat(24.0 * 60.0 * 133.0 + 1.0), 2.0);
    let mut second = [0.0; 4000];
    (0..24 * 3600).for_each(|_| engine.fill(&mut second));
    assert_eq!(changes(&engine.render(4000)), [7, (4000.0_f64 * 60.0 / 133.0).ceil() as usize]);
}

#[test]
fn a_full_queue_is_an_error_but_takes_every_note_off() {
    let (audio, mut engine) = start(|patch| patch.signal(patch.poly("gates", 128, |voice| voice.gate())));
    (0..128).for_each(|number| _ = audio.note_on("gates", Note::new(number), 1.0).unwrap());
    let distant = audio.at(When::Frame(u64::MAX));
    let accepted = (0..10_000).take_while(|_| distant.bend("gates", 1.0).is_ok()).count();
    assert_eq!((accepted, audio.bend("gates", 1.0)), (4096 - 128, Err(Error::Full)));
    let later = audio.at(When::Frame(10));
    (0..128).for_each(|number| _ = later.note_off("gates", Note::new(number)).unwrap());
    assert_eq!(engine.render(11)[9..], [128.0, 0.0]);
    assert!(audio.bend("gates", 1.0).is_ok());
}

#[test]
fn senders_work_from_many_threads() {
    let (audio, mut engine) = start(|patch| patch.signal(patch.poly("gates", 64, |voice| voice.gate())));
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let sender = audio.sender();
            scope.spawn(move || {
                (0..16).try_for_each(|note| {
                    sender.note_on("gates", Note::new(16 * thread + note), 1.0).map(drop)
                })
            });
        }
    });
    assert_eq!(engine.render(1), [64.0]);
}

#[test]
fn bad_commands_are_refused_by_name() {
    let (audio, _engine) = dial();
    assert_mentions(&audio.set("levle", 1.0).unwrap_err().to_string(), &["`levle`", "`level`"]);
    assert_mentions(&audio.note_on("level", Note::A4, 1.0).unwrap_err().to_string(), &["no instrument"]);
    assert!(audio.set("level", f32::INFINITY).is_err() && audio.set_tempo(0.0).is_err());
    assert!(audio.at(When::NextMultiple(0.0)).set("level", 1.0).is_err());
}

#[test]
fn a_tap_shows_a_node_that_nothing_reads() {
    let (mut audio, mut engine) = start(|patch| {
        (patch.sine(3000.0) * 0.5).named("unheard");
        patch.signal(0.0)
    });
    let tap = audio.tap("unheard").unwrap();
    assert_eq!(peak(&engine.render(10_000)), 0.0);
    assert!((tap.level().peak - 0.5).abs() < 1e-3 && (tap.level().rms - 0.125_f32.sqrt()).abs() < 1e-3);
    assert!((tap.spectrum(512)[64] - 0.5).abs() < 1e-3);
    assert_follows(&tap.scope(16), 1e-3, |at| 0.5 * (std::f64::consts::TAU * at as f64 / 16.0).sin());
    assert_mentions(&audio.tap("unherd").unwrap_err().to_string(), &["`unheard`"]);
}

#[test]
fn a_node_with_no_name_is_tapped_and_changed_by_its_id() {
    let (mut audio, mut engine) = start(|patch| patch.sine(3000.0) * 0.25);
    let sine = audio.plan().steps().map(|step| step.node()).find(|node| node.node_type().name() == "sine");
    let sine = sine.unwrap().id();
    let tap = audio.tap((sine, 0)).unwrap();
    audio
        .edit(|patch| {
            patch.node((sine, 0)).with("freq", 6000.0);
            Ok(())
        })
        .unwrap();
    assert!((peak(&engine.render(20_000)[10_000..]) - 0.25).abs() < 0.02);
    assert!((tap.spectrum(512)[128] - 1.0).abs() < 1e-2);
    assert_mentions(&audio.tap((sine, 1)).unwrap_err().to_string(), &["no outlet number 1"]);
    audio.untap((sine, 0)).unwrap();
    assert!(!audio.is_tapped((sine, 0)));
}

#[test]
fn undoing_the_change_of_a_parameter_gives_the_value_before_it() {
    use patchlight_graph::editor::{Change, History};
    let patch = Patch::new();
    patch.output(patch.param("height", 1.0));
    let ((mut audio, mut engine), mut history) = (Audio::detached(patch, 48_000).unwrap(), History::new());
    for value in [0.5, 0.25] {
        history.apply((), &mut audio, Change::set("height", "", value)).unwrap();
    }
    history.undo(&mut audio).unwrap();
    assert_eq!(engine.render(2000)[1999], 0.5);
    history.redo(&mut audio).unwrap();
    assert_eq!(engine.render(2000)[1999], 0.25);
}
