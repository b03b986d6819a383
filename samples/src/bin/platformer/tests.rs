use patchlight::input::Trace;

use super::*;

/// Replays the recorded run, and gives the world at its end and the sound.
fn play(frame_rate: u32) -> Result<(World, Vec<f32>)> {
    let mut test = app()?.headless()?;
    test.set_frame_rate(frame_rate)?;
    test.replay(&Trace::load(&Files::embedded([("run.txt", include_str!("run.txt"))]), "run.txt")?);
    test.step(20 * frame_rate)?;
    let sound = test.sound().to_vec();
    Ok((test.finish()?.expect("the level has ended"), sound))
}

#[test]
fn a_recorded_run_finishes_the_level_and_gives_the_same_world_at_two_frame_rates() -> Result<()> {
    let (mut world, sound) = play(4)?;
    assert_eq!(world.take_faults(), []);
    let score = world.singleton_mut::<Score>().clone();
    assert!(score.finish.is_some() && score.coins >= 8 && score.falls == 0, "{score:?}");
    let pushed = world.find("crate").and_then(|it| world.global(it)).expect("the crate is there");
    assert!(pushed.position.x > 560.0, "the crate stands at {}", pushed.position);
    assert!(world.find_all("slime").count() < 2, "a slime was jumped on");
    assert!(sound.iter().any(|sample| sample.abs() > 0.1));

    let (again, same_sound) = play(7)?;
    assert_eq!(again.to_toml()?, world.to_toml()?);
    assert!(same_sound == sound);
    Ok(())
}

#[test]
fn every_file_of_the_level_passes_a_check() -> Result<()> {
    let mut world = World::new(&Assets::find_folder("assets"));
    world.register::<Score>("score")?;
    assert_eq!(world.check("platformer/level.toml")?, []);
    Ok(())
}
