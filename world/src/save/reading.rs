//! From a save's text to a plan.

use std::sync::Arc;

use foldhash::HashMap;
use patchlight_files::{self as files, Entry};

use super::components::Base;
use super::entities::{read_alone, unknown_key};
use super::instances::{Layout, read_instance, relinked};
use super::plan::{Id, Ids, NewInstance, Plan, Step};
use super::{FORMAT, Head, format1};
use crate::prefab::Components;
use crate::value::Kind;
use crate::{Result, Value, World};

/// Parts that are gone have numbers too.
const MOST_IDS: usize = 16 * World::MOST_ENTITIES;

/// Checks all of a save, and changes nothing but what the world has read.
pub(super) fn read(world: &mut World, document: &files::Table) -> Result<Plan> {
    let records = document.get("entities").map_or(&[][..], files::Value::items);
    if records.len() > World::MOST_ENTITIES {
        return Err(too_many(document.require("entities")?));
    }
    let mut plan = match document.expect_kind("save", FORMAT)? {
        1 => format1::read(world, document, records)?,
        _ => read_latest(world, document, records)?,
    };
    plan.sort_parents()?;
    for name in plan.head.to::<Head>()?.kept_singletons {
        if let Err(error) = world.registry.require(&name).map(drop)
            && !world.may_be_the_games(&name)
        {
            plan.lose(document.require("kept_singletons")?.error(error.message()));
        }
    }
    let systems = std::mem::take(&mut plan.systems);
    for (name, saved) in &systems {
        match world.systems.hooks.iter().find(|hooks| hooks.name == name).map(|hooks| hooks.check_save) {
            Some(check) => check(world, saved).map_err(|error| saved.blame(error))?,
            None if world.is_lenient() => {}
            None => {
                plan.lose(saved.error(format!(
                    "the game has no system `{name}`, so what the save has for that is dropped"
                )))
            }
        }
    }
    Ok(Plan { systems, ..plan })
}

fn too_many(place: &files::Value) -> crate::Error {
    place.error(format!("a world has {} entities at most", World::MOST_ENTITIES))
}

pub(super) fn read_head(
    plan: &mut Plan,
    document: &files::Table,
    others: &[&str],
    is_exact: bool,
) -> Result<()> {
    let is_own = |entry: &&Entry| {
        !["kind", "format", "singletons", "entities"].iter().chain(others).any(|key| *key == entry.key)
    };
    let entries = document
        .entries()
        .iter()
        .filter(is_own)
        .map(|it| Ok((it.key.clone(), plan.ids.read(&it.value, is_exact)?)));
    plan.head = Kind::Table(entries.collect::<Result<_>>()?).into();
    Ok(())
}

fn read_latest(world: &mut World, document: &files::Table, records: &[files::Value]) -> Result<Plan> {
    if document.get("end").is_none() {
        return Err(document.location().error("the save is cut short: its last line, `[end]`, is missing"));
    }
    let (mut plan, mut layouts, mut count) = (Plan::default(), HashMap::default(), 0);
    let parts =
        HashMap::from_iter(document.section("prefabs")?.iter().map(|it| (it.key.as_str(), &it.value)));
    for record in records {
        let Some(path) = record.table()?.get("prefab") else {
            count += 1;
            continue;
        };
        let name = path.text()?;
        if !layouts.contains_key(name) {
            layouts.insert(name, Layout::new(world, path, parts.get(name).copied())?);
        }
        count += layouts[name].len();
        if count > MOST_IDS {
            return Err(too_many(path));
        }
    }
    plan.ids = Ids::new(count);
    plan.entities.reserve(records.len());
    read_head(&mut plan, document, &["prefabs", "systems", "end"], true)?;
    let (mut first, mut scene) = (0, None);
    for record in records {
        let table = record.table()?;
        match table.get("prefab").map(files::Value::text).transpose()?.map(|name| &layouts[name]) {
            Some(layout) => {
                let (entities, instances) = (plan.entities.len(), plan.instances.len());
                read_instance(world, &mut plan, table, layout, first)?;
                let has_root =
                    plan.entities.get(entities).is_some_and(|it| it.member == Some((instances, 0)));
                scene = scene.or((has_root && plan.instances[instances].is_scene).then_some(instances));
                first += layout.len() as Id;
            }
            None => {
                read_alone(world, &mut plan, table, first)?;
                first += 1;
            }
        }
        if plan.entities.len() > World::MOST_ENTITIES || plan.ids.count > MOST_IDS {
            return Err(too_many(record));
        }
    }
    read_singletons(world, &mut plan, document.section("singletons")?, scene)?;
    for Entry { key, value, .. } in document.section("systems")? {
        let saved = plan.ids.read(value, true)?;
        plan.systems.insert(key.clone(), saved);
    }
    Ok(plan)
}

/// They differ from those of the scene.
fn read_singletons(world: &World, plan: &mut Plan, entries: &[Entry], scene: Option<usize>) -> Result<()> {
    let components = scene.map_or_else(Components::default, |scene| {
        let NewInstance { prefab, members, .. } = &plan.instances[scene];
        prefab.template.singletons.relinked(|value| relinked(value, prefab, members))
    });
    let mut steps =
        components.iter().map(|it| Step::Put(Arc::clone(&it.component), it.value.clone())).collect();
    for entry in entries {
        if !plan.read_components(
            world,
            entry,
            Base { components: &components, relink: &Value::clone, has_defaults: true },
            &mut steps,
        )? {
            return Err(unknown_key(entry));
        }
    }
    plan.singletons = steps;
    Ok(())
}
