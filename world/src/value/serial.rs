//! A value as a field of a serde type.

use std::fmt;

use hecs::Entity;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use super::handles::PATH;
use super::{Entries, Kind, Link, Rare, Value};

pub(super) const SINGLE: &str = "$patchlight::Single";
pub(super) const VECTOR: &str = "$patchlight::Vector";

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.kind {
            Kind::Nothing | Kind::Absent => serializer.serialize_unit(),
            Kind::Flag(flag) => flag.serialize(serializer),
            Kind::Whole(whole) => whole.serialize(serializer),
            Kind::Single(number) => serializer.serialize_newtype_struct(SINGLE, number),
            Kind::Number(number) => number.serialize(serializer),
            Kind::Text(text) => text.serialize(serializer),
            Kind::Path(path) => serializer.serialize_newtype_struct(PATH, path),
            Kind::Vector(vector) => serializer.serialize_newtype_struct(VECTOR, &**vector),
            Kind::Link(entity) => Link::from(*entity).serialize(serializer),
            Kind::List(items) => items.serialize(serializer),
            Kind::Table(entries) | Kind::Choice(entries) => entries.serialize(serializer),
            Kind::Rare(rare) => match &**rare {
                Rare::Wide(digits) => match (digits.parse(), digits.parse()) {
                    (Ok(whole), _) => serializer.serialize_u64(whole),
                    (_, Ok(whole)) => serializer.serialize_u128(whole),
                    _ => serializer.serialize_i128(digits.parse().map_err(serde::ser::Error::custom)?),
                },
                Rare::Bytes(bytes) => serializer.serialize_bytes(bytes),
                Rare::Some(inner) => serializer.serialize_some(inner),
                Rare::Pairs(pairs) => serializer.collect_map(pairs.iter().map(|[key, value]| (key, value))),
            },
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

    fn visit_i128<E: Error>(self, whole: i128) -> Result<Kind, E> {
        Value::new(whole).map(|value| value.kind).map_err(E::custom)
    }

    fn visit_u128<E: Error>(self, whole: u128) -> Result<Kind, E> {
        Value::new(whole).map(|value| value.kind).map_err(E::custom)
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Kind, E> {
        Ok(Kind::Rare(Rare::Bytes(bytes.into()).into()))
    }

    fn visit_none<E>(self) -> Result<Kind, E> {
        Ok(Kind::Nothing)
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Kind, D::Error> {
        inner.deserialize_any(self)
    }

    fn visit_u64<E: Error>(self, whole: u64) -> Result<Kind, E> {
        self.visit_u128(whole.into())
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
        let pairs = std::iter::from_fn(|| pairs.next_entry::<Value, Value>().transpose());
        let pairs = pairs.map(|pair| pair.map(<[Value; 2]>::from)).collect::<Result<Vec<_>, _>>()?;
        if let [[key, parts]] = &pairs[..]
            && key.as_text() == Some(VECTOR)
        {
            return parts.decode().map(Kind::Vector).map_err(Error::custom);
        } else if pairs.iter().any(|[key, _]| key.as_text().is_none()) {
            return Ok(Kind::Rare(Rare::Pairs(pairs).into()));
        }
        let entries = pairs.into_iter().filter_map(|[key, value]| Some((key.as_text()?.into(), value)));
        Ok(Kind::Table(Entries::from_iter(entries)))
    }
}
