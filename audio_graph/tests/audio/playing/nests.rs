//! Patches that play inside others, on clocks of their own.

use super::*;

fn tune() -> Patch {
    patch(|patch| {
        let lead = patch.poly("lead", 4, |voice| voice.saw(voice.pitch()) * voice.adsr(0.01, 0.1, 0.5, 0.1));
        patch.signal(lead).reverb(0.3) * patch.param("level", 0.5)
    })
}

fn perform(audio: &Audio) -> Result<()> {
    audio.at(When::Frame(100)).note_on("lead", Note::A4, 1.0)?;
    audio.at(When::Frame(3000)).play(&clip(&noise(1, 1000)))?;
    audio.at(When::Frame(5000)).note_off("lead", Note::A4).map(drop)
}

fn alone(frames: usize) -> Result<Vec<f32>> {
    let (audio, mut engine) = Audio::detached(tune(), RATE)?;
    engine.set_channels(2);
    perform(&audio).map(|()| left(&mut engine, frames))
}

#[test]
fn a_nested_patch_sounds_as_it_does_alone_and_can_go_through_a_bus() -> Result<()> {
    let (outer, mut engine) = desk();
    let (inner, nest) = outer.nest(tune())?;
    nest.set_bus("half")?;
    perform(&inner)?;
    let halved: Vec<f32> = alone(8000)?.iter().map(|sample| sample * 0.5).collect();
    assert_eq!(left(&mut engine, 8000), halved);
    assert_mentions(&nest.set_bus("halve").unwrap_err().to_string(), &["halve", "half"]);
    Ok(())
}

#[test]
fn a_pause_holds_notes_tails_sounds_waiting_commands_and_the_beat() -> Result<()> {
    let (outer, mut engine) = desk();
    let (inner, nest) = outer.nest(tune())?;
    perform(&inner)?;
    engine.render(2000);
    nest.set_paused(true)?;
    engine.render(DECLICK);
    let beat = inner.beat();
    assert_eq!((peak(&engine.render(50_000)), inner.beat()), (0.0, beat));
    assert_eq!(beat, (2000 + DECLICK) as f64 / 24_000.0);

    nest.set_paused(false)?;
    assert_eq!(left(&mut engine, 6000)[DECLICK..], alone(8000 + DECLICK)?[2000 + 2 * DECLICK..]);
    assert!((inner.beat() - (8000 + DECLICK) as f64 / 24_000.0).abs() < 1e-9);
    Ok(())
}

#[test]
fn a_paused_nest_keeps_taking_commands() -> Result<()> {
    let (outer, mut engine) = desk();
    let (inner, nest) = outer.nest(patch(|patch| patch.signal(patch.param("level", 0.0))))?;
    nest.set_paused(true)?;
    for step in 1..=10_000 {
        inner.set("level", step as f32 / 10_000.0)?;
        engine.render(1);
    }
    nest.set_paused(false)?;
    assert_eq!(left(&mut engine, 2000)[1999], 1.0);
    Ok(())
}

#[test]
fn speed_moves_the_pitch_cleanly_and_speed_one_is_exact_again() -> Result<()> {
    let (outer, mut engine) = desk();
    let (inner, nest) = outer.nest(patch(|patch| patch.sine(1000.0)))?;
    for (speed, pitch) in [(0.25, 250.0), (1.5, 1500.0), (16.0, 16_000.0), (0.75, 750.0)] {
        nest.set_speed(speed)?;
        engine.render(1000);
        let second = left(&mut engine, RATE as usize);
        assert!((amplitude(&second, pitch, RATE) - 1.0).abs() < 0.01, "at {speed}");
        assert!(alias_level(&second, pitch) < -90.0, "at {speed}");
    }
    nest.set_speed(1.0)?;
    assert!(steepest(&left(&mut engine, 3000)) < 0.132, "a sine of 1 kHz steps by 0.131");
    inner.play(&clip(&[8.0]))?;
    assert!(left(&mut engine, 1)[0] > 6.9, "nothing was made ahead, or filtered");
    Ok(())
}

#[test]
fn only_its_own_handle_ends_a_nest_and_the_audio_thread_frees_nothing() -> Result<()> {
    let (outer, mut engine) = desk();
    let (_inner, nest) = outer.nest(patch(|patch| patch.signal(0.5)))?;
    outer.set_sound_limit(0)?;
    outer.all_sounds().stop()?;
    assert!((left(&mut engine, 1000)[999], outer.sound_count()) == (0.5, 0));

    let mut samples = vec![1.0; 4000];
    nest.set_speed(3.0)?;
    drop(nest);
    let counted = allocation_counter::measure(|| engine.fill(&mut samples));
    assert_eq!((counted.count_total, counted.count_current), (0, 0));
    assert!(samples[0] > 0.49 && peak(&samples[2 * DECLICK..]) == 0.0);
    Ok(())
}
