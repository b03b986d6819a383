//! Timers and sequences. Each is only a list of steps and a place in it, so a save holds it whatever becomes of the code.
//!
//! `timers.lua` makes the lists. A script or a save can put anything into one, so no step is taken on trust.

use std::sync::Arc;

use hecs::Entity;
use mlua::{Lua, LuaString, RegistryKey, Table, Value as LuaValue};

use super::coroutine::Argument;
use super::errors::{caller, line_of, plain, raise};
use super::limits::steps;
use super::tasks::{self, Call, Owner, Role, Task, Wait, Work};
use super::vm::{Kit, Vm, run_own};
use super::{Script, Scripts, lifetime, module};
use crate::{Error, World};

pub(super) struct Timer {
    steps: RegistryKey,
    /// That of the list, which tells timers apart.
    address: usize,
    /// The step to take when its wait is over, from 1.
    pub next: usize,
}

impl Timer {
    pub fn new(lua: &Lua, steps: &Table, next: usize) -> mlua::Result<Self> {
        Ok(Self { steps: lua.create_registry_value(steps)?, address: steps.to_pointer().addr(), next })
    }

    /// Its steps, and the next one's number.
    pub fn progress(&self, lua: &Lua) -> (Table, usize) {
        (lua.registry_value(&self.steps).expect("the key is this Lua's, and holds a table"), self.next)
    }
}

/// Those of `timers.lua`, made once.
pub(super) struct Keys {
    count: LuaString,
    repeats: LuaString,
    event: LuaString,
    condition: LuaString,
}

impl Keys {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let [count, repeats, event, condition] =
            ["n", "loop", "wait_event", "wait_until"].map(|key| lua.create_string(key));
        Ok(Self { count: count?, repeats: repeats?, event: event?, condition: condition? })
    }
}

impl Task {
    fn is_timer_at(&self, address: usize) -> bool {
        matches!(&self.work, Work::Timer(timer) if timer.address == address)
    }
}

impl Scripts {
    fn has_timer(&self, entity: Entity, address: usize) -> bool {
        self.running.get(&entity).is_some_and(|it| it.tasks.iter().any(|task| task.is_timer_at(address)))
    }
}

pub(super) fn install(vm: &Vm, host: &Table) -> mlua::Result<()> {
    let kit = Arc::clone(&vm.kit);
    let start = vm.lua.create_function(move |lua, steps: Table| {
        kit.meter.charge(lua, 100, steps::HOST_CALL)?;
        kit.with_world(|world| {
            let (vm, owner) = owner_of_new_task(world, lua, "a timer", owner_of(&kit, &steps))?;
            let timer = Work::Timer(Timer::new(lua, &steps, 1)?);
            if !Scripts::of_mut(world).add_task(owner.entity, owner.role, timer, Wait::Nothing) {
                return Err(raise(lua, tasks::too_many()));
            }
            // The time of an entity that is paused stands still.
            let paused_at = Scripts::of(world).running.get(&owner.entity).and_then(|it| it.paused_at);
            advance(world, &vm, owner, (steps, 1), paused_at.unwrap_or(world.time()));
            kit.meter.charge(lua, 0, 0)
        })?
    })?;
    let kit = Arc::clone(&vm.kit);
    let cancel = vm.lua.create_function(move |lua, timer: LuaValue| {
        kit.meter.charge(lua, 50, steps::HOST_CALL)?;
        let entity = timer.as_table().and_then(|timer| owner_of(&kit, timer));
        let entity = entity.ok_or_else(|| raise(lua, "call it with a colon, as `timer:cancel()`"))?;
        kit.with_world(|world| {
            let (scripts, address) = (Scripts::of_mut(world), timer.to_pointer().addr());
            let was_running = scripts.has_timer(entity, address);
            scripts.drop_tasks(entity, |task| task.is_timer_at(address));
            was_running
        })
    })?;
    host.set("place", vm.lua.create_function(|lua, ()| Ok(caller(lua).unzip()))?)?;
    host.set("start_timer", start)?;
    host.set("cancel_timer", cancel)?;
    host.set("timer", &vm.kit.timer)?;
    run_own(&vm.lua, include_str!("timers.lua"), host)
}

fn owner_of(kit: &Kit, timer: &Table) -> Option<Entity> {
    kit.entity(&timer.raw_get("entity").ok()?)
}

