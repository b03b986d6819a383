//! Reads Lua's objects one at a time, and never by recursion.

use std::sync::Arc;

use foldhash::HashMap;
use mlua::{Function, LightUserData, Lua, Table, Value as LuaValue};

use super::super::pairs;
use super::super::vm::Kit;
use super::model::{Bytes, Closure, Contents, Datum, Object, Sort};
use super::names::Original;

/// Longer text is copied once, however often it is there.
pub(super) const SHORT_TEXT: usize = 64;

/// It numbers the objects that have no name as it meets them.
pub(super) struct Reader {
    /// Each object by its number, since mlua can hold only a million. For a local, it is a function that uses it.
    held: Table,
    pub count: usize,
    by_address: HashMap<usize, Datum>,
    pub locals: HashMap<usize, Upvalue>,
    texts: HashMap<usize, Bytes>,
    get_upvalue: Function,
    upvalue_id: Function,
}

/// A local, as a function knows it.
#[derive(Clone)]
pub(super) struct Upvalue {
    pub name: Arc<str>,
    pub index: usize,
    pub address: usize,
}

impl Reader {
    pub fn new(lua: &Lua, kit: &Kit) -> mlua::Result<Self> {
        Ok(Self {
            held: lua.create_table()?,
            count: 0,
            by_address: HashMap::default(),
            locals: HashMap::default(),
            texts: HashMap::default(),
            get_upvalue: kit.debug.raw_get("getupvalue")?,
            upvalue_id: kit.debug.raw_get("upvalueid")?,
        })
    }

    /// Before Lua code runs, after which an address may be another string's.
    pub fn forget_texts(&mut self) {
        self.texts.clear();
    }

    pub fn datum(&mut self, kit: &Kit, value: &LuaValue) -> mlua::Result<Datum> {
        Ok(match value {
            LuaValue::Boolean(flag) => Datum::Flag(*flag),
            LuaValue::Integer(whole) => Datum::Whole(*whole),
            LuaValue::Number(number) => Datum::Number(number.to_bits()),
            LuaValue::String(text) => Datum::Text(match &*text.as_bytes() {
                short if short.len() <= SHORT_TEXT => short.into(),
                long => Arc::clone(self.texts.entry(long.as_ptr().addr()).or_insert_with(|| long.into())),
            }),
            LuaValue::Table(_) | LuaValue::Function(_) => {
                let address = value.to_pointer().addr();
                if let Some(known) = self.by_address.get(&address) {
                    return Ok(known.clone());
                }
                // Holding it keeps its address from being used again.
                let number = self.hold(value)?;
                let entity = value.as_table().and_then(|table| kit.entity(table));
                let datum = match entity {
                    Some(entity) if kit.kept.contains_key(entity.to_bits().get() as i64)? => {
                        Datum::Entity(kit.ages.raw_get::<f64>(value)? as u64, entity)
                    }
                    _ => kit
                        .names
                        .of_objects
                        .raw_get::<Option<_>>(value)?
                        .map_or(Datum::Object(number), Datum::Name),
                };
                self.by_address.entry(address).or_insert(datum).clone()
            }
            _ => Datum::Nil,
        })
    }

    fn hold(&mut self, value: &LuaValue) -> mlua::Result<usize> {
        self.count += 1;
        self.held.raw_seti(self.count, value).map(|()| self.count - 1)
    }

    /// It is nil for a name that nothing has now.
    pub fn value(&self, kit: &Kit, datum: &Datum) -> mlua::Result<LuaValue> {
        match *datum {
            Datum::Object(number) => self.held.raw_get(number + 1),
            Datum::Name(name) => kit.names.object(name),
            Datum::Entity(_, entity) => Ok(kit.known_scope(entity).map_or(LuaValue::Nil, LuaValue::Table)),
            _ => Ok(LuaValue::Nil),
        }
    }

