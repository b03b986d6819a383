//! A game's own system, and the line between the core and the built-in ones.

use std::path::Path;

use patchlight_world::*;
use serde::{Deserialize, Serialize};

use crate::rig::*;

#[derive(Default, Serialize, Deserialize)]
struct Lamp {
    glow: f32,
}

#[derive(Default)]
struct Lighting {
    log: Vec<String>,
    brightest: Link,
}

fn note(world: &mut World, entry: String) {
    world.system_mut::<Lighting>().expect("it was added").log.push(entry);
}

impl System for Lighting {
    const NAME: &str = "lighting";
    const PHASES: &[Phase] = &[Phase::Start, Phase::Late];

    fn install(world: &mut World) -> Result<()> {
        world.register::<Lamp>("lamp")?;
        world.own::<Self, Lamp>()?;
        world.observe::<Self, Transform>()
    }

    fn tick(world: &mut World, phase: Phase, _: f32) -> Result<()> {
        note(world, format!("{phase:?} {}", world.ticks()));
        Ok(())
    }

    fn changed(world: &mut World, entity: Entity) -> Result<()> {
        note(world, format!("changed {} {}", world.name(entity), world.contains(entity)));
        world.system_mut::<Self>()?.brightest = entity.into();
        Ok(())
    }

    fn ending(world: &mut World, entity: Entity) {
        note(world, format!("ending {:?}", world.field::<f32>(entity, "lamp.glow")));
    }

    fn event(world: &mut World, event: &Event) -> Result<()> {
        note(world, event.name.clone());
        Err(Error::new("it is too dark"))
    }

    fn save(world: &World) -> Result<Value> {
        Value::new(world.system::<Self>()?.brightest)
    }

    fn restore(world: &mut World, saved: &Value) -> Result<()> {
        note(
            world,
            format!("restored {}", world.name(saved.to::<Link>()?.get().unwrap_or(Entity::DANGLING))),
        );
        Ok(())
    }
}

#[test]
fn a_games_system_hears_of_its_own_entities_and_is_saved() -> Result<()> {
    let mut world = world(&[("torch.toml", "kind = 'prefab'\nlamp.glow = 2\nentities.handle = {}")]);
    assert!(world.system::<Lighting>().is_err());
    world.add_system::<Lighting>()?;
    let torch = world.prefab("torch.toml").spawn()?;
    world.set_field(torch, "health.now", 1)?;
    world.set_field(world.find("handle").unwrap(), "transform.rotation", 1)?;
    world.set_field(torch, "transform.rotation", 1)?;
    world.emit("dusk", ())?;
    world.tick(TICK);
    assert_eq!(only_fault(&mut world), "it is too dark");
    let save = world.to_toml()?;
    world.restore_toml(&save)?;
    let told = ["changed torch true", "changed torch true", "Start 0", "dusk", "Late 1"];
    let restored = ["changed torch false", "ending Ok(2.0)", "restored torch", "changed torch true"];
    assert_eq!(world.system::<Lighting>()?.log, [&told[..], &restored].concat());

    let mut without = crate::rig::world(&[("torch.toml", "kind = 'prefab'")]);
    without.restore_toml(&save)?;
    assert!(
        without
            .take_warnings()
            .iter()
            .any(|it| it.message().starts_with("the game has no system `lighting`"))
    );
    Ok(())
}

#[test]
fn the_core_names_no_system_and_no_dimension() {
    fn sources(path: &Path) -> Vec<(String, String)> {
        match std::fs::read_dir(path) {
            Ok(entries) => entries.flatten().flat_map(|entry| sources(&entry.path())).collect(),
            Err(_) => vec![(path.display().to_string(), std::fs::read_to_string(path).expect("it is text"))],
        }
    }
    let all = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let is_above = |path: &str| {
        ["systems", "stage", "shape", "scope", "lib.rs"]
            .iter()
            .any(|it| path.replace('\\', "/").contains(&format!("src/{it}")))
    };
    let core = Vec::from_iter(all.iter().filter(|(path, _)| !is_above(path)));
    assert!(core.len() > 30);
    for (path, text) in core {
        let code = String::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//")));
        for word in ["systems::", "Transform", "Sprite", "Body", "TileMap", "mlua", "rapier", "glam"] {
            assert!(!code.contains(word), "{path} has `{word}`");
        }
    }
}

#[test]
fn children_and_names_keep_their_order_however_they_are_despawned() -> Result<()> {
    for seed in 0..20 {
        let (mut world, mut random, mut model) = (world(&[]), fastrand::Rng::with_seed(seed), Vec::new());
        let parent = world.spawn(());
        for step in 0..600 {
            if model.is_empty() || random.f32() < if step % 300 < 150 { 0.9 } else { 0.1 } {
                let child = world.spawn(());
                world
                    .set_name(child, if model.len() % 16 == 7 { "rare" } else { "rat" })
                    .and(world.set_parent(child, parent))?;
                model.push(child);
            } else {
                world.despawn(
                    model.remove([0, model.len() - 1, random.usize(..model.len())][seed as usize % 3]),
                );
            }
            if step % 7 == 0 {
                assert_eq!(world.get::<Meta>(parent).unwrap().children(), model);
                for name in ["rat", "rare"] {
                    let named = Vec::from_iter(model.iter().copied().filter(|&it| world.name(it) == name));
                    assert_eq!(
                        (world.child(parent, name), Vec::from_iter(world.find_all(name))),
                        (named.first().copied(), named)
                    );
                }
            }
        }
    }
    Ok(())
}
