//! Names what a top level has made, and remembers how it was.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use mlua::{Function, Lua, Table, Value as LuaValue};

use super::super::vm::{Kit, Vm};
use super::code::{self, Prototype};
use super::findings;
use super::model::{Contents, Datum, Findings, Object, Route, Sort, Step, is_list};
use super::names::{Original, UNNAMED, is_metamethod};
use super::reader::Reader;
use super::rows::Marking;
use crate::FilePath;

pub(crate) struct Snapshot {
    /// All that it has given. That of the globals is the first.
    pub(super) names: Vec<usize>,
    aliases: Vec<usize>,
    /// The names that have marks, each after that of its list.
    rows: Vec<(usize, usize)>,
    /// Keeps its functions alive, and with them the addresses of its locals. Its tables can be collected.
    _functions: Table,
    /// The keys that the top level has added to `game`.
    pub(super) game_keys: BTreeSet<Datum>,
    pub(super) findings: Findings,
    /// The functions and classes that it has put into `game` and `scene`, each with its name. A route that ends in nil leads
    /// to an item of a list.
    pub(super) code: Vec<(Route, usize)>,
    /// The hash of the code of `run`.
    pub(super) run: Option<u64>,
    /// Whether the top level has used `game` or `scene`.
    pub(super) has_reached_shared: bool,
}

/// What was there before a top level ran, and so is not its script's.
pub(crate) struct Before {
    reader: Reader,
    older: HashSet<Datum>,
    /// The names of the tables that all scripts share, as far as this one has reached for them.
    shared: Vec<usize>,
    game_keys: Option<HashSet<Datum>>,
    findings: Findings,
}

impl Before {
    pub fn new(lua: &Lua, kit: &Kit) -> mlua::Result<Self> {
        kit.meter.unlimited(|| {
            let reader = Reader::new(lua, kit)?;
            let mut before = Self {
                reader,
                older: HashSet::default(),
                shared: Vec::new(),
                game_keys: None,

                findings: Findings::new(),
            };
            let libraries = kit.names.list().libraries.clone();
            before.add(kit, libraries).map(|()| before)
        })
    }

    /// `game` and `scene` can be large, so they are looked through only for a top level that uses them.
    pub fn add_game(&mut self, kit: &Kit, chunks: &[Function]) -> mlua::Result<()> {
        if self.game_keys.is_some() {
            return Ok(());
        }
        kit.meter.unlimited(|| {
            self.game_keys = Some(HashSet::from_iter(game_keys(&mut self.reader, kit)?));
            self.findings = findings::survey(kit, &mut self.reader, chunks)?;
            let scopes = kit.names.list().scopes.clone();
            self.add(kit, scopes)
        })
    }

    fn add(&mut self, kit: &Kit, roots: Vec<usize>) -> mlua::Result<()> {
        let mut unread = Vec::from_iter(roots.iter().map(|&name| Datum::Name(name)));
        self.shared.extend(roots);
        while let Some(datum) = unread.pop() {
            if self.older.insert(datum.clone())
                && let LuaValue::Table(table) = self.reader.value(kit, &datum)?
            {
                let Contents { entries, metatable } = self.reader.contents(kit, &table)?.1;
                let parts = entries.into_iter().flat_map(|(key, value)| [key, value]).chain([metatable]);
                unread.extend(parts.filter(|part| !part.is_literal()));
            }
        }
        self.reader.forget_texts();
        Ok(())
    }
}

fn game_keys(reader: &mut Reader, kit: &Kit) -> mlua::Result<impl Iterator<Item = Datum> + use<>> {
    let keys = reader.contents(kit, &kit.game)?.1.entries.into_iter().map(|(key, _)| key);
    Ok(keys.filter(|key| matches!(key, Datum::Text(_))))
}

/// Goes through objects breadth first and in the order of their keys, so each gets the shortest name.
struct Naming<'a> {
    kit: &'a Kit,
    reader: Reader,
    /// What is not the script's.
    others: HashSet<Datum>,
    given: HashMap<usize, usize>,
    unread: VecDeque<(usize, usize)>,
    read: Vec<(usize, Object, usize)>,
    aliases: Vec<usize>,
    /// The items of each list, by its name and their indices.
    lists: BTreeMap<usize, BTreeMap<Datum, Datum>>,
    /// The name of the script's globals, and the top-level locals of its files that have not been met yet.
    root: Option<usize>,
    top_level: HashSet<(Arc<str>, Arc<str>)>,
}

impl<'a> Naming<'a> {
    fn new(kit: &'a Kit, reader: Reader, others: HashSet<Datum>) -> Self {
        Self {
            kit,
            reader,
            others,
            given: HashMap::default(),
            unread: VecDeque::new(),
            read: Vec::new(),
            aliases: Vec::new(),
            lists: BTreeMap::new(),
            root: None,
            top_level: HashSet::default(),
        }
    }

