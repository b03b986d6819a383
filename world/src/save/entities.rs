//! Reading what a save says of one entity.

use patchlight_files::{self as files, Entry, suggestion};

use super::components::Base;
use super::plan::{Id, NewEntity, Plan};
use crate::prefab::Components;
use crate::{Result, Value, World};

/// An entity that follows no prefab.
pub(super) fn read_alone(world: &World, plan: &mut Plan, record: &files::Table, id: Id) -> Result<()> {
    let base = Base { components: &Components::default(), relink: &Value::clone, has_defaults: false };
    let mut entity = NewEntity { id, ..NewEntity::default() };
    read_entity(world, plan, record.entries().iter(), base, &mut entity)?;
    plan.entities.push(entity);
    Ok(())
}

pub(super) fn read_entity<'a>(
    world: &World,
    plan: &mut Plan,
    entries: impl Iterator<Item = &'a Entry>,
    base: Base<'_>,
    entity: &mut NewEntity,
) -> Result<()> {
    for entry in entries {
        if !(plan.read_components(world, entry, base, &mut entity.steps)? || read_own(plan, entry, entity)?) {
            return Err(unknown_key(entry));
        }
    }
    Ok(())
}

pub(super) fn unknown_key(Entry { key, location, .. }: &Entry) -> crate::Error {
    let known = ["prefab", "name", "parent", "state", "kept", "children", "changed", "added", "removed"];
    location.error(format!("unknown key `{key}`{}", suggestion(key, known)))
}

/// Reads what an entity has beside its components, and says whether this is such a key.
pub(super) fn read_own(
    plan: &mut Plan,
    Entry { key, value, .. }: &Entry,
    entity: &mut NewEntity,
) -> Result<bool> {
    if !matches!(key.as_str(), "name" | "parent" | "state" | "kept" | "children") {
        return Ok(false);
    }
    let own = entity.own.get_or_insert_default();
    match key.as_str() {
        "name" => own.name = Some(plan.ids.read(value, false)?.to::<String>()?.into()),
        "state" => own.state = Some(plan.ids.read(value, false)?.to()?),
        "kept" => own.is_kept = value.flag()?,
        "parent" => {
            entity.parent = plan.ids.read_link(value)?;
            own.parent = Some(value.location().clone());
        }
        _ => {
            for child in value.items() {
                own.children.extend(plan.ids.read_link(child)?);
            }
        }
    }
    Ok(true)
}
