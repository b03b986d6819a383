//! Running a callback, and keeping it while it waits.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use foldhash::HashMap;
use hecs::Entity;
use mlua::Value as LuaValue;

use super::coroutine::{Argument, Coroutine, Progress, Returned};
use super::errors::locate;
use super::limits::Limit;
use super::meter::AccountId;
use super::timers::{self, Timer};
use super::vm::{Failure, Vm};
use super::{Scripts, lifetime};
use crate::{Error, Result, World};

pub(super) const MOST_TASKS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Init,
    /// What `init` has started. If that has to run again, it will start this again too.
    FromInit,
    /// `run`, and what it has started.
    Run,
    Tick,
    Exit,
    /// A sequence's condition.
    Condition,
    Other,
}

impl Role {
    /// That of a task that `caller` starts for `owner`.
    pub fn started_by((caller, role): (Entity, Self), owner: Entity) -> Self {
        match role {
            Self::Init | Self::FromInit if caller == owner => Self::FromInit,
            Self::Run if caller == owner => Self::Run,
            _ => Self::Other,
        }
    }
}

/// A callback that waits, or a timer.
pub(super) struct Task {
    pub role: Role,
    pub work: Work,
    /// Which wait of the world's this is. Those that end at the same time end in this order.
    pub number: u64,
    pub wait: Wait,
}

pub(super) enum Work {
    Callback(Coroutine),
    Timer(Timer),
}

#[derive(Clone)]
pub(super) enum Wait {
    Until(f64),
    Event(String),
    /// A timer whose actions are running.
    Nothing,
}

/// Finds the tasks whose wait is over, so that those that only wait cost a tick nothing.
#[derive(Default)]
pub(super) struct Waits {
    /// The bits of a time, which sort as the times do, and the number of a wait. Entries can be out of date.
    times: BinaryHeap<Reverse<(u64, u64, Entity)>>,
    /// How many were left when those were last taken out.
    live_times: usize,
    /// For an event's name, the numbers of the waits for it.
    pub events: HashMap<String, BTreeMap<u64, Entity>>,
    count: u64,
}

impl Waits {
    /// Gives the number of the wait.
    pub fn add(&mut self, entity: Entity, wait: &Wait) -> u64 {
        self.count += 1;
        match wait {
            Wait::Until(due) => self.times.push(Reverse((due.to_bits(), self.count, entity))),
            Wait::Event(name) => _ = self.events.entry(name.clone()).or_default().insert(self.count, entity),
            Wait::Nothing => {}
        }
        self.count
    }

    fn remove(&mut self, task: &Task) {
        if let Wait::Event(name) = &task.wait
            && let Some(waits) = self.events.get_mut(name)
        {
            waits.remove(&task.number);
            if waits.is_empty() {
                self.events.remove(name);
            }
        }
    }
}

impl Scripts {
    pub(super) fn drop_tasks(&mut self, entity: Entity, is_dropped: impl Fn(&Task) -> bool) {
        let Some(running) = self.running.get_mut(&entity) else { return };
        for task in running.tasks.extract_if(.., |task| is_dropped(task)) {
            self.waits.remove(&task);
        }
        self.update_ticker(entity);
    }

    /// Says whether there was room for it. One for a script that has stopped is dropped.
    pub(super) fn add_task(&mut self, entity: Entity, role: Role, work: Work, wait: Wait) -> bool {
        let Some(running) = self.running.get_mut(&entity).filter(|running| running.module.is_some()) else {
            return true;
        };
        let has_room = running.tasks.len() < MOST_TASKS;
        if has_room {
            running.tasks.push(Task { role, work, number: self.waits.add(entity, &wait), wait });
        }
        if role == Role::Tick {
            self.update_ticker(entity);
        }
        has_room
    }

    /// A pause does not count towards a wait.
    pub(super) fn follow_pause(&mut self, entity: Entity, is_active: bool, now: f64) {
        let Some(running) = self.running.get_mut(&entity) else { return };
        if !is_active {
            running.paused_at.get_or_insert(now);
        } else if let Some(since) = running.paused_at.take() {
            for task in &mut running.tasks {
                if let Wait::Until(due) = &mut task.wait {
                    *due += (now - since).max(0.0);
                    task.number = self.waits.add(entity, &task.wait);
                }
            }
        }
    }