    fn name_of(&self, datum: &Datum) -> Option<usize> {
        match datum {
            Datum::Name(name) => Some(*name),
            Datum::Object(number) => self.given.get(number).copied(),
            _ => None,
        }
    }

    fn meet(&mut self, datum: &Datum, parent: Option<usize>, step: Step) {
        let mut list = self.kit.names.list();
        if let Some(known) = self.name_of(datum) {
            let alias = list.number(parent, step);
            list.aliases.insert(alias, known);
            self.aliases.push(alias);
        } else if let Datum::Object(number) = *datum
            && !self.others.contains(datum)
        {
            let name = list.number(parent, step);
            self.given.insert(number, name);
            self.unread.push_back((number, name));
        }
    }

    fn note_item(&mut self, list: usize, key: &Datum, item: &Datum) {
        if let Datum::Whole(_) = key {
            self.lists.entry(list).or_default().insert(key.clone(), item.clone());
        }
    }

    /// Gives the names that now have marks, each after that of its list.
    fn mark_rows(&self) -> mlua::Result<Vec<(usize, usize)>> {
        let objects = self.read.iter().map(|(_, object, number)| (*number, object)).collect();
        let (mut marking, mut rows) = (Marking::new(self.kit, &self.reader, objects), Vec::new());
        for (&parent, items) in &self.lists {
            for (key, marks) in items.keys().zip(marking.marks(&Vec::from_iter(items.values()))?) {
                let mut list = self.kit.names.list();
                let name = list.number(Some(parent), Step::Key(key.clone()));
                list.marks.insert(name, marks);
                list.rows.extend(marks.map(|mark| ((parent, mark), name)));
                rows.push((parent, name));
            }
        }
        Ok(rows)
    }

    /// That to a key of a table that `survey_shared` has named. It is nothing for one in Lua's library.
    fn route(&self, table: usize, key: &Datum) -> Option<Route> {
        let (list, mut route, mut next) = (self.kit.names.list(), vec![key.clone()], table);
        while let ((Some(parent), Step::Key(key)), _) = list.all.get_index(next)?
            && *key != Datum::Nil
        {
            route.push(key.clone());
            next = *parent;
        }
        route.reverse();
        findings::scopes(self.kit).iter().any(|(scope, _)| *scope == route[0]).then_some(route)
    }

    fn read_all(&mut self) -> mlua::Result<()> {
        while let Some((number, name)) = self.unread.pop_front() {
            let object = self.reader.object(self.kit, &Datum::Object(number))?;
            match &object {
                // It is used up as it is called, so it is the game's.
                Object::Table(Sort::Iterator, _) => {
                    self.given.remove(&number);
                    self.others.insert(Datum::Object(number));
                    continue;
                }
                Object::Table(_, contents) => {
                    let is_list = is_list(&contents.entries);
                    for (key, value) in
                        contents.entries.iter().filter(|(key, it)| key.is_literal() && it.is_reference())
                    {
                        self.meet(value, Some(name), Step::Key(key.clone()));
                        if is_list {
                            self.note_item(name, key, value);
                        }
                    }
                    self.meet(&contents.metatable, Some(name), Step::Metatable);
                }
                Object::Function(closure) => {
                    for local in &closure.locals {
                        let Datum::Object(number) = local else { continue };
                        let own =
                            (closure.file.as_str().into(), Arc::clone(&self.reader.locals[number].name));
                        // By its own name, a local outlasts an update that renames or removes a function that uses it.
                        if !self.given.contains_key(number) && self.top_level.remove(&own) {
                            self.meet(local, self.root, Step::Local(own.0, own.1));
                        } else {
                            self.meet(local, Some(name), Step::Upvalue(own.1));
                        }
                    }
                }
                Object::Local(value) => self.meet(value, Some(name), Step::Value),
                Object::Unsaved => {}
            }
            self.read.push((name, object, number));
        }
        Ok(())
    }

