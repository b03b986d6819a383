//! Stems, queues, and commands that wait for the music.

use patchlight_files::Files;

use super::*;
use crate::sounds::{streamed, wav};

#[test]
fn one_theme_gives_way_to_the_next_on_the_bar() -> Result<()> {
    const BAR: usize = 2 * SECOND;
    let (audio, mut engine) = desk();
    audio.play(clip(&[1.0]).looped())?;
    engine.render(100);
    let on_the_bar = audio.at(When::NextBar);
    on_the_bar.all_sounds().stop()?;
    let next = on_the_bar.play(clip(&[-1.0]).looped())?;
    audio.cancel(next.at(When::Beat(5.0)).stop()?)?;
    let withdrawn = on_the_bar.play(clip(&[9.0]).looped())?;
    withdrawn.stop()?;
    assert_follows(&left(&mut engine, 2 * BAR), 1e-5, |at| match (at + 100).checked_sub(BAR) {
        None => 1.0,
        Some(since) => -(since as f64 / DECLICK as f64).min(1.0),
    });
    assert_eq!((next.state(), withdrawn.state()), (PlayState::Playing, PlayState::Ended));
    Ok(())
}

#[test]
fn commands_that_go_together_are_seen_together() -> Result<()> {
    let (audio, mut engine) = desk();
    audio.together(|| -> Result<()> {
        audio.together(|| audio.play(&clip(&[1.0])))?;
        let other = audio.sender();
        std::thread::scope(|scope| drop(scope.spawn(|| other.play(&clip(&[0.25])))));
        assert_eq!(left(&mut engine, 2), [0.25, 0.0]);
        audio.play(&clip(&[2.0])).map(drop)
    })?;
    assert_eq!(left(&mut engine, 2), [3.0, 0.0]);
    Ok(())
}

#[test]
fn a_queue_has_no_gaps_and_a_loop_gives_way_at_its_end() -> Result<()> {
    let (audio, mut engine) = desk();
    let [intro, theme, ending] = [(1, 700), (2, 40_000), (3, 2000)].map(|(seed, length)| noise(seed, length));
    let playback = audio.play(&clip(&intro))?;
    playback.queue_looped(&streamed(wav(&theme, 1, RATE)))?;
    playback.at(When::Frame(50_000)).queue(&clip(&ending))?;
    assert_eq!(left(&mut engine, 81_700), [&intro[..], &theme, &theme, &ending[..1000]].concat());

    playback.seek(frames(100))?;
    assert_eq!(left(&mut engine, 1900)[DECLICK..], ending[100 + DECLICK..]);
    engine.render(1000);
    assert_eq!(playback.state(), PlayState::Ended);
    Ok(())
}

/// The stems cancel in pairs, so any slip of one sample is heard as noise.
#[test]
fn four_played_streams_stay_locked_through_mute_loop_and_pause() -> Result<()> {
    const LENGTH: usize = 50_000;
    let (audio, mut engine) = start(|patch| {
        patch.signal(patch.bus("front")) + patch.signal(patch.bus("back")) * patch.param("volume", 1.0)
    });
    let stems = [(1, "front", 1.0), (1, "back", -1.0), (2, "front", 1.0), (2, "front", -1.0)]
        .map(|(seed, bus, gain)| streamed(wav(&noise(seed, LENGTH), 1, 44_100)).looped().on(bus).gain(gain));
    let stems: Vec<Playback> =
        audio.together(|| stems.iter().map(|stem| audio.play(stem)).collect::<Result<_>>())?;
    assert!(peak(&engine.render(9000)) < 1e-6);

    stems[3].set_gain(0.0)?;
    audio.set("volume", 0.0)?;
    assert!(peak(&engine.render(LENGTH + 5000)[LENGTH..]) > 0.5);
    audio.all_sounds().pause()?;
    assert_eq!(peak(&engine.render(7777)[2 * DECLICK..]), 0.0);
    audio.all_sounds().resume()?;
    stems[3].set_gain(-1.0)?;
    audio.set("volume", 1.0)?;
    assert!(peak(&engine.render(2 * LENGTH)[2000..]) < 1e-6);
    assert!(stems.iter().all(|stem| stem.state() == PlayState::Playing && stem.time() == stems[0].time()));
    Ok(())
}

