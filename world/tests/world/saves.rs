mod changed_types;
mod format1;
mod random_types;
mod serde_forms;
mod updates;

use std::collections::BTreeMap;

use patchlight_world::glam::{Vec2, vec2};
use patchlight_world::*;
use serde::{Deserialize, Serialize};

use crate::rig::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Loot {
    Nothing,
    Coins(u64),
    Gem { colour: Tint, cut: (i8, char) },
}

/// What TOML has no plain form for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Odd {
    loot: Vec<Option<Loot>>,
    limit: Option<f64>,
    range: [f32; 3],
    handle: String,
    by_slot: BTreeMap<u8, Vec2>,
}

impl Default for Odd {
    fn default() -> Self {
        Self {
            loot: Vec::new(),
            limit: Some(1.0),
            range: [0.0; 3],
            handle: String::new(),
            by_slot: [(1, Vec2::ONE)].into(),
        }
    }
}

fn fresh(folder: &Folder) -> World {
    let mut world = world_in(&folder.files());
    world.register::<Odd>("odd").expect("the name is free");
    world
}

#[test]
fn a_saved_world_loads_back_equal_and_still_follows_its_prefabs() -> Result<()> {
    let ball = "kind = 'prefab'\nbody.colliders.all.shape.circle = 4\nhealth = { most = 1, healer = '@tip' }\nentities.tip.state = 'hidden'";
    let folder = Folder::new(&[("ball.toml", ball)]);
    let (mut world, path) = (fresh(&folder), folder.0.path().join("état 1.toml"));
    let gem = Loot::Gem { colour: Tint::hex(0x123456), cut: (-3, '@') };
    let odd = Odd {
        loot: vec![None, Some(Loot::Nothing), Some(Loot::Coins(u64::MAX)), Some(gem)],
        limit: None,
        range: [f32::NEG_INFINITY, 0.1, 1e-40],
        handle: "@ada \"x\"\r\n\\".into(),
        by_slot: [(7, vec2(0.1, 1e20))].into(),
    };
    world.spawn((odd.clone(),));
    world.prefab("ball.toml").spawn()?;
    world.singleton_mut::<Health>().healer = world.find("tip").into();
    run(&mut world, 7);
    world.emit("late", [1, 2])?;
    world.random();
    world.save(&path)?;

    let mut loaded = fresh(&folder);
    loaded.spawn(());
    loaded.restore(&path)?;
    assert_eq!(loaded.to_toml()?, world.to_toml()?);
    assert_eq!(*loaded.get::<Odd>(loaded.entities()[0]).unwrap(), odd);
    assert_eq!(loaded.singleton::<Health>().unwrap().healer.get(), loaded.find("ball/tip"));
    [&mut world, &mut loaded].into_iter().for_each(|world| run(world, 1));
    assert_eq!((loaded.events(), loaded.to_toml()?), (world.events(), world.to_toml()?));
    assert_eq!((loaded.events().len(), loaded.random()), (1, world.random()));

    folder.edit("ball.toml", "most = 1", "most = 6");
    loaded.reload().unwrap();
    assert_eq!(loaded.field::<u32>(loaded.find("ball").unwrap(), "health.most")?, 6);
    Ok(())
}

