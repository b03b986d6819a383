//! Recordings, and what the frame rate may not change.

use std::path::Path;

use fastrand::Rng;
use patchlight::Launch;
use patchlight::input::{Event, PadAxis, PadId};
use patchlight::prelude::*;

use crate::diary::{Diary, app, on_tick};

/// Writes down all that its ticks see, and changes the stack in every way that the input tells it to.
struct Actor;

impl Layer<Diary> for Actor {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        let chord = |text: &str| text.parse::<Chord>();
        for (action, key) in
            [("open", "A"), ("close", "B"), ("slow", "C"), ("level", "D"), ("type", "E"), ("combo", "F G")]
        {
            cx.input.bind(action, key)?;
        }
        cx.input.bind("charge", chord("F")?.hold(Duration::from_millis(21)))?;
        cx.input.bind("fire", chord("G")?.repeat(Duration::from_millis(13), Duration::from_millis(7)))?;
        let depth = cx.layers.iter().len();
        cx.layers.this().set_pauses_below(depth == 3);
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        let (input, depth) = (&*cx.input, cx.layers.iter().len());
        let edges: Vec<_> = input.edges().map(|edge| edge.to_string()).collect();
        let analog = (input.movement(), input.motion(), input.wheel(), cx.pointer(), cx.window.size());
        let clock = (cx.layers.this().name().to_owned(), cx.time, cx.scenes.is_changing());
        cx.game.push(format!("{clock:?} {edges:?} {analog:?} {:?}", cx.input.text()));

        if cx.input.pressed("open") && depth < 4 {
            cx.layers.push(&format!("actor {}", cx.game.len()), Actor);
        }
        if cx.input.pressed("close") && depth > 1 && cx.layers.this().name() != "actor" {
            cx.layers.remove_this();
        }
        let scale = if cx.input.held("slow") { 0.3 + depth as f32 * 0.4 } else { 1.0 };
        cx.layers.this().set_time_scale(scale)?;
        if cx.input.pressed("level") {
            let level = Scene::new("level").load_layer("actor", |_| Ok(Actor));
            cx.scenes.replace(level).with(Transition::fade(0.1));
        }
        match cx.input.pressed("type") {
            true => cx.input.listen(None),
            false if cx.time.ticks().is_multiple_of(5) => cx.input.stop_listening(),
            false => {}
        }
        if cx.input.pressed("fire") {
            cx.audio.play(&Sound::from_samples(&[0.5; 300], 1, 48_000)?)?;
        }
        Ok(())
    }
}

fn random_trace(seed: u64) -> Trace {
    let (mut random, mut trace, mut time) = (Rng::with_seed(seed), Trace::new(), Duration::ZERO);
    let keys = [Button::A, Button::B, Button::C, Button::E, Button::F, Button::G, Button::RIGHT];
    trace.push(Event::pad_connected(time, PadId(1), "Pad"));
    while time < Duration::from_millis(1900) {
        time += Duration::from_micros(random.u64(..12_000));
        let (key, point) = (keys[random.usize(..keys.len())], vec2(random.f32(), random.f32()) * 16.0);
        trace.push(match random.u8(..100) {
            0 if random.bool() => Event::down(time, Button::D),
            0 => Event::up(time, Button::D),
            1 => Event::blur(time),
            2 => Event::mark(time, format!("window {} 16", random.u32(16..20)).as_str()),
            3..8 => Event::text(time, "é"),
            8..13 => Event::wheel(time, point),
            13..18 => Event::motion(time, point),
            18..23 => Event::pointer(time, point),
            23..30 => Event::pad_axis(time, PadId(1), PadAxis::LeftX, point.x / 8.0 - 1.0),
            30..60 => Event::down(time, key),
            _ => Event::up(time, key),
        });
    }
    trace
}

pub fn launch(frame_rate: u32, replay: Option<&Path>, record: Option<&Path>) -> Launch {
    let mut launch = Launch::new();
    (launch.frame_rate, launch.replay, launch.record) =
        (Some(frame_rate), replay.map(Into::into), record.map(Into::into));
    launch
}

