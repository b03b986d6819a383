//! Letting a track start from where its prefab has the field today.
//!
//! A platform that only its track has moved differs from its prefab, and yet the game has not touched it. So a save lists the tracks that
//! started from their prefab's value, and a restore moves those whose prefab has another by now.

use std::sync::Arc;

use hecs::Entity;

use super::Tracks;
use crate::registry::Field;
use crate::{Link, Meta, Result, Value, World};

/// Entities, each with the name of a track.
pub(super) type Saved = Option<Vec<(Link, String)>>;

/// A track that runs on its own entity.
struct Running {
    name: String,
    field: Arc<Field>,
    start: Value,
}

impl Running {
    /// The path of the field, or of the vector that it is a part of.
    fn place(&self) -> &str {
        let inner = self.field.split().1;
        let outer = self.field.path.strip_suffix(inner).filter(|_| self.field.is_plain());
        outer.map_or(&self.field.path, |outer| outer.trim_end_matches('.'))
    }
}

/// Each with its prefab's value there, unless that is what the entity would have with all its tracks at their starts.
fn running(world: &World, entity: Entity) -> Vec<(Running, Option<Value>)> {
    let Some((tracks, membership)) =
        world.get::<Tracks>(entity).zip(world.get::<Meta>(entity).and_then(|it| it.membership))
    else {
        return Vec::new();
    };
    let own = tracks.iter().filter(|(_, track)| track.playing && track.target.get().is_none());
    let all = Vec::from_iter(own.filter_map(|(name, track)| {
        Some(Running {
            name: name.clone(),
            field: world.registry.field(&track.field).ok()?,
            start: *track.start.clone()?,
        })
    }));
    let given = &world.instances[membership].prefab.template.parts[membership.part as usize].components;
    let compare = |track: &Running| {
        let (component, place) = (&track.field.component, track.place());
        let original = given.get(&component.name).unwrap_or(&component.default);
        let original =
            original.get(place.split_once('.').map_or("", |(_, rest)| rest)).filter(|it| !it.has_links())?;
        let mut at_start = world.value(entity.into(), place).ok()?;
        for other in all.iter().filter(|other| other.place() == place) {
            at_start.set(other.field.path[place.len()..].trim_start_matches('.'), other.start.clone()).ok();
        }
        Some((at_start != original).then_some(original))
    };
    let originals = Vec::from_iter(all.iter().map(compare));
    all.into_iter().zip(originals).filter_map(|(track, original)| Some((track, original?))).collect()
}

pub(super) fn save(world: &World) -> Result<Value> {
    let mut untouched = Vec::new();
    for entity in world.oldest_first::<&Tracks>(|meta| meta.membership.is_some()) {
        let own = running(world, entity).into_iter().filter(|(_, original)| original.is_none());
        untouched.extend(own.map(|(track, _)| (Link::from(entity), track.name)));
    }
    Value::new((!untouched.is_empty()).then_some(untouched))
}

pub(super) fn restore(world: &mut World, saved: Saved) {
    for listed in saved.unwrap_or_default().chunk_by(|one, next| one.0 == next.0) {
        if let Some(entity) = listed[0].0.get() {
            let outcome = follow_prefab(world, entity, |name| listed.iter().any(|it| it.1 == name));
            world.fault_of(entity, outcome);
        }
    }
}

fn follow_prefab(world: &mut World, entity: Entity, is_listed: impl Fn(&str) -> bool) -> Result<()> {
    let own = running(world, entity).into_iter().filter(|(track, _)| is_listed(&track.name));
    let moved = Vec::from_iter(own.filter_map(|(track, original)| Some((track, original?))));
    for (track, original) in &moved {
        world.write_field_quietly(entity.into(), &*world.registry.field(track.place())?, original)?;
    }
    // All take their starts before any moves on.
    let mut values = Vec::new();
    for (Running { name, field, .. }, _) in moved {
        let Some(mut track) = world.get::<Tracks>(entity).and_then(|it| it.get(&name).cloned()) else {
            continue;
        };
        values.push((field, track.start_from_field(world, entity)?));
        world.get_mut::<Tracks>(entity).map(|tracks| tracks.insert(name, track));
    }
    values.iter().try_for_each(|(field, value)| world.write_field_quietly(entity.into(), field, value))
}
