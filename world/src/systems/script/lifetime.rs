//! Starting, pausing, reloading and ending an entity's script.

use std::sync::Arc;

use hecs::Entity;
use mlua::{RegistryKey, Value as LuaValue};

use super::callbacks::Callback;
use super::coroutine::Slot;
use super::errors::plain;
use super::module::{self, Module};
use super::tasks::{Role, Task, Work};
use super::vm::Vm;
use super::{Script, Scripts, costs};
use crate::value::Entries;
use crate::{Error, Meta, Result, World};

pub(super) struct Running {
    pub script: Script,
    /// None while it is stopped.
    pub module: Option<Arc<Module>>,
    /// The entity's table, once the script has been given to it.
    scope: Option<RegistryKey>,
    pub serial: u64,
    /// Its place among the tickers.
    pub ticker: Option<usize>,
    /// As its entity is.
    pub is_active: bool,
    /// The exported fields as they were last given. Entities that set none share them.
    pub fields: Arc<Entries>,
    pub tasks: Vec<Task>,
    /// Whether it has started, and its `init` has not failed.
    pub has_begun: bool,
    /// Whether `init` and `run` were there to be called, and have been.
    pub has_called_init: bool,
    pub has_called_run: bool,
    /// Whether it has yet to start, which it does when its entity is active.
    is_due: bool,
    pub paused_at: Option<f64>,
}

impl Running {
    #[inline]
    pub fn slot(&self) -> Option<Slot> {
        self.scope.as_ref().map(Slot::from)
    }

    /// Whether a callback of this role waits.
    pub fn waits_in(&self, role: Role) -> bool {
        self.tasks.iter().any(|task| task.role == role && matches!(task.work, Work::Callback(_)))
    }
}

/// Its component or its state may have changed.
pub(super) fn touch(world: &mut World, entity: Entity) {
    let (is_active, script) = (world.is_active(entity), world.ecs.get::<&Script>(entity).ok());
    let scripts = world.systems.get_mut::<Scripts>();
    let is_settled = match scripts.running.get_mut(&entity) {
        Some(running) => {
            running.is_active = is_active;
            script.as_deref() == Some(&running.script) && running.paused_at.is_none() == is_active
        }
        None => script.is_none(),
    };
    scripts.update_ticker(entity);
    let touched = &mut scripts.touched;
    if !is_settled && touched.last() != Some(&entity) {
        touched.push(entity);
    }
}

pub(super) fn settle(world: &mut World) -> bool {
    let scripts = Scripts::of_mut(world);
    scripts.cut_waits.clear();
    let mut touched = std::mem::take(&mut scripts.touched);
    touched.sort_by_cached_key(|&entity| world.get::<Meta>(entity).map(|meta| meta.serial));
    touched.dedup();
    // All have their fields and functions before any starts, so that one's `init` can use another.
    for &entity in &touched {
        prepare(world, entity, true);
    }
    if let Some(vm) = Scripts::of(world).vm.clone() {
        for &entity in &touched {
            begin(world, &vm, entity);
        }
    }
    !touched.is_empty()
}

/// A field that a prefab gives anew does not replace what the script has made of it.
pub(super) fn settle_reloaded(world: &mut World) {
    for entity in Scripts::of(world).touched.clone() {
        prepare(world, entity, false);
    }
}

/// All of a start but the callbacks.
pub(super) fn prepare(world: &mut World, entity: Entity, insists: bool) {
    let Some(serial) = world.get::<Meta>(entity).map(|meta| meta.serial).filter(|_| world.contains(entity))
    else {
        return;
    };
    let script = world.get::<Script>(entity).map(|script| Script::clone(&script));
    let path = script.as_ref().map(|script| &script.path);
    if Scripts::of(world).running.get(&entity).is_some_and(|running| Some(&running.script.path) != path) {
        leave(world, entity);
    }
    let Some(script) = script else { return };
    let (is_active, now, scripts) = (world.is_active(entity), world.time(), Scripts::of_mut(world));
    let is_new = !scripts.running.contains_key(&entity);
    let running = scripts.running.entry(entity).or_insert_with(|| Running {
        script: Script::default(),
        module: None,
        scope: None,
        serial,
        ticker: None,
        is_active,
        fields: Arc::default(),
        tasks: Vec::new(),
        has_begun: false,
        has_called_init: false,
        has_called_run: false,
        is_due: true,
        paused_at: None,
    });
    let has_changed = running.script != script;
    running.script = script;
    scripts.follow_pause(entity, is_active, now);
    if (is_new || has_changed)
        && let Err(error) = equip(world, entity, insists && !is_new)
    {
        stop(world, entity, error);
    }
}

