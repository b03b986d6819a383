use std::time::{Duration, Instant};

use patchlight::input::Button;
use patchlight::{App, Context};
use patchlight_world::{Event, Stage, World};

use crate::rig::Folder;

const SCENE: &str = r##"kind = "scene"
entities.eye.camera = { target = "@bell", view = [32, 32] }
[entities.bell]
transform.position = [900, 900]
sprite = { size = [8, 8], tint = "#ff0000" }
script.path = "bell.lua"
"##;

const SCRIPT: &str = "function tick() if pressed('ring') then play('ding.toml') end end
    function on_event(self, event) if event.name == 'click' then emit('rung', 7) end end";

#[test]
fn a_stage_draws_hears_plays_reports_and_reloads() -> patchlight::Result<()> {
    let ding = "kind = 'audio'\noutput = 'a'\nnodes.a = { type = 'pluck', decay = 0.2 }";
    let folder = Folder::new(&[
        ("s.toml", SCENE),
        ("bell.lua", SCRIPT),
        ("ding.toml", ding),
        ("keys.toml", "kind = 'input'\nactions.ring = 'Space'"),
    ]);
    let mut world = World::new(&folder.files());
    world.load_scene("s.toml")?;
    struct Ears;
    impl patchlight::Layer<u8> for Ears {
        fn enter(&mut self, cx: &mut Context<u8>) -> patchlight::Result<()> {
            cx.events.listen(|event: &Event, cx| Ok(event.data.to().map(|number| *cx.game = number)?));
            Ok(())
        }
    }
    let mut test = App::new("Bell", 0)
        .size(64, 64)
        .layer("world", Stage::new(world).bindings("keys.toml"))
        .layer("ears", Ears)
        .headless()?;
    test.step(2)?;
    assert_eq!([25, 23].map(|x| test.screenshot().unwrap().pixel(x, 32).unwrap()[0]), [255, 0]);
    assert!(test.sound().iter().all(|sample| *sample == 0.0));
    test.tap(Button::SPACE);
    test.point_at([38.0, 30.0]);
    test.tap(Button::MOUSE_LEFT);
    test.step(6)?;
    assert!(*test.game() == 7 && test.sound().iter().any(|sample| *sample > 0.05));

    folder.edit("s.toml", "#ff0000", "#0000ff");
    let deadline = Instant::now() + Duration::from_secs(60);
    while test.screenshot()?.pixel(32, 32) != Some([0, 0, 255, 255]) {
        assert!(Instant::now() < deadline, "the save never showed");
        test.step(1)?;
    }
    Ok(())
}

#[test]
fn a_field_that_is_typed_in_the_inspector_is_saved_to_the_scene() -> patchlight::Result<()> {
    use patchlight::prelude::{App, Button, Role};
    let scene = "kind = 'scene'\n# The cave.\n[entities.bat]\nprefab = 'bat.toml' # small\n";
    let folder = Folder::new(&[("cave.toml", scene), ("bat.toml", "kind = 'prefab'\nhealth.now = 1")]);
    let mut world = crate::rig::world_in(&folder.files());
    world.load_scene("cave.toml")?;
    let mut test = App::new("Test", ()).layer("world", Stage::new(world)).headless()?;
    test.set_scale_factor(0.25)?;
    test.tap(Button::F12);
    test.step(3)?;
    for (role, label) in [(Role::Tab, "World"), (Role::Option, "bat"), (Role::TextField, "health.now")] {
        test.click(role, label)?;
        test.step(2)?;
    }
    test.tap(Button::END);
    test.type_text("2");
    test.tap(Button::ENTER);
    test.step(2)?;
    test.type_text("3");
    test.tap(Button::ENTER);
    test.step(2)?;
    assert_eq!(test.widget(Role::TextField, "health.now")?.value(), "123");
    test.click(Role::Button, "Undo")?;
    test.step(1)?;
    test.click(Role::Button, "Save to the scene")?;
    test.step(1)?;
    assert_eq!(
        std::fs::read_to_string(folder.0.path().join("cave.toml"))?,
        format!("{scene}health.now = 12\n")
    );
    assert_eq!(test.widget(Role::TextField, "health.now")?.value(), "12");
    Ok(())
}
