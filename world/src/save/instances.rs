//! Reading an instance, whose prefab may have changed since the save.

use std::sync::Arc;

use indexmap::IndexSet;
use patchlight_files::{self as files, Entry};
use smallvec::SmallVec;

use super::components::Base;
use super::entities::{read_alone, read_entity};
use super::plan::{Id, NewEntity, NewInstance, Plan};
use crate::prefab::Prefab;
use crate::{Error, FilePath, Link, Result, Value, World};

/// A prefab as the save knew it, and as it is today.
pub(super) struct Layout<'a> {
    /// The [ids](Prefab::ids) that its parts had. Their entities are numbered in this order.
    saved: IndexSet<&'a str, foldhash::fast::RandomState>,
    /// An error if its file is gone.
    today: Result<Arc<Prefab>>,
    /// For each of today's parts, its place among the saved ones.
    places: Vec<Option<u32>>,
    /// The report of the file or the parts that are gone.
    loss: Option<Error>,
}

impl<'a> Layout<'a> {
    /// A file that is wrong may yet be mended, so it refuses the save.
    pub fn new(world: &mut World, path: &files::Value, parts: Option<&'a files::Value>) -> Result<Self> {
        let saved: IndexSet<_, _> = match parts {
            Some(parts) => parts.items().iter().map(files::Value::text).collect::<Result<_>>()?,
            None => [""].into_iter().collect(),
        };
        let file = FilePath::of(path.text()?);
        let today = world.template(&file);
        let loss = match &today {
            Ok(prefab) => lost_parts(prefab, saved.iter().copied()),
            // A tool does not know where the game's files are.
            Err(_) if world.is_lenient() => None,
            Err(error) if world.files.open(&file).is_ok() => return Err(error.clone()),
            Err(error) => Some(format!("{error}\n  what the save has of it is dropped")),
        };
        let place = |id: &String| saved.get_index_of(id.as_str()).map(|place| place as u32);
        let places = today.iter().flat_map(|prefab| prefab.ids.iter().map(place)).collect();
        Ok(Self { places, saved, today, loss: loss.map(|message| path.error(message)) })
    }

    pub fn len(&self) -> usize {
        self.saved.len()
    }

    fn part(&self, id: &str) -> Option<usize> {
        self.today.as_ref().ok()?.ids.get_index_of(id)
    }
}

fn lost_parts<'a>(prefab: &Prefab, ids: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut lost = ids.filter(|id| !prefab.ids.contains(*id));
    let named = Vec::from_iter(lost.by_ref().take(5)).join("`, `");
    let others =
        Some(lost.count()).filter(|&count| count > 0).map_or(String::new(), |it| format!(" or {it} others"));
    (!named.is_empty()).then(|| {
        format!(
            "`{}` has no `{named}`{others} any more, so what the save has of that is dropped",
            prefab.path
        )
    })
}

/// Turns the links of a prefab into those of a plan.
pub(super) fn relinked(value: &Value, prefab: &Prefab, members: &[Id]) -> Value {
    value.relinked(|link| {
        Some(Link::stand_in(members[(*prefab.targets.get(link.id() as usize)?)? as usize] as usize))
    })
}

pub(super) fn read_instance(
    world: &World,
    plan: &mut Plan,
    record: &files::Table,
    layout: &Layout<'_>,
    first: Id,
) -> Result<()> {
    let is_scene = record.get("scene").map(files::Value::flag).transpose()?.unwrap_or(false);
    let gone = record.get("gone").map_or(&[][..], files::Value::items);
    let has_ended = is_scene && gone.iter().any(|id| id.text().is_ok_and(str::is_empty));
    match (&layout.today, &layout.loss) {
        (_, None) => {}
        _ if has_ended => read_orphans(world, plan, record, layout, first)?,
        // With no scene there would be no game.
        (Err(error), _) if is_scene => return Err(error.clone()),
        (_, Some(loss)) => plan.lose(loss.clone()),
    }
    let Ok(prefab) = &layout.today else { return Ok(()) };
    let members =
        layout.places.iter().map(|place| place.map_or_else(|| plan.ids.fresh(), |place| first + place));
    let mut instance = NewInstance {
        prefab: Arc::clone(prefab),
        members: members.collect(),
        pinned: SmallVec::new(),
        is_scene,
    };
    for pin in record.get("pinned").map_or(&[][..], files::Value::items) {
        let (part, field) = pin.text()?.rsplit_once('/').unwrap_or(("", pin.text()?));
        let part = if part.is_empty() { Some(0) } else { layout.part(part) };
        instance.pinned.extend(part.map(|part| part as u32).zip(plan.pinned_field(world, field)));
    }
    // For each part, whether it is there, as far as the save says so, and what the save has for it.
    let mut parts = SmallVec::<[(Option<bool>, &[Entry]); 1]>::from_elem((None, &[]), prefab.len());
    parts[0].1 = record.entries();
    for id in gone {
        if let Some(part) = layout.part(id.text()?) {
            parts[part].0 = Some(false);
        }
    }
    for Entry { key, value, .. } in record.section("parts")? {
        if let Some(part) = layout.part(key).filter(|&part| part > 0) {
            parts[part] = (Some(true), value.table()?.entries());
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
            let base =
                Base { components: &prefab.template.parts[part].components, relink, has_defaults: false };
            let is_own = |entry: &&Entry| {
                !matches!(entry.key.as_str(), "prefab" | "scene" | "gone" | "pinned" | "parts" | "alone")
            };
            read_entity(world, plan, parts[part].1.iter().filter(is_own), base, &mut entity)?;
            plan.entities.push(entity);
        }
    }
    plan.instances.push(instance);
    Ok(())
}

/// The entities that have outlasted a scene which no longer has them. What a kept entity itself has lost stays lost.
fn read_orphans(
    world: &World,
    plan: &mut Plan,
    record: &files::Table,
    layout: &Layout<'_>,
    first: Id,
) -> Result<()> {
    let (living, mut dropped) = (record.section("parts")?, Vec::new());
    let known =
        foldhash::HashSet::from_iter(living.iter().map(|it| &*it.key).filter(|id| layout.part(id).is_some()));
    for Entry { key, value, .. } in living.iter().filter(|it| !known.contains(&*it.key)) {
        let is_under_known = key.match_indices('/').any(|(end, _)| known.contains(&key[..end]));
        match value.table()?.get("alone").zip(layout.saved.get_index_of(&**key)) {
            Some((alone, place)) if !is_under_known => {
                read_alone(world, plan, alone.table()?, first + place as Id)?
            }
            _ => dropped.push(&**key),
        }
    }
    if let Some(message) = layout.today.as_ref().ok().and_then(|it| lost_parts(it, dropped.into_iter())) {
        plan.lose(record.location().error(message));
    }
    Ok(())
}
