//! Writing one field of a serde type, and none of the others.
//!
//! With its feature `deserialize_in_place`, serde derives code that assigns each field of a struct as it arrives. That
//! code is given the one field, and is then stopped before it can fill in the rest. So any derived type has a setter
//! for each of its fields, with no help from its author.

use std::cell::Cell;
use std::hash::BuildHasher;

use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

use super::decode::Decoder;
use super::{Decoding, Mistake, Value};

type Result<T> = std::result::Result<T, Mistake>;

/// One field of a struct.
pub(crate) struct Key {
    pub name: Box<str>,
    /// The number that the struct also knows it by, which is quicker to match.
    index: Option<u64>,
}

/// As many of these keys as lead through structs that are read in place. What lies deeper can only be replaced whole.
pub(crate) fn keys_in_place<T: DeserializeOwned + Default>(names: &[&str]) -> Vec<Key> {
    let survey = |keys: &[Key]| {
        let found = Cell::new(None);
        T::deserialize_in_place(Descent { keys, goal: Goal::Survey(&found) }, &mut T::default()).ok();
        found.get()
    };
    let mut keys = Vec::new();
    for &name in names {
        let last = keys.len();
        keys.push(Key { name: name.into(), index: None });
        let Some(Found { place, field: Some(field) }) = survey(&keys) else {
            keys.pop();
            break;
        };
        // Aliases have places among the names, and no numbers of their own.
        keys[last].index = (0..=place).rev().find(|&index| {
            keys[last].index = Some(index);
            survey(&keys).is_some_and(|found| found.field == Some(field))
        });
    }
    keys
}

/// Replaces the field under `keys`, which are [those in place](keys_in_place). A mistake may leave a list or a
/// struct half written.
#[inline]
pub(crate) fn write_in_place<T: DeserializeOwned>(whole: &mut T, keys: &[Key], value: &Value) -> Result<()> {
    let decoding = Decoding::default();
    let outcome = match keys {
        [] => T::deserialize_in_place(Decoder(value, &decoding), whole),
        _ => T::deserialize_in_place(Descent { keys, goal: Goal::Write(Decoder(value, &decoding)) }, whole),
    };
    match outcome {
        Err(mistake) if !mistake.is_stop() => {
            Err(keys.iter().rfold(mistake.or_at(value), |mistake, key| mistake.within(&key.name)))
        }
        _ => Ok(()),
    }
}

#[derive(Clone, Copy)]
enum Goal<'a> {
    /// Finds out about the last key, and writes nothing.
    Survey(&'a Cell<Option<Found>>),
    Write(Decoder<'a>),
}

#[derive(Clone, Copy)]
struct Found {
    /// Among the struct's names.
    place: u64,
    /// A hash of the variant that serde's code has made of the key.
    field: Option<u64>,
}

/// Looks like a table with the one entry that leads on.
struct Descent<'a> {
    keys: &'a [Key],
    goal: Goal<'a>,
}

/// A visitor that writes in place has nothing to return.
const fn is_in_place<'de, V: Visitor<'de>>() -> bool {
    size_of::<V::Value>() == 0
}

impl<'de> de::Deserializer<'de> for Descent<'_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(Mistake::STOP)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        if is_in_place::<V>() { visitor.visit_newtype_struct(self) } else { Err(Mistake::STOP) }
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let Some(key) = self.keys.first().filter(|_| is_in_place::<V>()) else { return Err(Mistake::STOP) };
        if let (Goal::Survey(found), 1) = (self.goal, self.keys.len()) {
            let place = fields.iter().position(|field| **field == *key.name).ok_or(Mistake::STOP)?;
            found.set(Some(Found { place: place as u64, field: None }));
        }
        visitor.visit_map(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct seq
        tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de> de::MapAccess<'de> for Descent<'_> {
    type Error = Mistake;

    #[inline(always)]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let field = match self.keys.first().ok_or(Mistake::STOP)? {
            Key { index: Some(index), .. } => {
                seed.deserialize(IntoDeserializer::<Mistake>::into_deserializer(*index))
            }
            Key { name, .. } => seed.deserialize((**name).into_deserializer()),
        }?;
        if let (Goal::Survey(found), 1) = (self.goal, self.keys.len()) {
            let hash = foldhash::quality::FixedState::default().hash_one(std::mem::discriminant(&field));
            found.set(found.get().map(|found| Found { field: Some(hash), ..found }));
        }
        Ok(Some(field))
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        match (std::mem::take(&mut self.keys), self.goal) {
            ([_], Goal::Write(decoder)) => seed.deserialize(decoder),
            ([] | [_], _) => Err(Mistake::STOP),
            ([_, keys @ ..], goal) => seed.deserialize(Descent { keys, goal }),
        }
    }
}
