//! Many sounds at once: limits, stealing, and what the audio thread promises.

use fastrand::Rng;

use super::*;
use crate::sounds::{streamed, wav};

fn alive<const N: usize>(playbacks: [&Playback; N]) -> [bool; N] {
    playbacks.map(|playback| playback.state() != PlayState::Ended)
}

#[test]
fn the_oldest_effect_makes_room_and_fades_out() -> Result<()> {
    let ((audio, mut engine), long) = (desk(), clip(&[1.0; 9000]));
    audio.set_sound_limit(3)?;
    let music = audio.play(long.looped().gain(0.0))?;
    let old = audio.at(When::Frame(1)).play(&long)?;
    let young = audio.at(When::Frame(2)).play(long.once().gain(0.0))?;
    let new = audio.at(When::Frame(100)).play(long.once().gain(0.0))?;
    assert_follows(&left(&mut engine, 1000)[100..], 1e-5, |at| (1.0 - at as f64 / DECLICK as f64).max(0.0));
    assert_eq!(alive([&music, &old, &young, &new]), [true, false, true, true]);

    let meek = audio.play(long.once().priority(-1))?;
    assert_eq!(peak(&engine.render(1000)), 0.0);
    assert_eq!(alive([&music, &young, &new, &meek]), [true, true, true, false]);
    Ok(())
}

#[test]
fn a_sound_can_have_a_limit_of_its_own() -> Result<()> {
    let ((audio, mut engine), step, other) = (desk(), clip(&[0.1; 9000]), clip(&[0.1; 9000]));
    let bystander = audio.play(&other)?;
    let steps = [10, 20, 30].map(|frame| audio.at(When::Frame(frame)).play(step.once().at_most(2)));
    let [first, second, third] = steps;
    engine.render(1000);
    assert_eq!(alive([&bystander, &first?, &second?, &third?]), [true, false, true, true]);
    Ok(())
}

#[test]
fn a_flood_of_sounds_is_capped_and_can_always_be_stopped() -> Result<()> {
    let ((audio, mut engine), sound) = (desk(), clip(&[1.0 / 256.0]));
    for _ in 0..3 {
        assert!((0..5000).any(|_| audio.play(sound.looped()).is_err()));
        assert_eq!((engine.render(1000)[1998], audio.sound_count()), (1.0, 256));
    }
    while audio.at(When::Beat(1e6)).play(&sound).is_ok() {}
    audio.all_sounds().stop()?;
    engine.render(1000);
    assert_eq!((engine.run_to_end(), audio.sound_count()), (Some(0), 0));
    (0..2000).try_for_each(|_| audio.play(&sound).map(drop))
}

#[test]
fn resuming_a_bus_leaves_what_was_paused_on_its_own() -> Result<()> {
    let ((audio, mut engine), sound) = (desk(), clip(&[1.0]));
    let (own, shared) = (audio.play(sound.looped().on("half"))?, audio.play(sound.looped().on("half"))?);
    let elsewhere = audio.play(sound.looped())?;
    own.pause()?;
    audio.sounds_on("half")?.pause()?;
    let later = audio.play(sound.looped().on("half"))?;
    let mut states = || {
        engine.render(10);
        [&own, &shared, &elsewhere, &later].map(|playback| playback.state() == PlayState::Paused)
    };
    assert_eq!(states(), [true, true, false, false]);
    audio.sounds_on("half")?.resume()?;
    assert_eq!(states(), [true, false, false, false]);
    Ok(())
}

/// Plays a random script, pulling `block()` frames at a time, and counts the engine's allocations.
fn perform(seed: u64, mut block: impl FnMut() -> usize) -> Result<(Vec<f32>, u64)> {
    const FRAMES: usize = 30_000;
    let ((audio, mut engine), mut random) = (desk(), Rng::with_seed(seed));
    let sounds =
        [clip(&noise(1, 3000)), streamed(wav(&noise(2, 60_000), 1, RATE)), tone(700.0, 22_050, 900), blip()];
    audio.set_sound_limit(5)?;
    for _ in 0..20 {
        let (sound, start) = (&sounds[random.usize(..4)], random.u64(..20_000));
        let play =
            if random.bool() { sound.once().on("half") } else { sound.looped().position([9.0, 200.0]) };
        let playback = audio.at(When::Frame(start)).play(play)?;
        for _ in 0..5 {
            let when = When::Frame(start + random.u64(..9000));
            // Some of these do not suit the sound, and are refused.
            let _ = match (playback.at(when), random.u8(..12)) {
                (playback, 0) => playback.fade(f32::from(random.u8(..2)), frames(random.usize(..900))),
                (playback, 1) => playback.set_speed(3.0 * random.f32()),
                (playback, 2) => playback.pause(),
                (playback, 3) => playback.resume(),
                (playback, 4) => playback.seek(frames(random.usize(..1900))),
                (playback, 5) => playback.queue(&sounds[random.usize(..2)]),
                (playback, 6) => playback.fade_out(frames(random.usize(..900))),
                (playback, 7) => playback.set("pitch", 300.0),
                (playback, 8) => playback.set_looping(random.bool()),
                (playback, 9) => playback.set_pan(random.f32()),
                (_, 10) => audio.at(when).set("volume", f32::from(random.u8(..2))),
                _ => audio.at(when).set_listener([500.0 * random.f32(), 0.0], 1.0),
            };
        }
    }
    let (mut sound, mut allocations) = (vec![0.0; 2 * FRAMES], 0);
    let mut samples = &mut sound[..];
    while !samples.is_empty() {
        let (now, rest) = samples.split_at_mut((2 * block()).min(samples.len()));
        let counted = allocation_counter::measure(|| engine.fill(now));
        allocations += counted.count_total + counted.count_current.unsigned_abs();
        samples = rest;
    }
    Ok((sound, allocations))
}

#[test]
fn played_sounds_allocate_nothing_and_do_not_hear_the_size_of_the_callback() -> Result<()> {
    for seed in 0..30 {
        let (usual, allocations) = perform(seed, || usize::MAX / 2)?;
        assert!(peak(&usual) > 0.1 && allocations == 0, "seed {seed}: {allocations} allocations");
        let mut random = Rng::with_seed(seed);
        let (ragged, allocations) = perform(seed, || random.usize(1..200))?;
        let first_difference = usual.iter().zip(&ragged).position(|(a, b)| a != b);
        assert_eq!((first_difference, allocations), (None, 0), "seed {seed}");
    }
    Ok(())
}

#[test]
fn sounds_that_fade_out_or_are_out_of_range_make_room_first() -> Result<()> {
    let ((audio, mut engine), sound) = (desk(), clip(&[0.1; 9000]));
    audio.set_sound_limit(3)?;
    let near = audio.play(sound.looped())?;
    let far = audio.play(sound.looped().position([900.0, 0.0]).range(1.0, 9.0))?;
    let fading = audio.play(sound.looped().priority(9))?;
    fading.fade_out(Duration::from_secs(8))?;
    for wanted in [[true, true, false], [true, false, false]] {
        audio.play(&sound)?;
        engine.render(1000);
        assert_eq!((alive([&near, &far, &fading]), audio.sound_count()), (wanted, 3));
    }
    Ok(())
}

#[test]
fn commands_for_a_sound_that_has_ended_give_up_their_places() -> Result<()> {
    let ((audio, mut engine), sound) = (desk(), clip(&[0.1]));
    for _ in 0..5000 {
        let later = audio.play(&sound)?.at(When::Beat(1e6));
        later.pause()?;
        engine.render(512);
        later.resume()?;
    }
    assert_eq!(engine.run_to_end(), Some(0));
    Ok(())
}