    /// Finds the functions and classes that the top level has put into shared tables, each with the keys that lead to it.
    /// The plain data there is the game's.
    fn survey_shared(&mut self, root: usize, shared: &[usize]) -> mlua::Result<Vec<SharedCode>> {
        let mut tables = Vec::new();
        for &name in shared {
            let step = self.kit.names.list().all.get_index(name).map(|((_, step), _)| step.clone());
            // No key of the globals is nil, so these ways start with that.
            let mut list = self.kit.names.list();
            let start = list.number(Some(root), Step::Key(Datum::Nil));
            tables.extend(step.map(|step| (Datum::Name(name), Way::Named(list.number(Some(start), step)))));
        }
        let mut seen = HashSet::from_iter(tables.iter().map(|(datum, _)| datum.clone()));
        let (mut found, mut lists, mut next) = (Vec::new(), HashSet::default(), 0);
        while let Some((datum, way)) = tables.get(next).cloned() {
            next += 1;
            let is_new = matches!(datum, Datum::Object(_)) && !self.others.contains(&datum);
            let entries = match self.reader.value(self.kit, &datum)? {
                LuaValue::Table(table) => Some(self.reader.contents(self.kit, &table)?.1.entries),
                _ => None,
            };
            let mut is_code = is_new && entries.is_none();
            for (key, value) in entries.iter().flatten().filter(|_| is_new) {
                is_code |= is_metamethod(key) || self.reader.value(self.kit, value)?.is_function();
            }
            if is_code && let Way::From(parent, key) = way {
                let is_item = matches!(key, Datum::Whole(_)) && lists.contains(&parent);
                found.push(SharedCode { datum, table: self.name_way(&mut tables, parent), key, is_item });
                continue;
            }
            self.others.insert(datum);
            lists.extend(entries.as_ref().is_some_and(is_list).then_some(next - 1));
            for (key, value) in entries.into_iter().flatten() {
                if key.is_literal()
                    && (value.is_reference() || matches!(value, Datum::Entity(..)))
                    && seen.insert(value.clone())
                {
                    tables.push((value, Way::From(next - 1, key)));
                }
            }
        }
        Ok(found)
    }

    /// Only the ways that lead to code get names, as the game's data may be large.
    fn name_way(&self, tables: &mut [(Datum, Way)], mut place: usize) -> usize {
        let mut steps = Vec::new();
        let mut name = loop {
            match tables[place].1.clone() {
                Way::Named(name) => break name,
                Way::From(parent, key) => steps.push((std::mem::replace(&mut place, parent), key)),
            }
        };
        for (place, key) in steps.into_iter().rev() {
            let key = Step::Key(key);
            name = self.kit.names.list().number(Some(name), key);
            tables[place].1 = Way::Named(name);
        }
        name
    }

    /// Gives the names, and a list that keeps the functions alive.
    fn finish(mut self, lua: &Lua) -> mlua::Result<(Vec<usize>, Vec<usize>, Table)> {
        let (names, functions, mut all) = (&self.kit.names, lua.create_table()?, Vec::new());
        for (name, object, number) in std::mem::take(&mut self.read) {
            let value = self.reader.value(self.kit, &Datum::Object(number))?;
            let lasting = |datum: Datum| match self.name_of(&datum) {
                Some(name) => Datum::Name(name),
                None if datum.is_literal() || datum == Datum::Nil => datum,
                None => UNNAMED,
            };
            all.push(name);
            if value.is_function() {
                functions.raw_push(&value)?;
            }
            match object {
                Object::Local(held) => {
                    let (local, mut list) = (&self.reader.locals[&number], names.list());
                    let (address, index) = (local.address, local.index);
                    list.aliases.remove(&name);
                    list.of_locals.insert(address, name);
                    list.originals.insert(name, Original::Local { address, index, value: lasting(held) });
                    names.objects.raw_set(name, value)?;
                }
                Object::Table(_, Contents { entries, metatable }) => {
                    let mut entries =
                        Vec::from_iter(entries.into_iter().map(|(k, v)| (lasting(k), lasting(v))));
                    entries.sort_unstable();
                    let original = Original::Table(Contents { entries, metatable: lasting(metatable) });
                    names.list().originals.insert(name, original);
                    names.give(name, &value)?;
                }
                Object::Function(_) | Object::Unsaved => names.give(name, &value)?,
            }
        }
        Ok((all, self.aliases, functions))
    }
}

/// A function or a class under a key of a shared table, whose name is given.
struct SharedCode {
    datum: Datum,
    table: usize,
    key: Datum,
    /// Whether that table is a list.
    is_item: bool,
}

#[derive(Clone)]
enum Way {
    Named(usize),
    /// A key of the table at this place.
    From(usize, Datum),
}

