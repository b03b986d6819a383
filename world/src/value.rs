//! The one form in which files, scripts, animation and inspectors see any component.

mod decode;
mod encode;
mod handles;
mod mistake;
mod paths;
mod serial;
mod size;
mod toml;

use std::collections::BTreeMap;
use std::fmt;

use hecs::Entity;
use patchlight_files::Location;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::handles::{FilePath, Link};
pub(crate) use self::mistake::Mistake;
pub(crate) use self::size::size_of_entries;
pub(crate) use self::toml::{Reading, write_key};
use crate::{Error, Result};

pub(crate) type Entries = BTreeMap<String, Value>;

/// Any data that serde can write, for code that does not know its type. It prints as TOML.
///
/// ```
/// # use patchlight_world::{*, glam::vec2};
/// let value = Value::new(Transform::at([3.0, 4.0]))?;
/// assert_eq!(value.get("position.y").and_then(|y| y.as_number()), Some(4.0));
/// assert_eq!(value.to::<Transform>()?.position, vec2(3.0, 4.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Value {
    pub(crate) kind: Kind,
    pub(crate) origin: Origin,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) enum Kind {
    #[default]
    Nothing,
    Flag(bool),
    Whole(i64),
    Single(f32),
    Number(f64),
    Text(String),
    /// From the root of the files.
    Path(String),
    Vector([f64; 2]),
    Link(Entity),
    List(Vec<Value>),
    Table(Entries),
    /// A variant of an enum, as a table with one key. Another key replaces it.
    Choice(Entries),
}

/// Who wrote a value. That gives an error its place, and a path its meaning.
#[derive(Clone, Default)]
pub(crate) enum Origin {
    #[default]
    Code,
    /// From code, for a table whose keys are data, and not the fields of a struct.
    Map,
    /// Its paths may not leave the root.
    Script,
    /// Its paths start at the file.
    File(Location),
    Save(Location),
}

impl Value {
    /// Takes a value apart.
    pub fn new(value: impl Serialize) -> Result<Self> {
        Ok(value.serialize(encode::Encoder)?)
    }

    /// Puts it together as a type. A whole number serves for a decimal, and an option's name ignores letter case.
    pub fn to<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(self.decode()?)
    }

    /// Whether it stands for `None`, `()` or Lua's `nil`.
    pub fn is_nothing(&self) -> bool {
        matches!(self.kind, Kind::Nothing)
    }

    /// The number, whole or decimal.
    pub fn as_number(&self) -> Option<f64> {
        match self.kind {
            Kind::Whole(whole) => Some(whole as f64),
            Kind::Single(number) => Some(number.into()),
            Kind::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The text, the path, or the name of the option.
    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) | Kind::Path(text) => Some(text),
            _ => None,
        }
    }

    /// The names of its parts, for [`get`](Self::get): the keys of a table, `0`, `1` and so on, or `x` and `y`.
    pub fn keys(&self) -> Vec<String> {
        match &self.kind {
            Kind::Table(entries) | Kind::Choice(entries) => entries.keys().cloned().collect(),
            Kind::List(items) => (0..items.len()).map(|index| index.to_string()).collect(),
            Kind::Vector(_) => vec!["x".into(), "y".into()],
            _ => Vec::new(),
        }
    }

    pub(crate) fn decode<T: DeserializeOwned>(&self) -> Result<T, Mistake> {
        T::deserialize(decode::Decoder(self)).map_err(|mistake| mistake.or_at(self))
    }

    pub(crate) fn entries(&self) -> Option<&Entries> {
        match &self.kind {
            Kind::Table(entries) | Kind::Choice(entries) => Some(entries),
            _ => None,
        }
    }

    pub(crate) fn table(&self) -> Result<&Entries> {
        self.entries().ok_or_else(|| self.error(format!("expected a table, found {}", self.sort())))
    }

    pub(crate) fn location(&self) -> Option<&Location> {
        match &self.origin {
            Origin::File(location) | Origin::Save(location) => Some(location),
            Origin::Code | Origin::Map | Origin::Script => None,
        }
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        self.blame(Error::new(message))
    }

    pub(crate) fn blame(&self, error: Error) -> Error {
        match self.location() {
            Some(location) => error.or_at(location),
            None => error,
        }
    }

    /// What errors call it.
    pub(crate) fn sort(&self) -> &'static str {
        match self.kind {
            Kind::Nothing => "nothing",
            Kind::Flag(_) => "true or false",
            Kind::Whole(_) | Kind::Single(_) | Kind::Number(_) => "a number",
            Kind::Text(_) | Kind::Path(_) => "text",
            Kind::Vector(_) => "a vector",
            Kind::Link(_) => "an entity",
            Kind::List(_) => "a list",
            Kind::Table(_) | Kind::Choice(_) => "a table",
        }
    }

    /// Visits it and all that it holds, the parts first.
    pub(crate) fn walk(&mut self, visit: &mut impl FnMut(&mut Kind)) {
        match &mut self.kind {
            Kind::List(items) => items.iter_mut().for_each(|item| item.walk(visit)),
            Kind::Table(entries) | Kind::Choice(entries) => {
                entries.values_mut().for_each(|part| part.walk(visit))
            }
            _ => {}
        }
        visit(&mut self.kind);
    }

    /// Whether it, or anything that it holds, passes a test.
    pub(crate) fn any(&self, test: &impl Fn(&Kind) -> bool) -> bool {
        test(&self.kind)
            || match &self.kind {
                Kind::List(items) => items.iter().any(|item| item.any(test)),
                Kind::Table(entries) | Kind::Choice(entries) => entries.values().any(|part| part.any(test)),
                _ => false,
            }
    }

    /// With all of it marked as a script's, so that its paths may not leave the root.
    pub(crate) fn confined(mut self) -> Self {
        self.origin = Origin::Script;
        self.walk(&mut |kind| match kind {
            Kind::List(items) => items.iter_mut().for_each(|item| item.origin = Origin::Script),
            Kind::Table(entries) | Kind::Choice(entries) => {
                entries.values_mut().for_each(|part| part.origin = Origin::Script)
            }
            _ => {}
        });
        self
    }

    /// A copy whose links lead to other entities, or to nothing.
    pub(crate) fn relinked(&self, map: impl Fn(Entity) -> Option<Entity>) -> Self {
        let mut copy = self.clone();
        copy.walk(&mut |kind| {
            if let Kind::Link(entity) = *kind {
                *kind = map(entity).map_or(Kind::Nothing, Kind::Link);
            }
        });
        copy
    }
}

impl From<Kind> for Value {
    fn from(kind: Kind) -> Self {
        Self { kind, origin: Origin::Code }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind || self.as_number().is_some_and(|number| Some(number) == other.as_number())
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
