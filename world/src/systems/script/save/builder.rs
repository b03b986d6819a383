//! Makes a save's objects in Lua.

use std::cell::Cell;

use foldhash::{HashMap, HashSet};
use hecs::Entity;
use mlua::{Function, Table, Value as LuaValue};

use super::super::vm::Vm;
use super::super::{Scripts, pairs};
use super::code::Code;
use super::model::{
    Change, Closure, Contents, Datum, Despawned, Object, Saved, Sort, Step, TableChange, describe,
    describe_key,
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
    /// By the place of a name, the table that its way leads to today, which has no name if it counts as the game's data.
    reached: Table,
    /// Until the top levels have run, what is missing may still come, and is only noted.
    is_reporting: bool,
    has_missed: Cell<bool>,
    /// The locals that are registers of a callback that waits.
    tied: HashSet<usize>,
    get_upvalue: Function,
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
            reached: lua.create_table()?,
            is_reporting: false,
            has_missed: Cell::new(false),
            tied: HashSet::default(),
            get_upvalue: kit.debug.raw_get("getupvalue")?,
            set_upvalue: kit.debug.raw_get("setupvalue")?,
            join_upvalues: kit.debug.raw_get("upvaluejoin")?,
        })
    }

    /// Says whether anything has been missing so far.
    pub fn start_reporting(&mut self) -> bool {
        self.is_reporting = true;
        self.has_missed.get()
    }

    /// Those of the objects that it has made.
    pub fn addresses(&self) -> mlua::Result<HashSet<usize>> {
        self.made.pairs::<usize, LuaValue>().map(|entry| Ok(entry?.1.to_pointer().addr())).collect()
    }

    /// Has another table be one of the save's.
    pub fn replace(&self, place: usize, table: &Table) -> mlua::Result<()> {
        self.made.raw_seti(place + 1, table)
    }

    /// Finds what one of the save's names means today.
    pub fn look_up(&mut self, place: usize) -> mlua::Result<()> {
        let (names, (parent, step)) = (&self.vm.kit.names, &self.saved.names[place]);
        self.names[place] = match (parent.map(|parent| self.names[parent]), self.saved.marks.get(&place)) {
            (Some(None), _) => None,
            (Some(Some(list)), Some(marks)) => names.list().row(list, marks),
            (parent, _) => names.list().follow(parent.flatten(), step.clone()),
        };
        let Some(parent) = *parent else { return Ok(()) };
        if !self.named(place)?.is_nil() {
            return Ok(());
        }
        if let Some(moved) = self.moved(place)? {
            self.names[place] = Some(moved);
        } else if !self.reached.contains_key(place)?
            && let LuaValue::Table(table) = self.take_step(parent, step)?
        {
            self.reached.raw_set(place, table)?;
        }
        Ok(())
    }

    fn named(&self, place: usize) -> mlua::Result<LuaValue> {
        self.names[place].map_or(Ok(LuaValue::Nil), |name| self.vm.kit.names.object(name))
    }

    /// The name of what a variable holds, once an update has made it a global, a local, or a local of another file.
    fn moved(&self, place: usize) -> mlua::Result<Option<usize>> {
        let (names, all) = (&self.vm.kit.names, &self.saved.names);
        let (script, variable) = match &all[place] {
            (Some(script), Step::Key(Datum::Text(global))) => (*script, String::from_utf8_lossy(global)),
            (Some(local), Step::Value) => match &all[*local] {
                (Some(script), Step::Local(_, name)) if self.named(*local)?.is_nil() => {
                    (*script, (&**name).into())
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        let (Step::Script(_), Some(script)) = (&all[script].1, self.names[script]) else { return Ok(None) };
        let mut found = names.list().held_by(script, &variable);
        found.retain(|&name| names.object(name).is_ok_and(|object| !object.is_nil()));
        found.dedup();
        Ok(if let [only] = found[..] { Some(only) } else { None })
    }

    /// What is a step from a name, in Lua's own objects.
    fn take_step(&self, from: usize, step: &Step) -> mlua::Result<LuaValue> {
        if let Some(local) = self.named_local(from)? {
            return Ok(self.get_upvalue.call::<(LuaValue, LuaValue)>(local)?.1);
        }
        let table = match (&self.saved.names[from].1, self.named(from)?) {
            // The ways through `game` and `scene` start so.
            (Step::Key(Datum::Nil), _) => Some(self.vm.kit.globals.clone()),
            (_, LuaValue::Table(table)) => Some(table),
            _ => self.reached.raw_get(from)?,
        };
        match (table, step) {
            (Some(table), Step::Key(key)) => table.raw_get(key.to_lua(&self.vm.lua)?),
            _ => Ok(LuaValue::Nil),
        }
    }

    /// The table of a name that it has lost by becoming the game's data.
    fn unnamed(&self, place: usize) -> mlua::Result<LuaValue> {
        let (kit, Some(table)) = (&self.vm.kit, self.reached.raw_get::<Option<Table>>(place)?) else {
            return Ok(LuaValue::Nil);
        };
        let is_other = kit.names.of_objects.contains_key(&table)? || kit.entity(&table).is_some();
        Ok(if is_other { LuaValue::Nil } else { LuaValue::Table(table) })
    }

    fn report_lost(&self, world: &World, place: usize, key: Option<&Datum>) {
        if !self.is_reporting {
            return self.has_missed.set(true);
        }
        let (file, name) = describe(&self.saved.names, place);
        let name =
            Vec::from_iter([name].into_iter().filter(|it| !it.is_empty()).chain(key.map(describe_key)));
        let message = match name.is_empty() {
            true => "this script is gone or does not load, so what the save holds of it is dropped".into(),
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
                let mut object = name.map_or(Ok(LuaValue::Nil), |name| kit.names.object(name))?;
                if object.is_nil() {
                    object = self.unnamed(*place)?;
                }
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
        match self.value(world, metatable)? {
            LuaValue::Table(metatable) => self.give_metatable(table, metatable),
            _ => table.set_metatable(None),
        }
    }

    pub fn give_metatable(&self, table: &Table, metatable: Table) -> mlua::Result<()> {
        self.vm.kit.note.call::<()>((table, &metatable))?;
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
                None if !self.is_reporting => {}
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
