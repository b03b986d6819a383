//! The two kinds of field that mean something else in each file.

use std::fmt;
use std::path::Path;

use hecs::Entity;
use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use smol_str::SmolStr;

pub(super) const LINK: &str = "$patchlight::Link";
pub(super) const PATH: &str = "$patchlight::FilePath";

/// A field that refers to an entity, or to none. Each instance of a prefab, and each load of a save, gets its own.
///
/// Files write it as `"@door"` or `"@door/hinge"`, from the file's root entity, which is `"@."`. `"@"` is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Link(Option<Entity>);

impl Link {
    /// To no entity.
    pub const NONE: Self = Self(None);

    /// The entity, which may have been despawned since.
    pub fn get(self) -> Option<Entity> {
        self.0
    }

    /// Stands for the entry of a list, until the entities exist.
    pub(crate) fn stand_in(index: usize) -> Entity {
        Entity::from_bits(1 << 32 | index as u64).unwrap_or(Entity::DANGLING)
    }
}

impl From<Entity> for Link {
    fn from(entity: Entity) -> Self {
        Self(Some(entity))
    }
}

impl From<Option<Entity>> for Link {
    fn from(entity: Option<Entity>) -> Self {
        Self(entity)
    }
}

impl Serialize for Link {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(LINK, &self.0.map_or(0, |entity| entity.to_bits().get()))
    }
}

impl<'de> Deserialize<'de> for Link {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bits: Option<u64> = deserializer.deserialize_newtype_struct(LINK, Inside::new("an entity"))?;
        Ok(Self(bits.and_then(Entity::from_bits)))
    }
}

/// A field that names a file, from the root of the world's files. A prefab writes it relative to itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FilePath(SmolStr);

impl FilePath {
    /// With forward slashes. It is empty if it names no file.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it names no file.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn of(path: impl AsRef<Path>) -> Self {
        Self(patchlight_files::resolve("", path).to_string_lossy().replace('\\', "/").into())
    }

    pub(crate) fn has_extension(&self, wanted: &str) -> bool {
        Path::new(self.as_str()).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
    }
}

impl From<&str> for FilePath {
    fn from(path: &str) -> Self {
        Self::of(path)
    }
}

impl AsRef<Path> for FilePath {
    fn as_ref(&self) -> &Path {
        Path::new(self.as_str())
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Serialize for FilePath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(PATH, self.as_str())
    }
}

impl<'de> Deserialize<'de> for FilePath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer
            .deserialize_newtype_struct(PATH, Inside::<String>::new("a path"))
            .map(|it| Self(it.into()))
    }
}

/// Reads what a newtype holds.
struct Inside<T>(&'static str, std::marker::PhantomData<T>);

impl<T> Inside<T> {
    fn new(what: &'static str) -> Self {
        Self(what, std::marker::PhantomData)
    }
}

impl<'de, T: de::Deserialize<'de>> Visitor<'de> for Inside<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<T, D::Error> {
        T::deserialize(inner)
    }
}
