use patchlight::Headless;
use patchlight::files::SaveSlots;
use patchlight::input::Trace;

use super::*;

/// Replays the recorded run, and gives the world at its end and the sound.
fn play(frame_rate: u32) -> Result<(World, Vec<f32>)> {
    let mut test = app()?.headless()?;
    test.set_frame_rate(frame_rate)?;
    test.replay(&Trace::load(&Files::embedded([("run.txt", include_str!("run.txt"))]), "run.txt")?);
    test.step(20 * frame_rate)?;
    let sound = test.sound().to_vec();
    Ok((std::mem::replace(&mut test.layer::<Stage>()?.world, World::new(&Files::new())), sound))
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

/// Opens the menu and clicks a button of it. It gives the world as it then is.
fn choose<'a>(test: &'a mut Headless, button: &str) -> Result<&'a mut World> {
    test.tap(Button::ESCAPE);
    test.step(2)?;
    test.click(Role::Button, button)?;
    test.step(1)?;
    Ok(&mut test.layer::<Stage>()?.world)
}

#[test]
fn the_menu_saves_a_game_that_a_later_run_loads() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let start = || app()?.size(480, 360).saves(SaveSlots::in_folder(folder.path())).headless();
    let mut test = start()?;
    test.set_frame_rate(10)?;
    test.press(Button::RIGHT);
    test.step(20)?;
    let saved = choose(&mut test, "Save Slot 2")?;
    let (ticks, count, coins) = (saved.ticks(), saved.len(), saved.singleton_mut::<Score>().coins);
    assert!(coins > 0 && test.saves().list()?.len() == 1);

    let mut test = start()?;
    let loaded = choose(&mut test, "Load Slot 2")?;
    assert_eq!(
        (loaded.ticks(), loaded.len()),
        (ticks + 1, count),
        "the menu has closed, and the game goes on"
    );
    test.step(2)?;
    test.widget(Role::Label, &format!("Coins {coins}")).map(drop)
}

#[test]
fn a_damaged_save_is_told_in_the_menu_and_the_game_stays() -> Result<()> {
    let mut test = app()?.size(480, 360).headless()?;
    test.saves().write("Slot 1", "kind = 'save'\nformat = 2\n[[entit")?;
    assert!(choose(&mut test, "Load Slot 1")?.find("crate").is_some());
    test.step(1)?;
    assert!(test.ui("pause")?.widgets().any(|widget| widget.label().starts_with("Slot 1:3:")));
    Ok(())
}
