//! Reading one field of a serde type, and none of the others.

use serde::ser::{self, Impossible, Serialize};

use super::{Form, Key, Mistake, Value};

type Result<T = ()> = std::result::Result<T, Mistake>;

/// The field under these keys, if each of them is a field of a struct.
#[inline]
pub(crate) fn pick<T: Serialize>(whole: &T, keys: &[Key]) -> Option<Result<Value>> {
    let mut found = None;
    Picker { keys, found: &mut found }.descend(whole).ok();
    found
}

/// Goes past the fields before the one that it is after, and stops serde there.
struct Picker<'a> {
    keys: &'a [Key],
    found: &'a mut Option<Result<Value>>,
}

impl Picker<'_> {
    #[inline]
    fn descend<T: Serialize + ?Sized>(self, value: &T) -> Result {
        if !self.keys.is_empty() {
            return value.serialize(self);
        }
        *self.found = Some(Value::encode(value, Form::Own));
        Err(Mistake::STOP)
    }
}

impl ser::SerializeStruct for Picker<'_> {
    type Ok = ();
    type Error = Mistake;

    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result {
        match self.keys {
            [first, keys @ ..] if *first.name == *key => {
                Picker { keys, found: self.found }.descend(value).and(Err(Mistake::STOP))
            }
            _ => Ok(()),
        }
    }

    fn end(self) -> Result {
        Ok(())
    }
}

macro_rules! no_struct {
    ($($method:ident($($type:ty),*) $(-> $parts:ident)?;)*) => {$(
        fn $method(self $(, _: $type)*) -> Result<$(Self::$parts)?> {
            Err(Mistake::STOP)
        }
    )*};
}

impl ser::Serializer for Picker<'_> {
    type Ok = ();
    type Error = Mistake;
    type SerializeSeq = Impossible<(), Mistake>;
    type SerializeTuple = Impossible<(), Mistake>;
    type SerializeTupleStruct = Impossible<(), Mistake>;
    type SerializeTupleVariant = Impossible<(), Mistake>;
    type SerializeMap = Impossible<(), Mistake>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Impossible<(), Mistake>;

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self> {
        Ok(self)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, _: &T) -> Result {
        Err(Mistake::STOP)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        _: &'static str,
        _: &T,
    ) -> Result {
        Err(Mistake::STOP)
    }

    no_struct! {
        serialize_bool(bool); serialize_char(char); serialize_str(&str); serialize_bytes(&[u8]);
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64);
        serialize_u8(u8); serialize_u16(u16); serialize_u32(u32); serialize_u64(u64);
        serialize_f32(f32); serialize_f64(f64);
        serialize_none(); serialize_unit(); serialize_unit_struct(&'static str);
        serialize_unit_variant(&'static str, u32, &'static str);
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> SerializeTupleVariant;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> SerializeStructVariant;
    }
}
