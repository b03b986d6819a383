//! A value as a field of a serde type.

use std::fmt;

use glam::Vec2;
use hecs::Entity;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use super::handles::PATH;
use super::{Entries, Kind, Link, Value};

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.kind {
            Kind::Nothing => serializer.serialize_unit(),
            Kind::Flag(flag) => flag.serialize(serializer),
            Kind::Whole(whole) => whole.serialize(serializer),
            Kind::Single(number) => number.serialize(serializer),
            Kind::Number(number) => number.serialize(serializer),
            Kind::Text(text) => text.serialize(serializer),
            Kind::Path(path) => serializer.serialize_newtype_struct(PATH, path),
            Kind::Vector(pair) => Vec2::from(pair.map(|part| part as f32)).serialize(serializer),
            Kind::Link(entity) => Link::from(*entity).serialize(serializer),
            Kind::List(items) => items.serialize(serializer),
            Kind::Table(entries) | Kind::Choice(entries) => entries.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Anything).map(Self::from)
    }
}

struct Anything;

macro_rules! plain {
    ($($method:ident($type:ty) => $kind:ident,)*) => {$(
        fn $method<E>(self, value: $type) -> Result<Kind, E> {
            Ok(Kind::$kind(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for Anything {
    type Value = Kind;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    plain! {
        visit_bool(bool) => Flag,
        visit_i64(i64) => Whole,
        visit_f32(f32) => Single,
        visit_f64(f64) => Number,
        visit_str(&str) => Text,
    }

    fn visit_u64<E: Error>(self, whole: u64) -> Result<Kind, E> {
        Ok(i64::try_from(whole).map_or_else(|_| Kind::Text(whole.to_string()), Kind::Whole))
    }

    fn visit_unit<E>(self) -> Result<Kind, E> {
        Ok(Kind::Nothing)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, bits: D) -> Result<Kind, D::Error> {
        Ok(Entity::from_bits(u64::deserialize(bits)?).map_or(Kind::Nothing, Kind::Link))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Kind, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Kind::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<Kind, A::Error> {
        std::iter::from_fn(|| pairs.next_entry().transpose()).collect::<Result<Entries, _>>().map(Kind::Table)
    }
}
