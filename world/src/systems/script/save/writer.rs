//! Finds what a save has to hold.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use hecs::Entity;

use super::super::Scripts;

use super::super::vm::{Kit, Vm};
use super::code::Prototype;
use super::difference::difference;
use super::model::{
    Change, Contents, Datum, Despawned, Done, Entries, Object, Record, Saved, SavedWork, ScriptFile, Sort,
    without_indices,
};
use super::names::Original;
use super::order::Digests;
use super::reader::Reader;
use super::walk::Walk;
use super::{length, stack, tasks};
use crate::{Error, Meta, World};

pub(super) fn write(world: &World, vm: &Vm) -> mlua::Result<Saved> {
    let (kit, scripts, entities) = (&*vm.kit, Scripts::of(world), world.entities());
    let all_ages = OnceCell::new();
    let serial = |&entity: &Entity| world.get::<Meta>(entity).map(|meta| meta.serial);
    let ages = || &**all_ages.get_or_init(|| Vec::from_iter(entities.iter().filter_map(serial)));
    let mut walk = Walk::new(kit, Reader::new(&vm.lua, kit)?, Digests::new(kit, &ages));
    let mut saved = Saved { cut_waits: scripts.cut_waits.clone(), ..Saved::default() };
    let scopes = kit.names.list().scopes.clone();
    let mut roots = [scopes.clone(), kit.names.list().libraries.clone()].concat();
    for (path, module) in scripts.modules.iter().filter_map(|(path, (_, it))| Some((path, it.as_ref().ok()?)))
    {
        let (snapshot, list) = (&module.snapshot, kit.names.list());
        let mut code = Vec::from_iter(snapshot.code.iter().map(|(route, _)| without_indices(route)));
        code.sort_unstable();
        let (game_keys, findings) = (snapshot.game_keys.clone(), snapshot.findings.clone());
        let file = ScriptFile { path: path.as_str().into(), game_keys, findings, code, run: snapshot.run };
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
        if let Object::Table(Sort::Plain, contents) = &object
            && length::has_holes(&contents.entries)
            && let Some(table) = reader.value(kit, &datum)?.as_table()
            && !matches!(&datum, Datum::Name(name) if is_untouched(kit, *name, contents))
        {
            let mut datum = datum.clone();
            places.rewrite(&mut datum);
            saved.lengths.push((datum, table.raw_len()));
        }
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
    let marks = &kit.names.list().marks;
    saved.marks = places.names.iter().filter_map(|(name, &place)| Some((place, *marks.get(name)?))).collect();
    Ok(Saved { names: places.listed, ..saved })
}

fn is_untouched(kit: &Kit, name: usize, now: &Contents) -> bool {
    kit.names.list().original_table(name).is_some_and(|was| was.entries == now.entries)
}
