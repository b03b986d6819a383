//! Callbacks, each of which can wait.

use std::cmp::Reverse;

use hecs::Entity;
use mlua::{Function, MultiValue, Thread, Value as LuaValue};
use serde::Serialize;

use super::convert::Purpose;
use super::errors::plain;
use super::heap::Heap;
use super::limits::Limit;
use super::meter::AccountId;
use super::vm::{Failure, Kit, Progress, Vm};
use crate::{Contact, ContactPhase, Error, Event, Link, Result, Value, World};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Init,
    Run,
    Tick,
    Exit,
    Other,
}

/// A callback that waits.
pub(super) struct Task {
    pub role: Role,
    thread: Thread,
    function: Function,
    /// Which wait of the world's this is.
    number: u64,
    wait: Wait,
}

enum Wait {
    Until(f64),
    Event(String),
}

#[derive(Serialize)]
struct Heard<'a> {
    name: &'a str,
    data: &'a Value,
    source: Link,
    other: Link,
}

#[derive(Serialize)]
struct Touch<'a> {
    phase: &'a str,
    other: Link,
    collider: &'a str,
    other_collider: &'a str,
    normal: glam::Vec2,
    point: glam::Vec2,
    trigger: bool,
}

impl World {
    /// Calls a function with the entity's table, and perhaps one more argument.
    pub(super) fn callback(
        &mut self,
        entity: Entity,
        role: Role,
        function: Option<&Function>,
        argument: Option<&Value>,
    ) {
        let Some((function, vm)) = function.zip(self.scripts.vm.clone()) else { return };
        let values = [Value::from(crate::value::Kind::Link(entity))];
        match self.arguments(&vm, entity, values.iter().chain(argument)) {
            Ok(arguments) => self.begin_task(entity, role, function, arguments),
            Err(error) => self.stop_script(entity, error),
        }
    }

    fn account_of(&self, entity: Entity) -> Option<AccountId> {
        Some(self.scripts.running.get(&entity)?.module.as_ref()?.account)
    }

    /// For a callback of `entity`, whose script may keep them.
    pub(super) fn arguments<'v>(
        &self,
        vm: &Vm,
        entity: Entity,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Result<MultiValue> {
        let convert = |value| vm.kit.to_lua(&vm.lua, self, value, Purpose::Passing).map_err(plain);
        let owner = self.account_of(entity).unwrap_or(Heap::NOBODY);
        vm.kit.meter.on_behalf_of(owner, || values.into_iter().map(convert).collect())
    }

    pub(super) fn begin_task(
        &mut self,
        entity: Entity,
        role: Role,
        function: &Function,
        arguments: MultiValue,
    ) {
        if self.scripts.running.get(&entity).is_some_and(|running| running.module.is_some()) {
            self.try_task(entity, role, function, arguments)
                .map(drop)
                .unwrap_or_else(|error| self.stop_script(entity, error));
        }
    }

    /// Gives what it returns, unless it waits.
    pub(super) fn try_task(
        &mut self,
        entity: Entity,
        role: Role,
        function: &Function,
        mut arguments: MultiValue,
    ) -> Result<Option<LuaValue>> {
        let vm = self.vm()?;
        let protected = vm.kit.protect(function, &mut arguments);
        let thread = match self.scripts.spare.take() {
            Some(spare) => spare.reset(protected).map(|()| spare),
            None => vm.lua.create_thread(protected),
        };
        let task = Task {
            role,
            thread: thread.map_err(plain)?,
            function: function.clone(),
            number: 0,
            wait: Wait::Until(0.0),
        };
        self.resume(entity, task, arguments)
    }