#[test]
fn a_played_stream_that_vanishes_is_reported_by_its_path() -> Result<()> {
    let folder = tempfile::tempdir().expect("there is room for a folder");
    std::fs::write(folder.path().join("song.wav"), wav(&noise(1, SECOND), 1, RATE)).expect("it is writable");
    let song = Sound::stream(&Files::folder(folder.path()), "song.wav")?;
    drop(folder);
    let (mut audio, mut engine) = desk();
    audio.play(&song)?;
    engine.render(SECOND);
    assert_mentions(&audio.take_faults()[0].to_string(), &["song.wav", "no longer"]);
    Ok(())
}

#[test]
fn music_that_is_paused_with_the_beat_stays_on_the_bar() -> Result<()> {
    const BAR: u64 = 96_000;
    let stem = clip(&noise(1, BAR as usize));
    for pause in [1000, BAR - 100, BAR] {
        let (audio, mut engine) = desk();
        audio.play(stem.looped())?;
        audio.at(When::Beat(4.0)).play(stem.looped().gain(-1))?;
        let (pausing, resuming) = (audio.at(When::Frame(pause)), audio.at(When::Frame(pause + 130_001)));
        pausing.all_sounds().pause().and(pausing.pause_beat())?;
        resuming.all_sounds().resume().and(resuming.resume_beat())?;
        engine.render(pause as usize + 130_000);
        assert!(
            (audio.beat() - (pause + DECLICK as u64) as f64 / 24_000.0).abs() < 1e-9
                && audio.tempo() == 120.0
        );
        engine.render(BAR as usize);
        assert_eq!((peak(&engine.render(1000)), audio.sound_count()), (0.0, 2), "paused at {pause}");
    }
    Ok(())
}

#[test]
fn a_new_song_can_count_from_its_own_start() -> Result<()> {
    let ((audio, mut engine), click) = (desk(), clip(&[1.0]));
    engine.render(30_000);
    assert_eq!(audio.beat(), 1.25);
    audio.at(When::NextBeat).set_beat(0.0)?;
    for when in [When::NextBeat, When::NextBar, When::Beat(3.0)] {
        audio.at(when).play(&click)?;
    }
    let mut sound = left(&mut engine, 24_000);
    assert_eq!(audio.beat(), 0.25);
    sound.extend(left(&mut engine, 90_000));
    let clicks: Vec<usize> =
        (30_000..).zip(sound).filter(|click| click.1 > 0.0).map(|click| click.0).collect();
    assert_eq!(clicks, [48_000, 96_000, 120_000]);
    Ok(())
}

#[test]
fn an_order_on_the_last_sample_of_a_round_is_in_time() -> Result<()> {
    let (theme, ending) = (noise(1, 1000), noise(2, 500));
    for (looping, end) in [(true, 2000), (false, 1000)] {
        for early in [0, 1, 10, 200] {
            let (audio, mut engine) = desk();
            let playback = audio.play(if looping { clip(&theme).looped() } else { clip(&theme).once() })?;
            playback.queue(&clip(&[9.0]))?;
            playback.clear_queue()?;
            playback.at(When::Frame(end as u64 - early)).queue(&clip(&ending))?;
            assert_eq!(left(&mut engine, end + 500)[end..], ending, "{early} frames early");
        }
    }
    let (audio, mut engine) = desk();
    audio.play(clip(&theme).looped())?.at(When::Frame(1000)).set_looping(false)?;
    assert_eq!(left(&mut engine, 1500), [theme, vec![0.0; 500]].concat());
    Ok(())
}
