//! Makes a save's objects in Lua.

use foldhash::{HashMap, HashSet};
use hecs::Entity;
use mlua::{Function, Table, Value as LuaValue};

use super::super::vm::Vm;
use super::super::{Scripts, pairs};
use super::code::Code;
use super::model::{
    Change, Closure, Contents, Datum, Despawned, Object, Saved, Sort, TableChange, describe, describe_key,
};
use super::names::{Original, UNNAMED};
use super::reader::SHORT_TEXT;
use super::warn_at;
use crate::{Error, FilePath, Meta, World};

pub(super) struct Builder<'a> {
    vm: &'a Vm,
    saved: &'a Saved,
    /// Each object by its place, and for a local a function whose only upvalue it is.
    made: Table,
    /// Long text by its address in the save, so that Lua has it once.
    texts: Table,
    /// For each of the save's names, ours, once its script has run.
    names: Vec<Option<usize>>,
    /// The locals that are registers of a callback that waits.
    tied: HashSet<usize>,
    set_upvalue: Function,
    join_upvalues: Function,
}

impl<'a> Builder<'a> {
    /// Makes the tables, which are empty, and the locals.
    pub fn new(world: &World, vm: &'a Vm, saved: &'a Saved) -> mlua::Result<Self> {
        let (lua, kit) = (&vm.lua, &vm.kit);
        let made = lua.create_table_with_capacity(saved.objects.len(), 0)?;
        let new_local = lua.load("local value return function() return value end").set_name("=prelude");
        let new_local = new_local.into_function()?;
        for (object, place) in saved.objects.iter().zip(1..) {
            match object {
                Object::Table(Sort::Despawned, _) => {
                    made.raw_seti(place, kit.new_scope(lua, Entity::DANGLING, 0.0)?)?
                }
                Object::Table(Sort::Iterator, keys) => {
                    made.raw_seti(place, pairs::new_iterator(lua, keys.entries.len())?)?
                }
                Object::Table(sort, _) => {
                    let table = lua.create_table()?;
                    if *sort != Sort::Plain {
                        table.set_metatable(Some(
                            if *sort == Sort::Vector { &kit.vector } else { &kit.timer }.clone(),
                        ))?;
                    }
                    made.raw_seti(place, table)?;
                }
                Object::Local(_) => made.raw_seti(place, new_local.call::<Function>(())?)?,
                Object::Function(_) | Object::Unsaved => {}
            }
        }
        // Each gets an age between those of the living entities that it came between.
        let living = if saved.despawned.is_empty() { Vec::new() } else { world.entities() };
        for (&Despawned { place, entity, older }, rank) in saved.despawned.iter().zip(1_u32..) {
            let before = living[..older.min(living.len())].last().and_then(|&it| world.get::<Meta>(it));
            let age = before.map_or(-1.0, |meta| meta.serial as f64)
                + f64::from(rank) / (saved.despawned.len() + 1) as f64;
            if let Object::Table(Sort::Despawned, _) = saved.objects[place]
                && !world.contains(entity)
            {
                let scope = kit.new_scope(lua, entity, age)?;
                kit.scopes.raw_set(entity.to_bits().get() as i64, &scope)?;
                made.raw_seti(place + 1, scope)?;
            }
        }
        Ok(Self {
            vm,
            saved,
            made,
            texts: lua.create_table()?,
            names: vec![None; saved.names.len()],
            tied: HashSet::default(),
            set_upvalue: kit.debug.raw_get("setupvalue")?,
            join_upvalues: kit.debug.raw_get("upvaluejoin")?,
        })
    }

    pub fn look_up(&mut self, place: usize) {
        let (parent, step) = &self.saved.names[place];
        self.names[place] = match parent.map(|parent| self.names[parent]) {
            Some(None) => None,
            parent => self.vm.kit.names.list().follow(parent.flatten(), step.clone()),
        };
    }

    fn report_lost(&self, world: &World, place: usize, key: Option<&Datum>) {
        let (file, name) = describe(&self.saved.names, place);
        let name =
            Vec::from_iter([name].into_iter().filter(|it| !it.is_empty()).chain(key.map(describe_key)));
        let message = match name.is_empty() {
            true => "the game no longer has this script, so what the save holds of it is dropped".into(),
            false => format!(
                "the script no longer has `{}`, so what the save holds of it is dropped",
                name.join(".")
            ),
        };
        world.warn(file.map_or_else(|| Error::new(&message), |file| Error::in_file(file, &message)));
    }

