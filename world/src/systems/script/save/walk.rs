//! Goes through all that the variables lead to, in an order that does not depend on addresses.

use std::collections::VecDeque;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::super::convert::whole_key;
use super::super::lifetime::Running;

use super::super::vm::Kit;
use super::model::{Contents, Datum, Object, Sort};
use super::order::Digests;
use super::reader::Reader;
use crate::Value;
use crate::value::{Kind, Vector};

pub(super) struct Walk<'a> {
    pub kit: &'a Kit,
    pub reader: Reader,
    digests: Digests<'a>,
    /// Those before `read` have been read.
    pub met: IndexMap<Datum, Object, foldhash::fast::RandomState>,
    read: usize,
    /// The tables whose keys that are objects wait for all else, by when most of those have a place.
    with_object_keys: VecDeque<usize>,
}

impl<'a> Walk<'a> {
    pub fn new(kit: &'a Kit, reader: Reader, digests: Digests<'a>) -> Self {
        Self { kit, reader, digests, met: IndexMap::default(), read: 0, with_object_keys: VecDeque::new() }
    }

    pub fn meet(&mut self, datum: &Datum) {
        if datum.is_reference() && !self.met.contains_key(datum) {
            self.met.insert(datum.clone(), Object::Unsaved);
        }
    }

    /// For a table that has been read already.
    fn add_table(&mut self, datum: Datum, sort: Sort, contents: Contents) {
        for (_, value) in contents.entries.iter().filter(|(key, _)| !key.is_reference()) {
            self.meet(value);
        }
        self.meet(&contents.metatable);
        let has_object_keys = contents.entries.last().is_some_and(|(key, _)| key.is_reference());
        let place = self.met.insert_full(datum, Object::Table(sort, contents)).0;
        self.with_object_keys.extend(has_object_keys.then_some(place));
    }

    pub fn read_all(&mut self) -> mlua::Result<()> {
        loop {
            while let Some((datum, object)) = self.met.get_index(self.read) {
                self.read += 1;
                if !matches!(object, Object::Unsaved) {
                    continue;
                }
                let datum = datum.clone();
                match self.reader.object(self.kit, &datum)? {
                    Object::Table(sort, contents) => self.add_table(datum, sort, contents),
                    object => {
                        match &object {
                            Object::Function(closure) => closure.locals.iter().for_each(|it| self.meet(it)),
                            Object::Local(value) => self.meet(value),
                            _ => {}
                        }
                        self.met.insert(datum, object);
                    }
                }
            }
            match self.with_object_keys.pop_front() {
                Some(place) => self.follow_object_keys(place)?,
                None => return Ok(()),
            }
        }
    }

    fn follow_object_keys(&mut self, place: usize) -> mlua::Result<()> {
        let Object::Table(_, Contents { entries, .. }) = &mut self.met[place] else { return Ok(()) };
        let mut ranked = Vec::new();
        for (key, value) in entries.split_off(entries.partition_point(|(key, _)| !key.is_reference())) {
            let rank = match self.met.get_index_of(&key) {
                Some(place) => (place, 0, 0, 0, 0),
                None => (
                    usize::MAX,
                    self.age(&key)?.map_or(0, |age| (age * 2_f64.powi(20)) as i64),
                    self.digests.of(&mut self.reader, &key)?,
                    self.met.get_index_of(&value).unwrap_or(usize::MAX),
                    self.digests.of(&mut self.reader, &value)?,
                ),
            };
            ranked.push((rank, key, value));
        }
        ranked.sort_unstable_by_key(|entry| entry.0);
        for (_, key, value) in ranked {
            self.meet(&key);
            self.meet(&value);
            if let Object::Table(_, contents) = &mut self.met[place] {
                contents.entries.push((key, value));
            }
        }
        Ok(())
    }

    /// That of an entity that has been despawned.
    fn age(&self, datum: &Datum) -> mlua::Result<Option<f64>> {
        self.kit.ages.raw_get(self.reader.value(self.kit, datum)?)
    }

