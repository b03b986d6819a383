//! Between Lua's values and ours.

use hecs::Entity;
use mlua::{Lua, Table, Value as LuaValue};

use super::limits::steps;
use super::vm::Kit;
use crate::value::{Entries, Kind, Origin, Vector};
use crate::{Meta, Value, World};

impl Kit {
    /// An entity's table, which holds its variables.
    pub fn scope(&self, lua: &Lua, world: &World, entity: Entity) -> mlua::Result<Table> {
        if let Some(scope) = self.known_scope(entity) {
            return Ok(scope);
        }
        let (bits, serial) =
            (entity.to_bits().get() as i64, world.get::<Meta>(entity).map(|meta| meta.serial));
        // The age of one that is despawned is no longer known, so it counts as older than any that lives.
        let scope =
            self.new_scope(lua, entity, serial.map_or(-1.0 - f64::from(entity.id()), |it| it as f64))?;
        self.scopes.raw_set(bits, &scope)?;
        if serial.is_some() {
            self.kept.raw_set(bits, &scope)?;
        }
        Ok(scope)
    }

    pub fn new_scope(&self, lua: &Lua, entity: Entity, age: f64) -> mlua::Result<Table> {
        let scope = lua.create_table()?;
        scope.set_metatable(Some(self.plain.clone()))?;
        self.ids.raw_set(&scope, entity.to_bits().get() as i64)?;
        self.ages.raw_set(&scope, age).map(|()| scope)
    }

    pub fn entity(&self, scope: &Table) -> Option<Entity> {
        Entity::from_bits(self.ids.raw_get::<Option<i64>>(scope).ok()?? as u64)
    }

    pub fn known_scope(&self, entity: Entity) -> Option<Table> {
        self.scopes.raw_get(entity.to_bits().get() as i64).ok()?
    }

    pub fn link(&self, lua: &Lua, world: &World, entity: Option<Entity>) -> mlua::Result<LuaValue> {
        entity.map_or(Ok(LuaValue::Nil), |entity| self.scope(lua, world, entity).map(LuaValue::Table))
    }

    pub fn to_lua(&self, lua: &Lua, world: &World, value: &Value) -> mlua::Result<LuaValue> {
        Ok(match &value.kind {
            Kind::Nothing | Kind::Absent => LuaValue::Nil,
            Kind::Rare(rare) => self.to_lua(lua, world, &Value::simplified(rare))?,
            Kind::Flag(flag) => LuaValue::Boolean(*flag),
            Kind::Whole(whole) => LuaValue::Integer(*whole),
            Kind::Single(number) => LuaValue::Number((*number).into()),
            Kind::Number(number) => LuaValue::Number(*number),
            Kind::Text(text) | Kind::Path(text) => LuaValue::String(lua.create_string(text)?),
            Kind::Vector(Vector::Two([x, y])) => {
                let vector = lua.create_table_from([("x", *x), ("y", *y)])?;
                vector.set_metatable(Some(self.vector.clone())).map(|()| LuaValue::Table(vector))?
            }
            Kind::Vector(vector) => LuaValue::Table(lua.create_sequence_from(vector.iter().copied())?),
            Kind::Link(entity) => LuaValue::Table(self.scope(lua, world, *entity)?),
            Kind::List(items) => {
                // One at a time, as mlua can hold only a million values.
                let list = lua.create_table_with_capacity(items.len(), 0)?;
                items
                    .iter()
                    .zip(1..)
                    .try_for_each(|(item, at)| list.raw_seti(at, self.to_lua(lua, world, item)?))?;
                LuaValue::Table(list)
            }
            Kind::Table(entries) | Kind::Choice(entries) => {
                let table = lua.create_table()?;
                self.fill(lua, world, &table, entries).map(|()| LuaValue::Table(table))?
            }
        })
    }

    pub fn fill<'v>(
        &self,
        lua: &Lua,
        world: &World,
        table: &Table,
        entries: impl IntoIterator<Item = (&'v String, &'v Value)>,
    ) -> mlua::Result<()> {
        entries.into_iter().try_for_each(|(key, value)| {
            let value = self.to_lua(lua, world, value)?;
            match whole_key(key) {
                Some(whole) => table.raw_set(whole, value),
                None => table.raw_set(key.as_str(), value),
            }
        })
    }

    pub fn value(&self, value: &LuaValue) -> Result<Value, String> {
        Taking::new(self).value(value)
    }
}

/// The number that a key stands for in Lua.
pub(super) fn whole_key(key: &str) -> Option<i64> {
    key.parse::<i64>().ok().filter(|whole| whole.to_string() == key)
}