    /// The keys that are objects come last, in no fixed order.
    pub fn contents(&mut self, kit: &Kit, table: &Table) -> mlua::Result<(Sort, Contents)> {
        let mut entries = Vec::new();
        table.for_each(|key, value| {
            entries.push((self.datum(kit, &key)?, self.datum(kit, &value)?));
            Ok(())
        })?;
        entries.sort_unstable();
        let (sort, metatable) = match table.metatable() {
            None => (Sort::Plain, Datum::Nil),
            Some(metatable) if metatable == kit.vector => (Sort::Vector, Datum::Nil),
            Some(metatable) if metatable == kit.timer => (Sort::Timer, Datum::Nil),
            Some(metatable) if metatable == kit.plain => (Sort::Despawned, Datum::Nil),
            Some(metatable) if kit.private.contains_key(&metatable)? => (Sort::Plain, Datum::Nil),
            Some(metatable) => (Sort::Plain, self.datum(kit, &LuaValue::Table(metatable))?),
        };
        Ok((sort, Contents { entries, metatable }))
    }

    /// A function comes without the hash of its code.
    pub fn object(&mut self, kit: &Kit, datum: &Datum) -> mlua::Result<Object> {
        let index = match datum {
            Datum::Object(number) => self.locals.get(number).map(|local| local.index),
            Datum::Name(name) => match kit.names.list().originals.get(name) {
                Some(Original::Local { index, .. }) => Some(*index),
                _ => None,
            },
            _ => None,
        };
        match (self.value(kit, datum)?, index) {
            (LuaValue::Table(table), _) => {
                self.contents(kit, &table).map(|(sort, it)| Object::Table(sort, it))
            }
            (function, Some(index)) => {
                let (_, value): (LuaValue, LuaValue) = self.get_upvalue.call((function, index))?;
                self.datum(kit, &value).map(Object::Local)
            }
            (LuaValue::Function(function), None) => self.function(kit, &function),
            _ => Ok(Object::Unsaved),
        }
    }

    fn iterator(&mut self, kit: &Kit, function: &Function) -> mlua::Result<Object> {
        let [table, keys, count, done] =
            [1, 2, 3, 4].map(|index| self.get_upvalue.call::<(LuaValue, LuaValue)>((function, index)));
        let (keys, mut entries) = (keys?.1, Vec::new());
        for (index, place) in (done?.1.as_i64().unwrap_or(0) + 1..=count?.1.as_i64().unwrap_or(0)).zip(1..) {
            let key = keys.as_table().map_or(Ok(LuaValue::Integer(index)), |keys| keys.raw_get(index))?;
            entries.push((Datum::Whole(place), self.datum(kit, &key)?));
        }
        Ok(Object::Table(Sort::Iterator, Contents { entries, metatable: self.datum(kit, &table?.1)? }))
    }

    fn function(&mut self, kit: &Kit, function: &Function) -> mlua::Result<Object> {
        if pairs::is_iterator(kit, function) {
            return self.iterator(kit, function);
        }
        let info = function.info();
        let Some(file) = info.source.as_deref().and_then(|source| source.strip_prefix('@')) else {
            return Ok(Object::Unsaved);
        };
        let mut locals = Vec::new();
        for index in 1..=usize::from(info.num_upvalues) {
            let address = self.upvalue_id.call::<LightUserData>((function, index))?.0.expose_provenance();
            let named = kit.names.list().of_locals.get(&address).map(|&name| Datum::Name(name));
            locals.push(match named.or_else(|| self.by_address.get(&address).cloned()) {
                Some(known) => known,
                None => {
                    let name = self.get_upvalue.call::<String>((function, index))?.into();
                    let number = self.hold(&LuaValue::Function(function.clone()))?;
                    self.locals.insert(number, Upvalue { name, index, address });
                    self.by_address.entry(address).or_insert(Datum::Object(number)).clone()
                }
            });
        }
        Ok(Object::Function(Closure {
            file: file.into(),
            line: info.line_defined.unwrap_or(0),
            code: 0,
            locals,
        }))
    }
}
