//! Sounds that the game plays, and their handles.

mod crowds;
mod extremes;
mod music;
mod nests;

use std::f64::consts::{FRAC_PI_4, SQRT_2};
use std::time::Duration;

use patchlight_audio::*;

use crate::listen::*;
use crate::sounds::{noise, sine, tone};

/// 5 ms.
const DECLICK: usize = 240;

/// A stereo engine with one bus, `half`, that halves what it is given.
fn desk() -> (Audio, Engine) {
    start(|patch| patch.signal(patch.bus("half")) * patch.param("volume", 0.5))
}

fn clip(samples: &[f32]) -> Sound {
    Sound::from_samples(samples, 1, RATE).expect("the samples are sound")
}

fn left(engine: &mut Engine, frames: usize) -> Vec<f32> {
    channel(&engine.render(frames), 0, 2)
}

fn frames(count: usize) -> Duration {
    Duration::from_secs_f64(count as f64 / f64::from(RATE))
}

/// A tone of `pitch` Hz that dies away in 50 ms.
fn blip() -> Sound {
    let blip = patch(|patch| {
        patch.sine(patch.param("pitch", 1000.0)) * patch.signal(1.0).adsr(0.001, 0.05, 0.0, 0.01)
    });
    Sound::from_patch(blip).expect("the patch compiles")
}

#[test]
fn a_sound_plays_unchanged_on_its_exact_sample_and_then_ends() -> Result<()> {
    let ((audio, mut engine), samples) = (desk(), noise(1, 1000));
    let playback = audio.at(When::Frame(777)).play(&clip(&samples))?;
    assert_eq!(peak(&engine.render(700)), 0.0);
    assert_eq!((playback.state(), audio.sound_count()), (PlayState::Waiting, 0));
    assert_eq!(left(&mut engine, 577), [&[0.0; 77], &samples[..500]].concat());
    assert_eq!(
        (playback.state(), playback.time(), audio.sound_count()),
        (PlayState::Playing, frames(500), 1)
    );
    assert_eq!(left(&mut engine, 1500), [&samples[500..], &[0.0; 1000]].concat());
    assert_eq!((playback.state(), audio.sound_count()), (PlayState::Ended, 0));
    playback.set_gain(2.0).map(drop)
}

#[test]
fn a_sound_on_a_bus_joins_what_is_sent_there_and_compiles_no_plan() -> Result<()> {
    let (audio, mut engine) = start(|patch| {
        let bus = patch.bus("half");
        patch.signal(0.25).send(bus, 1.0);
        patch.signal(bus) * 0.5
    });
    let (samples, plan) = (noise(2, 900), std::ptr::from_ref(audio.plan()));
    audio.play(clip(&samples).once().on("half").gain(0.5))?;
    assert_follows(&left(&mut engine, 2000), 1e-7, |at| {
        0.125 + 0.25 * f64::from(*samples.get(at).unwrap_or(&0.0))
    });
    assert!(std::ptr::eq(plan, audio.plan()));
    Ok(())
}

#[test]
fn a_bus_inside_a_feedback_loop_takes_sounds() -> Result<()> {
    let (audio, mut engine) = start(|patch| {
        let (bus, back) = (patch.bus("ring"), patch.feedback());
        back.send(bus, 0.5);
        back.close(patch.signal(bus))
    });
    audio.at(When::Frame(3)).play(clip(&[1.0]).once().on("ring"))?;
    assert_eq!(left(&mut engine, 7), [0.0, 0.0, 0.0, 1.0, 0.5, 0.25, 0.125]);
    Ok(())
}

