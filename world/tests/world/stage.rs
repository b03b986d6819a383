use std::sync::Arc;
use std::time::{Duration, Instant};

use patchlight::input::Button;
use patchlight::{App, Context};
use patchlight_world::{Event, Stage, TileMap, World};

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
            cx.assets.set_watching(true);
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
    use patchlight::prelude::Role;
    let scene = "kind = 'scene'\n# The cave.\n[entities.bat]\nprefab = 'bat.toml' # small\n";
    let folder = Folder::new(&[("cave.toml", scene), ("bat.toml", "kind = 'prefab'\nhealth.now = 1")]);
    let mut world = crate::rig::world_in(&folder.files());
    world.load_scene("cave.toml")?;
    let mut test = raise_health(world, "bat")?;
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

/// Opens the tab World, and adds a digit to the health of an entity.
fn raise_health(world: World, name: &str) -> patchlight::Result<patchlight::Headless> {
    use patchlight::prelude::Role;
    let mut test = App::new("Test", ()).layer("world", Stage::new(world)).headless()?;
    test.set_scale_factor(0.25)?;
    test.tap(Button::F12);
    test.step(3)?;
    for (role, label) in [(Role::Tab, "World"), (Role::Option, name), (Role::TextField, "health.now")] {
        test.click(role, label)?;
        test.step(2)?;
    }
    test.tap(Button::END);
    test.type_text("2");
    test.tap(Button::ENTER);
    test.step(2).map(|()| test)
}

/// Clicks "Save to the scene", and gives all the text that shows then.
fn save_to_the_scene(test: &mut patchlight::Headless) -> patchlight::Result<String> {
    test.click(patchlight::prelude::Role::Button, "Save to the scene")?;
    test.step(1)?;
    Ok(Vec::from_iter(test.ui("inspector")?.widgets().map(|widget| widget.label())).join("\n"))
}

#[test]
fn an_edit_outlasts_a_failed_save_and_the_scene_keeps_its_line_ends() -> patchlight::Result<()> {
    let scene = "\u{feff}kind = 'scene'\r\n[entities.bat]\r\nhealth.now = 1 # weak\r\n";
    let folder = Folder::new(&[("cave.toml", scene)]);
    let mut world = crate::rig::world_in(&folder.files());
    world.load_scene("cave.toml")?;
    let mut test = raise_health(world, "bat")?;
    folder.write("cave.toml", "kind = ");
    let shown = save_to_the_scene(&mut test)?;
    assert!(shown.contains("cave.toml:1:") && shown.contains("To save: bat: health.now = 12"), "{shown}");
    folder.write("cave.toml", scene);
    assert!(!save_to_the_scene(&mut test)?.contains("To save: bat"));
    assert_eq!(std::fs::read_to_string(folder.0.path().join("cave.toml"))?, scene.replace("= 1", "= 12"));
    Ok(())
}

#[test]
fn an_edit_of_an_entity_that_code_has_spawned_is_not_written_into_its_prefab() -> patchlight::Result<()> {
    let files = [("cave.toml", "kind = 'scene'"), ("bat.toml", "kind = 'prefab'\nhealth.now = 1")];
    let folder = Folder::new(&files);
    let mut world = crate::rig::world_in(&folder.files());
    let cave = world.load_scene("cave.toml")?;
    let bat = world.prefab("bat.toml").spawn()?;
    world.set_parent(bat, Some(cave))?;
    let shown = save_to_the_scene(&mut raise_health(world, "bat")?)?;
    assert!(shown.contains("does not come from the file") && shown.contains("To save: bat"), "{shown}");
    for (name, text) in files {
        assert_eq!(std::fs::read_to_string(folder.0.path().join(name))?, text);
    }
    Ok(())
}

/// Notes the presses and releases that its world shows before and after the stage's tick. `U` unbinds the action.
struct Around(Stage);

impl patchlight::Layer<Vec<String>> for Around {
    fn enter(&mut self, cx: &mut Context<Vec<String>>) -> patchlight::Result<()> {
        cx.input.bind("attack", "Space")?;
        self.0.enter(cx)
    }

    fn tick(&mut self, cx: &mut Context<Vec<String>>) -> patchlight::Result<()> {
        let before = self.0.world.action("attack", None)?;
        self.0.tick(cx)?;
        for (when, action) in [("before", before), ("after", self.0.world.action("attack", None)?)] {
            cx.game.extend(action.pressed.then(|| format!("pressed {when} {}", cx.time.ticks())));
            cx.game.extend(action.released.then(|| format!("released {when} {}", cx.time.ticks())));
        }
        if cx.input.went_down(Button::U) {
            cx.input.unbind("attack");
        }
        Ok(())
    }
}

#[test]
fn a_layer_around_a_stage_sees_each_press_and_release_once() -> patchlight::Result<()> {
    let around = Around(Stage::new(crate::rig::world(&[])));
    let mut test = App::new("Test", Vec::new()).size(8, 8).layer("world", around).headless()?;
    for button in [Button::SPACE, Button::U] {
        test.press(button);
        test.step(4)?;
    }
    assert_eq!(
        *test.game(),
        ["pressed after 1", "pressed before 2", "released after 6", "released before 7"]
    );
    Ok(())
}

#[test]
fn a_save_or_a_prefab_cannot_run_a_script_outside_the_games_folder() -> patchlight::Result<()> {
    let stranger = Folder::new(&[("game/a.lua", ""), ("a.lua", "emit('ran')")]);
    let mut world = World::new(&patchlight::files::Files::folder(stranger.0.path().join("game")));
    let absolute = stranger.0.path().join("a.lua").display().to_string();
    for path in ["../a.lua", &absolute] {
        stranger.write("game/mod.toml", format!("kind = 'prefab'\nscript.path = '{path}'"));
        let save = format!("kind = 'save'\n[[entities]]\nscript = {{ path = '{path}' }}");
        for is_save in [false, true] {
            world.reload()?;
            let outcome =
                if is_save { world.restore_toml(&save) } else { world.load_scene("mod.toml").map(drop) };
            world.tick(crate::rig::TICK);
            assert!(world.events().iter().all(|event| event.name != "ran"));
            let told = Vec::from_iter(outcome.err().into_iter().chain(world.take_faults()));
            assert!(
                is_save || told.iter().any(|it| it.to_string().contains("leads out of the folder")),
                "{told:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_map_that_the_assets_have_read_ahead_is_the_one_that_the_world_gets() -> patchlight::Result<()> {
    let map = "<map orientation='orthogonal' version='1.10' width='1' height='1' tilewidth='8' tileheight='8'></map>";
    let folder = Folder::new(&[("next.tmx", map)]);
    let stage = Stage::new(World::new(&folder.files()));
    let read_ahead = |cx: &mut Context<Option<Arc<TileMap>>>| {
        *cx.game = Some(cx.assets.load("next.tmx").wait()?);
        Ok(())
    };
    let app = App::new("Ahead", None).assets(folder.files()).layer("world", stage).layer("ahead", read_ahead);
    let mut test = app.headless()?;
    test.step(1)?;
    let own = test.layer::<Stage>()?.world.tile_map("next.tmx")?;
    assert!(Arc::ptr_eq(test.game().as_ref().unwrap(), &own));
    Ok(())
}
