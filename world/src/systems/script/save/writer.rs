//! Finds what a save has to hold.

use std::cell::OnceCell;
use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use hecs::Entity;
use indexmap::IndexMap;

use super::super::Scripts;
use super::super::convert::whole_key;
use super::super::lifetime::Running;

use super::super::vm::{Kit, Vm};
use super::code::Prototype;
use super::model::{
    Change, Contents, Datum, Despawned, Done, Entries, Object, Record, Saved, SavedWork, ScriptFile, Sort,
    TableChange,
};
use super::names::{Original, UNNAMED};
use super::order::Digests;
use super::reader::Reader;
use super::{stack, tasks};
use crate::value::Kind;
use crate::{Error, Meta, Value, World};

/// Goes through all that the variables lead to, in an order that does not depend on addresses.
struct Walk<'a> {
    kit: &'a Kit,
    reader: Reader,
    digests: Digests<'a>,
    /// Those before `read` have been read.
    met: IndexMap<Datum, Object, foldhash::fast::RandomState>,
    read: usize,
    /// The tables whose keys that are objects wait for all else, by when most of those have a place.
    with_object_keys: VecDeque<usize>,
}

impl Walk<'_> {
    fn meet(&mut self, datum: &Datum) {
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

    fn read_all(&mut self) -> mlua::Result<()> {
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
            Kind::Vector(pair) => {
                let parts = ["x", "y"].into_iter().zip(pair);
                (
                    Sort::Vector,
                    parts.map(|(key, part)| (Datum::text(key), Kind::Number(*part).into())).collect(),
                )
            }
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
    fn add_entity(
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
    fn add_shared_fields(&mut self, spared: Vec<Spared>) -> mlua::Result<()> {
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

struct Spared {
    owner: Datum,
    entry: (Datum, Datum),
    tables: Vec<Datum>,
}

pub(super) fn write(world: &World, vm: &Vm) -> mlua::Result<Saved> {
    let (kit, scripts, entities) = (&*vm.kit, Scripts::of(world), world.entities());
    let all_ages = OnceCell::new();
    let serial = |&entity: &Entity| world.get::<Meta>(entity).map(|meta| meta.serial);
    let ages = || &**all_ages.get_or_init(|| Vec::from_iter(entities.iter().filter_map(serial)));
    let mut walk = Walk {
        kit,
        reader: Reader::new(&vm.lua, kit)?,
        digests: Digests::new(kit, &ages),
        met: IndexMap::default(),
        read: 0,
        with_object_keys: VecDeque::new(),
    };
    let mut saved = Saved { cut_waits: scripts.cut_waits.clone(), ..Saved::default() };
    let scopes = kit.names.list().scopes.clone();
    let mut roots = [scopes.clone(), kit.names.list().libraries.clone()].concat();
    for (path, module) in scripts.modules.iter().filter_map(|(path, (_, it))| Some((path, it.as_ref().ok()?)))
    {
        let (snapshot, list) = (&module.snapshot, kit.names.list());
        let file = ScriptFile { path: path.as_str().into(), game_keys: snapshot.game_keys.clone() };
        saved.files.get_or_insert_default().push(file);
        // A callback still uses its locals when its global has been given another value.
        let locals =
            snapshot.names.iter().filter(|it| matches!(list.originals.get(it), Some(Original::Local { .. })));
        roots.extend(snapshot.names.first().into_iter().chain(locals));
    }
    for name in roots {
        walk.meet(&Datum::Name(name));
    }
    let (mut spared, mut found) = (Vec::new(), Vec::new());
    for &entity in &entities {
        let running = scripts.running.get(&entity);
        if let Some(scope) = kit.known_scope(entity) {
            let contents = walk.reader.contents(kit, &scope)?.1;
            walk.add_entity(Datum::Entity(0, entity), contents, running, &mut spared)?;
        }
        let mut record = Record {
            entity,
            variables: Contents::default(),
            script: None,
            done: Done::default(),
            paused_at: None,
        };
        if let Some(running) = running {
            found.extend(tasks::read(vm, &mut walk.reader, running, &mut record, &mut saved.cut_waits)?);
        }
        if walk.met.contains_key(&Datum::Entity(0, entity)) {
            saved.entities.push(record);
        }
    }
    found.sort_unstable_by_key(|found| found.number);
    for found in &mut found {
        found.task.work.visit(|datum| walk.meet(datum));
    }
    walk.read_all()?;
    walk.add_shared_fields(spared)?;
    let stacks = found.iter_mut().filter_map(|found| match &mut found.task.work {
        SavedWork::Callback(stack) => found.coroutine.zip(Some(stack)),
        SavedWork::Timer { .. } => None,
    });
    stack::find_shared(vm, &walk.reader, |local| walk.met.contains_key(local), stacks);
    saved.tasks = found.into_iter().map(|found| found.task).collect();
    collect(world, walk, saved, &scopes, &ages)
}

/// Gives objects and names their places in the save.
struct Places<'a> {
    kit: &'a Kit,
    objects: HashMap<usize, usize>,
    names: HashMap<usize, usize>,
    listed: Vec<super::model::Name>,
}

impl Places<'_> {
    /// Each comes after the one that it follows.
    fn name(&mut self, name: usize) -> usize {
        let list = self.kit.names.list();
        let entry = |name: usize| list.all.get_index(name).map(|(entry, _)| entry);
        let way = std::iter::successors(Some(name), |&name| entry(name)?.0);
        for name in Vec::from_iter(way.take_while(|name| !self.names.contains_key(name))).into_iter().rev() {
            self.names.insert(name, self.listed.len());
            self.listed
                .extend(entry(name).map(|(parent, step)| (parent.map(|it| self.names[&it]), step.clone())));
        }
        self.names[&name]
    }

    fn rewrite(&mut self, datum: &mut Datum) {
        match *datum {
            Datum::Name(name) => *datum = Datum::Name(self.name(name)),
            Datum::Object(number) => {
                *datum = self.objects.get(&number).map_or(Datum::Nil, |&it| Datum::Object(it))
            }
            _ => {}
        }
    }

    fn rewrite_entries(&mut self, entries: &mut Entries, keeps_nil: bool) {
        entries.retain_mut(|(key, value)| {
            self.rewrite(key);
            self.rewrite(value);
            *key != Datum::Nil && (keeps_nil || *value != Datum::Nil)
        });
    }

    fn rewrite_contents(&mut self, contents: &mut Contents) {
        self.rewrite_entries(&mut contents.entries, false);
        self.rewrite(&mut contents.metatable);
    }
}

fn collect<'a>(
    world: &World,
    Walk { kit, reader, met, .. }: Walk<'a>,
    mut saved: Saved,
    scopes: &[usize],
    ages: &dyn Fn() -> &'a [u64],
) -> mlua::Result<Saved> {
    let mut places =
        Places { kit, objects: HashMap::default(), names: HashMap::default(), listed: Vec::new() };
    for (datum, object) in &met {
        match (datum, object) {
            (Datum::Object(_), Object::Unsaved) => world.warn(Error::new(
                "a save leaves out a function that Lua's library has made, such as what `gmatch` gives",
            )),
            (Datum::Object(number), _) => _ = places.objects.insert(*number, places.objects.len()),
            _ => {}
        }
    }
    let (mut records, mut despawned) = (saved.entities.iter_mut(), Vec::new());
    for (datum, mut object) in met {
        match (&datum, &mut object) {
            (Datum::Entity(..), Object::Table(_, contents)) => {
                places.rewrite_entries(&mut contents.entries, true);
                if let Some(record) = records.next() {
                    record.variables = std::mem::take(contents);
                }
            }
            (Datum::Name(name), Object::Table(_, contents)) if scopes.contains(name) => {
                places.rewrite_contents(contents);
                *(if *name == scopes[0] { &mut saved.game } else { &mut saved.scene }) =
                    std::mem::take(contents);
            }
            (&Datum::Name(name), _) => {
                let change =
                    kit.names.list().originals.get(&name).and_then(|original| difference(original, object));
                let Some(mut change) = change else { continue };
                match &mut change {
                    Change::Local(value) => places.rewrite(value),
                    Change::Table(change) => {
                        places.rewrite_entries(&mut change.changed, true);
                        places.rewrite_entries(&mut change.added, true);
                        change.metatable.iter_mut().for_each(|metatable| places.rewrite(metatable));
                    }
                }
                saved.changes.push((places.name(name), change));
            }
            (_, Object::Unsaved) => {}
            (_, part) => {
                match part {
                    Object::Table(sort, contents) => {
                        if *sort == Sort::Despawned {
                            let scope = reader.value(kit, &datum)?;
                            let entity = scope
                                .as_table()
                                .and_then(|scope| kit.entity(scope))
                                .unwrap_or(Entity::DANGLING);
                            despawned.push((kit.ages.raw_get::<f64>(scope)?, saved.objects.len(), entity));
                        }
                        places.rewrite_contents(contents);
                    }
                    Object::Function(closure) => {
                        let dump =
                            reader.value(kit, &datum)?.as_function().map(|function| function.dump(false));
                        closure.code = Prototype::of_dump(&dump.unwrap_or_default())?.hash;
                        closure.locals.iter_mut().for_each(|local| places.rewrite(local));
                    }
                    Object::Local(value) => places.rewrite(value),
                    Object::Unsaved => {}
                }
                saved.objects.push(object);
            }
        }
    }
    despawned.sort_by(|one, other| one.0.total_cmp(&other.0));
    let older = |age: f64| ages().partition_point(|&living| (living as f64) < age);
    saved.despawned = despawned
        .into_iter()
        .map(|(age, place, entity)| Despawned { place, entity, older: older(age) })
        .collect();
    let with_tasks = HashSet::from_iter(saved.tasks.iter().map(|task| task.entity));
    for record in &mut saved.entities {
        let has_unset_field = record.variables.entries.iter().any(|(_, value)| *value == Datum::Nil);
        if !(record.done.start || has_unset_field || with_tasks.contains(&record.entity)) {
            record.script = None;
        }
    }
    saved.entities.retain(|record| record.script.is_some() || !record.variables.entries.is_empty());
    saved.tasks.iter_mut().for_each(|task| task.work.visit(|datum| places.rewrite(datum)));
    Ok(Saved { names: places.listed, ..saved })
}

/// It is nothing if the object is as its top level left it.
fn difference(original: &Original, now: Object) -> Option<Change> {
    let (was, now) = match (original, now) {
        (Original::Local { value, .. }, Object::Local(now)) => {
            return (*value != now).then_some(Change::Local(now));
        }
        (Original::Table(was), Object::Table(_, now)) => (was, now),
        _ => return None,
    };
    let wholes = |entries: &Entries| {
        Vec::from_iter(entries.iter().filter_map(|(key, _)| match key {
            Datum::Whole(whole) => Some(*whole),
            _ => None,
        }))
    };
    let mut change = TableChange {
        has_list: wholes(&was.entries) != wholes(&now.entries),
        metatable: (was.metatable != now.metatable).then_some(now.metatable),
        ..TableChange::default()
    };
    let is_in_list = |key: &Datum| change.has_list && matches!(key, Datum::Whole(_));
    let mut is_there = vec![false; was.entries.len()];
    for (key, value) in now.entries {
        let index = was.entries.binary_search_by(|entry| entry.0.cmp(&key)).ok();
        index.into_iter().for_each(|index| is_there[index] = true);
        match index.map(|index| &was.entries[index].1).filter(|_| !is_in_list(&key)) {
            Some(old) if *old == value => {}
            Some(old) if *old != UNNAMED => change.changed.push((key, value)),
            _ => change.added.push((key, value)),
        }
    }
    let gone = was.entries.iter().zip(is_there).filter(|&((key, _), is_there)| !is_there && !is_in_list(key));
    change
        .changed
        .extend(gone.filter(|((key, _), _)| *key != UNNAMED).map(|((key, _), _)| (key.clone(), Datum::Nil)));
    // The entries under keys with no name are all replaced, also by none.
    let has_unnamed_keys = was.entries.last().is_some_and(|(key, _)| *key == UNNAMED);
    let is_same = change.changed.is_empty() && change.added.is_empty() && change.metatable.is_none();
    (!is_same || change.has_list || has_unnamed_keys).then_some(Change::Table(change))
}
