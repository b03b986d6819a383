//! Between Lua's values and ours.

use hecs::Entity;
use mlua::{Lua, Table, Value as LuaValue};

use super::limits::steps;
use super::vm::Kit;
use crate::value::{Entries, Kind, Origin};
use crate::{Value, World};

const VECTOR: &str = "@vec";
/// Under this key, the entries whose keys are entities are saved as pairs.
const BY_ENTITY: &str = "@by_entity";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Passing,
    /// Vectors and whole numbers as keys are marked, so that they come back as such. Functions are left out.
    Saving,
}

impl Kit {
    /// An entity's table, which holds its variables.
    pub fn scope(&self, lua: &Lua, world: &World, entity: Entity) -> mlua::Result<Table> {
        if let Some(scope) = self.known_scope(entity) {
            return Ok(scope);
        }
        let (scope, bits) = (lua.create_table()?, entity.to_bits().get() as i64);
        scope.set_metatable(Some(self.plain.clone()))?;
        self.ids.raw_set(&scope, bits)?;
        self.scopes.raw_set(bits, &scope)?;
        if world.ecs.contains(entity) {
            self.kept.raw_set(bits, &scope)?;
        }
        Ok(scope)
    }

    fn entity(&self, scope: &Table) -> Option<Entity> {
        Entity::from_bits(self.ids.raw_get::<i64>(scope).ok()? as u64)
    }

    pub fn known_scope(&self, entity: Entity) -> Option<Table> {
        self.scopes.raw_get(entity.to_bits().get() as i64).ok()
    }

    pub fn to_lua(
        &self,
        lua: &Lua,
        world: &World,
        value: &Value,
        purpose: Purpose,
    ) -> mlua::Result<LuaValue> {
        let vector = |x: f64, y: f64| {
            let vector = lua.create_table_from([("x", x), ("y", y)])?;
            vector.set_metatable(Some(self.vector.clone())).map(|()| LuaValue::Table(vector))
        };
        Ok(match &value.kind {
            Kind::Nothing => LuaValue::Nil,
            Kind::Flag(flag) => LuaValue::Boolean(*flag),
            Kind::Whole(whole) => LuaValue::Integer(*whole),
            Kind::Single(number) => LuaValue::Number((*number).into()),
            Kind::Number(number) => LuaValue::Number(*number),
            Kind::Text(text) | Kind::Path(text) => LuaValue::String(lua.create_string(text)?),
            Kind::Vector([x, y]) => vector(*x, *y)?,
            Kind::Link(entity) => LuaValue::Table(self.scope(lua, world, *entity)?),
            Kind::List(items) => {
                let items = items.iter().map(|item| self.to_lua(lua, world, item, purpose));
                LuaValue::Table(lua.create_sequence_from(items.collect::<mlua::Result<Vec<_>>>()?)?)
            }
            Kind::Table(entries) | Kind::Choice(entries) => {
                match entries.get(VECTOR).and_then(|pair| pair.to().ok()) {
                    Some((x, y)) if purpose == Purpose::Saving => vector(x, y)?,
                    _ => {
                        let table = lua.create_table()?;
                        self.fill(lua, world, &table, entries, purpose).map(|()| LuaValue::Table(table))?
                    }
                }
            }
        })
    }

    pub fn fill(
        &self,
        lua: &Lua,
        world: &World,
        table: &Table,
        entries: &Entries,
        purpose: Purpose,
    ) -> mlua::Result<()> {
        entries.iter().try_for_each(|(key, value)| {
            if purpose == Purpose::Saving && key == BY_ENTITY {
                return value.to::<Vec<(Value, Value)>>().unwrap_or_default().iter().try_for_each(
                    |(key, value)| {
                        table.raw_set(
                            self.to_lua(lua, world, key, purpose)?,
                            self.to_lua(lua, world, value, purpose)?,
                        )
                    },
                );
            }
            let digits = if purpose == Purpose::Saving {
                key.strip_prefix('[').and_then(|it| it.strip_suffix(']'))
            } else {
                Some(&**key)
            };
            let value = self.to_lua(lua, world, value, purpose)?;
            match digits
                .and_then(|digits| digits.parse::<i64>().ok().filter(|whole| whole.to_string() == digits))
            {
                Some(whole) => table.raw_set(whole, value),
                None => table.raw_set(key.as_str(), value),
            }
        })
    }

    pub fn value(&self, value: &LuaValue) -> Result<Value, String> {
        Taking::new(self, Purpose::Passing).value(value)
    }

    pub fn saved_entries(&self, table: &Table) -> Result<Entries, String> {
        Taking::new(self, Purpose::Saving).entries(table)
    }
}

