//! How serde walks through the parts of a value.

use std::mem::ManuallyDrop;

use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::{Decoder, Decoding, Result};
use crate::value::{Cause, Kind, Mistake, Origin, Role, Value};

impl<'a> Decoder<'a> {
    /// Those of a tuple, which each have a type of their own.
    #[inline]
    pub(super) fn items(self, items: &'a [Value]) -> Items<'a> {
        Items { rest: items.iter().enumerate(), role: Role::Field, decoding: self.1 }
    }

    pub(super) fn list(self, items: &'a [Value]) -> Items<'a> {
        Items { role: Role::Item, ..self.items(items) }
    }

    pub(super) fn fields<I>(self, rest: I) -> Fields<'a, I> {
        Fields {
            rest,
            current: None,
            roles: [Role::Field; 2],
            are_numbers: matches!(self.0.origin, Origin::Numbered),
            decoding: self.1,
        }
    }

    pub(super) fn pairs(self, pairs: &'a [[Value; 2]]) -> Pairs<'a> {
        Pairs(self.items(pairs.as_flattened()))
    }
}

pub(super) struct Items<'a> {
    rest: std::iter::Enumerate<std::slice::Iter<'a, Value>>,
    role: Role,
    decoding: &'a Decoding,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Mistake;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some((index, item)) = self.rest.next() else { return Ok(None) };
        let outcome = seed.deserialize(Decoder(item, self.decoding));
        outcome.map(Some).map_err(|mistake| mistake.or_at(item).within_as(index, self.role))
    }
}

/// Those of a vector.
pub(super) struct Parts<'a>(pub std::iter::Enumerate<std::slice::Iter<'a, f64>>, pub &'a Decoding);

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Mistake;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some((index, &part)) = self.0.next() else { return Ok(None) };
        // A number owns nothing, and dropping a value of any kind is a call.
        let part = ManuallyDrop::new(Kind::Number(part).into());
        seed.deserialize(Decoder(&part, self.1)).map(Some).map_err(|mistake| mistake.within(index))
    }
}

/// Keys and values in turns.
pub(super) struct Pairs<'a>(Items<'a>);

impl<'de> de::MapAccess<'de> for Pairs<'_> {
    type Error = Mistake;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.0.role = Role::MapKey;
        de::SeqAccess::next_element_seed(&mut self.0, seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        self.0.role = Role::MapValue;
        de::SeqAccess::next_element_seed(&mut self.0, seed)?.ok_or_else(too_early)
    }
}

fn too_early() -> Mistake {
    Mistake::new("a value was asked for before its key")
}

pub(super) struct Fields<'a, I> {
    rest: I,
    current: Option<(&'a str, &'a Value)>,
    /// Of its keys and its values.
    roles: [Role; 2],
    are_numbers: bool,
    decoding: &'a Decoding,
}

impl<'de, 'a, I: Iterator<Item = (&'a str, &'a Value)>> de::MapAccess<'de> for Fields<'a, I> {
    type Error = Mistake;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.current = self.rest.find(|(_, value)| !matches!(value.kind, Kind::Absent));
        let Some((key, value)) = self.current else { return Ok(None) };
        let outcome = match self.are_numbers.then(|| key.parse().ok()).flatten() {
            Some(whole) => seed.deserialize(Decoder(&Kind::Whole(whole).into(), self.decoding)),
            None => seed.deserialize(Key(key, self.decoding)),
        };
        outcome.map(Some).map_err(|mistake| match mistake.cause() {
            Cause::UnknownVariant(_) => mistake.or_at(value).within_as(key, self.roles[0]),
            _ => mistake.or_at(value),
        })
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let (key, value) = self.current.ok_or_else(too_early)?;
        let outcome = seed.deserialize(Decoder(value, self.decoding));
        outcome.map_err(|mistake| mistake.or_at(value).within_as(key, self.roles[1]))
    }

    /// Maps ask for both at once, and structs for one after the other.
    fn next_entry_seed<K: DeserializeSeed<'de>, V: DeserializeSeed<'de>>(
        &mut self,
        key: K,
        value: V,
    ) -> Result<Option<(K::Value, V::Value)>> {
        self.roles = [Role::MapKey, Role::MapValue];
        self.next_key_seed(key)?.map(|key| Ok((key, self.next_value_seed(value)?))).transpose()
    }
}

/// A struct's key is lent as it is. A map's is read as any other text is, and so can be a number or an option.
struct Key<'a>(&'a str, &'a Decoding);

macro_rules! as_text {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value> {
            Decoder(&Kind::Text(self.0.into()).into(), self.1).$method($($argument,)* visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Key<'_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.0)
    }

    as_text! {
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_option()
        deserialize_newtype_struct(name: &'static str)
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    serde::forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

#[derive(Clone, Copy)]
pub(super) struct Variant<'a> {
    pub name: &'a str,
    pub content: Decoder<'a>,
}

impl Variant<'_> {
    fn place<T>(self, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|mistake| mistake.or_at(&self.content).within(self.name))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Mistake;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self)> {
        Ok((seed.deserialize(IntoDeserializer::<Mistake>::into_deserializer(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Mistake;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        self.place(seed.deserialize(self.content))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.place(self.content.deserialize_tuple(length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.place(self.content.deserialize_struct("", fields, visitor))
    }
}
