//! What every entity has.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::children::Children;
use super::names::Name;
use crate::prefab::Membership;
use crate::system::SystemSet;

/// How much an entity does. Those under it do no more than it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EntityState {
    /// It ticks and is drawn.
    #[default]
    Active,
    /// It is drawn, and its body stands still and is solid. Its behaviours, script, waits and animation rest.
    Paused,
    /// As paused, but it is not drawn, and nothing meets its body.
    Hidden,
}

/// An entity's name, parent and state. Queries can read it, and the [`World`](crate::World) changes it.
#[derive(Debug, Default)]
pub struct Meta {
    /// Its age: a later entity has a higher one.
    pub(crate) serial: u64,
    pub(crate) name: Name,
    pub(crate) parent: Option<Entity>,
    /// Its index in its parent's children.
    pub(super) slot: u32,
    pub(super) children: Option<Box<Children>>,
    pub(crate) own_state: EntityState,
    pub(super) state: EntityState,
    pub(crate) is_doomed: bool,
    pub(crate) is_kept: bool,
    pub(crate) is_from_save: bool,
    /// Those that have owned one of its components.
    pub(crate) systems: SystemSet,
    /// The instance of a prefab that it was made for.
    pub(crate) membership: Option<Membership>,
}

impl Meta {
    #[inline]
    pub(crate) fn of_member(
        name: Name,
        parent: Option<Entity>,
        own_state: EntityState,
        systems: SystemSet,
        membership: Membership,
    ) -> Self {
        Self { name, parent, own_state, systems, membership: Some(membership), ..Self::default() }
    }

    /// Its name, which may be empty, and which others may have too.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// The entity that it moves and ends with.
    pub fn parent(&self) -> Option<Entity> {
        self.parent
    }

    /// Those whose parent it is.
    pub fn children(&self) -> &[Entity] {
        self.children.as_deref().map_or(&[], Children::as_slice)
    }

    #[inline]
    pub(crate) fn has_children(&self) -> bool {
        self.children.is_some()
    }

    /// Its state as it was set.
    pub fn own_state(&self) -> EntityState {
        self.own_state
    }

    /// Its state, given those of the entities above it.
    pub fn state(&self) -> EntityState {
        self.state
    }

    /// Whether it was made by [`World::restore`](crate::World::restore), and was there when the game was saved.
    pub fn is_from_save(&self) -> bool {
        self.is_from_save
    }

    /// Whether it ticks.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.state == EntityState::Active && !self.is_doomed
    }

    #[inline]
    pub(crate) fn is_shown(&self) -> bool {
        self.state != EntityState::Hidden && !self.is_doomed
    }
}