#[test]
fn a_wrong_save_is_refused_whole_and_an_older_one_gains_defaults() -> Result<()> {
    let mut world = world(&[]);
    let old = world.spawn(());
    let mut load = |text: &str| {
        world
            .restore_toml(&format!("kind = 'save'\n{text}"))
            .map(|()| world.entities())
            .map_err(|error| (error, world.entities()))
    };
    for (text, error) in [
        ("format = 3", "save:2:10: this file has format 3"),
        ("format = 2\n[[entities]]\nnmae = 'a'\n[end]", "save:4:1: unknown key `nmae`; did you mean `name`?"),
        ("format = 2\n[[entities]]\nprefab = 'a.toml'\nscene = true\n[end]", "a.toml: no such file"),
        ("format = 2\n[[entities]]\nparent = '@0'\n[end]", "save:4:10: this entity is under itself"),
        (
            "format = 2\n[[entities]]\nchanged.'transform.rotation' = 'x'\n[end]",
            "save:4:32: `transform.rotation`: expected a number",
        ),
        ("format = 2\n[[entities]]\nname = 'a'", "save:1:1: the save is cut short"),
        ("format = 2\nsystems.physics = 3\n[end]", "save:3:19: expected a list"),
        ("[[entities]]\nparent = '@5'", "save:3:10: there is no entity 5"),
        (
            "[[entities]]\nparent = '@1'\n[[entities]]\nparent = '@0'",
            "save:3:10: this entity is under itself",
        ),
        ("[[entities]]\nhealth.now = 'x'", "save:3:14: `health.now`: expected a whole number"),
    ] {
        let (found, left) = load(text).unwrap_err();
        starts(found, error);
        assert_eq!(left, [old]);
    }
    let new = load("[[entities]]\nhealth.now = 4").unwrap()[0];
    assert_eq!(*world.get::<Health>(new).unwrap(), Health { now: 4, ..Health::default() });
    Ok(())
}

#[test]
fn a_save_that_is_denser_than_other_files_may_be_is_restored() {
    #[derive(Default, Serialize, Deserialize)]
    struct Grid {
        cells: Vec<[u8; 1]>,
    }
    let text =
        format!("kind = 'save'\n[singletons]\ngrid = {{ cells = [{}[7]] }}", "[0], ".repeat(1_100_000));
    assert!(files::Table::parse(&files::Text::new("a", &text)).is_err());
    let mut world = world(&[]);
    world.register::<Grid>("grid").unwrap();
    world.restore_toml(&text).unwrap();
    assert_eq!(world.singleton_mut::<Grid>().cells[1_100_000], [7]);
}

#[test]
fn a_moved_instance_takes_under_200_bytes_and_an_untouched_part_only_its_name() -> Result<()> {
    let bat =
        "kind = 'prefab'\nsprite.image = 'bat.png'\nbody.colliders.all.shape.circle = 4\nhealth.most = 2";
    let cave = String::from_iter((0..100).map(|index| format!("entities.b{index}.prefab = 'bat.toml'\n")));
    let mut world = world(&[("bat.toml", bat), ("cave.toml", &format!("kind = 'scene'\n{cave}"))]);
    world.load_scene("cave.toml")?;
    let untouched = world.to_toml()?.len();
    assert!(untouched < 100 * 10 + 200, "{untouched}");
    for index in 0..100 {
        world.prefab("bat.toml").at([1234.567 * index as f32, -0.123_456_7]).spawn()?;
    }
    assert!(world.to_toml()?.len() - untouched < 100 * 200);
    Ok(())
}

/// What a game can see of every entity, by age.
fn picture(world: &World) -> Vec<String> {
    let all = world.entities();
    let place = |entity: Option<Entity>| entity.map(|entity| all.iter().position(|&other| other == entity));
    let describe = |&entity: &Entity| {
        let meta = world.get::<Meta>(entity).expect("it is there");
        let children = Vec::from_iter(meta.children().iter().map(|&child| place(Some(child))));
        let health = world.get::<Health>(entity).map(|it| (it.now, it.most, place(it.healer.get())));
        let own = (meta.name(), meta.own_state(), meta.state(), place(meta.parent()), children);
        format!("{own:?} {health:?} {:?} {:?}", world.global(entity), world.get::<Sprite>(entity).as_deref())
    };
    all.iter().map(describe).collect()
}

