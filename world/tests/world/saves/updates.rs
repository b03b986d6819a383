//! A save, and a later version of the game.

use std::collections::BTreeMap;

use patchlight_world::*;
use serde::{Deserialize, Serialize};

use crate::rig::*;

const BAT: &str =
    "kind = 'prefab'\nhealth = { now = 2, most = 2 }\nsprite.depth = 1\nbody.colliders.main.friction = 0.1";
const CAVE: &str = "kind = 'scene'
    singletons.physics = { gravity = [0, 1], unit = 8 }
    entities.a.prefab = 'bat.toml'
    entities.b.prefab = 'bat.toml'
    entities.c.prefab = 'bat.toml'";

fn messages(world: &mut World) -> Vec<String> {
    world
        .take_warnings()
        .iter()
        .map(|warning| warning.message().lines().next().unwrap_or_default().into())
        .collect()
}

#[test]
fn what_was_never_touched_follows_the_update_and_the_rest_stays() -> Result<()> {
    let mut old = world(&[("bat.toml", BAT), ("cave.toml", CAVE)]);
    old.load_scene("cave.toml")?;
    old.set_field(old.find("a").unwrap(), "health.now", 1)?;
    old.despawn(old.find("b").unwrap());
    old.prefab("bat.toml").set("health.most", 2).named("pet").spawn()?;
    old.singleton_mut::<Physics>().unit = 9.0;

    let bat = BAT.replace("now = 2, most = 2", "now = 7, most = 7") + "\nentities.wing = {}";
    let cave = CAVE.replace("[0, 1]", "[0, 2]") + "\nentities.d.health.healer = '@a'";
    let mut new = world(&[("bat.toml", &bat), ("cave.toml", &cave)]);
    new.restore_toml(&old.to_toml()?)?;
    let health = |name| new.get::<Health>(new.find(name)?).map(|it| (it.now, it.most));
    assert_eq!(["a", "b", "c", "pet"].map(health), [Some((1, 7)), None, Some((7, 7)), Some((7, 2))]);
    assert_eq!(new.field::<Link>(new.find("d").unwrap(), "health.healer")?.get(), new.find("a"));
    assert_eq!(new.find_all("wing").count(), 3);
    assert_eq!(
        ["a", "a/wing", "d"].map(|it| new.get::<Meta>(new.find(it).unwrap()).unwrap().is_from_save()),
        [true, false, false]
    );
    assert_eq!(new.singleton::<Physics>().map(|it| (it.gravity.y, it.unit)), Some((2.0, 9.0)));
    assert_eq!(new.take_warnings(), []);
    Ok(())
}

#[test]
fn a_part_a_prefab_a_component_or_an_entry_that_is_lost_is_dropped_with_one_report_each() -> Result<()> {
    let mut old = world(&[("bat.toml", BAT), ("cave.toml", CAVE), ("rat.toml", BAT)]);
    old.load_scene("cave.toml")?;
    for (name, field) in [
        ("a", "body.colliders.main.bounce"),
        ("a", "sprite.opacity"),
        ("b", "health.now"),
        ("c", "health.now"),
        ("a", "health.now"),
    ] {
        old.set_field(old.find(name).unwrap(), field, u8::from(field.starts_with("body")))?;
    }
    let rats = [old.prefab("rat.toml").spawn()?, old.prefab("rat.toml").spawn()?];
    old.prefab("bat.toml").under(rats[0]).named("flea").spawn()?;

    let (bat, cave) =
        ("kind = 'prefab'\nbody.kind = 'static'", CAVE.replace("entities.b.prefab = 'bat.toml'", ""));
    let mut new = World::new(&Files::embedded([("bat.toml", bat.to_owned()), ("cave.toml", cave)]));
    new.restore_toml(&old.to_toml()?)?;
    assert_eq!(Vec::from_iter(new.entities().into_iter().map(|it| new.name(it))), ["cave", "a", "c", "flea"]);
    assert!(new.get::<Body>(new.find("a").unwrap()).unwrap().colliders().is_empty());
    let told = messages(&mut new);
    let wanted = [
        "`cave.toml` has no `b` any more",
        "the game has no `body.colliders.main.bounce` any more",
        "no component is registered as `health`",
        "its prefab has no `sprite` any more",
        "rat.toml: no such file",
        "the game has no such parent any more",
    ];
    assert_eq!(told.len(), wanted.len(), "{told:#?}");
    told.iter().zip(wanted).for_each(|(told, wanted)| starts(told, wanted));
    Ok(())
}

