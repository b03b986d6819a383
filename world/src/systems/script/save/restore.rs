//! Brings back the scripts of a save.
//!
//! The top levels run again in their old order, so that a restore does the same in the world that saved and in a new one.
//! Each finds in `game` and `scene` what those before it have made, and what it found at first. The save's data comes after.

use std::sync::Arc;

use foldhash::HashSet;
use mlua::{Table, Value as LuaValue};

use super::super::errors::plain;
use super::super::module::{self, Modules};
use super::super::vm::Vm;
use super::super::{Script, Scripts};
use super::builder::Builder;
use super::findings::Overlay;
use super::merge::Additions;
use super::model::{Datum, Saved, ScriptFile};
use super::stages::{Stages, Tables};
use super::{length, tasks};
use crate::{Error, FilePath, Result, World};

pub(super) fn restore(world: &mut World, saved: &mut Saved) -> Result<()> {
    let (vm, files) = (Vm::of(world)?, take_files(world, saved));
    let (saved, earlier) = (&*saved, std::mem::take(&mut Scripts::of_mut(world).modules));
    Scripts::of_mut(world).coming_scene = None;
    let mut restoring = Restoring::new(world, &vm, (saved, &files), &earlier, || {
        for module in earlier.values().filter_map(|(_, module)| module.as_ref().ok()) {
            module.snapshot.retire(&vm.kit)?;
        }
        reset_shared_tables(&vm)
    })?;
    let in_use = scripts_of_entities(world);
    restoring.run_top_levels(world, &in_use)?.into_iter().for_each(|failure| world.warn(failure));
    vm.kit.meter.unlimited(|| restoring.finish(world)).map_err(plain)?;
    tasks::restore(world, &vm, &mut restoring.builder, (saved, &files)).map_err(plain)
}

/// Fails if a script that the save needs has a mistake. Unless all of them run now, they are tried in a Lua of their own.
pub(super) fn check(world: &mut World, saved: &mut Saved) -> Result<()> {
    let scripts = Scripts::of(world);
    let runs =
        |file: &ScriptFile| scripts.modules.get(&FilePath::of(&file.path)).is_some_and(|it| it.1.is_ok());
    if saved.files.iter().flatten().all(runs) {
        return Ok(());
    }
    let apart = Scripts { limits: scripts.limits, ..Scripts::default() };
    let files = take_files(world, saved);
    let own = std::mem::replace(Scripts::of_mut(world), apart);
    let failures = Vm::of(world).and_then(|vm| {
        let mut restoring = Restoring::new(world, &vm, (saved, &files), &own.modules, || {
            own.vm.iter().try_for_each(|own| stand_in_for_exposed(own, &vm))
        })?;
        restoring.run_top_levels(world, &Vec::from_iter(own.modules.keys().cloned()))
    });
    *Scripts::of_mut(world) = own;
    failures?.into_iter().next().map_or(Ok(()), Err)
}

/// A top level can hold one of the game's functions, though it cannot call it.
fn stand_in_for_exposed(own: &Vm, apart: &Vm) -> mlua::Result<()> {
    own.kit.globals.for_each(|name: String, _: LuaValue| match apart.kit.globals.raw_get(&*name)? {
        LuaValue::Nil => apart.add((&apart.kit.globals, &name), |_, _, _: crate::Value| Ok(())),
        _ => Ok(()),
    })
}

/// A save of format 1 does not list them.
fn take_files(world: &World, saved: &mut Saved) -> Vec<ScriptFile> {
    let mut files = saved.files.take().unwrap_or_else(|| {
        let paths = Scripts::of(world).modules.keys().cloned().chain(scripts_of_entities(world));
        paths.map(|path| ScriptFile { path: path.as_str().into(), ..ScriptFile::default() }).collect()
    });
    let mut listed = HashSet::default();
    files.retain(|file| listed.insert(FilePath::of(&file.path)));
    files
}

fn scripts_of_entities(world: &World) -> Vec<FilePath> {
    let entities = world.oldest_first::<&Script>(|_| true).into_iter();
    let paths = entities.filter_map(|entity| world.get::<Script>(entity).map(|it| it.path.clone()));
    indexmap::IndexSet::<_>::from_iter(paths).into_iter().collect()
}

struct Restoring<'a> {
    vm: &'a Vm,
    saved: &'a Saved,
    files: &'a [ScriptFile],
    /// The scripts from before the restore.
    earlier: &'a Modules,
    builder: Builder<'a>,
    tables: Tables<'a>,
    stages: Stages,
    additions: Additions,
    /// Whether a top level may have changed one of the save's tables.
    has_reached_shared: bool,
}

impl<'a> Restoring<'a> {
    fn new(
        world: &World,
        vm: &'a Vm,
        (saved, files): (&'a Saved, &'a [ScriptFile]),
        earlier: &'a Modules,
        prepare: impl FnOnce() -> mlua::Result<()>,
    ) -> Result<Self> {
        let make = || {
            prepare()?;
            let (mut builder, tables) = (Builder::new(world, vm, saved)?, Tables::new(world, vm, saved)?);
            let (stages, additions) = (Stages::new(saved, files, &tables), Additions::default());
            stages.take(world, vm, &mut builder, &tables, 0)?;
            Ok(Self {
                vm,
                saved,
                files,
                earlier,
                builder,
                tables,
                stages,
                additions,
                has_reached_shared: false,
            })
        };
        vm.kit.meter.unlimited(make).map_err(plain)
    }