#[test]
fn any_seeded_history_of_a_world_is_restored_as_it_was() -> Result<()> {
    let files = [
        (
            "bat.toml",
            "kind = 'prefab'\nhealth = { most = 2, healer = '@wing/tip' }\nentities.wing = { sprite = {}, entities.tip = {} }",
        ),
        (
            "cave.toml",
            "kind = 'scene'\nsingletons.health.healer = '@a'\nentities.a.prefab = 'bat.toml'\nentities.b = { prefab = 'bat.toml', state = 'paused' }",
        ),
    ];
    for seed in 0..150 {
        let (mut random, mut played) = (fastrand::Rng::with_seed(seed), world(&files));
        played.load_scene("cave.toml")?;
        for _ in 0..random.usize(..40) {
            let all = played.entities();
            let Some((one, other)) = random.choice(all.clone()).zip(random.choice(all)) else { break };
            match random.usize(..13) {
                0 => {
                    _ = played.prefab("bat.toml").under(one).set("wing/sprite.depth", random.f32()).spawn()?
                }
                1 => _ = played.prefab("bat.toml").at([random.f32(), 2.0]).spawn()?,
                2 => _ = played.spawn((Health { now: 1, most: 0, healer: one.into() },)),
                3 => _ = played.despawn(one),
                4 | 5 => _ = played.set_parent(one, random.bool().then_some(other)),
                6 => played.set_name(one, ["", "@x", "wing"][random.usize(..3)])?,
                7 => played.set_state(
                    one,
                    [EntityState::Active, EntityState::Paused, EntityState::Hidden][random.usize(..3)],
                )?,
                8 => played.set_field(one, "health.healer", Link::from(other))?,
                9 => _ = played.remove::<Health>(one) | played.remove::<Sprite>(other),
                10 => played.set_field(one, "transform.rotation", random.f32())?,
                11 => played.set_kept(one, true)?,
                _ => _ = played.load_scene("cave.toml")?,
            }
        }
        let (save, mut restored) = (played.to_toml()?, world(&files));
        restored.restore_toml(&save)?;
        assert_eq!(picture(&restored), picture(&played), "seed {seed}:\n{save}");
        assert_eq!((restored.to_toml()?, restored.take_warnings()), (save, Vec::new()), "seed {seed}");
        played.load_scene("cave.toml").and(restored.load_scene("cave.toml"))?;
        assert_eq!(picture(&restored), picture(&played), "seed {seed}");
    }
    Ok(())
}

#[test]
fn a_trigger_that_was_entered_does_not_fire_again_and_its_contact_still_ends() -> Result<()> {
    let mut played = world(&[]);
    played.singleton_mut::<Physics>().gravity = Vec2::ZERO;
    let gate = Collider::new(Shape::Box(vec2(40.0, 40.0))).trigger().event("rang");
    played.spawn((Body::new(BodyKind::Static).with("gate", gate),));
    played.spawn((
        Body::new(BodyKind::Dynamic).with("ball", Shape::Circle(4.0)).moving([60.0, 0.0]),
        Transform::at([-30.0, 0.0]),
    ));
    let story = |world: &mut World, ticks| {
        Vec::from_iter((0..ticks).map(|_| {
            run(world, 1);
            (world.events().len(), Vec::from_iter(world.contacts().map(|contact| contact.phase)))
        }))
    };
    let mut rings = 0;
    for _ in 0..60 {
        let (save, mut restored, mut twin) = (played.to_toml()?, world(&[]), world(&[]));
        restored.restore_toml(&save)?;
        twin.restore_toml(&restored.to_toml()?)?;
        let next = story(&mut played, 1);
        assert_eq!([story(&mut restored, 1), story(&mut twin, 1)], [next.clone(), next.clone()], "{save}");
        rings += next[0].0;
    }
    assert_eq!((rings, played.contacts().count()), (1, 0));
    Ok(())
}

#[test]
fn a_slot_holds_a_world() -> Result<()> {
    let (folder, mut played) = (tempfile::tempdir().unwrap(), world(&[]));
    played.spawn((Health { now: 3, ..Health::default() },));
    played.save_slot(&SaveSlots::in_folder(folder.path().join("saves")), "Zoë: 1/2")?;
    let (slots, mut restored) = (SaveSlots::in_folder(folder.path().join("saves")), world(&[]));
    restored.restore_slot(&slots, &slots.list()?[0].name)?;
    assert_eq!(restored.field::<u32>(restored.entities()[0], "health.now")?, 3);
    starts(
        restored.restore_slot(&slots, "Zoe: 1/2").unwrap_err(),
        "there is no save named `Zoe: 1/2`; did you mean",
    );
    Ok(())
}
