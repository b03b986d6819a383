//! Prefabs and scenes: files that say what entities to make.

mod instance;
mod live;
mod maps;
#[cfg(feature = "inspector")]
mod overriding;
mod reading;
mod template;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec2;
use hecs::Entity;
use serde::Serialize;

pub(crate) use self::instance::Instance;
#[cfg(feature = "inspector")]
pub(crate) use self::overriding::Override;
pub(crate) use self::template::Template;
use crate::{Error, FilePath, Result, Value, World};

#[derive(Default)]
pub(crate) struct Templates {
    ready: BTreeMap<FilePath, Arc<Template>>,
    /// The files that are being read inside each other, each with its identity.
    open: Vec<(FilePath, PathBuf)>,
    /// The bytes that have been made for those, whether or not they were kept.
    made: usize,
    /// While files are being checked, what they are warned of.
    pub checking: Option<Checking>,
}

#[derive(Default)]
pub(crate) struct Checking {
    pub warnings: Vec<Error>,
    /// Whether a component that is not registered may be one of the game's.
    pub is_lenient: bool,
}

impl Templates {
    pub fn checking(is_lenient: bool) -> Self {
        Self { checking: Some(Checking { warnings: Vec::new(), is_lenient }), ..Self::default() }
    }
}

/// An instance of a prefab in the making: see [`World::prefab`].
#[derive(Debug)]
#[must_use = "nothing is made until `spawn` is called"]
pub struct Spawn<'a> {
    world: &'a mut World,
    path: FilePath,
    parent: Option<Entity>,
    name: Option<String>,
    overrides: Result<Vec<(String, Value)>>,
}

impl Spawn<'_> {
    /// Sets its position, within its parent if it has one.
    pub fn at(self, position: impl Into<Vec2>) -> Self {
        self.set("transform.position", position.into())
    }

    /// Puts it under an entity.
    pub fn under(self, parent: Entity) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Names it, in place of the name of its file.
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Overrides a field, such as `health.max`, or `wing/sprite.tint` of its child `wing`. No edit of the prefab changes that.
    pub fn set(self, path: &str, value: impl Serialize) -> Self {
        let overrides = self.overrides.and_then(|mut overrides| {
            overrides.push((path.into(), Value::new(value)?));
            Ok(overrides)
        });
        Self { overrides, ..self }
    }

    /// Makes the entities, and gives the root. If anything is wrong, it makes none.
    pub fn spawn(self) -> Result<Entity> {
        let template = self.world.template(&self.path)?;
        let root = self.world.instantiate(&self.path, &template, self.parent, self.overrides?)?;
        self.name.map_or(Ok(()), |name| self.world.set_name(root, &name)).map(|()| root)
    }
}

impl World {
    /// Starts an instance of a prefab, a scene, or a Tiled map with its objects. The file is read once.
    pub fn prefab(&mut self, path: impl AsRef<Path>) -> Spawn<'_> {
        Spawn { world: self, path: FilePath::of(path), parent: None, name: None, overrides: Ok(Vec::new()) }
    }

    /// Something that is likely a mistake, and stops nothing.
    pub(crate) fn warn(&mut self, warning: Error) {
        match &mut self.templates.checking {
            Some(checking) if checking.warnings.contains(&warning) => {}
            Some(checking) => checking.warnings.push(warning),
            None => patchlight_files::report!(warn, "{warning}"),
        }
    }
}