    fn resume(&mut self, entity: Entity, mut task: Task, arguments: MultiValue) -> Result<Option<LuaValue>> {
        const MOST_TASKS: usize = 1000;
        let vm = self.vm()?;
        let account = self.account_of(entity).filter(|_| self.scripts.current.is_empty());
        self.scripts.current.push((entity, task.role));
        let outcome = vm.run(self, account, || Kit::resume(&task.thread, arguments));
        self.scripts.current.pop();
        let yielded = match outcome {
            Ok(Progress::Returned(returned)) => {
                self.scripts.spare = Some(task.thread);
                return Ok(Some(returned));
            }
            Ok(_) if task.role == Role::Exit => {
                return Err(self.fail(
                    &vm,
                    entity,
                    task,
                    mlua::Error::runtime("`on_exit` cannot wait").into(),
                ));
            }
            Ok(Progress::Waits(yielded)) => yielded,
            // The callback that this one runs in has reached a limit, and is the one to stop.
            Err(_) if account.is_none() && vm.kit.meter.verdict().is_some() => return Ok(None),
            Err(failure) => return Err(self.fail(&vm, entity, task, failure)),
        };
        let Some(running) = self.scripts.running.get_mut(&entity).filter(|running| running.module.is_some())
        else {
            return Ok(None);
        };
        if running.tasks.len() == MOST_TASKS {
            let error = mlua::Error::runtime(format!("an entity has {MOST_TASKS} waiting callbacks at most"));
            return Err(self.fail(&vm, entity, task, error.into()));
        }
        self.scripts.waits += 1;
        task.number = self.scripts.waits;
        task.wait = match yielded {
            LuaValue::String(name) => Wait::Event(name.to_string_lossy()),
            LuaValue::Integer(seconds) => Wait::Until(self.time + seconds.max(0) as f64),
            other => Wait::Until(self.time + other.as_number().unwrap_or(0.0).max(0.0)),
        };
        match &task.wait {
            Wait::Until(due) => self.scripts.timers.push(Reverse((due.to_bits(), task.number, entity))),
            Wait::Event(name) => {
                _ = self.scripts.awaited.entry(name.clone()).or_default().insert(task.number, entity)
            }
        }
        running.tasks.push(task);
        Ok(None)
    }

    fn fail(&mut self, vm: &Vm, entity: Entity, task: Task, Failure { error, limit }: Failure) -> Error {
        let (error, is_out_of_memory) =
            (self.locate(&error, Some(&task.function)), limit == Some(Limit::Variables));
        if let Some(running) = self.scripts.running.get_mut(&entity) {
            running.has_begun &= task.role != Role::Init && !is_out_of_memory;
        }
        if is_out_of_memory {
            drop(task);
            self.drop_tasks(entity, |_| true);
            vm.kit.known_scope(entity).map(|scope| scope.clear());
            self.scripts.running.get_mut(&entity).into_iter().for_each(|running| running.fields.clear());
            vm.kit.meter.recover_memory(&vm.lua);
        }
        error
    }

    pub(super) fn drop_tasks(&mut self, entity: Entity, is_dropped: impl Fn(Role) -> bool) {
        let Some(running) = self.scripts.running.get_mut(&entity) else { return };
        for task in running.tasks.extract_if(.., |task| is_dropped(task.role)) {
            if let Wait::Event(name) = &task.wait
                && let Some(waits) = self.scripts.awaited.get_mut(name)
            {
                waits.remove(&task.number);
                if waits.is_empty() {
                    self.scripts.awaited.remove(name);
                }
            }
        }
    }

    /// A pause does not count towards a wait.
    pub(super) fn follow_pause(&mut self, entity: Entity) {
        let is_active = self.is_active(entity);
        let Some(running) = self.scripts.running.get_mut(&entity) else { return };
        if !is_active {
            running.paused_at.get_or_insert(self.time);
        } else if let Some(since) = running.paused_at.take() {
            for task in &mut running.tasks {
                if let Wait::Until(due) = &mut task.wait {
                    self.scripts.waits += 1;
                    (*due, task.number) = (*due + self.time - since, self.scripts.waits);
                    self.scripts.timers.push(Reverse((due.to_bits(), task.number, entity)));
                }
            }
        }
    }

    /// Says whether the wait is over, or out of date.
    fn wake(&mut self, entity: Entity, number: u64, with: Option<&Value>) -> bool {
        let (is_active, Some(vm)) = (self.is_active(entity), self.scripts.vm.clone()) else { return true };
        let Some(tasks) = self.scripts.running.get_mut(&entity).map(|running| &mut running.tasks) else {
            return true;
        };
        let Some(index) = tasks.iter().position(|task| task.number == number) else { return true };
        if is_active {
            let task = tasks.remove(index);
            let is_init = task.role == Role::Init;
            let outcome =
                self.arguments(&vm, entity, with).and_then(|arguments| self.resume(entity, task, arguments));
            outcome.map(drop).unwrap_or_else(|error| self.stop_script(entity, error));
            if is_init {
                self.begin_run(entity);
            }
        } else {
            self.follow_pause(entity);
        }
        is_active
    }

