//! The one form in which files, saves and tools see any component, and the ways to reach one field without it.

mod decode;
mod difference;
mod encode;
mod handles;
mod in_place;
mod mistake;
mod paths;
mod pick;
mod serial;
mod size;
mod toml;
mod vector;

use std::collections::BTreeMap;
use std::fmt;

use hecs::Entity;
use patchlight_files::Location;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::decode::Decoding;
pub(crate) use self::encode::Form;
pub use self::handles::{FilePath, Link};
pub(crate) use self::in_place::{Key, keys_in_place, write_in_place};
pub(crate) use self::mistake::{Cause, Mistake, Role};
pub(crate) use self::pick::pick;
pub(crate) use self::toml::{Reading, Writing};
pub(crate) use self::vector::Vector;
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
    Vector(Vector),
    Link(Entity),
    List(Vec<Value>),
    Table(Entries),
    /// A variant of an enum, as a table with one key. Another key replaces it.
    Choice(Entries),
    Rare(Box<Rare>),
    /// In a save: a field that serde has skipped, or an entry that has been taken away.
    Absent,
}

/// What serde can write, and neither TOML nor Lua has a form for.
#[derive(Clone, PartialEq)]
pub(crate) enum Rare {
    /// The digits of a whole number that is beyond an `i64`.
    Wide(String),
    Bytes(Vec<u8>),
    /// `Some` around what would otherwise be read as `None`.
    Some(Value),
    /// A map whose keys are not text, or whose order counts.
    Pairs(Vec<[Value; 2]>),
}

/// Who wrote a value. That gives an error its place, and a path its meaning.
#[derive(Clone, Default)]
pub(crate) enum Origin {
    #[default]
    Code,
    /// The type that it is read as has written it, so a field that the type only writes is no mistake.
    Own,
    /// The same for a map whose keys were whole numbers. Inside a flattened struct, they are only read as such.
    Numbered,
    /// The same for the name of a variant that serde has put among the variant's own fields. They mean nothing without it.
    Tag,
    /// Code that is not trusted, such as a script. Its paths may not leave the root.
    Guest,
    /// Its paths start at the file.
    File(Location),
    Save(Location),
}