impl Snapshot {
    /// It takes the place of an `earlier` one of the same script.
    pub fn take(
        vm: &Vm,
        path: &FilePath,
        globals: &Table,
        chunks: &[Function],
        before: Before,
        earlier: Option<&Self>,
    ) -> mlua::Result<Self> {
        let (kit, Before { mut reader, older, shared, game_keys: old_keys, mut findings }) =
            (&*vm.kit, before);
        let mut keys = earlier.map(|earlier| earlier.game_keys.clone()).unwrap_or_default();
        let has_reached_shared = old_keys.is_some();
        // What its earlier version had put into `game` is not there for it at a restore.
        findings.retain(|route, _| route[0] != Datum::text("game") || !keys.contains(&route[1]));
        let run = globals.raw_get::<LuaValue>("run")?.as_function().and_then(code::hash_of);
        if let Some(old) = old_keys {
            keys.extend(game_keys(&mut reader, kit)?.filter(|key| !old.contains(key)));
        }
        earlier.map_or(Ok(()), |earlier| earlier.retire(kit))?;
        let globals = reader.datum(kit, &LuaValue::Table(globals.clone()))?;
        let mut naming = Naming::new(kit, reader, older);
        let mut files = Vec::new();
        for chunk in chunks {
            let file: Arc<str> = chunk.info().source.unwrap_or_default().trim_start_matches('@').into();
            let dump = chunk.dump(false);
            let locals = Prototype::of_dump(&dump)?.locals;
            let locals = locals.iter().map(|(name, _)| String::from_utf8_lossy(name)).chain(["_ENV".into()]);
            naming.top_level.extend(locals.map(|name| (Arc::clone(&file), name.into())));
            files.push(file);
        }
        naming.meet(&globals, None, Step::Script(path.as_str().into()));
        naming.root = naming.name_of(&globals);
        kit.names.list().files.extend(naming.root.zip(Some(files)));
        let in_shared = naming.root.map_or(Ok(Vec::new()), |root| naming.survey_shared(root, &shared))?;
        naming.read_all()?;
        let mut code = Vec::new();
        for SharedCode { datum, table, key, is_item } in in_shared {
            naming.meet(&datum, Some(table), Step::Key(key.clone()));
            if is_item {
                naming.note_item(table, &key, &datum);
            }
            code.extend(
                naming.route(table, if is_item { &Datum::Nil } else { &key }).zip(naming.name_of(&datum)),
            );
        }
        naming.read_all()?;
        let rows = naming.mark_rows()?;
        let (names, aliases, functions) = naming.finish(&vm.lua)?;
        Ok(Self {
            names,
            aliases,
            rows,
            _functions: functions,
            game_keys: keys,
            findings,
            code,
            run,
            has_reached_shared,
        })
    }

    pub(super) fn retire(&self, kit: &Kit) -> mlua::Result<()> {
        for alias in &self.aliases {
            kit.names.list().aliases.remove(alias);
        }
        for &(parent, name) in &self.rows {
            let mut list = kit.names.list();
            for mark in list.marks.remove(&name).into_iter().flatten() {
                list.rows.remove(&(parent, mark));
            }
        }
        self.names.iter().try_for_each(|&name| kit.names.retire(name))
    }
}

pub(crate) fn name_built_ins(vm: &Vm, iterators: &Table) -> mlua::Result<()> {
    let kit = &*vm.kit;
    let mut naming = Naming::new(kit, Reader::new(&vm.lua, kit)?, HashSet::default());
    let root = kit.names.list().number(None, Step::BuiltIn);
    let methods = kit.names.list().number(Some(root), Step::Key(Datum::text("(entity)")));
    let loops = kit.names.list().number(Some(root), Step::Key(Datum::text("(for)")));
    let classes = [("(vector)", &kit.vector), ("(timer)", &kit.timer)];
    let classes = classes.map(|(name, metatable)| Ok((name, metatable.raw_get::<Table>("__index")?)));
    let classes = vm.lua.create_table_from(classes.into_iter().collect::<mlua::Result<Vec<_>>>()?)?;
    for (parent, table) in
        [(root, &kit.globals), (root, &classes), (methods, &kit.methods), (loops, iterators)]
    {
        for (key, value) in naming.reader.contents(kit, table)?.1.entries {
            naming.meet(&value, Some(parent), Step::Key(key));
        }
    }
    naming.read_all()?;
    let (names, _, functions) = naming.finish(&vm.lua)?;
    vm.lua.set_named_registry_value("built-in functions", functions)?;
    let mut list = kit.names.list();
    for scope in [&kit.game, &kit.scene] {
        let name = kit.names.of_objects.raw_get(scope)?;
        list.originals.remove(&name);
        list.scopes.push(name);
    }
    list.libraries = names.into_iter().filter(|name| list.originals.contains_key(name)).collect();
    Ok(())
}

pub(crate) fn name_exposed(vm: &Vm, name: &str) -> mlua::Result<()> {
    let root = vm.kit.names.list().number(None, Step::BuiltIn);
    let number = vm.kit.names.list().number(Some(root), Step::Key(Datum::text(name)));
    vm.kit.names.give(number, &vm.kit.globals.raw_get(name)?)
}
