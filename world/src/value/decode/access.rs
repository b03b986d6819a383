//! How serde walks through the parts of a value.

use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::{Decoder, Result};
use crate::value::{Kind, Mistake, Value};

pub(super) struct Items<'a>(std::iter::Enumerate<std::slice::Iter<'a, Value>>);

impl<'a> Items<'a> {
    pub fn new(items: &'a [Value]) -> Self {
        Self(items.iter().enumerate())
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Mistake;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(Decoder(item)).map(Some).map_err(|mistake| mistake.or_at(item).within(index))
    }
}

pub(super) struct Pairs<'a, I> {
    rest: I,
    current: Option<(&'a String, &'a Value)>,
}

impl<I> Pairs<'_, I> {
    pub fn new(rest: I) -> Self {
        Self { rest, current: None }
    }
}

impl<'de, 'a, I: Iterator<Item = (&'a String, &'a Value)>> de::MapAccess<'de> for Pairs<'a, I> {
    type Error = Mistake;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.current = self.rest.next();
        let Some((key, value)) = self.current else { return Ok(None) };
        seed.deserialize(Decoder(&Value::from(Kind::Text(key.clone()))))
            .map(Some)
            .map_err(|mistake| mistake.or_at(value))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let (key, value) =
            self.current.ok_or_else(|| Mistake::new("a value was asked for before its key"))?;
        seed.deserialize(Decoder(value)).map_err(|mistake| mistake.or_at(value).within(key))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Variant<'a> {
    pub name: &'a str,
    pub value: &'a Value,
}

impl Variant<'_> {
    fn place<T>(self, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|mistake| mistake.or_at(self.value).within(self.name))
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
        self.place(seed.deserialize(Decoder(self.value)))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.place(Decoder(self.value).deserialize_tuple(length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.place(Decoder(self.value).deserialize_struct("", fields, visitor))
    }
}
