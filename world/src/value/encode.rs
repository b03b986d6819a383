//! From any serde type to a value.

use hecs::Entity;
use serde::ser::{self, Serialize};

use super::handles::{LINK, PATH};
use super::{Entries, Kind, Mistake, Origin, Value};

type Result<T = Value> = std::result::Result<T, Mistake>;

pub(super) struct Encoder;

macro_rules! plain {
    ($($method:ident($type:ty) => $kind:ident,)*) => {$(
        fn $method(self, value: $type) -> Result {
            Ok(Kind::$kind(value.into()).into())
        }
    )*};
}

/// Those that no file can hold as a number are text.
macro_rules! wide {
    ($($method:ident($type:ty),)*) => {$(
        fn $method(self, value: $type) -> Result {
            Ok(i64::try_from(value).map_or_else(|_| Kind::Text(value.to_string()), Kind::Whole).into())
        }
    )*};
}

impl ser::Serializer for Encoder {
    type Ok = Value;
    type Error = Mistake;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    plain! {
        serialize_bool(bool) => Flag,
        serialize_i8(i8) => Whole,
        serialize_i16(i16) => Whole,
        serialize_i32(i32) => Whole,
        serialize_i64(i64) => Whole,
        serialize_u8(u8) => Whole,
        serialize_u16(u16) => Whole,
        serialize_u32(u32) => Whole,
        serialize_f32(f32) => Single,
        serialize_f64(f64) => Number,
        serialize_char(char) => Text,
        serialize_str(&str) => Text,
    }

    wide! {
        serialize_u64(u64),
        serialize_i128(i128),
        serialize_u128(u128),
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        Ok(Value::default())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result {
        Ok(Value::default())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        Ok(Kind::Table(Entries::new()).into())
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result {
        let value = value.serialize(self)?;
        Ok(match (name, value.as_text()) {
            (LINK, _) => Entity::from_bits(value.decode()?).map_or(Kind::Nothing, Kind::Link).into(),
            (PATH, Some(path)) => Kind::Path(path.into()).into(),
            _ => value,
        })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        Ok(choice(Some(variant), value.serialize(self)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts> {
        Ok(Parts::default())
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts> {
        Ok(Parts::default())
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Parts> {
        Ok(Parts { is_vector: name == "Vec2", ..Parts::default() })
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, name: &'static str, _: usize) -> Result<Parts> {
        Ok(Parts { variant: Some(name), ..Parts::default() })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts> {
        Ok(Parts::default())
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Parts> {
        Ok(Parts::default())
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Parts> {
        Ok(Parts { variant: Some(name), ..Parts::default() })
    }
}

fn choice(variant: Option<&str>, value: Value) -> Value {
    match variant {
        Some(variant) => Kind::Choice([(variant.into(), value)].into()).into(),
        None => value,
    }
}

/// A list or a table in the making.
#[derive(Default)]
pub(super) struct Parts {
    items: Vec<Value>,
    entries: Entries,
    key: String,
    variant: Option<&'static str>,
    is_vector: bool,
}

macro_rules! list {
    ($($trait:ident::$method:ident,)*) => {$(
        impl ser::$trait for Parts {
            type Ok = Value;
            type Error = Mistake;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                value.serialize(Encoder).map(|item| self.items.push(item))
            }

            fn end(self) -> Result {
                Ok(self.into_list())
            }
        }
    )*};
}

list! {
    SerializeSeq::serialize_element,
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field,
}

macro_rules! table {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Parts {
            type Ok = Value;
            type Error = Mistake;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<()> {
                self.add(key.into(), value)
            }

            fn end(self) -> Result {
                Ok(choice(self.variant, Kind::Table(self.entries).into()))
            }
        }
    )*};
}

table!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Parts {
    type Ok = Value;
    type Error = Mistake;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let key = key.serialize(Encoder)?;
        self.key = match key.kind {
            Kind::Text(text) | Kind::Path(text) => text,
            Kind::Whole(whole) => whole.to_string(),
            _ => {
                return Err(Mistake::new(format!(
                    "a key must be text or a whole number, not {}",
                    key.sort()
                )));
            }
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let key = std::mem::take(&mut self.key);
        self.add(key, value)
    }

    fn end(self) -> Result {
        Ok(Value { kind: Kind::Table(self.entries), origin: Origin::Map })
    }
}

impl Parts {
    fn add<T: Serialize + ?Sized>(&mut self, key: String, value: &T) -> Result<()> {
        let value = value.serialize(Encoder).map_err(|mistake| mistake.within(&key))?;
        self.entries.insert(key, value);
        Ok(())
    }

    fn into_list(self) -> Value {
        if let (true, [x, y]) = (self.is_vector, &self.items[..])
            && let Some((x, y)) = x.as_number().zip(y.as_number())
        {
            return Kind::Vector([x, y]).into();
        }
        choice(self.variant, Kind::List(self.items).into())
    }
}
