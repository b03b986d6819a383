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
        ("format = 2", "save:2:10: this file has format 2"),
        ("[[entities]]\n[[entities]]\nmana = 3", "save:4:8: no component is registered as `mana`"),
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
    assert!(patchlight::files::Table::parse(&patchlight::files::Text::new("a", &text)).is_err());
    let mut world = world(&[]);
    world.register::<Grid>("grid").unwrap();
    world.restore_toml(&text).unwrap();
    assert_eq!(world.singleton_mut::<Grid>().cells[1_100_000], [7]);
}