/// Values on their way out of Lua. A table that is there twice is copied twice, so a few can stand for any amount of data.
pub(super) struct Taking<'a> {
    kit: &'a Kit,
    /// While a script runs, whose limits then hold here too.
    lua: Option<&'a Lua>,
    keys: Vec<String>,
    count: usize,
    bytes: usize,
}

impl<'a> Taking<'a> {
    fn new(kit: &'a Kit) -> Self {
        Self { kit, lua: None, keys: Vec::new(), count: 0, bytes: 0 }
    }

    pub fn during_call(kit: &'a Kit, lua: &'a Lua) -> Self {
        Self { lua: Some(lua), ..Self::new(kit) }
    }

    /// What it has cost so far.
    pub fn steps(&self) -> u64 {
        steps::VALUE * self.count as u64 + steps::of_data(self.bytes)
    }

    /// Counts what is about to be copied.
    fn make_room(&mut self, values: usize, bytes: usize) -> Result<(), String> {
        const MOST_VALUES: usize = 1_000_000;
        const MOST_BYTES: usize = 128 << 20;
        self.count += values;
        self.bytes += bytes;
        if self.count > MOST_VALUES || self.bytes > MOST_BYTES {
            return self.refuse("this is too much data to leave Lua");
        }
        Ok(())
    }

    fn refuse<T>(&self, why: &str) -> Result<T, String> {
        Err(if self.keys.is_empty() {
            why.into()
        } else {
            format!("`{}`: {why}", self.keys[..self.keys.len().min(4)].join("."))
        })
    }

    pub fn value(&mut self, value: &LuaValue) -> Result<Value, String> {
        self.make_room(1, Value::OWN_SIZE + value.as_string().map_or(0, |text| text.as_bytes().len()))?;
        let kind = match value {
            LuaValue::Nil => Kind::Nothing,
            LuaValue::Boolean(flag) => Kind::Flag(*flag),
            LuaValue::Integer(whole) => Kind::Whole(*whole),
            LuaValue::Number(number) => Kind::Number(*number),
            LuaValue::String(text) => {
                Kind::Text(text.to_str().or_else(|_| self.refuse("this text is not UTF-8"))?.to_owned())
            }
            LuaValue::Table(table) => self.table(table)?,
            other => return self.refuse(&format!("a {} cannot leave Lua", other.type_name())),
        };
        Ok(Value { kind, origin: Origin::Guest })
    }

    fn table(&mut self, table: &Table) -> Result<Kind, String> {
        const DEEPEST: usize = 24;
        if let Some(entity) = self.kit.entity(table) {
            return Ok(Kind::Link(entity));
        } else if table.metatable().is_some_and(|metatable| metatable == self.kit.vector) {
            let [Ok(x), Ok(y)] = ["x", "y"].map(|key| table.raw_get(key)) else {
                return self.refuse("a vector holds numbers");
            };
            return Ok(Kind::Vector(Vector::Two([x, y])));
        } else if self.keys.len() > DEEPEST {
            return self.refuse(&format!("this table holds itself, or nests more than {DEEPEST} deep"));
        }
        let (length, mut entries) = (table.raw_len(), self.entries(table)?);
        let keys = (1..=length).map(|index| index.to_string());
        if length == 0 || entries.len() != length || !keys.clone().all(|key| entries.contains_key(&key)) {
            self.make_room(0, if entries.is_empty() { 0 } else { Value::TABLE_SIZE })?;
            return Ok(Kind::Table(entries));
        }
        Ok(Kind::List(keys.filter_map(|key| entries.remove(&key)).collect()))
    }

    pub fn entries(&mut self, table: &Table) -> Result<Entries, String> {
        // A table that has been emptied is as slow to go through as when it was full, which only the clock can tell.
        self.lua.map_or(Ok(()), |lua| self.kit.meter.charge(lua, 0, 0)).map_err(|error| error.to_string())?;
        let mut entries = Entries::new();
        for pair in table.pairs::<LuaValue, LuaValue>() {
            let (key, value) = pair.map_err(|error| error.to_string())?;
            let key = match key {
                LuaValue::String(text) => {
                    self.make_room(0, Value::KEY_SIZE + text.as_bytes().len())?;
                    text.to_string_lossy()
                }
                LuaValue::Integer(whole) => whole.to_string(),
                _ => return self.refuse("outside Lua, a key must be text or a whole number"),
            };
            self.keys.push(key);
            let value = self.value(&value)?;
            entries.extend(self.keys.pop().zip(Some(value).filter(|value| !value.is_nothing())));
        }
        Ok(entries)
    }
}