    /// The waits that end by a time, in their order.
    pub(super) fn take_due(&mut self, time: f64) -> Vec<(u64, Entity)> {
        self.drop_old_times();
        let mut due = Vec::new();
        while self.waits.times.peek().is_some_and(|Reverse((bits, ..))| f64::from_bits(*bits) <= time) {
            due.extend(self.waits.times.pop().map(|Reverse((_, number, entity))| (number, entity)));
        }
        due
    }

    /// A long wait that was cut or put off would otherwise stay among the times until its own.
    fn drop_old_times(&mut self) {
        let waits = &mut self.waits;
        if waits.times.len() > 2 * waits.live_times + 1024 {
            waits.times.clear();
            for (&entity, running) in &self.running {
                for task in &running.tasks {
                    if let Wait::Until(due) = task.wait {
                        waits.times.push(Reverse((due.to_bits(), task.number, entity)));
                    }
                }
            }
            waits.live_times = waits.times.len().max(self.running.len());
        }
    }
}

/// Whose task it is.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub entity: Entity,
    pub account: AccountId,
    pub role: Role,
}

/// A function to call, and its arguments.
pub(super) struct Call<'a> {
    /// The function, and the first of them.
    pub head: &'a [Argument<'a>],
    pub rest: &'a [LuaValue],
    /// The script's function, to whose start an error with no line is put down.
    pub called: Option<Argument<'a>>,
}

impl<'a> Call<'a> {
    pub fn new(head: &'a [Argument<'a>], rest: &'a [LuaValue]) -> Self {
        Self { head, rest, called: head.first().copied() }
    }
}

/// Gives what it returns, unless it waits or fails. An error stops the entity's script.
#[inline]
pub(super) fn begin(world: &mut World, vm: &Vm, owner: Owner, call: &Call<'_>) -> Option<Returned> {
    try_begin(world, vm, owner, call).unwrap_or_else(|error| {
        lifetime::stop(world, owner.entity, *error);
        None
    })
}

#[inline]
pub(super) fn try_begin(
    world: &mut World,
    vm: &Vm,
    owner: Owner,
    call: &Call<'_>,
) -> Result<Option<Returned>, Box<Error>> {
    let spare = vm.kit.spare.borrow().pop();
    let coroutine = match spare {
        Some(spare) => spare,
        None => Coroutine::new(&vm.lua)
            .map_err(|error| fail(world, vm, owner, None, call, &Box::<Failure>::from(error)))?,
    };
    resume(world, vm, owner, coroutine, call)
}

#[inline]
fn resume(
    world: &mut World,
    vm: &Vm,
    owner: Owner,
    mut coroutine: Coroutine,
    call: &Call<'_>,
) -> Result<Option<Returned>, Box<Error>> {
    /// Enough for callbacks inside each other.
    const MOST_SPARE: usize = 32;
    let account = Some(owner.account).filter(|_| vm.kit.current.borrow().is_empty());
    vm.kit.current.borrow().push((owner.entity, owner.role));
    let outcome = vm.run(world, account, || coroutine.resume(&vm.lua, call.head, call.rest));
    vm.kit.current.borrow().pop();
    let wait = match outcome {
        Ok(Progress::Returned(returned)) => {
            let mut spare = vm.kit.spare.borrow();
            if spare.len() < MOST_SPARE {
                spare.push(coroutine);
            }
            return Ok(Some(returned));
        }
        Ok(Progress::WaitsForSeconds(seconds)) => Wait::Until(world.time() + seconds.max(0.0)),
        Ok(Progress::WaitsForEvent(name)) => {
            Wait::Event(name.and_then(|name| Some(name.as_string()?.to_string_lossy())).unwrap_or_default())
        }
        // The callback that this one runs in has reached a limit, and is the one to stop.
        Err(_) if account.is_none() && vm.kit.meter.verdict().is_some() => return Ok(None),
        Err(failure) => return Err(fail(world, vm, owner, Some(coroutine), call, &failure)),
    };
    suspend(world, vm, owner, coroutine, call, wait).map(|()| None)
}

