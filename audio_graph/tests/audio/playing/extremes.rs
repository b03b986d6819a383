//! Sounds that stand still, and numbers that no game should send.

use super::*;
use crate::sounds::{streamed, wav};

#[test]
fn a_sample_node_with_no_speed_fades_to_silence_and_keeps_its_place() -> Result<()> {
    let (samples, mut random) = (vec![0.5; 40_000], fastrand::Rng::with_seed(1));
    let ramp: Vec<f32> = (0..40_000).map(|frame| 0.5 + frame as f32 / 131_072.0).collect();
    for speed in [0.0, -0.0, -1.0, 1e-30, 2e-5, 1e-4, 9e-4, f32::MIN, -random.f32(), -1e6 * random.f32()] {
        for sound in [clip(&samples), streamed(wav(&samples, 1, 44_100))] {
            assert_eq!(
                peak(&render(1000, |patch| patch.sample(&sound).with("speed", speed))),
                0.0,
                "{speed}"
            );
        }
    }
    for speed in [0.0, -0.0, -1.0, 1e-30, f32::MIN, -random.f32(), -1e6 * random.f32()] {
        let (audio, mut engine) =
            start(|patch| patch.sample(&clip(&ramp)).with("speed", patch.param("speed", 1.0)));
        let stop = random.usize(1..2000);
        audio.at(When::Frame(stop as u64)).ramp("speed", speed, Duration::ZERO)?;
        audio.at(When::Frame(3000)).ramp("speed", 1.0, Duration::ZERO)?;
        let heard = engine.render(4000);
        assert!(peak(&heard[stop + DECLICK..3000]) == 0.0 && steepest(&heard) < 0.003, "{speed}");
        assert!(heard[3000 + DECLICK..] == ramp[stop + DECLICK..stop + 1000], "{speed}");
    }
    Ok(())
}

#[test]
fn a_played_sound_a_stream_or_a_nest_with_no_speed_is_silent_and_does_not_click() -> Result<()> {
    let samples = vec![0.5; 40_000];
    let ((audio, mut engine), sounds) = (desk(), [clip(&samples), streamed(wav(&samples, 1, 44_100))]);
    let playbacks = [audio.play(sounds[0].looped().speed(0.0))?, audio.play(sounds[1].looped().speed(0.0))?];
    let (_inner, nest) = audio.nest(patch(|patch| patch.signal(0.5)))?;
    nest.set_speed(0.0)?;
    assert_eq!(peak(&engine.render(1000)), 0.0);
    for (speed, level) in [(1.0, 1.5), (0.0, 0.0), (0.5, 1.5)] {
        for playback in &playbacks {
            playback.set_speed(speed)?;
        }
        nest.set_speed(speed)?;
        let heard = left(&mut engine, 3000);
        assert!(steepest(&heard) < 0.02, "{speed}");
        assert_follows(&heard[1500..], 1e-4, |_| level);
    }
    Ok(())
}

fn wild_number(random: &mut fastrand::Rng) -> f32 {
    let sizes = [0.0, 1e-45, 1e-20, 0.5, 1.0, 16.0, 1e9, 1e30, f32::MAX, f32::INFINITY, f32::NAN];
    let size = sizes.get(random.usize(..sizes.len() + 3)).copied().unwrap_or(f32::from_bits(random.u32(..)));
    if random.u8(..3) == 0 { -size } else { size }
}

fn wild_time(random: &mut fastrand::Rng) -> Duration {
    [Duration::ZERO, Duration::from_nanos(1), frames(1), frames(100), Duration::MAX][random.usize(..5)]
}

fn wild_play(sound: &Sound, random: &mut fastrand::Rng) -> Play {
    let mut play = if random.bool() { sound.once() } else { sound.looped() };
    for _ in 0..3 {
        let [x, y, z] = [(); 3].map(|()| wild_number(random));
        play = match random.u8(..11) {
            0 => play.gain(x),
            1 => play.gain(Db(x)),
            2 => play.speed(x),
            3 => play.pan(x),
            4 => play.position([x, y, z]),
            5 => play.range(x, y),
            6 => play.rolloff(x),
            7 => play.with("level", x),
            8 => play.fade_in(wild_time(random)),
            9 => play.skip(wild_time(random)),
            _ => play.on("half"),
        };
    }
    play
}

fn wild_order(audio: &Audio, playback: &Playback, random: &mut fastrand::Rng) -> Result<Ticket> {
    let ([x, y, z], time) = ([(); 3].map(|()| wild_number(random)), wild_time(random));
    match random.u8(..12) {
        0 => playback.set_gain(x),
        1 => playback.fade(x, time),
        2 => playback.set_speed(x),
        3 => playback.ramp_speed(x, time),
        4 => playback.set_pan(x),
        5 => playback.move_to([x, y]),
        6 => playback.set("level", x),
        7 => playback.ramp("level", x, time),
        8 => playback.seek(time),
        9 => playback.fade_out(time),
        10 => playback.set_looping(random.bool()),
        _ => audio.set_listener([x, y], z),
    }
}

#[test]
fn any_numbers_are_refused_or_give_finite_samples() -> Result<()> {
    let sounds = [
        tone(1000.0, 44_100, 3000),
        Sound::from_samples(&[f32::MAX, f32::MIN, f32::MAX, f32::MAX], 2, 1000)?,
        streamed(wav(&noise(1, 40_000), 1, RATE)),
        Sound::from_patch(patch(|patch| patch.signal(patch.param("level", 1.0))))?,
    ];
    let mut played = 0;
    for seed in 0..60 {
        let ((mut audio, mut engine), random) = (desk(), &mut fastrand::Rng::with_seed(seed));
        let (inner, nest) = audio.nest(patch(|patch| patch.signal(patch.param("level", 1.0))))?;
        let mut playbacks = Vec::new();
        for step in 0..25 {
            playbacks.extend(audio.play(wild_play(&sounds[random.usize(..4)], random)));
            for playback in &playbacks {
                wild_order(&audio, playback, random).ok();
            }
            inner.set("level", wild_number(random)).ok();
            audio.set_volume(wild_number(random)).ok();
            audio.set_master_volume(wild_number(random)).ok();
            nest.set_gain(wild_number(random)).ok();
            nest.set_speed(wild_number(random)).ok();
            let heard = engine.render(random.usize(1..200));
            assert!(heard.iter().all(|sample| sample.is_finite()), "seed {seed}, step {step}");
        }
        // The engine would hide an overflow on a bus by silencing it, and every other sound with it.
        assert!(audio.take_faults().iter().all(|fault| fault.node == "level"), "seed {seed}");
        played += playbacks.len();
    }
    assert!(played > 300, "only {played} were accepted");
    Ok(())
}