    /// A function that uses a named local, and the local's number there.
    fn named_local(&self, place: usize) -> mlua::Result<Option<(LuaValue, usize)>> {
        let names = &self.vm.kit.names;
        match self.names[place].and_then(|name| Some((name, names.list().originals.get(&name)?.index()?))) {
            Some((name, index)) => Ok(Some((names.object(name)?, index))),
            None => Ok(None),
        }
    }

    /// It is nil for what the game no longer has.
    pub fn value(&self, world: &World, datum: &Datum) -> mlua::Result<LuaValue> {
        let (lua, kit) = (&self.vm.lua, &self.vm.kit);
        Ok(match datum {
            Datum::Text(long) if long.len() > SHORT_TEXT => {
                let address = long.as_ptr().addr();
                if !self.texts.contains_key(address)? {
                    self.texts.raw_set(address, lua.create_string(long)?)?;
                }
                self.texts.raw_get(address)?
            }
            Datum::Entity(_, entity) => kit.link(lua, world, Some(*entity))?,
            Datum::Object(place) => self.made.raw_get(place + 1)?,
            Datum::Name(place) => {
                let name = self.names[*place]
                    .filter(|name| kit.names.list().originals.get(name).and_then(Original::index).is_none());
                let object = name.map_or(Ok(LuaValue::Nil), |name| kit.names.object(name))?;
                if object.is_nil() {
                    self.report_lost(world, *place, None);
                }
                object
            }
            literal => literal.to_lua(lua)?,
        })
    }

    pub fn set(&self, world: &World, table: &Table, (key, value): &(Datum, Datum)) -> mlua::Result<()> {
        match self.value(world, key)? {
            LuaValue::Nil => Ok(()),
            key => table.raw_set(key, self.value(world, value)?),
        }
    }

    /// Our own metatables stay.
    pub fn set_metatable(&self, world: &World, table: &Table, metatable: &Datum) -> mlua::Result<()> {
        let kit = &self.vm.kit;
        if table.metatable().map_or(Ok(false), |present| kit.private.contains_key(present))? {
            return Ok(());
        }
        let LuaValue::Table(metatable) = self.value(world, metatable)? else {
            return table.set_metatable(None);
        };
        kit.note.call::<()>((table, &metatable))?;
        // Lua runs a finaliser only if it is there at this moment.
        let finaliser: LuaValue = metatable.raw_get("__gc")?;
        if finaliser.is_nil() {
            return table.set_metatable(Some(metatable));
        }
        metatable.raw_set("__gc", LuaValue::Nil)?;
        table.set_metatable(Some(metatable.clone()))?;
        metatable.raw_set("__gc", finaliser)
    }

    pub fn fill(&self, world: &World, table: &Table, contents: &Contents) -> mlua::Result<()> {
        contents.entries.iter().try_for_each(|entry| self.set(world, table, entry))
    }

    /// Makes the functions whose code and locals the scripts still have.
    pub fn make_functions(&self, world: &World) -> mlua::Result<()> {
        let (lua, sources) = (&self.vm.lua, &Scripts::of(world).sources);
        let (mut files, mut makers) = (HashMap::default(), HashMap::default());
        for (object, place) in self.saved.objects.iter().zip(1..) {
            let Object::Function(closure @ Closure { file, line, code, .. }) = object else { continue };
            let compiled = files
                .entry(file)
                .or_insert_with(|| Code::compile(lua, file, sources.get(&FilePath::of(file))?.as_str()).ok());
            let maker = match (makers.get(&(file, line, code)), compiled) {
                (Some(known), _) => Some(Clone::clone(known)),
                (None, Some(compiled)) => compiled.maker(lua, *code, *line)?,
                (None, None) => None,
            };
            // A damaged save can name any number of lines.
            if let Some(maker) = maker.as_ref().filter(|_| makers.len() < 100_000) {
                makers.insert((file, line, code), maker.clone());
            }
            match maker.map(|maker| self.make_function(closure, maker)).transpose()?.flatten() {
                Some(function) => self.made.raw_seti(place, function)?,
                None => {
                    let message =
                        "the save holds a function that was at this line and has changed, so it is dropped";
                    warn_at(world, file, *line, message.into());
                }
            }
        }
        Ok(())
    }

    fn make_function(
        &self,
        closure: &Closure,
        (maker, count): (Function, usize),
    ) -> mlua::Result<Option<Function>> {
        if closure.locals.len() != count {
            return Ok(None);
        }
        let function: Function = maker.call(())?;
        for (local, own_index) in closure.locals.iter().zip(1..) {
            let user = match *local {
                Datum::Object(place) => Some((self.made.raw_get(place + 1)?, 1)),
                Datum::Name(place) => self.named_local(place)?,
                _ => None,
            };
            let Some((user, index)) = user else { return Ok(None) };
            self.join_upvalues.call::<()>((&function, own_index, user, index))?;
        }
        Ok(Some(function))
    }

