//! From a save's text to a plan.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;
use patchlight_files::{self as files, Entry, suggestion};
use smallvec::SmallVec;

use super::components::Base;
use super::plan::{Id, Ids, NewEntity, NewInstance, Plan, Step};
use super::{FORMAT, Head, format1};
use crate::prefab::{Components, Prefab};
use crate::value::Kind;
use crate::{FilePath, Link, Result, Value, World};

/// Parts that are gone have numbers too.
const MOST_IDS: usize = 16 * World::MOST_ENTITIES;

/// A prefab as the save knew it, and as it is today.
struct Layout<'a> {
    /// The [ids](Prefab::ids) that its parts had. Their entities are numbered in this order.
    saved: IndexMap<&'a str, (), foldhash::fast::RandomState>,
    /// None if its file is gone.
    today: Option<Arc<Prefab>>,
    /// For each of today's parts, its place among the saved ones.
    places: Vec<Option<u32>>,
}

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
            let is_scene = record.table()?.get("scene").is_some();
            layouts.insert(name, layout(world, &mut plan, path, parts.get(name).copied(), is_scene)?);
        }
        count += layouts[name].saved.len();
        if count > MOST_IDS {
            return Err(too_many(path));
        }
    }
    plan.ids = Ids::new(count);
    plan.entities.reserve(records.len());
    read_head(&mut plan, document, &["prefabs", "systems"], true)?;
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
                first += layout.saved.len() as Id;
            }
            None => {
                let base = Base { components: &Components::default(), relink: &Value::clone };
                let mut entity = NewEntity { id: first, ..NewEntity::default() };
                read_entity(world, &mut plan, table.entries().iter(), base, &mut entity)?;
                plan.entities.push(entity);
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

/// A prefab that is gone is dropped. With no scene there would be no game, and a wrong file may yet be mended.
fn layout<'a>(
    world: &mut World,
    plan: &mut Plan,
    path: &files::Value,
    parts: Option<&'a files::Value>,
    is_scene: bool,
) -> Result<Layout<'a>> {
    let saved: IndexMap<_, _, _> = match parts {
        Some(parts) => parts.items().iter().map(|id| Ok((id.text()?, ()))).collect::<Result<_>>()?,
        None => [("", ())].into_iter().collect(),
    };
    let file = FilePath::of(path.text()?);
    let today = match (world.template(&file), world.is_lenient()) {
        (Ok(prefab), _) => Some(prefab),
        // A tool does not know where the game's files are.
        (Err(_), true) => None,
        (Err(error), _) if is_scene || world.files.open(&file).is_ok() => return Err(error),
        (Err(error), _) => {
            plan.lose(path.error(format!("{error}\n  what the save has of it is dropped")));
            None
        }
    };
    let place = |id: &String| saved.get_index_of(id.as_str()).map(|place| place as u32);
    Ok(Layout {
        places: today.iter().flat_map(|prefab| prefab.ids.iter().map(place)).collect(),
        saved,
        today,
    })
}

/// Turns the links of a prefab into those of a plan.
fn relinked(value: &Value, prefab: &Prefab, members: &[Id]) -> Value {
    value.relinked(|link| {
        Some(Link::stand_in(members[(*prefab.targets.get(link.id() as usize)?)? as usize] as usize))
    })
}

fn read_instance(
    world: &World,
    plan: &mut Plan,
    record: &files::Table,
    layout: &Layout<'_>,
    first: Id,
) -> Result<()> {
    let Some(prefab) = &layout.today else { return Ok(()) };
    let members =
        layout.places.iter().map(|place| place.map_or_else(|| plan.ids.fresh(), |place| first + place));
    let mut instance = NewInstance {
        prefab: Arc::clone(prefab),
        members: members.collect(),
        pinned: SmallVec::new(),
        is_scene: false,
    };
    // For each part, whether it is there, as far as the save says so, and what the save has for it.
    let mut parts = SmallVec::<[(Option<bool>, &[Entry]); 1]>::from_elem((None, &[]), prefab.len());
    parts[0].1 = record.entries();
    for Entry { key, value, .. } in record.entries() {
        match key.as_str() {
            "scene" => instance.is_scene = value.flag()?,
            "gone" => {
                for id in value.items() {
                    prefab
                        .ids
                        .get_index_of(id.text()?)
                        .into_iter()
                        .for_each(|part| parts[part].0 = Some(false));
                }
            }
            "pinned" => {
                for pin in value.items() {
                    let (part, field) = pin.text()?.rsplit_once('/').unwrap_or(("", pin.text()?));
                    let part = if part.is_empty() { Some(0) } else { prefab.ids.get_index_of(part) };
                    instance
                        .pinned
                        .extend(part.map(|part| part as u32).zip(world.registry.field(field).ok()));
                }
            }
            "parts" => {
                for Entry { key, location, value, .. } in value.table()?.entries() {
                    match prefab.ids.get_index_of(key).filter(|&part| part > 0) {
                        Some(part) => parts[part] = (Some(true), value.table()?.entries()),
                        None => plan.lose(location.error(format!(
                            "`{}` has no `{key}` any more, so what the save has of it is dropped",
                            prefab.path
                        ))),
                    }
                }
            }
            _ => {}
        }
    }
    for (part, above) in prefab.parents.iter().enumerate() {
        let is_there =
            parts[part].0.unwrap_or_else(|| above.is_none_or(|above| parts[above as usize].0 == Some(true)));
        parts[part].0 = Some(is_there);
        if is_there {
            let mut entity = NewEntity {
                id: instance.members[part],
                member: Some((plan.instances.len(), part as u32)),
                is_new: layout.places[part].is_none(),
                parent: above.map(|above| instance.members[above as usize]),
                ..NewEntity::default()
            };
            let relink = &|value: &Value| relinked(value, prefab, &instance.members);
            let base = Base { components: &prefab.template.parts[part].components, relink };
            let is_own = |entry: &&Entry| {
                !matches!(entry.key.as_str(), "prefab" | "scene" | "gone" | "pinned" | "parts")
            };
            read_entity(world, plan, parts[part].1.iter().filter(is_own), base, &mut entity)?;
            plan.entities.push(entity);
        }
    }
    plan.instances.push(instance);
    Ok(())
}

fn read_entity<'a>(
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

fn unknown_key(Entry { key, location, .. }: &Entry) -> crate::Error {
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
            Base { components: &components, relink: &Value::clone },
            &mut steps,
        )? {
            return Err(unknown_key(entry));
        }
    }
    plan.singletons = steps;
    Ok(())
}
