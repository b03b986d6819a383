//! An order for the keys that are tables or functions, which Lua keeps by their addresses.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::super::vm::Kit;
use super::model::{Datum, Object};
use super::reader::Reader;

/// Sums objects up by what they hold. Those that look alike to some depth get the same number.
pub(super) struct Digests<'a> {
    kit: &'a Kit,
    /// The ages of all living entities, in order. A restore changes them, but not their order.
    ages: &'a dyn Fn() -> &'a [u64],
    known: HashMap<(usize, u32), u64>,
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl<'a> Digests<'a> {
    pub fn new(kit: &'a Kit, ages: &'a dyn Fn() -> &'a [u64]) -> Self {
        Self { kit, ages, known: HashMap::default() }
    }

    pub fn of(&mut self, reader: &mut Reader, datum: &Datum) -> mlua::Result<u64> {
        const DEPTH: u32 = 6;
        self.digest(reader, datum, DEPTH)
    }

    fn digest(&mut self, reader: &mut Reader, datum: &Datum, depth: u32) -> mlua::Result<u64> {
        let number = match *datum {
            Datum::Object(_) if depth == 0 => return Ok(0),
            Datum::Object(number) => number,
            Datum::Name(name) => return Ok(self.kit.names.list().all[name]),
            Datum::Entity(age, _) => return Ok(hash((self.ages)().partition_point(|&other| other < age))),
            _ => return Ok(hash(datum)),
        };
        if let Some(&known) = self.known.get(&(number, depth)) {
            return Ok(known);
        }
        let object = reader.object(self.kit, datum)?;
        let mut part = |datum| self.digest(reader, datum, depth - 1);
        let digest = match &object {
            Object::Table(sort, contents) => {
                let mut sum = hash((sort, part(&contents.metatable)?));
                for (key, value) in &contents.entries {
                    sum = sum.wrapping_add(hash((part(key)?, part(value)?)));
                }
                sum
            }
            Object::Function(closure) => {
                let locals = closure.locals.iter().map(part).collect::<mlua::Result<Vec<_>>>()?;
                hash((&closure.file, closure.line, locals))
            }
            Object::Local(value) => part(value)?,
            Object::Unsaved => 0,
        };
        self.known.insert((number, depth), digest);
        Ok(digest)
    }
}
