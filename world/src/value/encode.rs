//! From any serde type to a value.

mod parts;

use std::any::type_name;

use hecs::Entity;
use serde::ser::{self, Serialize, SerializeMap, SerializeSeq};

use self::parts::{Fields, Items, Pairs};
use super::handles::{LINK, PATH};
use super::serial::{SINGLE, VECTOR};
use super::{Entries, Kind, Mistake, Origin, Rare, Value, Vector};

type Result<T = Value> = std::result::Result<T, Mistake>;

/// What a value is made for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// To be read as any type that fits.
    Given,
    /// To be read as the type that it was made from, perhaps with changes.
    Own,
    /// The same, with a mark for each field that was skipped.
    Marked,
    /// The same for a save. It also keeps the order of maps, and the type of their keys.
    Exact,
    /// The same with the fields of structs in a row and with no names, which is the quickest to read.
    Compact,
}

#[derive(Clone, Copy)]
pub(super) struct Encoder {
    form: Form,
    depth: u16,
}

impl Encoder {
    #[inline]
    pub fn new(form: Form) -> Self {
        Self { form, depth: 0 }
    }

    /// The encoder for the parts of a list or a table.
    #[inline]
    fn inner(self) -> Result<Self> {
        const DEEPEST: u16 = 200;
        match self.depth {
            DEEPEST => Err(Mistake::new(format!("a value nests {DEEPEST} deep at most"))),
            depth => Ok(Self { depth: depth + 1, ..self }),
        }
    }

    #[inline]
    fn make(self, kind: Kind) -> Value {
        Value { kind, origin: if self.form == Form::Given { Origin::Code } else { Origin::Own } }
    }

    /// Serde's code for a tagged enum writes the tag as one of these types, which no field can have.
    #[inline]
    fn field<T: Serialize + ?Sized>(self, value: &T) -> Result {
        let is_tag = type_name::<T>() == "str" || type_name::<T>().ends_with("::AdjacentlyTaggedEnumVariant");
        let value = value.serialize(self)?;
        Ok(if is_tag && self.form != Form::Given { Value { origin: Origin::Tag, ..value } } else { value })
    }

    fn rare(self, rare: Rare) -> Value {
        self.make(Kind::Rare(rare.into()))
    }

    #[inline]
    fn choice(self, variant: Option<&str>, value: Value) -> Value {
        match variant {
            Some(variant) => self.make(Kind::Choice([(variant.into(), value)].into())),
            None => value,
        }
    }
}

/// A hash table's order differs from run to run, so it is sorted. Any other collection's may be a part of its value.
fn has_no_order<T>() -> bool {
    let name = type_name::<T>().split('<').next().unwrap_or_default();
    name.ends_with("::HashMap") || name.ends_with("::HashSet")
}

macro_rules! plain {
    ($($method:ident($type:ty) => $kind:ident,)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result {
            Ok(self.make(Kind::$kind(value.into())))
        }
    )*};
}

macro_rules! wide {
    ($($method:ident($type:ty),)*) => {$(
        fn $method(self, value: $type) -> Result {
            let wide = |_| self.rare(Rare::Wide(value.to_string()));
            Ok(i64::try_from(value).map_or_else(wide, |whole| self.make(Kind::Whole(whole))))
        }
    )*};
}

impl ser::Serializer for Encoder {
    type Ok = Value;
    type Error = Mistake;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Items;
    type SerializeTupleVariant = Items;
    type SerializeMap = Pairs;
    type SerializeStruct = Fields;
    type SerializeStructVariant = Fields;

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
        Ok(self.rare(Rare::Bytes(bytes.into())))
    }

    fn serialize_none(self) -> Result {
        Ok(self.make(Kind::Nothing))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        let value = value.serialize(self)?;
        let is_ambiguous = match &value.kind {
            Kind::Nothing => self.form != Form::Given,
            Kind::Rare(rare) => matches!(**rare, Rare::Some(_)),
            _ => false,
        };
        Ok(if is_ambiguous { self.rare(Rare::Some(value)) } else { value })
    }

    fn serialize_unit(self) -> Result {
        Ok(self.make(Kind::Nothing))
    }

    /// A marker has to count as true in a script, but an untagged enum takes it only as nothing.
    fn serialize_unit_struct(self, _: &'static str) -> Result {
        Ok(self.make(if self.form == Form::Exact { Kind::Nothing } else { Kind::Table(Entries::new()) }))
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result {
        let (value, is_exact) = (value.serialize(self)?, self.form == Form::Exact);
        Ok(self.make(match (name, &value.kind) {
            (LINK, _) => Entity::from_bits(value.decode()?).map_or(Kind::Nothing, Kind::Link),
            (PATH, Kind::Text(path)) => Kind::Path(path.clone()),
            // No type will say what these were, when they are read.
            (SINGLE, Kind::Single(number)) if is_exact => Kind::Number((*number).into()),
            (VECTOR, _) if is_exact => Kind::Choice([(VECTOR.into(), value)].into()),
            (VECTOR, _) => Kind::Vector(value.decode()?),
            _ => value.kind,
        }))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        Ok(self.choice(Some(variant), value.serialize(self.inner()?)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Items> {
        Ok(Items::new(self.inner()?, None, None))
    }

    fn serialize_tuple(self, _: usize) -> Result<Items> {
        self.serialize_seq(None)
    }

    #[inline]
    fn serialize_tuple_struct(self, name: &'static str, length: usize) -> Result<Items> {
        Ok(Items::new(self.inner()?, None, Vector::zero(name, length)))
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, name: &'static str, _: usize) -> Result<Items> {
        Ok(Items::new(self.inner()?, Some(name), None))
    }

    /// Those that do not come through `collect_map` are structs with a flattened field.
    fn serialize_map(self, _: Option<usize>) -> Result<Pairs> {
        Ok(Pairs::new(self.inner()?, false))
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Fields> {
        Ok(Fields::new(self.inner()?, None))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Fields> {
        Ok(Fields::new(self.inner()?, Some(name)))
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, all: I) -> Result {
        let mut items = self.serialize_seq(None)?;
        all.into_iter().try_for_each(|item| items.serialize_element(&item))?;
        let mut list = SerializeSeq::end(items)?;
        if let Kind::List(items) = &mut list.kind
            && items.len() > 1
            && has_no_order::<I>()
        {
            items.sort_by_cached_key(Value::to_string);
        }
        Ok(list)
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(self, all: I) -> Result {
        let mut pairs = Pairs::new(self.inner()?, !has_no_order::<I>());
        all.into_iter().try_for_each(|(key, value)| pairs.serialize_entry(&key, &value))?;
        pairs.end()
    }
}
