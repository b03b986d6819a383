//! The core: entities with names, parents and registered components. It knows no dimension, and none of the systems.

mod children;
mod entities;
mod fields;
mod hierarchy;
mod meta;
mod names;
mod reports;
mod scenes;
mod tick;
mod work;

use std::any::TypeId;
use std::fmt;

use hecs::Entity;
use patchlight_files::Files;

use self::entities::Entities;
pub(crate) use self::entities::gone;
pub use self::fields::{Holder, Singletons};
pub use self::meta::{EntityState, Meta};
pub(crate) use self::names::Name;
use self::reports::Reports;
use self::tick::Clock;
pub(crate) use self::work::Work;
use crate::event::Events;
use crate::prefab::{Instances, Templates};
use crate::registry::Registry;
use crate::system::Systems;
use crate::table::Tables;
use crate::{Component, Result};

/// Entities, and the [systems](crate::System) that move them. See the [crate's page](crate) for a tour.
pub struct World {
    pub(crate) files: Files,
    pub(crate) ecs: hecs::World,
    /// Its one entity has the singletons as components.
    pub(crate) singletons: (hecs::World, Entity),
    pub(crate) kept_singletons: Vec<TypeId>,
    pub(crate) entities: Entities,
    pub(crate) registry: Registry,
    pub(crate) systems: Systems,
    pub(crate) clock: Clock,
    pub(crate) events: Events,
    pub(crate) templates: Templates,
    pub(crate) instances: Instances,
    pub(crate) tables: Tables,
    reports: Reports,
    /// Only while a caller that has to pay for it, such as a script, has the world do something.
    pub(crate) work: Option<Work>,
}

impl World {
    /// With no system and no component.
    pub(crate) fn bare(files: &Files) -> Self {
        let mut singletons = hecs::World::new();
        let holder = singletons.spawn(());
        Self {
            files: files.fork(),
            ecs: hecs::World::new(),
            singletons: (singletons, holder),
            kept_singletons: Vec::new(),
            entities: Entities::default(),
            registry: Registry::default(),
            systems: Systems::default(),
            clock: Clock::default(),
            events: Events::default(),
            templates: Templates::default(),
            instances: Instances::default(),
            tables: Tables::default(),
            reports: Reports::default(),
            work: None,
        }
    }

    /// Gives a component its name. Prefabs, saves, fields, tracks and scripts then know it, also as a singleton.
    ///
    /// What a file leaves out comes from its `Default`.
    pub fn register<T: Component>(&mut self, name: &str) -> Result<()> {
        self.registry.add::<T>(name, |_| {})
    }

    /// Its files, which list all that it has read, for a watcher.
    pub fn files(&self) -> &Files {
        &self.files
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("entities", &self.len())
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