fn suspend(
    world: &mut World,
    vm: &Vm,
    owner: Owner,
    coroutine: Coroutine,
    call: &Call<'_>,
    wait: Wait,
) -> Result<(), Box<Error>> {
    let (why, coroutine) = match owner.role {
        Role::Exit => ("`on_exit` cannot wait".into(), Some(coroutine)),
        Role::Condition => ("the condition of a sequence cannot wait".into(), Some(coroutine)),
        role if Scripts::of_mut(world).add_task(owner.entity, role, Work::Callback(coroutine), wait) => {
            return Ok(());
        }
        _ => (too_many(), None),
    };
    Err(fail(world, vm, owner, coroutine, call, &Box::<Failure>::from(mlua::Error::runtime(why))))
}

pub(super) fn too_many() -> String {
    format!("an entity has {MOST_TASKS} waiting callbacks and timers at most")
}

#[cold]
fn fail(
    world: &mut World,
    vm: &Vm,
    Owner { entity, role, .. }: Owner,
    coroutine: Option<Coroutine>,
    call: &Call<'_>,
    failure: &Failure,
) -> Box<Error> {
    let (scripts, is_out_of_memory) = (Scripts::of_mut(world), failure.limit == Some(Limit::Variables));
    let start = call.called.and_then(|called| called.function(&vm.lua)).and_then(|function| {
        let info = function.info();
        Some((info.source?.strip_prefix('@')?.to_owned(), info.line_defined?))
    });
    let place = start.or_else(|| coroutine.as_ref()?.place(&vm.lua));
    let mut error = locate(&scripts.sources, &failure.error, place);
    if let Some(running) = scripts.running.get_mut(&entity) {
        running.has_begun &= role != Role::Init && !is_out_of_memory;
        if error.path().is_none() {
            error = Error::in_file(running.script.path.as_str(), error.message());
        }
        if is_out_of_memory {
            running.fields = Default::default();
        }
    }
    if is_out_of_memory {
        drop(coroutine);
        scripts.drop_tasks(entity, |_| true);
        vm.kit.known_scope(entity).map(|scope| scope.clear());
        vm.kit.meter.recover_memory(&vm.lua);
    }
    Box::new(error)
}

/// Ends a wait, unless it is out of date or its entity is paused. A callback is given what `with` makes.
pub(super) fn wake(
    world: &mut World,
    vm: &Vm,
    (number, entity): (u64, Entity),
    with: impl FnOnce(&World, AccountId) -> Result<Vec<LuaValue>>,
) {
    let (now, scripts) = (world.time(), Scripts::of_mut(world));
    let Some(running) = scripts.running.get_mut(&entity) else { return };
    let index = running.tasks.iter().position(|task| task.number == number);
    let Some((index, account)) = index.zip(running.module.as_ref().map(|module| module.account)) else {
        return;
    };
    if !running.is_active {
        return scripts.follow_pause(entity, false, now);
    }
    let task = &mut running.tasks[index];
    let owner = Owner { entity, account, role: task.role };
    scripts.waits.remove(task);
    if let Work::Timer(timer) = &task.work {
        let since = if let Wait::Until(due) = task.wait { due } else { now };
        task.wait = Wait::Nothing;
        let progress = timer.progress(&vm.lua);
        return timers::advance(world, vm, owner, progress, since);
    }
    let Work::Callback(coroutine) = running.tasks.remove(index).work else { return };
    let values = with(world, account).map_err(Box::new);
    if let Err(error) =
        values.and_then(|values| resume(world, vm, owner, coroutine, &Call::new(&[], &values)))
    {
        lifetime::stop(world, entity, *error);
    }
    match owner.role {
        Role::Init => lifetime::begin_run(world, vm, entity),
        Role::Tick => Scripts::of_mut(world).update_ticker(entity),
        _ => {}
    }
}
