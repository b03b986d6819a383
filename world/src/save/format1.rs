//! Reading format 1, in which each entity is written whole, with its script's variables.

use patchlight_files::{self as files};
use serde::Deserialize;

use super::entities::read_own;
use super::plan::{Id, Ids, NewEntity, NewInstance, Plan, Steps};
use super::reading::read_head;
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
    // An entity whose part is gone is restored all the same, and must not come twice under another key.
    let is_living = |link: &Link| link.get().is_some_and(|it| (it.id() as usize) < plan.ids.saved);
    let may_be_renamed =
        instance.members.iter().any(|(path, link)| is_living(link) && !parts.contains_key(path));
    // For each part, its id and whether it is there. Those that were despawned are still listed, so any other is new.
    let mut members = Vec::<(Id, bool)>::new();
    for ((part, path), above) in (0..).zip(parts.keys()).zip(&prefab.parents) {
        let (member, parent) = (Some((index, part)), above.map(|above| members[above as usize]));
        let saved = instance.members.get(path).map(|link| link.get().map(|it| it.id() as usize));
        let has_room = plan.entities.len() < World::MOST_ENTITIES;
        let entity =
            saved.flatten().and_then(|id| plan.entities.get_mut(id)).filter(|it| it.member.is_none());
        members.push(match (entity, saved, parent) {
            (Some(entity), ..) => {
                entity.member = member;
                (entity.id, true)
            }
            (None, None, Some((parent, true))) if has_room && !may_be_renamed => {
                let id = plan.ids.fresh();
                plan.entities.push(NewEntity {
                    id,
                    member,
                    is_new: true,
                    parent: Some(parent),
                    ..NewEntity::default()
                });
                (id, true)
            }
            _ => (plan.ids.fresh(), false),
        });
    }
    let pin = |pin: &String| {
        let (part, field) = pin.rsplit_once('/').unwrap_or(("", pin));
        Some((parts.get_index_of(part)? as u32, plan.pinned_field(world, field)?))
    };
    let (pinned, members) =
        (instance.pinned.iter().filter_map(pin).collect(), members.iter().map(|it| it.0).collect());
    plan.instances.push(NewInstance { prefab, members, pinned, is_scene: instance.is_scene });
    Ok(())
}