#[test]
fn a_recording_replays_to_the_same_ticks_and_sound_at_30_60_and_144_frames_a_second() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("run.txt");
    let mut unseen = vec!["actor ", "combo", "charge", "fire", "level", "é"];
    for seed in 0..6 {
        let mut live = app().layer("actor", Actor).tasks(Tasks::with_threads(1)).headless_with(&launch(
            47,
            None,
            Some(&path),
        ))?;
        live.replay(&random_trace(seed));
        live.run_until(Duration::from_secs(2))?;
        let sound = live.sound().to_vec();
        let ticks = live.finish()?;
        unseen.retain(|word| ticks.iter().all(|tick| !tick.contains(word)));

        for frame_rate in [30, 60, 144] {
            let other = app().size(99, 99).tick_rate(7).layer("actor", Actor);
            let mut replay = other.headless_with(&launch(frame_rate, Some(&path), None))?;
            replay.run_until(Duration::from_secs(2))?;
            let difference = replay.game().iter().zip(&ticks).find(|(replayed, live)| replayed != live);
            assert_eq!((difference, replay.game().len()), (None, ticks.len()), "seed {seed} at {frame_rate}");
            assert!(
                replay.sound() == sound && sound.iter().any(|&sample| sample > 0.4),
                "seed {seed} at {frame_rate}"
            );
        }
    }
    assert!(unseen.is_empty(), "no trace led to {unseen:?}");
    Ok(())
}

#[test]
fn flags_are_read_in_both_spellings_and_wrong_ones_are_named() -> Result<()> {
    let read = |line: &str| Launch::from_args(line.split(' '));
    let mut expected = launch(144, Some(Path::new("in.txt")), Some(Path::new("a=b")));
    (expected.headless, expected.frames) = (true, Some(3));
    assert_eq!(
        read(
            "level2 --frames=3 --headless --mine --replay in.txt --frame-rate 144 --record=a=b -- --frames 9"
        )?,
        expected
    );
    let refusal = |line| read(line).unwrap_err().to_string();
    assert_eq!(refusal("--screenshot --headless"), "`--screenshot` needs a file");
    assert_eq!(refusal("--frames 0"), "`--frames` needs a whole number above 0, not \"0\"");
    Ok(())
}

#[test]
fn a_wrong_mark_is_refused_before_the_game_starts() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("run.txt");
    std::fs::write(&path, Event::mark(Duration::from_secs(9), "window 0 wide").to_string())?;
    let refusal =
        app().layer("actor", Actor).headless_with(&launch(60, Some(&path), None)).unwrap_err().to_string();
    assert!(refusal.contains("9000 mark") && refusal.contains("WIDTH HEIGHT"), "{refusal}");
    Ok(())
}

#[test]
fn a_replay_ends_with_the_tick_that_its_recording_did_also_after_a_crash() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("run.txt");
    let game = |last: u64| {
        app().layer(
            "count",
            on_tick(.., move |cx| {
                cx.game.push(String::new());
                assert!(cx.time.ticks() < last, "the crash");
                Ok(())
            }),
        )
    };
    let mut live = game(999).headless_with(&launch(60, None, Some(&path)))?;
    live.step(77)?;
    live.finish()?;
    for frame_rate in [7, 30, 144] {
        let mut replay = launch(frame_rate, Some(&path), None);
        replay.headless = true;
        assert_eq!(game(999).run_with(&replay)?.len(), 77, "at {frame_rate}");
    }

    let crashes = |mut launch: Launch, frames| {
        (launch.headless, launch.frames) = (true, frames);
        std::panic::catch_unwind(|| game(230).run_with(&launch).is_ok()).is_err()
    };
    assert!(
        crashes(launch(60, None, Some(&path)), Some(300)) && crashes(launch(30, Some(&path), None), None)
    );
    Ok(())
}
