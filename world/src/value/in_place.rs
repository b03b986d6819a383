//! Writing one field of a serde type, and none of the others.
//!
//! With its feature `deserialize_in_place`, serde derives code that assigns each field of a struct as it arrives. That
//! code is given the one field, and is then stopped before it can fill in the rest. So any derived type has a setter
//! for each of its fields, with no help from its author.

use std::cell::Cell;

use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

use super::decode::Decoder;
use super::{Decoding, Mistake, Value};

type Result<T> = std::result::Result<T, Mistake>;

/// How many of these keys lead through structs that are read in place. What lies deeper can only be replaced whole.
pub(crate) fn in_place_depth<T: DeserializeOwned + Default>(keys: &[Box<str>]) -> usize {
    let left = Cell::new(keys.len());
    T::deserialize_in_place(Descent { keys, goal: Goal::Survey(&left) }, &mut T::default()).ok();
    keys.len() - left.get()
}

/// Replaces the field under `keys`, which are no more than the [depth](in_place_depth). A mistake may leave a list or a
/// struct half written.
#[inline]
pub(crate) fn write_in_place<T: DeserializeOwned>(
    whole: &mut T,
    keys: &[Box<str>],
    value: &Value,
) -> Result<()> {
    let decoding = Decoding::default();
    let outcome = match keys {
        [] => T::deserialize_in_place(Decoder(value, &decoding), whole),
        _ => T::deserialize_in_place(Descent { keys, goal: Goal::Write(Decoder(value, &decoding)) }, whole),
    };
    match outcome {
        Err(mistake) if !mistake.is_stop() => {
            Err(keys.iter().rfold(mistake.or_at(value), |mistake, key| mistake.within(key)))
        }
        _ => Ok(()),
    }
}

#[derive(Clone, Copy)]
enum Goal<'a> {
    /// Counts down the keys that are left.
    Survey(&'a Cell<usize>),
    Write(Decoder<'a>),
}

/// Looks like a table with the one entry that leads on.
struct Descent<'a> {
    keys: &'a [Box<str>],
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
        if let Goal::Survey(left) = self.goal {
            if !fields.contains(&&**key) {
                return Err(Mistake::STOP);
            }
            left.set(self.keys.len() - 1);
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
        let key: &str = self.keys.first().ok_or(Mistake::STOP)?;
        seed.deserialize(key.into_deserializer()).map(Some)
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
