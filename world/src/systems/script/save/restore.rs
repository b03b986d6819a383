//! Brings back the scripts of a save.
//!
//! The top levels run again in their old order, so that a restore does the same in the world that saved and in a new one.
//! Each finds the save's data in `game` and `scene`, but for the keys that it, or one after it, had added to `game`.

use foldhash::{HashMap, HashSet};
use mlua::{Table, Value as LuaValue};

use super::super::errors::plain;
use super::super::module::{self, Sources};

use super::super::vm::Vm;
use super::super::{Script, Scripts};
use super::builder::Builder;
use super::model::{Contents, Datum, Object, Saved, ScriptFile, Sort, Step};
use super::tasks;
use crate::{FilePath, Result, World};

pub(super) fn restore(world: &mut World, saved: &mut Saved) -> Result<()> {
    let vm = Vm::of(world)?;
    let (meter, mut files) = (&vm.kit.meter, saved.files.take().unwrap_or_else(|| files_in_use(world)));
    let (saved, mut listed) = (&*saved, HashSet::default());
    files.retain(|file| listed.insert(FilePath::of(&file.path)));
    let mut earlier = std::mem::take(&mut Scripts::of_mut(world).modules);
    let mut builder = meter
        .unlimited(|| {
            for module in earlier.values().filter_map(|(_, module)| module.as_ref().ok()) {
                module.snapshot.retire(&vm.kit)?;
            }
            reset_shared_tables(&vm)?;
            Builder::new(world, &vm, saved)
        })
        .map_err(plain)?;

    let tables = Tables::new(world, saved);
    let stages = Stages::new(saved, &files, &tables);
    meter.unlimited(|| stages.take(world, &vm, &mut builder, &tables, 0)).map_err(plain)?;
    let mut has_reached_shared = false;
    for (file, stage) in files.iter().zip(1..) {
        let path = FilePath::of(&file.path);
        // A script that runs stays as it is, whatever has become of its files since.
        let known = earlier.swap_remove(&path).and_then(|(files, module)| Some((files, module.ok()?)));
        let sources: Option<&Sources> = known.as_ref().map(|(_, module)| &module.sources);
        let (files, module) = module::load(world, &path, sources);
        has_reached_shared |= module.as_ref().map_or(true, |module| module.snapshot.has_reached_shared);
        Scripts::of_mut(world).modules.insert(path, (known.map_or(files, |known| known.0), module));
        meter.unlimited(|| stages.take(world, &vm, &mut builder, &tables, stage)).map_err(plain)?;
    }
    drop(earlier);
    let finish = || {
        builder.make_functions(world)?;
        builder.fill_locals(world)?;
        let new_keys = new_game_keys(world, &vm, &builder, &files)?;
        // What the top levels have done to the save's tables is undone.
        if has_reached_shared {
            for (place, (_, contents)) in tables.0.iter().enumerate() {
                let table = tables.get(world, &vm, &builder, place)?;
                table.clear()?;
                builder.fill(world, &table, contents)?;
                builder.set_metatable(world, &table, &contents.metatable)?;
            }
            new_keys.for_each(|key: LuaValue, value: LuaValue| vm.kit.game.raw_set(key, value))?;
        }
        stages.take(world, &vm, &mut builder, &tables, files.len() + 1)?;
        saved.changes.iter().try_for_each(|change| builder.apply(world, change))?;
        hide_methods(world)
    };
    meter.unlimited(finish).map_err(plain)?;
    tasks::restore(world, &vm, &mut builder, saved).map_err(plain)
}

/// For a save that does not list them.
fn files_in_use(world: &World) -> Vec<ScriptFile> {
    let own = world.entities().into_iter().filter_map(|it| world.get::<Script>(it).map(|it| it.path.clone()));
    let paths = Scripts::of(world).modules.keys().cloned().chain(own);
    paths.map(|path| ScriptFile { path: path.as_str().into(), game_keys: Default::default() }).collect()
}

/// Takes all that scripts have put there out of `game`, `scene` and Lua's library.
fn reset_shared_tables(vm: &Vm) -> mlua::Result<()> {
    let (kit, list) = (&vm.kit, vm.kit.names.list());
    kit.game.clear()?;
    kit.game.set_metatable(None)?;
    kit.scene.clear()?;
    for (&name, contents) in
        list.libraries.iter().filter_map(|name| Some((name, list.original_table(*name)?)))
    {
        let library: Table = kit.names.objects.raw_get(name)?;
        library.clear()?;
        library.set_metatable(None)?;
        let value = |datum: &Datum| match datum {
            Datum::Name(name) => kit.names.object(*name),
            literal => literal.to_lua(&vm.lua),
        };
        contents.entries.iter().try_for_each(|(key, part)| library.raw_set(value(key)?, value(part)?))?;
    }
    Ok(())
}

/// The tables that a save holds whole, each with what is in it. `game` and `scene` are the first two.
struct Tables<'a>(Vec<(Datum, &'a Contents)>);