/// With no entity, the task belongs to the one whose callback runs.
pub(super) fn owner_of_new_task(
    world: &mut World,
    lua: &Lua,
    what: &str,
    entity: Option<Entity>,
) -> mlua::Result<(Arc<Vm>, Owner)> {
    let scripts = Scripts::of(world);
    let vm = scripts.vm.clone().filter(|_| scripts.loading.is_none());
    let (caller, vm) = vm
        .and_then(|vm| Some((vm.kit.caller()?, vm)))
        .ok_or_else(|| raise(lua, format!("{what} works only inside a callback")))?;
    let entity = entity.unwrap_or(caller.0);
    if !scripts.running.contains_key(&entity) {
        // Only an entity with a script is followed as it pauses and ends, so one with none is given an empty one.
        if world.get::<Script>(entity).is_none() {
            world
                .insert(entity, Script::new(module::EMPTY))
                .map_err(|why| raise(lua, format!("{what}: {why}")))?;
        }
        lifetime::prepare(world, entity, false);
    }
    // It begins inside its caller, on that one's account.
    let account = vm.kit.meter.account().unwrap_or_default();
    Ok((vm, Owner { entity, account, role: Role::started_by(caller, entity) }))
}

/// Takes a timer's steps up to its next wait. Seconds count from when the last ones were due, so they do not drift.
pub(super) fn advance(
    world: &mut World,
    vm: &Vm,
    owner: Owner,
    (steps, mut next): (Table, usize),
    mut since: f64,
) {
    /// An action with its arguments.
    const MOST_VALUES: usize = 101;
    let (address, length, entity) = (steps.to_pointer().addr(), steps.raw_len(), owner.entity);
    let now = Scripts::of(world).running.get(&entity).and_then(|it| it.paused_at).unwrap_or(world.time());
    let (keys, mut is_whole_round) = (&vm.kit.timer_keys, next == 1);
    let wait = loop {
        if !Scripts::of(world).has_timer(entity, address) {
            return;
        } else if next > length {
            if !steps.raw_get(&keys.repeats).unwrap_or(false) {
                break None;
            }
            next = 1;
            // A round in which nothing has waited comes again only in the next tick.
            if std::mem::replace(&mut is_whole_round, true) {
                break Some(Wait::Until(now));
            }
        }
        let step = steps.raw_get::<LuaValue>(next);
        let count = step
            .as_ref()
            .ok()
            .and_then(|step| step.as_table()?.raw_get::<Option<usize>>(&keys.count).ok()?);
        let count = count.map(|count| count.min(MOST_VALUES));
        next += 1;
        if !world.contains(entity) || !pay_for_step(world, vm, owner, count.unwrap_or(0)) {
            break None;
        }
        let step = match step {
            Ok(LuaValue::Table(step)) => step,
            Ok(LuaValue::Integer(seconds)) => break Some(Wait::Until((since + seconds as f64).max(now))),
            Ok(LuaValue::Number(seconds)) => break Some(Wait::Until((since + seconds).max(now))),
            _ => break None,
        };
        let part = |key: &LuaString| step.raw_get::<LuaValue>(key).unwrap_or_default();
        if let Some(count) = count {
            let item = |index| step.raw_get::<LuaValue>(index).unwrap_or_default();
            match find_action(world, vm, entity, &item(1)) {
                Some(action) => {
                    _ = act(world, vm, owner, &step, &action, &Vec::from_iter((2..=count).map(item)))
                }
                // The rest of a sequence may still matter, as a despawning does.
                None if !steps.raw_get(&keys.repeats).unwrap_or(false) => {
                    report_lost(world, entity, "a step of a timer is left out", &item(1));
                }
                None => {
                    report_lost(world, entity, "a timer ends", &item(1));
                    break None;
                }
            }
        } else if let LuaValue::String(name) = part(&keys.event) {
            break Some(Wait::Event(name.to_string_lossy()));
        } else {
            let Some(condition) = find_action(world, vm, entity, &part(&keys.condition)) else {
                report_lost(world, entity, "a timer ends", &part(&keys.condition));
                break None;
            };
            match act(world, vm, Owner { role: Role::Condition, ..owner }, &step, &condition, &[]) {
                Some(false) => {
                    next -= 1;
                    break Some(Wait::Until(now));
                }
                Some(true) => since = now,
                None => break None,
            }
        }
    };
    let scripts = Scripts::of_mut(world);
    let Some(wait) = wait else { return scripts.drop_tasks(entity, |task| task.is_timer_at(address)) };
    let mut own = scripts.running.get_mut(&entity).into_iter().flat_map(|running| &mut running.tasks);
    if let Some(task) = own.find(|task| task.is_timer_at(address)) {
        task.number = scripts.waits.add(entity, &wait);
        task.wait = wait;
        if let Work::Timer(timer) = &mut task.work {
            timer.next = next;
        }
    }
}

