//! The contacts that a save holds, so that none starts a second time.

use std::sync::Arc;

use foldhash::fast::FixedState;
use hecs::Entity;
use indexmap::IndexMap;

use super::simulation::{Simulation, Tag};
use crate::{Link, Meta, Result, Value, World};

/// An entity, its collider's name, and whether that is a trigger.
type Side = (Link, String, bool);
/// Two colliders, each by its entity and name, in order.
type Key = [(Entity, String); 2];

/// Those of a save that the engine has yet to find again. A map has many colliders of one name, so a pair may be there twice.
#[derive(Default)]
pub(super) struct Resumed(IndexMap<Key, Vec<[Arc<Tag>; 2]>, FixedState>);

fn key(tags: [&Arc<Tag>; 2]) -> Key {
    let mut key = tags.map(|tag| (tag.entity, tag.name.clone()));
    key.sort();
    key
}

pub(super) fn save(world: &World) -> Result<Value> {
    let side = |tag: &Tag| {
        Some((world.get::<Meta>(tag.entity)?.serial, tag.name.clone(), tag.is_trigger, tag.entity))
    };
    let pairs = world.systems.get::<Simulation>().contacts.tags().filter_map(|[one, other]| {
        let mut pair = [side(one)?, side(other)?];
        pair.sort();
        Some(pair)
    });
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort();
    let side = |(_, name, is_trigger, entity): (u64, String, bool, Entity)| -> Side {
        (entity.into(), name, is_trigger)
    };
    Value::new((!pairs.is_empty()).then(|| Vec::from_iter(pairs.into_iter().map(|pair| pair.map(side)))))
}

impl Resumed {
    pub fn read(saved: &Value) -> Result<Self> {
        let mut resumed = Self::default();
        for pair in saved.to::<Option<Vec<[Side; 2]>>>()?.unwrap_or_default() {
            let tags = pair.map(|(link, name, is_trigger)| {
                Arc::new(Tag {
                    entity: link.get().unwrap_or(Entity::DANGLING),
                    name,
                    event: None,
                    is_trigger,
                })
            });
            resumed.0.entry(key(tags.each_ref())).or_default().push(tags);
        }
        Ok(resumed)
    }

    pub fn tags(&self) -> impl Iterator<Item = &[Arc<Tag>; 2]> {
        self.0.values().flatten()
    }

    /// Says whether these two touched when the game was saved.
    pub fn take(&mut self, tags: [&Arc<Tag>; 2]) -> bool {
        !self.0.is_empty() && self.0.get_mut(&key(tags)).and_then(Vec::pop).is_some()
    }

    /// Those that a tick has not found. A paused character feels nothing until it walks again, so its contacts wait.
    pub fn take_parted(&mut self, world: &World) -> Vec<[Arc<Tag>; 2]> {
        let is_paused = |entity| {
            world.ecs.satisfies::<&super::Character>(entity)
                && world.get::<Meta>(entity).is_some_and(|meta| meta.is_shown() && !meta.is_active())
        };
        let waits = |key: &[(Entity, String); 2]| {
            key.iter().any(|side| is_paused(side.0)) && key.iter().all(|side| world.contains(side.0))
        };
        self.0.extract_if(.., |key, _| !waits(key)).flat_map(|(_, tags)| tags).collect()
    }
}
