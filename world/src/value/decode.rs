//! From a value to any serde type.

mod access;

use std::any::type_name;
use std::cell::RefCell;
use std::path::{Component, Path};

use patchlight_files::resolve;
use serde::de::{self, DeserializeOwned, Error as _, IntoDeserializer, Visitor};

use self::access::{Parts, Variant};
use super::handles::{LINK, PATH};
use super::serial::VECTOR;
use super::{FilePath, Kind, Mistake, Origin, Rare, Value, Vector};

type Result<T> = std::result::Result<T, Mistake>;

/// How values are read.
#[derive(Default)]
pub(crate) struct Decoding {
    /// If this is there, a field that its struct does not have goes in here, and is no mistake.
    pub unknown: Option<RefCell<Vec<(String, Value)>>>,
}

impl Decoding {
    pub fn decode<T: DeserializeOwned>(&self, value: &Value) -> Result<T> {
        T::deserialize(Decoder(value, self)).map_err(|mistake| mistake.or_at(value))
    }
}

impl Value {
    #[cold]
    fn expected(&self, wanted: &str) -> Mistake {
        Mistake::new(format!("expected {wanted}, found {}", self.sort()))
    }

    fn is_written(&self) -> bool {
        matches!(self.origin, Origin::File(_) | Origin::Guest)
    }

    #[inline]
    fn whole<T: TryFrom<i64> + std::str::FromStr>(&self, range: impl Fn() -> String) -> Result<T> {
        let whole = match (&self.kind, self.as_number()) {
            (Kind::Whole(whole), _) => Some(*whole),
            (Kind::Rare(rare), _) if let Rare::Wide(digits) = &**rare => match digits.parse() {
                Ok(wide) => return Ok(wide),
                Err(_) => None,
            },
            (Kind::Text(text), _) if !self.is_written() => {
                return text.parse().map_err(|_| self.expected("a whole number"));
            }
            (_, Some(number)) => Some(number as i64).filter(|&whole| whole as f64 == number),
            (_, None) => return Err(self.expected("a whole number")),
        };
        let whole = whole.and_then(|whole| whole.try_into().ok());
        whole.ok_or_else(|| Mistake::new(format!("expected a whole number from {}, found {self}", range())))
    }

    fn path(&self) -> Result<String> {
        let written =
            if self.is_nothing() { "" } else { self.as_text().ok_or_else(|| self.expected("a path"))? };
        let path = match &self.origin {
            Origin::File(location) if !written.is_empty() => FilePath::of(resolve(location.path(), written)),
            _ => FilePath::of(written),
        };
        let stays_inside =
            Path::new(path.as_str()).components().all(|part| matches!(part, Component::Normal(_)));
        if matches!(self.origin, Origin::Guest) && !stays_inside {
            return Err(Mistake::new(format!(
                "a script may not name `{path}`, which is outside the game's files"
            )));
        }
        Ok(path.as_str().into())
    }
}

macro_rules! wholes {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.whole(|| format!("{} to {}", <$type>::MIN, <$type>::MAX))?)
        }
    )*};
}

#[derive(Clone, Copy)]
pub(super) struct Decoder<'a>(pub &'a Value, pub &'a Decoding);

impl<'a> Decoder<'a> {
    #[inline]
    fn of(self, value: &'a Value) -> Self {
        Self(value, self.1)
    }

    fn rare(&self) -> Option<&'a Rare> {
        if let Kind::Rare(rare) = &self.0.kind { Some(rare) } else { None }
    }

    /// Whether a key is none of a struct's fields, and can be passed over.
    #[inline]
    fn skips(self, key: &str, value: &Value, fields: &'static [&'static str]) -> Result<bool> {
        if fields.contains(&key) {
            return Ok(false);
        }
        match &self.1.unknown {
            _ if matches!(value.origin, Origin::Own | Origin::Numbered | Origin::Tag)
                || value.kind == Kind::Absent => {}
            Some(unknown) => unknown.borrow_mut().push((key.into(), value.clone())),
            None => return Err(Mistake::unknown_field(key, fields).or_at(value)),
        }
        Ok(true)
    }
}

