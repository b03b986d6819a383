//! Lists and tables in the making.

use serde::ser::{self, Serialize};

use super::{Encoder, Form, Result};
use crate::value::{Entries, Kind, Mistake, Origin, Rare, Value, Vector};

pub(in crate::value) struct Items {
    encoder: Encoder,
    variant: Option<&'static str>,
    items: Vec<Value>,
    /// While it may be a vector, that and how many of its parts have come.
    vector: Option<(Vector, usize)>,
}

impl Items {
    #[inline]
    pub(super) fn new(encoder: Encoder, variant: Option<&'static str>, zero: Option<Vector>) -> Self {
        Self { encoder, variant, items: Vec::new(), vector: zero.map(|zero| (zero, 0)) }
    }

    #[inline]
    fn push(&mut self, item: Value) {
        match (&mut self.vector, &item.kind) {
            (Some((parts, count)), Kind::Single(part)) if *count < parts.len() => {
                parts[*count] = f64::from(*part);
                *count += 1;
            }
            _ => {
                self.give_up_vector();
                self.items.push(item);
            }
        }
    }

    fn give_up_vector(&mut self) {
        if let Some((parts, count)) = self.vector.take() {
            self.items
                .extend(parts[..count].iter().map(|&part| self.encoder.make(Kind::Single(part as f32))));
        }
    }

    #[inline]
    fn finish(mut self) -> Value {
        if let Some((parts, _)) = self.vector.filter(|(parts, count)| *count == parts.len()) {
            return self.encoder.make(Kind::Vector(parts));
        }
        self.give_up_vector();
        self.encoder.choice(self.variant, self.encoder.make(Kind::List(self.items)))
    }
}

macro_rules! list {
    ($($trait:ident::$method:ident,)*) => {$(
        impl ser::$trait for Items {
            type Ok = Value;
            type Error = Mistake;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                value.serialize(self.encoder).map(|item| self.push(item))
            }

            #[inline]
            fn end(self) -> Result {
                Ok(self.finish())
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

pub(in crate::value) struct Fields {
    encoder: Encoder,
    variant: Option<&'static str>,
    entries: Entries,
    /// In place of the entries, in the compact form.
    row: Vec<Value>,
}

impl Fields {
    pub(super) fn new(encoder: Encoder, variant: Option<&'static str>) -> Self {
        Self { encoder, variant, entries: Entries::new(), row: Vec::new() }
    }
}

macro_rules! table {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Fields {
            type Ok = Value;
            type Error = Mistake;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<()> {
                let value = self.encoder.field(value).map_err(|mistake| mistake.within(key))?;
                if self.encoder.form == Form::Compact {
                    self.row.push(value);
                } else {
                    self.entries.insert(key.into(), value);
                }
                Ok(())
            }

            fn skip_field(&mut self, key: &'static str) -> Result<()> {
                if matches!(self.encoder.form, Form::Marked | Form::Exact) {
                    self.entries.insert(key.into(), self.encoder.make(Kind::Absent));
                }
                Ok(())
            }

            fn end(self) -> Result {
                let kind = if self.row.is_empty() { Kind::Table(self.entries) } else { Kind::List(self.row) };
                Ok(self.encoder.choice(self.variant, self.encoder.make(kind)))
            }
        }
    )*};
}

table!(SerializeStruct, SerializeStructVariant);

pub(in crate::value) struct Pairs {
    encoder: Encoder,
    has_order: bool,
    pairs: Vec<[Value; 2]>,
}

impl Pairs {
    pub(super) fn new(encoder: Encoder, has_order: bool) -> Self {
        Self { encoder, has_order, pairs: Vec::new() }
    }

    /// Whether a table, whose keys are sorted text, can stand for it.
    fn fits_a_table(&self) -> bool {
        let keys = || self.pairs.iter().map(|[key, _]| key);
        if self.encoder.form != Form::Exact {
            return keys().all(|key| key.as_text().is_some() || matches!(key.kind, Kind::Whole(_)));
        }
        keys().all(|key| key.as_text().is_some())
            && (!self.has_order || keys().is_sorted_by(|one, next| one.as_text() < next.as_text()))
    }
}

impl ser::SerializeMap for Pairs {
    type Ok = Value;
    type Error = Mistake;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.pairs.push([key.serialize(self.encoder)?, Value::default()]);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let [key, place] =
            self.pairs.last_mut().ok_or_else(|| Mistake::new("a value came before its key"))?;
        *place = self.encoder.field(value).map_err(|mistake| mistake.within(key_text(key.clone())))?;
        Ok(())
    }

    fn end(mut self) -> Result {
        if self.fits_a_table() {
            let is_numbered =
                self.encoder.form != Form::Given && self.pairs.iter().any(|[key, _]| key.as_text().is_none());
            let entries = self.pairs.into_iter().map(|[key, value]| (key_text(key), value));
            let table = self.encoder.make(Kind::Table(entries.collect()));
            return Ok(if is_numbered { Value { origin: Origin::Numbered, ..table } } else { table });
        }
        if !self.has_order {
            self.pairs.sort_by_cached_key(|[key, _]| key.to_string());
        }
        Ok(self.encoder.rare(Rare::Pairs(self.pairs)))
    }
}

fn key_text(key: Value) -> String {
    match key.kind {
        Kind::Text(text) | Kind::Path(text) => text,
        _ => key.to_string(),
    }
}