impl Value {
    /// Takes a value apart.
    pub fn new(value: impl Serialize) -> Result<Self> {
        Ok(Self::encode(&value, Form::Given)?)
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
    #[inline]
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

    /// The names of its parts, for [`get`](Self::get): the keys of a table, `0`, `1` and so on, or a vector's `x`, `y`, `z` and `w`.
    pub fn keys(&self) -> Vec<String> {
        match &self.kind {
            Kind::Table(entries) | Kind::Choice(entries) => entries.keys().cloned().collect(),
            Kind::List(items) => (0..items.len()).map(|index| index.to_string()).collect(),
            Kind::Vector(vector) => vector.axes().iter().map(|&axis| axis.into()).collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn decode<T: DeserializeOwned>(&self) -> Result<T, Mistake> {
        Decoding::default().decode(self)
    }

    pub(crate) fn encode(value: &(impl Serialize + ?Sized), form: Form) -> Result<Self, Mistake> {
        value.serialize(encode::Encoder::new(form))
    }

    /// The nearest thing to a [rare](Rare) value that a script or a path can take.
    pub(crate) fn simplified(rare: &Rare) -> Self {
        match rare {
            Rare::Wide(digits) => Kind::Text(digits.clone()),
            Rare::Bytes(bytes) => Kind::List(bytes.iter().map(|&it| Kind::Whole(it.into()).into()).collect()),
            Rare::Some(_) => Kind::Nothing,
            Rare::Pairs(pairs) => Kind::List(pairs.iter().map(|it| Kind::List(it.to_vec()).into()).collect()),
        }
        .into()
    }

    /// The values right inside it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Self> {
        let items = match &self.kind {
            Kind::List(items) => &items[..],
            Kind::Rare(rare) => match &**rare {
                Rare::Some(inner) => std::slice::from_ref(inner),
                Rare::Pairs(pairs) => pairs.as_flattened(),
                Rare::Wide(_) | Rare::Bytes(_) => &[],
            },
            _ => &[],
        };
        items.iter().chain(self.entries().into_iter().flat_map(Entries::values))
    }

    pub(crate) fn parts_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let (items, entries): (&mut [Self], _) = match &mut self.kind {
            Kind::List(items) => (items, None),
            Kind::Table(entries) | Kind::Choice(entries) => (&mut [], Some(entries)),
            Kind::Rare(rare) => match &mut **rare {
                Rare::Some(inner) => (std::slice::from_mut(inner), None),
                Rare::Pairs(pairs) => (pairs.as_flattened_mut(), None),
                Rare::Wide(_) | Rare::Bytes(_) => (&mut [], None),
            },
            _ => (&mut [], None),
        };
        items.iter_mut().chain(entries.into_iter().flat_map(Entries::values_mut))
    }

    pub(crate) fn entries_mut(&mut self) -> Option<&mut Entries> {
        match &mut self.kind {
            Kind::Table(entries) | Kind::Choice(entries) => Some(entries),
            _ => None,
        }
    }

    pub(crate) fn entries(&self) -> Option<&Entries> {
        match &self.kind {
            Kind::Table(entries) | Kind::Choice(entries) => Some(entries),
            _ => None,
        }
    }

    #[cfg_attr(not(feature = "lua"), allow(dead_code))]
    pub(crate) fn table(&self) -> Result<&Entries> {
        self.entries().ok_or_else(|| self.error(format!("expected a table, found {}", self.sort())))
    }

    pub(crate) fn is_tag(&self) -> bool {
        matches!(self.origin, Origin::Tag)
    }

    pub(crate) fn location(&self) -> Option<&Location> {
        match &self.origin {
            Origin::File(location) | Origin::Save(location) => Some(location),
            Origin::Code | Origin::Own | Origin::Numbered | Origin::Tag | Origin::Guest => None,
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
        match &self.kind {
            Kind::Nothing | Kind::Absent => "nothing",
            Kind::Rare(rare) => match **rare {
                Rare::Wide(_) => "a number",
                Rare::Bytes(_) => "bytes",
                Rare::Some(_) => "nothing",
                Rare::Pairs(_) => "a table",
            },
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
        for part in self.parts_mut() {
            part.walk(visit);
        }
        visit(&mut self.kind);
    }

    /// Whether it, or anything that it holds, passes a test.
    pub(crate) fn any(&self, test: &impl Fn(&Kind) -> bool) -> bool {
        test(&self.kind) || self.parts().any(|part| part.any(test))
    }

    pub(crate) fn has_links(&self) -> bool {
        self.any(&|kind| matches!(kind, Kind::Link(_)))
    }

    /// With all of it marked as a guest's, so that its paths may not leave the root.
    pub(crate) fn confined(mut self) -> Self {
        self.origin = Origin::Guest;
        for part in self.parts_mut() {
            *part = std::mem::take(part).confined();
        }
        self
    }

    /// A copy whose links lead to other entities, or to nothing.
    pub(crate) fn relinked(&self, map: impl FnMut(Entity) -> Option<Entity>) -> Self {
        let mut copy = self.clone();
        copy.relink(map);
        copy
    }

    pub(crate) fn relink(&mut self, mut map: impl FnMut(Entity) -> Option<Entity>) {
        self.walk(&mut |kind| {
            if let Kind::Link(entity) = *kind {
                *kind = map(entity).map_or(Kind::Nothing, Kind::Link);
            }
        });
    }
}

impl From<Kind> for Value {
    #[inline]
    fn from(kind: Kind) -> Self {
        Self { kind, origin: Origin::Code }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self.entries(), self.as_text(), self.as_number()) {
            (Some(entries), ..) => Some(entries) == other.entries(),
            (_, Some(text), _) => Some(text) == other.as_text(),
            (.., Some(number)) if !matches!((&self.kind, &other.kind), (Kind::Whole(_), Kind::Whole(_))) => {
                Some(number) == other.as_number()
            }
            _ => self.kind == other.kind,
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