impl std::ops::Deref for Decoder<'_> {
    type Target = Value;

    fn deref(&self) -> &Value {
        self.0
    }
}

impl<'de> de::Deserializer<'de> for Decoder<'_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.kind {
            Kind::Nothing | Kind::Absent => visitor.visit_unit(),
            Kind::Flag(flag) => visitor.visit_bool(*flag),
            Kind::Whole(whole) => visitor.visit_i64(*whole),
            Kind::Single(number) => visitor.visit_f32(*number),
            Kind::Number(number) => visitor.visit_f64(*number),
            Kind::Text(text) | Kind::Path(text) => visitor.visit_str(text),
            Kind::Link(_) => self.deserialize_newtype_struct(LINK, visitor),
            // Serde has no vectors, so one that is copied into another value says what it is.
            Kind::Vector(vector) if type_name::<V::Value>() == type_name::<Kind>() => {
                let parts = Kind::List(vector.items()).into();
                visitor.visit_map(self.fields([(VECTOR, &parts)].into_iter()))
            }
            Kind::Rare(rare) => match &**rare {
                Rare::Wide(digits) => match (digits.parse(), digits.parse()) {
                    (Ok(whole), _) => visitor.visit_u64(whole),
                    (_, Ok(whole)) => visitor.visit_u128(whole),
                    _ => self.deserialize_i128(visitor),
                },
                Rare::Bytes(bytes) => visitor.visit_bytes(bytes),
                Rare::Some(inner) => visitor.visit_some(self.of(inner)),
                Rare::Pairs(_) => self.deserialize_map(visitor),
            },
            Kind::Vector(_) | Kind::List(_) => self.deserialize_seq(visitor),
            Kind::Table(_) | Kind::Choice(_) => self.deserialize_map(visitor),
        }
    }

    wholes! {
        deserialize_i8 visit_i8 i8,
        deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64,
        deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8,
        deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64,
        deserialize_u128 visit_u128 u128,
    }

    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f32(self.as_number().ok_or_else(|| self.expected("a number"))? as f32)
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.as_number().ok_or_else(|| self.expected("a number"))?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.kind {
            Kind::Flag(flag) => visitor.visit_bool(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.as_text().ok_or_else(|| match self.kind {
            Kind::Link(_) => {
                Mistake::new("expected text, found an entity; write `@@` for an `@` at the start")
            }
            _ => self.expected("text"),
        })?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.rare() {
            _ if self.is_nothing() => visitor.visit_none(),
            Some(Rare::Some(inner)) => visitor.visit_some(self.of(inner)),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        for (key, value) in self.entries().into_iter().flatten() {
            self.skips(key, value, &[])?;
        }
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        match (name, &self.kind) {
            (LINK, Kind::Link(entity)) => {
                visitor.visit_newtype_struct(self.of(&Value::new(entity.to_bits()).unwrap_or_default()))
            }
            (LINK, Kind::Nothing | Kind::Flag(false)) => {
                visitor.visit_newtype_struct(self.of(&Value::default()))
            }
            (LINK, Kind::Text(name)) if matches!(self.origin, Origin::File(_)) => {
                Err(Mistake::new(format!("expected an entity, found text; write \"@{name}\"")))
            }
            (LINK, _) => Err(self.expected("an entity")),
            (PATH, _) => visitor.visit_newtype_struct(self.path()?.into_deserializer()),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.kind {
            Kind::List(items) => visitor.visit_seq(self.list(items)),
            Kind::Vector(vector) => visitor.visit_seq(Parts(vector.iter().enumerate(), self.1)),
            Kind::Table(entries) if entries.is_empty() => visitor.visit_seq(self.items(&[])),
            Kind::Rare(rare) if matches!(**rare, Rare::Bytes(_)) => {
                self.of(&Value::simplified(rare)).deserialize_seq(visitor)
            }
            // One name serves for a list of names.
            Kind::Text(_) => visitor.visit_seq(self.items(std::slice::from_ref(self.0))),
            _ => Err(self.expected("a list")),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        match &self.kind {
            // A script may leave out its last arguments.
            Kind::List(items) if items.len() < length && matches!(self.origin, Origin::Guest) => {
                let padded = items.iter().cloned().chain(std::iter::repeat_with(Value::default));
                visitor.visit_seq(self.items(&Vec::from_iter(padded.take(length))))
            }
            Kind::List(items) if items.len() != length => {
                Err(Mistake::new(format!("expected {length} values, found {}", items.len())))
            }
            Kind::Vector(vector) if vector.len() != length => {
                Err(Mistake::new(format!("expected {length} values, found {}", vector.len())))
            }
            Kind::List(items) => visitor.visit_seq(self.items(items)),
            _ => self.deserialize_seq(visitor),
        }
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        match (&self.kind, Vector::zero(name, length).map(|zero| zero.axes())) {
            (Kind::Vector(vector), _) if vector.len() == length => self.deserialize_seq(visitor),
            (Kind::Table(entries), Some(axes)) => {
                let parts = Vec::from_iter(axes.iter().filter_map(|&axis| entries.get(axis).cloned()));
                if [parts.len(), entries.len()] != [length; 2] {
                    let (others, last) = (axes[..length - 1].join("`, `"), axes[length - 1]);
                    return Err(Mistake::new(format!("a vector has just the keys `{others}` and `{last}`")));
                }
                visitor.visit_seq(self.items(&parts))
            }
            (Kind::List(_), _) | (_, None) => self.deserialize_tuple(length, visitor),
            (_, Some(axes)) => Err(self.expected(&format!("a vector, as [{}]", axes.join(", ")))),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // To Lua, a table with the keys 1, 2 and so on is a list.
        if let (Kind::List(items), Origin::Guest) = (&self.kind, &self.origin) {
            let keys = Vec::from_iter((1..=items.len()).map(|key| key.to_string()));
            return visitor.visit_map(self.fields(keys.iter().map(String::as_str).zip(items)));
        } else if let Some(Rare::Pairs(pairs)) = self.rare() {
            return visitor.visit_map(self.pairs(pairs));
        }
        let entries = self.entries().ok_or_else(|| self.expected("a table"))?;
        // An override takes an entry away by making it nothing.
        let kept = entries.iter().filter(|(_, value)| !(value.is_nothing() && value.is_written()));
        visitor.visit_map(self.fields(kept.map(|(key, value)| (key.as_str(), value))))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if let (Kind::List(row), Origin::Own, None) = (&self.kind, &self.origin, &self.1.unknown) {
            return visitor.visit_seq(self.items(row));
        }
        let entries = self.entries().ok_or_else(|| self.expected("a table"))?;
        let mut skipped = Vec::new();
        for (key, value) in entries {
            if self.skips(key, value, fields)? {
                skipped.push(key);
            }
        }
        let known = entries.iter().filter(|(key, _)| skipped.binary_search(key).is_err());
        visitor.visit_map(self.fields(known.map(|(key, value)| (key.as_str(), value))))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let nothing = Value::default();
        let only =
            self.entries().filter(|entries| entries.len() == 1).and_then(|entries| entries.iter().next());
        let (written, value) = match (self.as_text(), only) {
            (Some(name), _) => (name, &nothing),
            (_, Some((name, value))) => (name.as_str(), value),
            _ => return Err(self.expected(&format!("one of `{}`", variants.join("`, `")))),
        };
        let exact = variants.iter().find(|name| **name == written);
        let name = exact.or_else(|| variants.iter().find(|name| name.eq_ignore_ascii_case(written)));
        visitor.visit_enum(Variant { name: name.map_or(written, |name| name), content: self.of(value) })
    }

    serde::forward_to_deserialize_any!(char bytes byte_buf identifier ignored_any);
}