    /// Gives the errors of those that fail whatever is tried.
    fn run_top_levels(&mut self, world: &mut World, in_use: &[FilePath]) -> Result<Vec<Error>> {
        let mut failed = self.run_each(world, 0..self.files.len())?;
        // After an update, one may need a script that used to come later or is new, or data that the game has made.
        for remedy in 0..3 {
            match remedy {
                _ if failed.is_empty() => break,
                0 => {}
                1 => {
                    let listed = HashSet::from_iter(self.files.iter().map(|file| FilePath::of(&file.path)));
                    for path in in_use.iter().filter(|path| !listed.contains(path)) {
                        self.load(world, path, None).ok();
                    }
                }
                _ => self.vm.kit.meter.unlimited(|| self.put_saved_data(world)).map_err(plain)?,
            }
            let mut count = usize::MAX;
            while failed.len() < std::mem::replace(&mut count, failed.len()) {
                failed = self.run_each(world, failed.into_iter().map(|(place, _)| place))?;
            }
        }
        Ok(failed.into_iter().map(|(_, error)| error).collect())
    }

    fn run_each(
        &mut self,
        world: &mut World,
        places: impl Iterator<Item = usize>,
    ) -> Result<Vec<(usize, Error)>> {
        let (vm, mut failed) = (self.vm, Vec::new());
        for place in places {
            let (file, path) = (&self.files[place], FilePath::of(&self.files[place].path));
            let mut outcome = self.run(world, file, true)?;
            // A saved table can hold what the top level itself has put there, and refuses to find.
            if outcome.is_err() && !file.findings.is_empty() {
                outcome = self.run(world, file, false)?;
            }
            match outcome {
                Ok(()) => {
                    let take = || self.stages.take(world, vm, &mut self.builder, &self.tables, place + 1);
                    vm.kit.meter.unlimited(take).map_err(plain)?;
                }
                Err(_) if world.files().fork().open(&path).is_err() && !self.has_run_earlier(&path) => {}
                Err(error) => failed.push((place, error)),
            }
        }
        Ok(failed)
    }

    fn has_run_earlier(&self, path: &FilePath) -> bool {
        self.earlier.get(path).is_some_and(|(_, module)| module.is_ok())
    }

    /// The inner error is the script's.
    fn run(&mut self, world: &mut World, file: &ScriptFile, sees_saved_tables: bool) -> Result<Result<()>> {
        let (vm, saved) = (self.vm, sees_saved_tables.then_some(&self.tables.scopes));
        let overlay = vm.kit.meter.unlimited(|| Overlay::new(&vm.lua, &vm.kit, &file.findings, saved));
        let (overlay, outcome) =
            (overlay.map_err(plain)?, self.load(world, &FilePath::of(&file.path), Some(file)));
        vm.kit.meter.unlimited(|| overlay.remove()).map_err(plain)?;
        Ok(outcome)
    }

    /// A failure is not kept, so the script is tried again when it is next needed.
    fn load(&mut self, world: &mut World, path: &FilePath, saved: Option<&ScriptFile>) -> Result<()> {
        // A script that runs stays as it is, whatever has become of its files since.
        let known = self.earlier.get(path).and_then(|(files, module)| Some((files, module.as_ref().ok()?)));
        let (files, module) = module::load(world, path, known.map(|(_, module)| &module.sources));
        self.has_reached_shared |= module.as_ref().map_or(true, |module| module.snapshot.has_reached_shared);
        let mut module = module?;
        if let Some((module, saved)) = Arc::get_mut(&mut module).zip(saved) {
            module.snapshot.findings = saved.findings.clone();
            module.snapshot.game_keys.extend(saved.game_keys.iter().cloned());
        }
        let files = known.map_or(files, |(files, _)| files.clone());
        Scripts::of_mut(world).modules.insert(path.clone(), (files, Ok(module)));
        Ok(())
    }

    fn look_up_all(&mut self, world: &World) -> mlua::Result<()> {
        (0..self.saved.names.len()).try_for_each(|place| self.builder.look_up(place))?;
        self.additions.gather(world, self.vm, &self.builder, (self.saved, self.files))
    }

    /// What the top levels have done to the save's tables is undone.
    fn refill(&mut self, world: &World) -> mlua::Result<()> {
        self.tables.fill(world, self.vm, &self.builder, true)?;
        self.additions.put_back(self.vm, &self.builder)
    }

    fn put_saved_data(&mut self, world: &World) -> mlua::Result<()> {
        self.look_up_all(world)?;
        self.builder.make_functions(world)?;
        self.builder.fill_locals(world)?;
        self.refill(world)
    }

    fn finish(&mut self, world: &World) -> mlua::Result<()> {
        let (vm, saved) = (self.vm, self.saved);
        let needs_refill = self.builder.start_reporting() || self.has_reached_shared;
        if needs_refill {
            self.look_up_all(world)?;
        }
        self.builder.make_functions(world)?;
        self.builder.fill_locals(world)?;
        if needs_refill {
            self.refill(world)?;
        } else {
            self.stages.take(world, vm, &mut self.builder, &self.tables, self.files.len() + 1)?;
            self.tables.fill(world, vm, &self.builder, false)?;
        }
        saved.changes.iter().try_for_each(|change| self.builder.apply(world, change))?;
        // A damaged save can ask for any length, and an item takes 16 bytes.
        let mut room = Scripts::of(world).limits.memory / 16;
        for (table, length) in &saved.lengths {
            if let (LuaValue::Table(table), Some(left)) =
                (self.builder.value(world, table)?, room.checked_sub(*length))
            {
                length::set(&vm.lua, &table, *length)?;
                room = left;
            }
        }
        hide_methods(world)
    }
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