    /// And what `pairs` had given.
    pub fn fill_locals(&self, world: &World) -> mlua::Result<()> {
        for (object, place) in self.saved.objects.iter().zip(1..) {
            if let Object::Local(value) = object {
                self.set_upvalue.call::<()>((
                    self.made.raw_get::<Function>(place)?,
                    1,
                    self.value(world, value)?,
                ))?;
            } else if let Object::Table(Sort::Iterator, contents) = object
                && let LuaValue::Table(table) = self.value(world, &contents.metatable)?
            {
                let (iterator, keys) = (self.made.raw_get::<Function>(place)?, self.vm.lua.create_table()?);
                self.fill(world, &keys, contents)?;
                self.set_upvalue.call::<()>((&iterator, 1, table))?;
                self.set_upvalue.call::<()>((&iterator, 2, keys))?;
            }
        }
        Ok(())
    }

    /// Makes a local the same as an upvalue of a function.
    pub fn tie_local(&mut self, local: &Datum, function: &Function, index: usize) -> mlua::Result<()> {
        let Datum::Object(place) = *local else { return Ok(()) };
        self.tied.insert(place);
        self.join_upvalues.call((self.made.raw_get::<Function>(place + 1)?, 1, function, index))
    }

    /// Has the functions that use such a local follow it.
    pub fn share_tied_locals(&self) -> mlua::Result<()> {
        for (object, place) in self.saved.objects.iter().zip(1..) {
            let Object::Function(closure) = object else { continue };
            for (local, index) in closure.locals.iter().zip(1..) {
                if let Datum::Object(local) = *local
                    && self.tied.contains(&local)
                    && let Some(function) = self.made.raw_get::<Option<Function>>(place)?
                {
                    self.join_upvalues.call::<()>((
                        function,
                        index,
                        self.made.raw_get::<Function>(local + 1)?,
                        1,
                    ))?;
                }
            }
        }
        Ok(())
    }

    /// What would put a lost value in the place of today's is left out.
    pub fn apply(&self, world: &World, (place, change): &(usize, Change)) -> mlua::Result<()> {
        match (change, self.named_local(*place)?) {
            (Change::Local(value), Some((user, index))) => match self.value(world, value)? {
                LuaValue::Nil if value.is_reference() => {}
                value => self.set_upvalue.call((user, index, value))?,
            },
            (Change::Table(change), None) => match self.value(world, &Datum::Name(*place))? {
                LuaValue::Table(table) => self.apply_to_table(world, *place, &table, change)?,
                _ => self.report_lost(world, *place, None),
            },
            _ => self.report_lost(world, *place, None),
        }
        Ok(())
    }

    fn apply_to_table(
        &self,
        world: &World,
        place: usize,
        table: &Table,
        change: &TableChange,
    ) -> mlua::Result<()> {
        let names = &self.vm.kit.names;
        let has_unnamed_keys = self.names[place].is_some_and(|name| {
            names
                .list()
                .original_table(name)
                .and_then(|it| it.entries.last())
                .is_some_and(|(key, _)| *key == UNNAMED)
        });
        if change.has_list || has_unnamed_keys {
            table.for_each(|key: LuaValue, _: LuaValue| {
                let is_unnamed =
                    (key.is_table() || key.is_function()) && !names.of_objects.contains_key(&key)?;
                let is_replaced = change.has_list && key.is_integer() || has_unnamed_keys && is_unnamed;
                if is_replaced { table.raw_set(key, LuaValue::Nil) } else { Ok(()) }
            })?;
        }
        let entries =
            change.changed.iter().map(|it| (it, true)).chain(change.added.iter().map(|it| (it, false)));
        for ((key, value), was_there) in entries {
            let (own_key, own_value) = (self.value(world, key)?, self.value(world, value)?);
            if own_key.is_nil() || own_value.is_nil() && value.is_reference() {
                continue;
            } else if was_there && !own_value.is_nil() && table.raw_get::<LuaValue>(&own_key)?.is_nil() {
                self.report_lost(world, place, Some(key));
            } else {
                table.raw_set(own_key, own_value)?;
            }
        }
        change.metatable.iter().try_for_each(|metatable| self.set_metatable(world, table, metatable))
    }
}