#[test]
fn a_sound_wakes_the_effects_after_its_bus_and_plays_on_through_an_edit() -> Result<()> {
    let (mut audio, mut engine) =
        start(|patch| patch.signal(patch.bus("dull")).lowpass(5000.0, 0.7).named("end"));
    engine.render(SECOND);
    audio.play(tone(100.0, RATE, 480).looped().on("dull"))?;
    let mut sound = left(&mut engine, 4800);
    audio.edit(|patch| {
        patch.node("end").insert(|end| end * 0.5);
        Ok(())
    })?;
    sound.extend(left(&mut engine, 9600));
    assert!((peak(&sound[..4800]) - 0.5).abs() < 0.01 && (peak(&sound[9600..]) - 0.25).abs() < 0.01);
    assert!(steepest(&sound) < 0.008);
    Ok(())
}

#[test]
fn a_sound_waits_for_the_edit_that_brings_its_bus() -> Result<()> {
    let (mut audio, mut engine) = desk();
    audio.set_crossfade(frames(100));
    audio.edit(|patch| {
        patch.output(patch.signal(Bus::named("half")) * 2.0);
        Ok(())
    })?;
    audio.edit(|patch| {
        patch.output(patch.bus("new"));
        Ok(())
    })?;
    audio.play(clip(&[1.0; 50]).once().on("new"))?;
    assert!(peak(&engine.render(1000)) > 0.4);
    Ok(())
}

#[test]
fn pan_and_position_follow_their_laws() -> Result<()> {
    let ones = clip(&[1.0]);
    let heard = |play: Play, heading: f32| -> Result<Vec<f32>> {
        let (audio, mut engine) = desk();
        audio.set_listener([50.0, 50.0], heading)?;
        audio.play(play)?;
        Ok(engine.render(1))
    };
    let law = |pan: f64, gain: f64| {
        move |side: usize| gain * SQRT_2 * (FRAC_PI_4 * (1.0 + [-pan, pan][side])).sin()
    };
    assert_follows(&heard(ones.once().pan(0.3), 0.0)?, 1e-5, law(0.3, 1.0));
    assert_follows(&heard(ones.once().position([50.0, 50.0]), 0.0)?, 1e-5, |_| 1.0);
    assert_follows(&heard(ones.once().position([350.0, 450.0]), 0.0)?, 1e-5, law(0.6, 0.2));
    assert_follows(&heard(ones.once().position([350.0, 450.0]), std::f32::consts::PI)?, 1e-5, law(-0.6, 0.2));
    assert_follows(
        &heard(ones.once().position([50.0, 50.0, 200.0]).rolloff(2.0), 0.0)?,
        1e-5,
        law(0.0, 0.25),
    );
    assert_eq!(heard(ones.once().position([900.0, 0.0]).range(10.0, 500.0), 0.0)?, [0.0; 2]);
    Ok(())
}

#[test]
fn moving_a_sound_or_the_listener_glides() -> Result<()> {
    let (audio, mut engine) = desk();
    let playback = audio.play(clip(&[1.0]).looped().position([-100.0, 0.0]))?;
    playback.at(When::Frame(100)).move_to([100.0, 0.0])?;
    audio.at(When::Frame(2000)).set_listener([300.0, 0.0], 0.0)?;
    let ramp = |at: usize, from: usize| (at.saturating_sub(from) as f64 / 960.0).min(1.0);
    assert_follows(&left(&mut engine, 4000), 1e-4, |at| {
        SQRT_2 * (1.0 - ramp(at, 100) + 0.5 * ramp(at, 2000))
    });
    Ok(())
}

#[test]
fn fades_are_straight_and_a_stop_does_not_click() -> Result<()> {
    let (audio, mut engine) = desk();
    let playback = audio.play(clip(&[1.0; 7]).looped().fade_in(frames(1000)))?;
    playback.at(When::Frame(2000)).fade(0.5, frames(500))?;
    playback.at(When::Frame(3000)).stop()?;
    let ramp =
        |at: usize, from: usize, length: usize| (at.saturating_sub(from) as f64 / length as f64).min(1.0);
    assert_follows(&left(&mut engine, 4000), 1e-5, |at| {
        ramp(at, 0, 1000) * (1.0 - 0.5 * ramp(at, 2000, 500)) * (1.0 - ramp(at, 3000, DECLICK))
    });
    assert_eq!(playback.state(), PlayState::Ended);

    audio.play(clip(&[1.0]).looped())?.fade_out(frames(2000))?;
    assert_follows(&left(&mut engine, 3000), 1e-5, |at| 1.0 - ramp(at, 0, 2000));
    Ok(())
}