/// Each step counts, also one that calls nothing. It says whether the script may go on.
fn pay_for_step(world: &mut World, vm: &Vm, owner: Owner, values: usize) -> bool {
    let (meter, cost) = (&vm.kit.meter, steps::CALLBACK + 8 * values as u64);
    if vm.kit.caller().is_some() {
        return meter.charge(&vm.lua, 100, steps::HOST_CALL + cost).is_ok();
    }
    let charge = || {
        meter.add_steps(cost);
        Ok(())
    };
    let Err(failure) = vm.run(world, Some(owner.account), charge) else { return true };
    let path = Scripts::of(world).accounts[owner.account].as_str();
    let error = Error::in_file(path, plain(failure.error).message());
    lifetime::stop(world, owner.entity, error);
    false
}

/// The function that an action is, or names.
fn find_action(world: &World, vm: &Vm, entity: Entity, action: &LuaValue) -> Option<LuaValue> {
    let function = match action {
        LuaValue::String(_) => {
            let (kit, module) = (&vm.kit, Scripts::of(world).running.get(&entity)?.module.as_ref()?);
            let own = kit.known_scope(entity)?;
            let mut scopes = [&own, &module.globals, &kit.methods, &kit.scene, &kit.game].into_iter();
            scopes.find_map(|scope| scope.raw_get(action).ok().filter(|it: &LuaValue| !it.is_nil()))
        }
        _ => Some(action.clone()),
    };
    function.filter(LuaValue::is_function)
}

/// Whether a step that is still to come has an action that the script no longer has.
pub(super) fn has_lost_action(world: &World, vm: &Vm, entity: Entity, steps: &Table, next: usize) -> bool {
    let keys = &vm.kit.timer_keys;
    let done = if steps.raw_get(&keys.repeats).unwrap_or(false) { 0 } else { next.saturating_sub(1) };
    steps.sequence_values::<LuaValue>().skip(done).flatten().any(|step| {
        let LuaValue::Table(step) = step else { return false };
        let part = |key: &LuaString| step.raw_get::<LuaValue>(key).unwrap_or_default();
        let action = if part(&keys.count).is_nil() {
            part(&keys.condition)
        } else {
            step.raw_get(1).unwrap_or_default()
        };
        part(&keys.event).is_nil() && find_action(world, vm, entity, &action).is_none()
    })
}

fn report_lost(world: &World, entity: Entity, outcome: &str, action: &LuaValue) {
    let Some(running) = Scripts::of(world).running.get(&entity) else { return };
    let name = action.as_string().map_or("its function".into(), |it| format!("`{}`", it.to_string_lossy()));
    let message = format!("{outcome}, as the script no longer has {name}");
    world.warn(Error::in_file(running.script.path.as_str(), message));
}

/// Calls a step's function with its entity first, and says whether it gave something true. It gives nothing if that waits or fails.
fn act(
    world: &mut World,
    vm: &Vm,
    owner: Owner,
    step: &Table,
    function: &LuaValue,
    rest: &[LuaValue],
) -> Option<bool> {
    let scope = Scripts::of(world).running.get(&owner.entity).filter(|it| it.module.is_some())?.slot()?;
    let head = [Argument::Value(function), Argument::Slot(scope)];
    let returned = tasks::try_begin(world, vm, owner, &Call::new(&head, rest)).unwrap_or_else(|error| {
        // A method has no line of its own, so its step says where the timer was started.
        let place = step.raw_get::<String>("file").ok().zip(step.raw_get("line").ok());
        let place = place.and_then(|(file, line)| line_of(&Scripts::of(world).sources, &file, line));
        let error = place.map(|place| place.error(error.message())).unwrap_or(*error);
        lifetime::stop(world, owner.entity, error);
        None
    });
    returned.map(|returned| returned.is_some_and(|value| value.as_boolean() != Some(false)))
}
