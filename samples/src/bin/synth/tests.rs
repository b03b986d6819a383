use super::*;

#[test]
fn the_sequencer_plays_on_the_beat_and_a_preset_changes_the_sound() -> Result<()> {
    let run = |preset| {
        let mut test = app().headless()?;
        test.set_scale_factor(0.25)?;
        test.set_frame_rate(30)?;
        test.step(1)?;
        test.click(Role::Tab, preset)?;
        test.tap(Button::SPACE);
        test.step(12).map(|()| test.sound().to_vec())
    };
    let (glass, acid) = (run("Glass")?, run("Acid")?);
    // A step is 6,000 frames.
    let first = glass.iter().position(|sample| sample.abs() > 1e-5).expect("it sounds") / 2;
    assert!(first % 6000 < 40, "the first note is at {first}");
    assert!(glass.iter().zip(&acid).any(|(one, other)| (one - other).abs() > 0.02));
    Ok(())
}