    /// Whether a variable is still what a prefab or its script gave it. Its tables are added to `tables`.
    fn is_as_given(&mut self, datum: &Datum, given: &Value, tables: &mut Vec<Datum>) -> mlua::Result<bool> {
        let number = |number: f64| Datum::Number(number.to_bits());
        let (sort, mut parts): (_, Vec<(Datum, Value)>) = match &given.kind {
            Kind::Rare(rare) => return self.is_as_given(datum, &Value::simplified(rare), tables),
            Kind::Nothing | Kind::Absent => return Ok(*datum == Datum::Nil),
            Kind::Flag(flag) => return Ok(*datum == Datum::Flag(*flag)),
            Kind::Whole(whole) => return Ok(*datum == Datum::Whole(*whole)),
            Kind::Single(single) => return Ok(*datum == number((*single).into())),
            Kind::Number(double) => return Ok(*datum == number(*double)),
            Kind::Text(text) | Kind::Path(text) => {
                return Ok(matches!(datum, Datum::Text(own) if **own == *text.as_bytes()));
            }
            Kind::Link(entity) => return Ok(matches!(datum, Datum::Entity(_, own) if own == entity)),
            Kind::Vector(Vector::Two(pair)) => {
                let parts = ["x", "y"].into_iter().zip(pair);
                (
                    Sort::Vector,
                    parts.map(|(key, part)| (Datum::text(key), Kind::Number(*part).into())).collect(),
                )
            }
            Kind::Vector(vector) => (Sort::Plain, (1..).map(Datum::Whole).zip(vector.items()).collect()),
            Kind::List(items) => (Sort::Plain, (1..).map(Datum::Whole).zip(items.iter().cloned()).collect()),
            Kind::Table(entries) | Kind::Choice(entries) => {
                let key = |key: &str| whole_key(key).map_or_else(|| Datum::text(key), Datum::Whole);
                (Sort::Plain, entries.iter().map(|(name, value)| (key(name), value.clone())).collect())
            }
        };
        let Datum::Object(_) = datum else { return Ok(false) };
        let Object::Table(own_sort, contents) = self.reader.object(self.kit, datum)? else {
            return Ok(false);
        };
        parts.retain(|(_, value)| !value.is_nothing());
        parts.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        tables.push(datum.clone());
        let mut is_same =
            own_sort == sort && contents.metatable == Datum::Nil && contents.entries.len() == parts.len();
        for ((own_key, own), (key, value)) in contents.entries.iter().zip(&parts) {
            is_same = is_same && own_key == key && self.is_as_given(own, value, tables)?;
        }
        Ok(is_same)
    }

    /// Meets an entity's variables, but for the exported fields that are as they were given. Those that hold tables go to `spared`.
    pub fn add_entity(
        &mut self,
        datum: Datum,
        mut contents: Contents,
        running: Option<&Running>,
        spared: &mut Vec<Spared>,
    ) -> mlua::Result<()> {
        for (name, given) in running.iter().flat_map(|running| running.fields.iter()) {
            let key = whole_key(name).map_or_else(|| Datum::text(name), Datum::Whole);
            match contents.entries.binary_search_by(|entry| entry.0.cmp(&key)) {
                Ok(index) => {
                    let mut tables = Vec::new();
                    if self.is_as_given(&contents.entries[index].1, given, &mut tables)? {
                        let entry = contents.entries.remove(index);
                        spared.extend((!tables.is_empty()).then(|| Spared {
                            owner: datum.clone(),
                            entry,
                            tables,
                        }));
                    }
                }
                Err(index) => contents.entries.insert(index, (key, Datum::Nil)),
            }
        }
        self.add_table(datum, Sort::Plain, contents);
        Ok(())
    }

    /// A field's table that something else holds too has to be saved after all, or one table would become two.
    pub fn add_shared_fields(&mut self, spared: Vec<Spared>) -> mlua::Result<()> {
        let mut holders = HashMap::<_, usize>::default();
        for table in spared.iter().flat_map(|field| &field.tables) {
            *holders.entry(table.clone()).or_default() += 1 + usize::from(self.met.contains_key(table));
        }
        for Spared { owner, entry, .. } in
            spared.into_iter().filter(|it| it.tables.iter().any(|it| holders[it] > 1))
        {
            self.meet(&entry.1);
            if let Object::Table(_, contents) = &mut self.met[&owner] {
                let index = contents.entries.partition_point(|other| other.0 < entry.0);
                contents.entries.insert(index, entry);
            }
        }
        self.read_all()
    }
}

/// An exported field that is as it was given, with all the tables in it.
pub(super) struct Spared {
    owner: Datum,
    entry: (Datum, Datum),
    tables: Vec<Datum>,
}
