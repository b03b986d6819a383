//! The entities that players see.

mod survey;
mod view;

use std::collections::BTreeMap;
use std::fmt;

use self::survey::Sight;
pub(super) use self::survey::{Found, Survey};
pub(super) use self::view::View;
use crate::{EntityId, State, delta};

/// The entities of a room, each with the state that its players see. What has changed is sent after each tick.
pub struct World<S> {
    entities: BTreeMap<EntityId, Entity<S>>,
    last_id: u32,
}

struct Entity<S> {
    state: S,
    may_have_changed: bool,
    /// The state as it was last surveyed, how often that has changed, and the patch from the one before.
    bytes: Vec<u8>,
    version: u64,
    patch: Option<Vec<u8>>,
}

impl<S: State> World<S> {
    pub(super) fn new() -> Self {
        Self { entities: BTreeMap::new(), last_id: 0 }
    }

    /// Adds an entity. An id is used again only after four billion others.
    pub fn spawn(&mut self, state: S) -> EntityId {
        let id = loop {
            self.last_id = self.last_id.checked_add(1).unwrap_or(1);
            if !self.entities.contains_key(&EntityId(self.last_id)) {
                break EntityId(self.last_id);
            }
        };
        self.entities
            .insert(id, Entity { state, may_have_changed: true, bytes: Vec::new(), version: 0, patch: None });
        id
    }

    /// Removes an entity, and returns its state.
    pub fn despawn(&mut self, entity: EntityId) -> Option<S> {
        self.entities.remove(&entity).map(|entity| entity.state)
    }

    /// An entity's state.
    pub fn get(&self, entity: EntityId) -> Option<&S> {
        self.entities.get(&entity).map(|entity| &entity.state)
    }

    /// The same, to change.
    pub fn get_mut(&mut self, entity: EntityId) -> Option<&mut S> {
        self.entities.get_mut(&entity).map(Entity::touch)
    }

    /// All, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (EntityId, &S)> {
        self.entities.iter().map(|(&id, entity)| (id, &entity.state))
    }

    /// The same, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (EntityId, &mut S)> {
        self.entities.iter_mut().map(|(&id, entity)| (id, entity.touch()))
    }

    /// Encodes and compares each changed state once, however many players see it.
    pub(super) fn survey(&mut self, view_distance: f32) -> Survey<'_> {
        for (id, entity) in self.entities.iter_mut().filter(|(_, entity)| entity.may_have_changed) {
            let bytes = entity.state.encode();
            entity.may_have_changed = false;
            if bytes.len() > usize::from(u16::MAX) {
                patchlight_files::report!(
                    error,
                    "the state of {id:?} has {} bytes, and is not sent; the limit is 65,535",
                    bytes.len()
                );
            } else if bytes != entity.bytes || entity.version == 0 {
                entity.patch = delta::patch(&entity.bytes, &bytes);
                (entity.bytes, entity.version) = (bytes, entity.version + 1);
            }
        }
        let sights = self.entities.iter().filter(|(_, entity)| entity.version > 0).map(|(&id, entity)| {
            let (bytes, patch) = (&entity.bytes[..], entity.patch.as_deref());
            Sight { id, position: entity.state.position(), version: entity.version, bytes, patch }
        });
        Survey::new(sights.collect(), view_distance)
    }
}

impl<S> Entity<S> {
    fn touch(&mut self) -> &mut S {
        self.may_have_changed = true;
        &mut self.state
    }
}

impl<S: fmt::Debug> fmt::Debug for World<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.entities.iter().map(|(id, entity)| (id.0, &entity.state))).finish()
    }
}
