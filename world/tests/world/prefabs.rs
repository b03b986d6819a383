mod budgets;

use patchlight_world::glam::vec2;
use patchlight_world::*;

use crate::rig::*;

const BAT: &str = r#"kind = "prefab"
health = { now = 2, most = 2, healer = "@wing" }
sprite.image = "../art/bat.png"
[entities.wing]
transform.position = [4, 0]
health = { most = 1, healer = "@." }
"#;

const CAVE: &str = r#"kind = "scene"
singletons.physics.gravity = [0, 0]
[entities.left]
prefab = "prefabs/bat.toml"
[entities.right]
prefab = 'prefabs\bat.toml'
state = "Paused"
health = { most = 5, healer = "@left/wing" }
sprite.image = "art/red.png"
entities.wing.transform.position.y = 3
[entities.plain]
prefab = "prefabs/bat.toml"
sprite = false
entities.wing = false
"#;

fn health(world: &World, path: &str) -> (u32, u32, Option<Entity>) {
    let health = world.get::<Health>(world.find(path).expect(path)).expect("it has health");
    (health.now, health.most, health.healer.get())
}

#[test]
fn nested_prefabs_take_overrides_and_each_instance_has_its_own_links() -> Result<()> {
    let mut world = world(&[("prefabs/bat.toml", BAT), ("cave.toml", CAVE)]);
    world.load_scene("cave.toml")?;
    assert_eq!(health(&world, "cave/left"), (2, 2, world.find("left/wing")));
    assert_eq!(health(&world, "right"), (2, 5, world.find("left/wing")));
    assert_eq!(health(&world, "right/wing"), (0, 1, world.find("right")));
    assert_eq!((health(&world, "plain"), world.find("plain/wing")), ((2, 2, None), None));
    let [left, right, plain, wing] =
        ["left", "right", "plain", "right/wing"].map(|path| world.find(path).unwrap());
    assert_eq!(
        [left, right].map(|bat| world.field::<String>(bat, "sprite.image").unwrap()),
        ["art/bat.png", "art/red.png"]
    );
    assert!(world.get::<Sprite>(plain).is_none() && !world.is_active(wing));
    assert_eq!(
        (position(&world, wing), world.field(Singletons, "physics.gravity.y")?),
        (vec2(4.0, 3.0), 0.0)
    );

    let bat =
        world.prefab("prefabs/bat.toml").under(left).at([1.0, 1.0]).set("wing/health.now", 8).spawn()?;
    assert_eq!((health(&world, "left/bat/wing"), world.len()), ((8, 1, Some(bat)), 8));
    assert!(world.prefab("prefabs/bat.toml").set("wig/health.now", 8).spawn().is_err() && world.len() == 8);
    Ok(())
}

#[test]
fn an_edit_reaches_live_instances_except_where_they_override_it() -> Result<()> {
    let folder = Folder::new(&[("prefabs/bat.toml", BAT), ("cave.toml", CAVE)]);
    let mut world = world_in(&folder.files());
    world.load_scene("cave.toml")?;
    let pinned = world.prefab("prefabs/bat.toml").set("health.most", 2).spawn()?;
    world.set_field(world.find("left").unwrap(), "health.now", 1)?;
    world.despawn(world.find("left/wing").unwrap());

    folder.edit("prefabs/bat.toml", "now = 2, most = 2", "now = 3, most = 4");
    folder.edit("prefabs/bat.toml", "[4, 0]", "[6, 1]");
    folder.edit(
        "prefabs/bat.toml",
        "sprite.image = \"../art/bat.png\"",
        "text.text = 'eek'\nentities.tail.health.healer = '@.'",
    );
    assert!(world.reload().unwrap());
    let numbers =
        ["left", "right", "plain", "bat"].map(|path| (health(&world, path).0, health(&world, path).1));
    assert_eq!(numbers, [(1, 4), (3, 5), (3, 4), (3, 2)]);
    assert_eq!(
        (position(&world, world.find("right/wing").unwrap()), world.find("left/wing")),
        (vec2(6.0, 3.0), None)
    );
    assert_eq!(
        (world.components(pinned), health(&world, "bat/tail").2),
        (vec!["health", "text", "transform"], Some(pinned))
    );

    let before = world.to_toml()?;
    folder.edit("prefabs/bat.toml", "now = 3", "now = ");
    assert!(world.reload().unwrap() && world.to_toml()? == before);
    starts(only_fault(&mut world), "prefabs/bat.toml:2:");
    folder.write("prefabs/bat.toml", BAT);
    assert!(world.reload().unwrap());
    assert_eq!((health(&world, "plain").1, world.find("tail")), (2, None));
    Ok(())
}