    /// A long wait that was cut or put off would otherwise stay among the timers until its time.
    fn drop_old_timers(&mut self) {
        let scripts = &mut self.scripts;
        if scripts.timers.len() > 2 * scripts.live_timers + 1024 {
            scripts.timers.clear();
            for (&entity, running) in &scripts.running {
                for task in &running.tasks {
                    if let Wait::Until(due) = task.wait {
                        scripts.timers.push(Reverse((due.to_bits(), task.number, entity)));
                    }
                }
            }
            scripts.live_timers = scripts.timers.len().max(scripts.running.len());
        }
    }

    pub(crate) fn tick_scripts(&mut self, delta: f32) {
        self.drop_old_timers();
        // Ticks that add up to a wait may fall short of it by a rounding error.
        let (now, mut due) = (self.time + 1e-3 * f64::from(delta), Vec::new());
        while self.scripts.timers.peek().is_some_and(|Reverse((time, ..))| f64::from_bits(*time) <= now) {
            due.extend(self.scripts.timers.pop());
        }
        for Reverse((_, number, entity)) in due {
            self.wake(entity, number, None);
        }
        let delta = Value::from(crate::value::Kind::Single(delta));
        for entity in Vec::from_iter(self.scripts.ticking.values().copied()) {
            if let Some(module) = self.active_module(entity)
                && self.scripts.running[&entity].tasks.iter().all(|task| task.role != Role::Tick)
            {
                self.callback(entity, Role::Tick, module.tick.as_ref(), Some(&delta));
            }
        }
    }

    pub(crate) fn scripts_hear(&mut self, event: &Event) {
        let heard = Heard {
            name: &event.name,
            data: &event.data,
            source: event.source.into(),
            other: event.other.into(),
        };
        let Some(heard) = self.has_scripts().then(|| Value::new(heard).ok()).flatten() else { return };
        let waits = self
            .scripts
            .awaited
            .get(&event.name)
            .into_iter()
            .flatten()
            .map(|(&number, &entity)| (number, entity));
        for (number, entity) in
            Vec::from_iter(waits.filter(|(_, entity)| event.target.is_none_or(|target| target == *entity)))
        {
            if self.wake(entity, number, Some(&heard)) {
                self.scripts.awaited.get_mut(&event.name).map(|waits| waits.remove(&number));
            }
        }
        if self.scripts.awaited.get(&event.name).is_some_and(|waits| waits.is_empty()) {
            self.scripts.awaited.remove(&event.name);
        }
        for entity in event
            .target
            .map_or_else(|| self.scripts.listening.values().copied().collect(), |target| vec![target])
        {
            let module = self.active_module(entity);
            self.callback(
                entity,
                Role::Other,
                module.as_ref().and_then(|module| module.on_event.as_ref()),
                Some(&heard),
            );
        }
    }

    pub(crate) fn script_wants_contacts(&self, entity: Entity) -> bool {
        self.scripts
            .running
            .get(&entity)
            .and_then(|running| running.module.as_ref())
            .is_some_and(|it| it.on_contact.is_some())
    }

    pub(crate) fn script_hears_contact(&mut self, contact: &Contact) {
        let Some(module) = self.active_module(contact.entity).filter(|module| module.on_contact.is_some())
        else {
            return;
        };
        let touch = Touch {
            phase: match contact.phase {
                ContactPhase::Start => "start",
                ContactPhase::Continue => "continue",
                ContactPhase::End => "end",
            },
            other: contact.other.into(),
            collider: contact.collider(),
            other_collider: contact.other_collider(),
            normal: contact.normal,
            point: contact.point,
            trigger: contact.is_trigger(),
        };
        self.callback(
            contact.entity,
            Role::Other,
            module.on_contact.as_ref(),
            Value::new(touch).ok().as_ref(),
        );
    }
}
