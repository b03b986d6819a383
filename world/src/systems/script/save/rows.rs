//! Knows a table or a function in a top-level list by what it holds, since an update can move it to another index.

use foldhash::HashMap;

use super::super::vm::Kit;
use super::code::{self, mix};
use super::model::{Datum, Marks, Object};
use super::reader::Reader;

pub(super) struct Marking<'a> {
    kit: &'a Kit,
    reader: &'a Reader,
    /// What the top level has made, by its numbers.
    objects: HashMap<usize, &'a Object>,
    digests: HashMap<(usize, u32), u64>,
}

/// Unlike a hasher's, it is the same in every version.
fn hash(numbers: &[u64]) -> u64 {
    numbers.iter().fold(1, |hash, number| mix(hash, &number.to_le_bytes()))
}

fn hash_of_literal(datum: &Datum) -> u64 {
    match datum {
        Datum::Flag(flag) => hash(&[1, u64::from(*flag)]),
        Datum::Whole(whole) => hash(&[2, *whole as u64]),
        Datum::Number(bits) => hash(&[3, *bits]),
        Datum::Text(text) => mix(4, text),
        _ => 0,
    }
}

impl<'a> Marking<'a> {
    pub fn new(kit: &'a Kit, reader: &'a Reader, objects: HashMap<usize, &'a Object>) -> Self {
        Self { kit, reader, objects, digests: HashMap::default() }
    }

    /// For the rows of one list, in their order.
    pub fn marks(&mut self, rows: &[&Datum]) -> mlua::Result<Vec<Marks>> {
        const DEPTH: u32 = 4;
        let labels = Vec::from_iter(rows.iter().map(|row| self.label(row)));
        let (mut uses, mut twins) = (HashMap::<_, u64>::default(), HashMap::<_, u64>::default());
        let mut of_list = rows.len() as u64;
        for (&label, place) in labels.iter().zip(0..) {
            *uses.entry(label).or_default() += 1;
            of_list = of_list.wrapping_add(hash(&[place, label]));
        }
        let mut all = Vec::new();
        for ((row, &label), place) in rows.iter().zip(&labels).zip(0..) {
            let digest = self.digest(row, DEPTH)?;
            let alike = twins.entry(digest).or_default();
            *alike += 1;
            let by_content = hash(&[digest, *alike]);
            let by_label = if label != 0 && uses[&label] == 1 { label } else { by_content };
            all.push([by_content, by_label, hash(&[place, of_list.wrapping_sub(hash(&[place, label])), 0])]);
        }
        Ok(all)
    }

    fn object(&self, datum: &Datum) -> Option<&'a Object> {
        if let Datum::Object(number) = datum { self.objects.get(number).copied() } else { None }
    }

    /// Its `id` or `name`, or else all of its texts. It is 0 with none.
    fn label(&self, row: &Datum) -> u64 {
        let Some(Object::Table(_, contents)) = self.object(row) else { return 0 };
        let field = |name: &str| {
            let place = contents.entries.binary_search_by(|entry| entry.0.cmp(&Datum::text(name))).ok()?;
            Some(hash_of_literal(&contents.entries[place].1))
        };
        let texts =
            contents.entries.iter().filter(|(key, it)| key.is_literal() && matches!(it, Datum::Text(_)));
        field("id")
            .or_else(|| field("name"))
            .unwrap_or_else(|| texts.fold(0, |label, (_, text)| hash(&[label, hash_of_literal(text)])))
    }

    fn digest(&mut self, datum: &Datum, depth: u32) -> mlua::Result<u64> {
        let (&Datum::Object(number), Some(object), 1..) = (datum, self.object(datum), depth) else {
            return Ok(hash_of_literal(datum));
        };
        if let Some(&known) = self.digests.get(&(number, depth)) {
            return Ok(known);
        }
        let mut digest = 0;
        match object {
            Object::Table(_, contents) => {
                for (key, value) in contents.entries.iter().filter(|(key, _)| key.is_literal()) {
                    digest = hash(&[digest, hash_of_literal(key), self.digest(value, depth - 1)?]);
                }
            }
            Object::Function(closure) => {
                digest =
                    self.reader.value(self.kit, datum)?.as_function().and_then(code::hash_of).unwrap_or(0);
                for local in &closure.locals {
                    if let Some(Object::Local(value)) = self.object(local) {
                        digest = hash(&[digest, hash_of_literal(value)]);
                    }
                }
            }
            Object::Local(_) | Object::Unsaved => {}
        }
        self.digests.insert((number, depth), digest);
        Ok(digest)
    }
}
