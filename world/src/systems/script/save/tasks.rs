//! How far each entity's script has come, with its timers and the callbacks that wait.
//!
//! A wait that cannot be resumed is cut. If it is in `init` or in `run`, that begins again, and so all that it has started ends.
//! A `run` that has not come to rest is cut too if an update has changed it, or has lost an action of one of its timers.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use mlua::Value as LuaValue;

use super::super::coroutine::Coroutine;
use super::super::lifetime::{self, Running};
use super::super::tasks::{Role, Wait, Work};
use super::super::timers::{self, Timer};
use super::super::vm::Vm;
use super::super::{Script, Scripts};
use super::builder::Builder;
use super::model::{CutWait, Datum, Done, Record, Saved, SavedTask, SavedWork, ScriptFile};
use super::reader::Reader;
use super::{report_cut, stack};
use crate::{Error, FilePath, World};

/// One that is being saved, with the number of its wait.
pub(super) struct Found<'a> {
    pub number: u64,
    pub task: SavedTask,
    pub coroutine: Option<&'a Coroutine>,
}

/// Whether a task is a part of something that begins again.
fn ends_with(role: Role, is_init_cut: bool, is_run_cut: bool) -> bool {
    matches!(role, Role::Init | Role::FromInit) && is_init_cut || role == Role::Run && is_run_cut
}

pub(super) fn read<'a>(
    vm: &Vm,
    reader: &mut Reader,
    running: &'a Running,
    record: &mut Record,
    cut_waits: &mut BTreeSet<CutWait>,
) -> mlua::Result<Vec<Found<'a>>> {
    let (mut found, mut cut, path) = (Vec::new(), Vec::new(), running.script.path.as_str());
    for task in &running.tasks {
        let wait = match &task.wait {
            Wait::Until(due) => Datum::Number(due.to_bits()),
            Wait::Event(name) => Datum::text(name),
            Wait::Nothing => continue,
        };
        let (work, coroutine) = match &task.work {
            Work::Timer(timer) => {
                let (steps, next) = timer.progress(&vm.lua);
                (SavedWork::Timer { steps: reader.datum(&vm.kit, &LuaValue::Table(steps))?, next }, None)
            }
            Work::Callback(coroutine) => match stack::read(vm, reader, coroutine)? {
                Ok(stack) => (SavedWork::Callback(stack), Some(coroutine)),
                Err(cause) => {
                    let place = coroutine.place(&vm.lua).unwrap_or_else(|| (path.into(), 1));
                    cut_waits.insert(CutWait { place, cause: cause.into() });
                    cut.push(task.role);
                    continue;
                }
            },
        };
        let saved = SavedTask { entity: record.entity, role: task.role, wait, work };
        found.push(Found { number: task.number, task: saved, coroutine });
    }
    let start = running.has_begun && !cut.contains(&Role::Init);
    let run = start && running.has_called_run && !cut.contains(&Role::Run);
    found.retain(|it| !ends_with(it.task.role, !start, !run));
    record.done = Done { start, init: start && running.has_called_init, run };
    record.script = Some(path.into());
    record.paused_at = running.paused_at.filter(|_| !found.is_empty());
    Ok(found)
}

/// Gives entities their scripts as far as they had come. The rest start as new ones do.
pub(super) fn restore(
    world: &mut World,
    vm: &Vm,
    builder: &mut Builder<'_>,
    (saved, files): (&Saved, &[ScriptFile]),
) -> mlua::Result<()> {
    let old_runs =
        HashMap::from_iter(files.iter().filter_map(|file| Some((FilePath::of(&file.path), file.run?))));
    let mut resumed = HashSet::default();
    for record in &saved.entities {
        if restore_record(world, vm, builder, record)? {
            resumed.insert(record.entity);
        }
    }
    let (mut made, mut cut, mut timers) = (Vec::new(), HashSet::default(), HashSet::default());
    vm.kit.meter.unlimited(|| {
        for task in &saved.tasks {
            if !resumed.contains(&task.entity) {
                report_other_script(world, task);
                continue;
            }
            let running = Scripts::of(world).running.get(&task.entity).filter(|_| task.role == Role::Run);
            if let Some((module, old)) =
                running.and_then(|it| it.module.as_ref().zip(old_runs.get(&it.script.path)))
                && module.snapshot.run != Some(*old)
            {
                cut.insert((task.entity, Role::Run));
            }
            match &task.work {
                SavedWork::Timer { steps, next } => {
                    if let LuaValue::Table(steps) = builder.value(world, steps)?
                        && timers.insert(steps.to_pointer())
                    {
                        if task.role == Role::Run
                            && timers::has_lost_action(world, vm, task.entity, &steps, *next)
                        {
                            cut.insert((task.entity, Role::Run));
                        }
                        made.push((task, Work::Timer(Timer::new(&vm.lua, &steps, (*next).max(1))?)));
                    }
                }
                SavedWork::Callback(saved) => match stack::resume(world, vm, builder, saved)? {
                    Some(coroutine) => made.push((task, Work::Callback(coroutine))),
                    None => {
                        report_cut(
                            world,
                            &saved.place,
                            "its code has changed since the save, so the wait that was at this line is cut",
                        );
                        cut.insert((task.entity, task.role));
                    }
                },
            }
        }
        builder.share_tied_locals()
    })?;
    let scripts = Scripts::of_mut(world);
    for &(entity, role) in &cut {
        if let Some(running) = scripts.running.get_mut(&entity) {
            running.has_begun &= role != Role::Init;
            running.has_called_run &= role != Role::Run;
        }
    }
    for (&SavedTask { entity, role, ref wait, .. }, work) in made {
        let is_run_cut = cut.contains(&(entity, Role::Run));
        let is_init_cut = scripts.running.get(&entity).is_some_and(|running| !running.has_begun);
        let wait = match wait {
            _ if ends_with(role, is_init_cut, is_run_cut) => continue,
            Datum::Text(name) => Wait::Event(String::from_utf8_lossy(name).into()),
            Datum::Number(bits) => Wait::Until(f64::from_bits(*bits)),
            _ => continue,
        };
        scripts.add_task(entity, role, work, wait);
    }
    Ok(())
}

/// Says whether the entity still has the script that the record is about.
fn restore_record(world: &mut World, vm: &Vm, builder: &Builder<'_>, record: &Record) -> mlua::Result<bool> {
    let &Record { entity, done, paused_at, .. } = record;
    let path = world.get::<Script>(entity).map(|own| own.path.clone());
    if !record.script.as_ref().map_or(done.start, |script| Some(FilePath::of(script)) == path) {
        return Ok(false);
    }
    lifetime::prepare(world, entity, false);
    if let Some(scope) = vm.kit.known_scope(entity) {
        let mut unset = record.variables.entries.iter().filter(|(_, value)| *value == Datum::Nil);
        unset.try_for_each(|entry| builder.set(world, &scope, entry))?;
    }
    let scripts = Scripts::of_mut(world);
    let Some(running) = scripts.running.get_mut(&entity) else { return Ok(false) };
    // An update may have given the script an `init`.
    running.has_begun = done.init || done.start && running.module.as_ref().is_none_or(|it| it.init.is_none());
    running.has_called_init = done.init;
    running.has_called_run = done.run && running.module.is_some();
    running.paused_at = paused_at.or(running.paused_at);
    scripts.touched.push(entity);
    Ok(true)
}

fn report_other_script(world: &World, task: &SavedTask) {
    if world.contains(task.entity) {
        let entity = world.describe(task.entity);
        world.warn(Error::new(format!(
            "{entity} no longer has the script of the save, so its timers and waits are dropped"
        )));
    }
}