/// Values on their way out of Lua. A table that is there twice is copied twice, so a few can stand for any amount of data.
pub(super) struct Taking<'a> {
    kit: &'a Kit,
    /// While a script runs, whose limits then hold here too.
    lua: Option<&'a Lua>,
    purpose: Purpose,
    keys: Vec<String>,
    count: usize,
    bytes: usize,
}

impl<'a> Taking<'a> {
    fn new(kit: &'a Kit, purpose: Purpose) -> Self {
        Self { kit, lua: None, purpose, keys: Vec::new(), count: 0, bytes: 0 }
    }

    pub fn during_call(kit: &'a Kit, lua: &'a Lua) -> Self {
        Self { lua: Some(lua), ..Self::new(kit, Purpose::Passing) }
    }

    /// What it has cost so far.
    pub fn steps(&self) -> u64 {
        steps::VALUE * self.count as u64 + steps::of_data(self.bytes)
    }

    /// Counts what is about to be copied.
    fn make_room(&mut self, values: usize, bytes: usize) -> Result<(), String> {
        const MOST_VALUES: usize = 1_000_000;
        let most_bytes = if self.purpose == Purpose::Saving { 256 << 20 } else { 128 << 20 };
        self.count += values;
        self.bytes += bytes;
        if self.count > MOST_VALUES || self.bytes > most_bytes {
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
            _ if self.purpose == Purpose::Saving => Kind::Nothing,
            other => return self.refuse(&format!("a {} cannot leave Lua", other.type_name())),
        };
        Ok(Value { kind, origin: Origin::Script })
    }

    fn table(&mut self, table: &Table) -> Result<Kind, String> {
        const DEEPEST: usize = 24;
        if let Some(entity) = self.kit.entity(table) {
            return Ok(Kind::Link(entity));
        } else if table.metatable().is_some_and(|metatable| metatable == self.kit.vector) {
            let [Ok(x), Ok(y)] = ["x", "y"].map(|key| table.raw_get(key)) else {
                return self.refuse("a vector holds numbers");
            };
            let marked = || {
                Kind::Table(
                    [(VECTOR.into(), Kind::List([x, y].map(|it| Kind::Number(it).into()).into()).into())]
                        .into(),
                )
            };
            return Ok(if self.purpose == Purpose::Saving { marked() } else { Kind::Vector([x, y]) });
        } else if self.keys.len() > DEEPEST {
            return self.refuse(&format!("this table holds itself, or nests more than {DEEPEST} deep"));
        }
        let (length, mut entries) = (table.raw_len(), self.entries(table)?);
        let keys = (1..=length).map(|index| self.whole_key(index as i64));
        if length == 0 || entries.len() != length || !keys.clone().all(|key| entries.contains_key(&key)) {
            self.make_room(0, if entries.is_empty() { 0 } else { Value::TABLE_SIZE })?;
            return Ok(Kind::Table(entries));
        }
        Ok(Kind::List(keys.filter_map(|key| entries.remove(&key)).collect()))
    }

    fn whole_key(&self, whole: i64) -> String {
        if self.purpose == Purpose::Saving { format!("[{whole}]") } else { whole.to_string() }
    }

    pub fn entries(&mut self, table: &Table) -> Result<Entries, String> {
        // A table that has been emptied is as slow to go through as when it was full, which only the clock can tell.
        self.lua.map_or(Ok(()), |lua| self.kit.meter.charge(lua, 0, 0)).map_err(|error| error.to_string())?;
        let (mut entries, mut by_entity) = (Entries::new(), std::collections::BTreeMap::new());
        for pair in table.pairs::<LuaValue, LuaValue>() {
            let (key, value) = pair.map_err(|error| error.to_string())?;
            let key = match key {
                LuaValue::String(text) => {
                    self.make_room(0, Value::KEY_SIZE + text.as_bytes().len())?;
                    text.to_string_lossy()
                }
                LuaValue::Integer(whole) => self.whole_key(whole),
                LuaValue::Table(key)
                    if self.purpose == Purpose::Saving
                        && let Some(entity) = self.kit.entity(&key) =>
                {
                    self.keys.push(BY_ENTITY.into());
                    by_entity.insert(
                        entity,
                        Kind::List(vec![Kind::Link(entity).into(), self.value(&value)?]).into(),
                    );
                    self.keys.pop();
                    continue;
                }
                _ => return self.refuse("outside Lua, a key must be text or a whole number"),
            };
            self.keys.push(key);
            let value = self.value(&value)?;
            entries.extend(self.keys.pop().zip(Some(value).filter(|value| !value.is_nothing())));
        }
        if !by_entity.is_empty() {
            entries.insert(BY_ENTITY.into(), Kind::List(by_entity.into_values().collect()).into());
        }
        Ok(entries)
    }
}