impl<'a> Tables<'a> {
    fn new(world: &World, saved: &'a Saved) -> Self {
        let mut all = vec![(Datum::Nil, &saved.game), (Datum::Nil, &saved.scene)];
        let entities = saved.entities.iter().filter(|record| world.contains(record.entity));
        all.extend(entities.map(|record| (Datum::Entity(0, record.entity), &record.variables)));
        all.extend(saved.objects.iter().enumerate().filter_map(|(place, object)| match object {
            Object::Table(sort, contents) if *sort != Sort::Iterator => {
                Some((Datum::Object(place), contents))
            }
            _ => None,
        }));
        Self(all)
    }

    fn get(&self, world: &World, vm: &Vm, builder: &Builder<'_>, place: usize) -> mlua::Result<Table> {
        match [&vm.kit.game, &vm.kit.scene].get(place) {
            Some(&scope) => Ok(scope.clone()),
            None => vm.lua.unpack(builder.value(world, &self.0[place].0)?),
        }
    }
}

/// What can be put in place before the first top level, after each, and once the functions are made.
struct Stages {
    names: Vec<Vec<usize>>,
    /// The place of a table, and that of an entry of it, or none for its metatable.
    entries: Vec<Vec<(usize, Option<usize>)>>,
}

impl Stages {
    fn new(saved: &Saved, files: &[ScriptFile], tables: &Tables<'_>) -> Self {
        let last = files.len() + 1;
        let mut stages = Self { names: vec![Vec::new(); last + 1], entries: vec![Vec::new(); last + 1] };
        let of_files = HashMap::from_iter(files.iter().zip(1..).map(|(file, stage)| (&*file.path, stage)));
        let keys = files
            .iter()
            .zip(1..)
            .flat_map(|(file, stage)| file.game_keys.iter().map(move |key| (key, stage)));
        let (of_keys, mut of_names) = (HashMap::from_iter(keys), Vec::new());
        for (place, name) in saved.names.iter().enumerate() {
            of_names.push(match name {
                (Some(parent), _) => of_names[*parent],
                (None, Step::Script(path)) => of_files.get(&**path).copied().unwrap_or(last),
                (None, _) => 0,
            });
            stages.names[of_names[place]].push(place);
        }
        let stage = |datum: &Datum| match *datum {
            Datum::Name(place) => of_names[place],
            Datum::Object(place) if matches!(saved.objects[place], Object::Function(_)) => last,
            _ => 0,
        };
        for (table, (_, contents)) in tables.0.iter().enumerate() {
            for (entry, (key, value)) in contents.entries.iter().enumerate() {
                let given_in = if table == 0 { of_keys.get(key).copied().unwrap_or(0) } else { 0 };
                stages.entries[stage(key).max(stage(value)).max(given_in)].push((table, Some(entry)));
            }
            if contents.metatable != Datum::Nil {
                // Whether a table is weak depends on what its metatable holds, so it is set again at the end.
                stages.entries[stage(&contents.metatable)].push((table, None));
                stages.entries[last].push((table, None));
            }
        }
        stages
    }

    fn take(
        &self,
        world: &World,
        vm: &Vm,
        builder: &mut Builder<'_>,
        tables: &Tables<'_>,
        stage: usize,
    ) -> mlua::Result<()> {
        for &name in &self.names[stage] {
            builder.look_up(name);
        }
        for of_one in self.entries[stage].chunk_by(|one, other| one.0 == other.0) {
            let (table, contents) = (tables.get(world, vm, builder, of_one[0].0)?, tables.0[of_one[0].0].1);
            for (_, entry) in of_one {
                match entry {
                    Some(entry) => builder.set(world, &table, &contents.entries[*entry])?,
                    None => builder.set_metatable(world, &table, &contents.metatable)?,
                }
            }
        }
        Ok(())
    }
}

/// What updated top levels have added to `game`, and their old versions had not.
fn new_game_keys(world: &World, vm: &Vm, builder: &Builder<'_>, files: &[ScriptFile]) -> mlua::Result<Table> {
    let (kept, old) =
        (vm.lua.create_table()?, HashSet::from_iter(files.iter().flat_map(|file| &file.game_keys)));
    let modules = Scripts::of(world).modules.values().filter_map(|(_, module)| module.as_ref().ok());
    for key in modules.flat_map(|module| &module.snapshot.game_keys).filter(|key| !old.contains(key)) {
        let key = builder.value(world, key)?;
        kept.raw_set(&key, vm.kit.game.raw_get::<LuaValue>(&key)?)?;
    }
    Ok(kept)
}

/// A global hides the method of its name.
fn hide_methods(world: &World) -> mlua::Result<()> {
    for module in Scripts::of(world).modules.values().filter_map(|(_, module)| module.as_ref().ok()) {
        let unhidden: Table = module.class.raw_get("__index")?;
        unhidden.for_each(|name: LuaValue, _: LuaValue| match module.globals.raw_get(&name)? {
            LuaValue::Nil => Ok(()),
            _ => unhidden.raw_set(name, LuaValue::Nil),
        })?;
    }
    Ok(())
}
