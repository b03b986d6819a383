//! Prefabs and scenes: files that say what entities to make.

mod compiled;
mod components;
mod instance;
mod live;
#[cfg(feature = "inspector")]
mod overriding;
mod reading;
mod spawning;
mod template;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use hecs::Entity;
use serde::Serialize;
use smallvec::SmallVec;

pub(crate) use self::compiled::Prefab;
pub(crate) use self::components::{Components, Stored};
pub(crate) use self::instance::{Instance, Instances, Membership};
#[cfg(feature = "inspector")]
pub(crate) use self::overriding::Override;
pub(crate) use self::template::Template;
use crate::check::Checking;
use crate::registry::Field;
use crate::world::Name;
use crate::{Error, FilePath, Result, Value, World};

/// Makes a template of a file that is not TOML, given its path and the name for its root.
pub(crate) type Reader = fn(&mut World, &FilePath, &str) -> Result<Template>;

#[derive(Default)]
pub(crate) struct Templates {
    ready: HashMap<FilePath, Arc<Prefab>>,
    /// Those that have been spawned, by their paths as the game has spelled them.
    spelled: HashMap<OsString, Arc<Prefab>>,
    /// By a file's extension.
    pub readers: Vec<(&'static str, Reader)>,
    /// The files that are being read inside each other, each with its identity.
    open: Vec<(FilePath, PathBuf)>,
    /// The bytes that have been made for those, whether or not they were kept.
    made: usize,
    /// Only while files are being checked.
    pub checking: Option<Checking>,
}

impl Templates {
    /// With the same readers, and nothing read yet.
    pub fn for_checking(&self, checking: Checking) -> Self {
        Self { checking: Some(checking), readers: self.readers.clone(), ..Self::default() }
    }
}

/// A value for a field of one part.
pub(crate) struct Given {
    part: u32,
    field: Arc<Field>,
    value: Value,
}

/// An instance of a prefab in the making: see [`World::prefab`].
#[must_use = "nothing is made until `spawn` is called"]
pub struct Spawn<'a> {
    world: &'a mut World,
    /// Or else the first thing that went wrong.
    prefab: Result<Arc<Prefab>, Box<Error>>,
    parent: Option<Entity>,
    name: Option<Name>,
    overrides: SmallVec<[Given; 1]>,
}

impl Spawn<'_> {
    /// Puts it under an entity.
    pub fn under(mut self, parent: Entity) -> Self {
        self.parent = Some(parent);
        self
    }

    /// Names it, in place of the name of its file.
    pub fn named(mut self, name: &str) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Overrides a field, such as `health.max`, or `wing/sprite.tint` of its child `wing`. No edit of the prefab changes that.
    #[inline]
    pub fn set(self, path: &str, value: impl Serialize) -> Self {
        match Value::new(value) {
            Ok(value) => self.set_value(path, value),
            Err(error) => Self { prefab: self.prefab.and(Err(error.into())), ..self },
        }
    }

    #[inline]
    pub(crate) fn set_value(mut self, path: &str, value: Value) -> Self {
        if let Ok(prefab) = &self.prefab {
            match prefab.resolve(path, &self.world.registry) {
                Ok((part, field)) => self.overrides.push(Given { part, field, value }),
                Err(error) => self.prefab = Err(error.into()),
            }
        }
        self
    }

    /// The same for a field of the root that has been looked up before.
    #[inline]
    pub(crate) fn set_resolved(mut self, field: impl FnOnce(&World) -> Arc<Field>, value: Value) -> Self {
        self.overrides.push(Given { part: 0, field: field(self.world), value });
        self
    }

    /// Makes the entities, and gives the root. If anything is wrong, it makes none.
    #[inline]
    pub fn spawn(mut self) -> Result<Entity> {
        let root =
            self.world.instantiate(self.prefab.map_err(|error| *error)?, self.parent, &mut self.overrides)?;
        self.name.map_or(Ok(()), |name| self.world.set_name(root, name.as_str())).map(|()| root)
    }
}

impl std::fmt::Debug for Spawn<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Spawn").field(&self.prefab.as_ref().map(|prefab| &prefab.path)).finish()
    }
}

impl World {
    /// Starts an instance of a prefab, a scene, or a Tiled map with its objects. The file is read once.
    #[inline]
    pub fn prefab(&mut self, path: impl AsRef<Path>) -> Spawn<'_> {
        let prefab = self.prefab_to_spawn(path.as_ref()).map_err(Box::new);
        Spawn { world: self, prefab, parent: None, name: None, overrides: SmallVec::new() }
    }

    #[inline]
    fn prefab_to_spawn(&mut self, path: &Path) -> Result<Arc<Prefab>> {
        if let Some(prefab) = self.templates.spelled.get(path.as_os_str()) {
            return Ok(Arc::clone(prefab));
        }
        let prefab = self.template(&FilePath::of(path))?;
        self.templates.spelled.insert(path.into(), Arc::clone(&prefab));
        Ok(prefab)
    }
}