#[test]
fn speed_changes_the_pitch() -> Result<()> {
    let (audio, mut engine) = desk();
    let playback = audio.play(tone(441.0, 44_100, 1000).looped().speed(1.5))?;
    assert!((amplitude(&left(&mut engine, SECOND / 4), 661.5, RATE) - 0.5).abs() < 1e-3);
    playback.set_speed(0.5)?;
    assert!(steepest(&left(&mut engine, 2000)) < 0.044);
    assert!((amplitude(&left(&mut engine, SECOND / 4), 220.5, RATE) - 0.5).abs() < 1e-3);
    Ok(())
}

#[test]
fn skip_and_seek_land_on_their_frame_without_a_click() -> Result<()> {
    let ((audio, mut engine), wave) = (desk(), sine(50.0, RATE));
    let playback = audio.play(tone(50.0, RATE, SECOND).once().skip(frames(240)))?;
    playback.at(When::Frame(960)).seek(frames(30_480))?;
    let sound = left(&mut engine, 2000);
    assert_follows(&sound[DECLICK..960], 1e-6, |at| wave(at + 240 + DECLICK));
    assert_follows(&sound[960 + DECLICK..], 1e-6, |at| wave(at + 30_480 + DECLICK));
    assert!(sound[0] == 0.0 && steepest(&sound) < 0.008);
    assert_eq!(playback.time(), frames(30_480 + 1040));
    Ok(())
}

#[test]
fn each_playing_of_a_patch_has_its_own_parameters_and_ends_by_itself() -> Result<()> {
    let ((audio, mut engine), blip) = (desk(), blip());
    let plain = audio.play(blip.once().pan(-1.0))?;
    audio.play(blip.once().with("pitch", 3000.0).pan(1.0))?;
    let sound = engine.render(2400);
    for (side, pitch, other) in [(0, 1000.0, 3000.0), (1, 3000.0, 1000.0)] {
        let sound = channel(&sound, side, 2);
        assert!(amplitude(&sound, pitch, RATE) > 100.0 * amplitude(&sound, other, RATE));
    }
    let lasting = audio.play(blip.looped())?;
    engine.render(SECOND);
    assert_eq!(
        (plain.state(), lasting.state(), audio.sound_count()),
        (PlayState::Ended, PlayState::Playing, 1)
    );
    Ok(())
}

#[test]
fn a_played_patch_takes_parameters_and_follows_the_tempo() -> Result<()> {
    let (audio, mut engine) = desk();
    audio.set_tempo(240.0)?;
    let sound = Sound::from_patch(patch(|patch| patch.signal(Beats(1.0)) * patch.param("scale", 1.0)))?;
    let playback = audio.at(When::Frame(5)).play(&sound)?;
    playback.at(When::Frame(7)).ramp("scale", 2.0, Duration::ZERO)?;
    assert_eq!(left(&mut engine, 9)[4..], [0.0, 0.25, 0.25, 0.5, 0.5]);
    Ok(())
}

#[test]
fn a_render_to_the_end_waits_for_played_sounds() -> Result<()> {
    let (audio, mut engine) = desk();
    let mut samples = vec![0.0; 3 * SECOND];
    samples.push(1.0);
    audio.at(When::Frame(100)).play(&clip(&samples))?;
    assert!(engine.run_to_end().is_some_and(|end| end.abs_diff(3 * SECOND as u64 + 101) <= 1));
    Ok(())
}