#[test]
fn a_mistake_is_named_with_its_place_and_leaves_the_world_as_it_was() {
    for (text, error) in [
        (
            "entities.x.prefab = 'b.toml'",
            "b.toml:2:10: a prefab cannot contain itself: a.toml -> b.toml -> a.toml",
        ),
        ("prefab = 'nowhere.toml'", "a.toml:2:10: nowhere.toml: no such file"),
        ("sprit.depth = 1", "a.toml:2:1: no component is registered as `sprit`; did you mean `sprite`?"),
        ("[body]\nbulet = true", "a.toml:3:9: `body`: unknown key `bulet`; did you mean `bullet`?"),
        (
            "body.colliders.a.shape.circle = 0",
            "a.toml:2:18: `body.colliders.a.shape`: a shape's size must be above 0",
        ),
        ("transform.position = [1, 2, 3]", "a.toml:2:22: `transform.position`: expected 2 values, found 3"),
        (
            "health.healer = '@nurce'\nentities.nurse = {}",
            "a.toml:2:17: no entity is named `nurce`; did you mean `nurse`?",
        ),
        (
            "health.healer = 'nurse'",
            "a.toml:2:17: `health.healer`: expected an entity, found text; write \"@nurse\"",
        ),
        (
            "machine.start = ['idel']\nmachine.states.idle = {}",
            "a.toml:2:1: `machine`: no state is named `idel`",
        ),
        ("format = 2", "a.toml:2:10: this file has format 2"),
    ] {
        let mut world = world(&[
            ("a.toml", &format!("kind = 'prefab'\n{text}")),
            ("b.toml", "kind = 'prefab'\nprefab = 'a.toml'"),
        ]);
        let old = world.spawn(());
        starts(world.load_scene("a.toml").unwrap_err(), error);
        assert_eq!(world.entities(), [old]);
    }
}

#[test]
fn prefabs_that_multiply_are_refused() {
    let level = |depth: usize| {
        String::from_iter((0..10).map(|copy| format!("entities.e{copy}.prefab = '{}.toml'\n", depth + 1)))
    };
    let files = (0..12).map(|depth| {
        (
            format!("{depth}.toml"),
            format!("kind = 'prefab'\n{}", if depth < 11 { level(depth) } else { String::new() }),
        )
    });
    let error = World::new(&Files::embedded(files)).load_scene("0.toml").unwrap_err();
    assert_eq!(error.message(), "a prefab has 100000 entities at most");
}

#[test]
fn a_check_follows_paths_and_a_tool_only_warns_of_components_that_are_not_likely_the_games() {
    let files = Files::embedded([
        ("prefabs/bat.toml", BAT),
        ("tame.toml", "kind = 'prefab'\nhealth.now = 1"),
        ("slip.toml", "kind = 'prefab'\nsprit = {}"),
    ]);
    starts(
        check(&files, "prefabs/bat.toml").unwrap_err(),
        "prefabs/bat.toml:3:16: art/bat.png: no such file",
    );
    assert_eq!(
        [check(&files, "tame.toml"), check_with(&files, "tame.toml", ["Health"])],
        [Ok(vec![]), Ok(vec![])]
    );
    assert!(check(&files, "slip.toml").unwrap()[0].message().ends_with("did you mean `sprite`?"));
    starts(
        &check_with(&files, "tame.toml", ["helth"]).unwrap()[0],
        "tame.toml:2:1: unless the game registers it, no component",
    );
    assert!(
        World::new(&files).check("tame.toml").is_err() && world_in(&files).check("tame.toml") == Ok(vec![])
    );
}