/// Gives it its script's functions and fields. With `insists`, a field that was given anew replaces what the script made of it.
fn equip(world: &mut World, entity: Entity, insists: bool) -> Result<()> {
    let Some(path) = Scripts::of(world).running.get(&entity).map(|running| running.script.path.clone())
    else {
        return Ok(());
    };
    let (vm, module) = (Vm::of(world)?, module::get(world, &path)?);
    costs::hold_exports(world, entity, &module).map_err(|why| Error::in_file(path.as_str(), why))?;
    let scope = vm.kit.scope(&vm.lua, world, entity).map_err(plain)?;
    let scripts = Scripts::of_mut(world);
    let Some(running) = scripts.running.get_mut(&entity) else { return Ok(()) };
    let fields = module.fields(&running.script.fields)?;
    let old = std::mem::replace(&mut running.fields, Arc::clone(&fields));
    if running.scope.is_none() {
        running.scope = Some(vm.lua.create_registry_value(&scope).map_err(plain)?);
    }
    running.is_due |= running.module.replace(Arc::clone(&module)).is_none();
    if module.on_event.is_some() {
        scripts.listening.insert(running.serial, entity);
    } else {
        scripts.listening.remove(&running.serial);
    }
    scripts.update_ticker(entity);
    scope.set_metatable(Some(module.class.clone())).map_err(plain)?;
    let taken = fields.iter().filter(|&(name, value)| {
        let present = scope.raw_get::<LuaValue>(name.as_str()).unwrap_or_default();
        match old.get(name) {
            Some(was) => {
                was != value && (insists || vm.kit.value(&present).is_ok_and(|present| present == *was))
            }
            None => present.is_nil(),
        }
    });
    vm.kit.meter.on_behalf_of(module.account, || vm.kit.fill(&vm.lua, world, &scope, taken)).map_err(plain)
}

fn begin(world: &mut World, vm: &Vm, entity: Entity) {
    let is_active = world.is_active(entity);
    let running = Scripts::of_mut(world).running.get_mut(&entity);
    let Some(running) = running.filter(|it| is_active && it.is_due && it.module.is_some()) else { return };
    running.is_due = false;
    if !std::mem::replace(&mut running.has_begun, true) {
        running.has_called_init = running.module.as_ref().is_some_and(|module| module.init.is_some());
        if let Some(init) = Callback::find(world, entity, Role::Init, |module| &module.init) {
            init.call(world, vm, &[]);
        }
    }
    begin_run(world, vm, entity);
}

/// Unless `init` still waits, or `run` came to its end before a save.
pub(super) fn begin_run(world: &mut World, vm: &Vm, entity: Entity) {
    let Some(run) = Callback::find(world, entity, Role::Run, |module| &module.run) else { return };
    if let Some(running) = Scripts::of_mut(world).running.get_mut(&entity)
        && !running.waits_in(Role::Init)
        && !std::mem::replace(&mut running.has_called_run, true)
    {
        run.call(world, vm, &[]);
    }
}

#[cold]
pub(super) fn stop(world: &mut World, entity: Entity, error: Error) {
    let scripts = Scripts::of_mut(world);
    if let Some(running) = scripts.running.get_mut(&entity) {
        // If it runs again, only `init` can start again what it had started.
        running.has_begun &=
            !running.tasks.iter().any(|task| matches!(task.role, Role::Init | Role::FromInit));
        running.has_called_run = false;
        running.module = None;
    }
    scripts.drop_tasks(entity, |_| true);
    world.fault_of(entity, Err(error));
}

pub(super) fn leave(world: &mut World, entity: Entity) {
    let scripts = Scripts::of(world);
    let Some(has_begun) = scripts.running.get(&entity).map(|running| running.has_begun) else { return };
    let vm = scripts.vm.clone();
    if let Some(vm) = vm.as_ref().filter(|_| has_begun)
        && let Some(on_exit) = Callback::find(world, entity, Role::Exit, |module| &module.on_exit)
        && let Ok(reason) = vm.lua.create_string(if world.is_clearing() { "cleared" } else { "removed" })
    {
        on_exit.call(world, vm, &[LuaValue::String(reason)]);
    }
    let scripts = Scripts::of_mut(world);
    scripts.drop_tasks(entity, |_| true);
    if let Some((running, vm)) = scripts.running.remove(&entity).zip(vm) {
        running.ticker.into_iter().for_each(|place| scripts.tickers.remove(place));
        scripts.listening.remove(&running.serial);
        vm.kit.known_scope(entity).map(|scope| scope.set_metatable(Some(vm.kit.plain.clone())));
    }
}

/// Its table lasts for as long as a script holds it.
pub(super) fn release(world: &mut World, entity: Entity) {
    let scripts = Scripts::of_mut(world);
    if let Some(vm) = &scripts.vm {
        scripts.holdings.release(entity);
        vm.kit.kept.raw_set(entity.to_bits().get() as i64, LuaValue::Nil).ok();
    }
}

/// Entities keep their variables. `run` starts again, and other waits end in the old code.
pub(super) fn reload(world: &mut World) {
    let stale = Scripts::of(world).modules.iter().filter(|(_, (files, _))| !files.stale().is_empty());
    for path in Vec::from_iter(stale.map(|(path, _)| path.clone())) {
        let (files, mut module) = module::load(world, &path, None);
        let is_good = module.is_ok();
        if let Err(error) = &module {
            world.fault(error.clone());
            module = module::get(world, &path).or(module);
        }
        Scripts::of_mut(world).modules.insert(path.clone(), (files, module));
        // One that has stopped may have done so in a function of this script.
        for entity in world.oldest_first::<&Script>(|_| is_good) {
            let scripts = Scripts::of_mut(world);
            let running = scripts.running.get_mut(&entity);
            if let Some(running) = running.filter(|it| it.script.path == path || it.module.is_none()) {
                running.is_due = true;
                running.has_called_run = false;
                scripts.drop_tasks(entity, |task| matches!(task.role, Role::Run | Role::Tick));
                scripts.touched.push(entity);
                equip(world, entity, false).unwrap_or_else(|error| stop(world, entity, error));
            }
        }
    }
}