#[test]
fn mistakes_are_refused_by_name() -> Result<()> {
    let ((audio, _engine), file, blip) = (desk(), clip(&[0.0; 480]), blip());
    let refusal = |play: Play| audio.play(play).expect_err("it is a mistake").to_string();
    assert_mentions(&refusal(file.once().on("halve")), &["bus", "`halve`", "`half`"]);
    assert_mentions(&refusal(blip.once().with("pich", 1.0)), &["`pich`", "`pitch`"]);
    assert_mentions(&refusal(file.once().with("pitch", 1.0)), &["no parameters"]);
    assert_mentions(&refusal(blip.once().speed(2.0)), &["patch", "speed"]);
    assert_mentions(&refusal(file.once().speed(-1.0)), &["speed", "-1"]);
    assert_mentions(&refusal(file.once().position([f32::NAN, 0.0])), &["position", "NaN"]);
    assert_mentions(&refusal(file.once().range(9.0, 3.0)), &["9", "3"]);
    assert_mentions(&refusal(file.once().skip(Duration::MAX)), &["0.010 s"]);
    let misfit = audio.play(&file)?.queue(&tone(1.0, 44_100, 9)).expect_err("the rates differ");
    assert_mentions(&misfit.to_string(), &["44100", "48000"]);
    Ok(())
}

#[test]
fn what_is_set_before_the_first_sample_does_not_glide() -> Result<()> {
    let (audio, mut engine) = desk();
    audio.play(clip(&[1.0]).looped())?.set_gain(Db(-20.0))?;
    let level = Sound::from_patch(patch(|patch| patch.signal(patch.param("level", 9.0))))?;
    audio.at(When::Frame(1)).play(&level)?.set("level", 0.5)?;
    assert_follows(&left(&mut engine, 3), 1e-6, |at| if at == 0 { 0.1 } else { 0.6 });
    Ok(())
}

#[test]
fn a_pause_holds_a_fade() -> Result<()> {
    let (audio, mut engine) = desk();
    let playback = audio.play(clip(&[1.0]).looped())?;
    playback.fade_out(frames(4800))?;
    playback.at(When::Frame(1200 - DECLICK as u64)).pause()?;
    engine.render(SECOND);
    playback.resume()?;
    assert_follows(&left(&mut engine, 3000)[DECLICK..], 1e-5, |at| 0.7 - at as f64 / 4800.0);
    drop((audio, engine));
    assert_eq!(playback.state(), PlayState::Ended);
    Ok(())
}

#[test]
fn each_playing_of_a_patch_has_its_own_noise() -> Result<()> {
    let ((audio, mut engine), hiss) = (desk(), Sound::from_patch(patch(|patch| patch.noise()))?);
    audio.play(&hiss)?;
    audio.play(hiss.once().gain(-1))?;
    assert!(peak(&engine.render(100)) > 1.0);
    Ok(())
}

#[test]
fn a_stereo_sound_with_a_position_is_one_point() -> Result<()> {
    let (audio, mut engine) = desk();
    audio.play(Sound::from_samples(&[1.0, 0.0], 2, RATE)?.once().position([100.0, 0.0]))?;
    assert_follows(&engine.render(1), 1e-5, |side| side as f64 * SQRT_2 / 2.0);
    Ok(())
}

#[test]
fn the_volume_scales_the_patch_and_played_sounds_and_glides() -> Result<()> {
    let (audio, mut engine) = start(|patch| patch.signal(0.5).pan(0.0) * SQRT_2 as f32);
    audio.play(clip(&[0.25; 64]).looped())?;
    audio.set_volume(0.5)?;
    assert_follows(&left(&mut engine, 100), 1e-6, |_| 0.375);
    audio.set_volume(0.0)?;
    assert_follows(&left(&mut engine, 2000), 1e-6, |frame| 0.375 * (1.0 - frame as f64 / 960.0).max(0.0));
    Ok(())
}