#[test]
fn an_object_of_a_map_is_known_by_its_id_whatever_is_named_like_it() -> Result<()> {
    let map = |objects: &str| {
        format!(
            r#"<map version="1.8" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"><objectgroup>{objects}</objectgroup></map>"#
        )
    };
    let mut old =
        world(&[("a.tmx", &map(r#"<object id="1" name="coin" x="1"/><object id="2" name="door" x="2"/>"#))]);
    old.load_scene("a.tmx")?;
    old.despawn(old.find("coin").unwrap());
    old.set_field(old.find("door").unwrap(), "transform.rotation", 1)?;
    let objects = r#"<object id="3" name="coin" x="3"/><object id="1" name="coin" x="1"/><object id="2" name="gate" x="4"/>"#;
    let mut new = world(&[("a.tmx", &map(objects))]);
    new.restore_toml(&old.to_toml()?)?;
    assert_eq!(Vec::from_iter(new.find_all("coin").map(|coin| position(&new, coin).x)), [3.0]);
    assert_eq!(new.global(new.find("gate").unwrap()), Some(Transform::at([4.0, 0.0]).rotated(1.0)));
    Ok(())
}

mod before {
    use super::*;

    #[derive(Serialize, Deserialize)]
    pub enum Item {
        Sword { damage: u8, rust: u8 },
        Wand,
    }

    #[derive(Default, Serialize, Deserialize)]
    pub struct Stats {
        pub hp: u8,
        pub luck: u8,
    }

    #[derive(Default, Serialize, Deserialize)]
    pub struct Hero {
        pub gold: u32,
        pub stats: Stats,
        pub mana: u32,
        pub items: Vec<Item>,
        pub hand: Option<Item>,
        pub chests: BTreeMap<String, Vec<Item>>,
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Item {
    #[serde(alias = "Sword")]
    Blade { damage: u8 },
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Nature {
    #[serde(alias = "hp")]
    life: u8,
    luck: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Hero {
    #[serde(alias = "gold")]
    coins: u32,
    #[serde(alias = "stats")]
    body: Nature,
    items: Vec<Item>,
    hand: Option<Item>,
    chests: BTreeMap<String, Vec<Item>>,
    level: u8,
    title: Option<String>,
}

impl Default for Hero {
    fn default() -> Self {
        let (body, items, chests) = Default::default();
        Self { coins: 0, body, items, hand: None, chests, level: 1, title: Some("Novice".into()) }
    }
}

#[test]
fn renamed_fields_keep_their_values_gained_ones_take_defaults_and_lost_ones_are_reported() -> Result<()> {
    // The new game's prefab still has the old name too.
    let files = Files::embedded([("hero.toml", "kind = 'prefab'\nhero.stats.luck = 4")]);
    for is_from_prefab in [true, false] {
        let mut old = World::new(&files);
        old.register::<before::Hero>("hero")?;
        let entity = if is_from_prefab { old.prefab("hero.toml").spawn()? } else { old.spawn(()) };
        let items =
            || vec![before::Item::Wand, before::Item::Sword { damage: 3, rust: 1 }, before::Item::Wand];
        let (stats, chests) =
            (before::Stats { hp: 9, luck: 4 }, [("a".into(), items()), ("b".into(), items())].into());
        old.insert(
            entity,
            before::Hero { gold: 5, stats, mana: 2, items: items(), hand: Some(before::Item::Wand), chests },
        )?;

        let mut new = World::new(&files);
        new.register::<Hero>("hero")?;
        new.restore_toml(&old.to_toml()?)?;
        let items = || vec![Item::Blade { damage: 3 }];
        let chests = [("a".into(), items()), ("b".into(), items())].into();
        let wanted =
            Hero { coins: 5, body: Nature { life: 9, luck: 4 }, items: items(), chests, ..Hero::default() };
        assert_eq!(*new.get::<Hero>(new.entities()[0]).unwrap(), wanted);
        let mut told = messages(&mut new);
        told.sort();
        let wanted =
            ["`hero` has no field `mana`", "`hero` has no field `rust`", "`hero` has no option `Wand`"];
        assert_eq!(told.len(), wanted.len(), "{told:#?}");
        told.iter().zip(wanted).for_each(|(told, wanted)| starts(told, wanted));
    }
    Ok(())
}

#[test]
fn a_default_that_changes_leaves_what_was_saved_alone() -> Result<()> {
    use std::sync::atomic::{AtomicU32, Ordering};

    #[derive(Serialize, Deserialize)]
    struct Soul {
        seed: u32,
    }
    impl Default for Soul {
        fn default() -> Self {
            static NEXT: AtomicU32 = AtomicU32::new(0);
            Self { seed: NEXT.fetch_add(1, Ordering::Relaxed) }
        }
    }
    let seeds = |world: &World| {
        Vec::from_iter(world.entities().into_iter().map(|it| world.get::<Soul>(it).unwrap().seed))
    };
    let [mut old, mut new] = [(); 2].map(|()| world(&[("a.toml", "kind = 'prefab'\nsoul = true")]));
    old.register::<Soul>("soul").and(new.register::<Soul>("soul"))?;
    old.prefab("a.toml").spawn()?;
    old.spawn((Soul::default(),));
    new.restore_toml(&old.to_toml()?)?;
    assert_eq!(seeds(&new), seeds(&old));
    Ok(())
}

#[test]
fn a_kept_entity_follows_its_old_scene_live_and_through_a_save() -> Result<()> {
    let folder = Folder::new(&[("bat.toml", BAT), ("cave.toml", CAVE), ("sky.toml", "kind = 'scene'")]);
    let mut old = world_in(&folder.files());
    old.load_scene("cave.toml")?;
    old.set_kept(old.find("a").unwrap(), true)?;
    old.load_scene("sky.toml")?;
    let save = old.to_toml()?;
    folder.edit("bat.toml", "most = 2", "most = 3");
    folder.edit("cave.toml", "entities.c", "entities.d");
    old.reload()?;
    let mut new = world_in(&folder.files());
    new.restore_toml(&save)?;
    for world in [old, new] {
        assert_eq!((world.len(), world.field::<u32>(world.find("a").unwrap(), "health.most")?), (2, 3));
        assert!(world.singleton::<Physics>().is_none());
    }
    Ok(())
}

/// Plays a scene, and restores its save into a game whose scene is `new`.
fn updated(old: &str, new: &str, play: impl FnOnce(&mut World) -> Result<()>) -> Result<World> {
    let [mut old, mut new] = [old, new].map(|it| world(&[("s.toml", &format!("kind = 'scene'\n{it}"))]));
    old.load_scene("s.toml")?;
    play(&mut old)?;
    new.restore_toml(&old.to_toml()?).map(|()| new)
}

fn half_a_second(world: &mut World) -> Result<()> {
    (0..4).for_each(|_| world.tick(0.125));
    Ok(())
}

#[test]
fn a_kept_hero_outlasts_the_level_in_which_it_began() -> Result<()> {
    let first =
        "kind = 'scene'\nentities.hero = { health = { now = 3, healer = '@hero/hat' }, entities.hat = {} }";
    let second = ("two.toml", "kind = 'scene'");
    let mut old = world(&[("one.toml", first), second]);
    old.load_scene("one.toml")?;
    old.set_kept(old.find("hero").unwrap(), true)?;
    old.load_scene("two.toml")?;
    for files in [vec![second], vec![("one.toml", "kind = 'scene'"), second]] {
        let mut new = world(&files);
        new.restore_toml(&old.to_toml()?)?;
        new.load_scene("two.toml")?;
        let wanted = Health { now: 3, most: 0, healer: new.find("hero/hat").unwrap().into() };
        assert_eq!(*new.get::<Health>(new.find("hero").unwrap()).unwrap(), wanted);
        assert_eq!((new.len(), new.take_warnings()), (3, vec![]));
    }
    let mut new = world(&[("one.toml", "kind = 'scene'\nentities.hero = {}"), second]);
    new.restore_toml(&old.to_toml()?)?;
    assert!(new.find("hat").is_none() && messages(&mut new)[0].contains("has no `hero/hat`"));
    Ok(())
}

#[test]
fn an_entity_that_a_scene_has_lost_is_reported_though_it_was_never_touched() -> Result<()> {
    let mut new = updated("entities = { a = {}, b = {}, c = {} }", "entities.b = {}", |_| Ok(()))?;
    starts(&messages(&mut new)[0], "`s.toml` has no `a`, `c` any more");
    Ok(())
}

#[test]
fn a_singleton_that_leaves_the_scene_keeps_what_the_game_had_changed() -> Result<()> {
    let mut new =
        updated("singletons.health.most = 3", "", |old| old.set_field(Singletons, "health.now", 900))?;
    assert_eq!((new.field(Singletons, "health.now")?, new.take_warnings()), (900, vec![]));
    Ok(())
}

#[test]
fn a_machine_leaves_a_state_that_is_lost_and_starts_again() -> Result<()> {
    let machine = |legs: &str, start: &str| {
        format!(
            "[machine]\nstart = ['{legs}', {start}]\nstates = {{ {legs}.group = 'legs', calm = {{}}, born.after = 0.1 }}"
        )
    };
    for (start, wanted) in [("'calm', 'born'", vec!["calm", "walking"]), ("'born'", vec!["born", "walking"])]
    {
        let mut new = updated(&machine("walk", start), &machine("walking", start), half_a_second)?;
        assert_eq!(Vec::from_iter(new.get::<Machine>(new.entities()[0]).unwrap().active()), wanted);
        starts(&messages(&mut new)[0], "entity `s` has no state `walk` any more");
    }
    Ok(())
}

#[test]
fn a_platform_that_only_its_tracks_have_moved_follows_the_update() -> Result<()> {
    let ride = |axis| {
        format!(
            "tracks.{axis} = {{ field = 'transform.position.{axis}', relative = true, keys = [{{ time = 2, value = 80 }}] }}"
        )
    };
    let scene = |at, tracks: &str| format!("transform.position = {at}\n{tracks}");
    let both = ride("x") + "\n" + &ride("y");
    for (old, new, wanted) in [
        (ride("x"), scene("[100, 50]", &ride("x")), [120.0, 50.0]),
        (ride("x"), scene("[900, 300]", &ride("x")), [920.0, 300.0]),
        (ride("x"), scene("[100, 50]", &ride("x").replace("position.x", "position.y")), [100.0, 70.0]),
        (both.clone(), scene("[900, 300]", &both), [920.0, 320.0]),
    ] {
        let mut new = updated(&scene("[100, 50]", &old), &new, half_a_second)?;
        near2(position(&new, new.entities()[0]), wanted, 0.0);
        assert_eq!(new.take_faults(), []);
    }
    let pushed = updated(&scene("[100, 50]", &ride("x")), &scene("[900, 300]", &ride("x")), |old| {
        half_a_second(old).and_then(|()| old.set_field(old.entities()[0], "transform.position.y", 7))
    })?;
    near2(position(&pushed, pushed.entities()[0]), [120.0, 7.0], 0.0);
    Ok(())
}

#[test]
fn a_sprite_that_a_clip_has_made_takes_what_its_prefab_has_gained() -> Result<()> {
    let clip = "animation = { clip = 'run', clips.run.frames = [0] }";
    let new = updated(clip, &format!("{clip}\nsprite.depth = 5"), |old| {
        old.set_field(old.entities()[0], "sprite.opacity", 0.5)
    })?;
    assert_eq!(new.get::<Sprite>(new.entities()[0]).map(|it| (it.depth, it.opacity)), Some((5.0, 0.5)));
    Ok(())
}

#[test]
fn what_the_old_world_defers_as_it_ends_does_not_reach_the_restored_one() -> Result<()> {
    #[derive(Default, Serialize, Deserialize)]
    struct Mortal;
    impl Behavior for Mortal {
        fn detach(&mut self, world: &mut World, _: Entity) -> Result<()> {
            world.defer(|world| world.load_scene("over.toml").map(drop));
            Ok(())
        }
    }
    let mut world = world(&[("over.toml", "kind = 'scene'")]);
    world.register_behavior::<Mortal>("mortal")?;
    world.spawn((Mortal,));
    run(&mut world, 1);
    world.restore_toml(&world.to_toml()?)?;
    run(&mut world, 2);
    assert_eq!((world.len(), world.find("over")), (1, None));
    Ok(())
}
