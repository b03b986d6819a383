//! Reading format 1, in which each entity is written whole, with its script's variables.

use patchlight_files::{self as files};
use serde::Deserialize;

use super::plan::{Id, Ids, NewEntity, NewInstance, Plan, Steps};
use super::reading::{read_head, read_own};
use crate::value::{Entries, Kind};
use crate::{FilePath, Link, Result, Value, World};

/// It stands on the root.
#[derive(Deserialize)]
struct Instance {
    path: FilePath,
    /// By their paths in the prefab.
    members: std::collections::BTreeMap<String, Link>,
    pinned: Vec<String>,
    #[serde(default)]
    is_scene: bool,
}

pub(super) fn read(world: &mut World, document: &files::Table, records: &[files::Value]) -> Result<Plan> {
    let mut plan = Plan { ids: Ids::new(records.len()), ..Plan::default() };
    read_head(&mut plan, document, &["game", "scene"], false)?;
    let (mut singletons, mut instances, mut variables) = (Steps::new(), Vec::new(), Vec::new());
    document
        .section("singletons")?
        .iter()
        .try_for_each(|entry| plan.add(world, entry, false, &mut singletons))?;
    plan.singletons = singletons;
    for (id, record) in (0..).zip(records) {
        let mut entity = NewEntity { id, is_whole: true, ..NewEntity::default() };
        for entry in record.table()?.entries() {
            match entry.key.as_str() {
                "instance" => instances.push(plan.ids.read(&entry.value, false)?.to()?),
                "variables" => {
                    let link = Kind::Link(Link::stand_in(id as usize)).into();
                    let own =
                        [("entity".into(), link), ("variables".into(), plan.ids.read(&entry.value, false)?)];
                    variables.push(Kind::Table(own.into()).into());
                }
                key if key != "children" && read_own(&mut plan, entry, &mut entity)? => {}
                _ => plan.add(world, entry, false, &mut entity.steps)?,
            }
        }
        plan.entities.push(entity);
    }
    instances.into_iter().try_for_each(|instance| adopt(world, &mut plan, instance, document))?;

    let mut scripts = Entries::new();
    for (key, scope) in ["game", "scene"].into_iter().filter_map(|key| Some((key, document.get(key)?))) {
        scripts.insert(key.into(), plan.ids.read(scope, false)?);
    }
    if !(scripts.is_empty() && variables.is_empty()) {
        scripts.extend([
            ("format".into(), Kind::Whole(1).into()),
            ("entities".into(), Kind::List(variables).into()),
        ]);
        plan.systems.insert("scripts".into(), Value::from(Kind::Table(scripts)));
    }
    Ok(plan)
}

/// Lets the entities of an instance follow their prefab from now on. One that is gone takes nothing from the save.
fn adopt(world: &mut World, plan: &mut Plan, instance: Instance, document: &files::Table) -> Result<()> {
    let Ok(prefab) = world.template(&instance.path) else { return Ok(()) };
    let (index, parts) = (plan.instances.len(), &prefab.template.parts);
    if plan.ids.count + parts.len() > 16 * World::MOST_ENTITIES {
        return Err(document.require("entities")?.error("its instances have too many parts"));
    }
    let member = |(part, path): (u32, &String)| -> Id {
        let Some(id) = instance.members.get(path).and_then(|link| link.get()).map(|it| it.id()) else {
            return plan.ids.fresh();
        };
        match plan.entities.get_mut(id as usize).filter(|entity| entity.member.is_none()) {
            Some(entity) => {
                entity.member = Some((index, part));
                id
            }
            None => plan.ids.fresh(),
        }
    };
    let members = (0..).zip(parts.keys()).map(member).collect();
    let pin = |pin: &String| {
        let (part, field) = pin.rsplit_once('/').unwrap_or(("", pin));
        Some((parts.get_index_of(part)? as u32, world.registry.field(field).ok()?))
    };
    let pinned = instance.pinned.iter().filter_map(pin).collect();
    plan.instances.push(NewInstance { prefab, members, pinned, is_scene: instance.is_scene });
    Ok(())
}
