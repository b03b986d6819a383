//! Holds the code that runs to its limits.
//!
//! Each script file has an account. What a callback does, also inside the functions of other scripts, goes on the account of
//! its own script, so one script's excess never uses up another's allowance.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use mlua::Lua;
use web_time::Instant;

use super::ScriptLimits;
use super::costs::Posted;
use super::errors::raise;
use super::heap::Heap;
use super::limits::{Limit, steps};
use super::local::Local;
use super::weak::Collector;

/// The number of a script's account.
pub(super) type AccountId = usize;

/// A script that has looped endlessly for so many entities in one tick loses the rest of its steps at once.
const MOST_ENDLESS_LOOPS: u32 = 3;

/// Reading the clock takes about as long as an empty callback, so this many short ones in a row share one reading.
const CALLS_IN_A_LAP: u32 = 16;

pub(super) struct Meter {
    heap: Arc<Heap>,
    state: Local<State>,
    pub collector: OnceLock<Collector>,
}

#[derive(Default)]
struct State {
    limits: ScriptLimits,
    accounts: Vec<Account>,
    call: Option<Call>,
    /// Counts the ticks, and the game's calls between them, each of which starts the accounts anew.
    period: u64,
    /// The memory in use at which garbage is next collected, to see who holds the rest, if that is above the limit.
    next_survey: usize,
    /// The periods of the last survey, and of the last one after a script was stopped.
    surveyed_in: u64,
    recovered_in: Option<u64>,
    /// The memory that was in use when weak tables were last emptied.
    after_collection: usize,
    lap: Option<Lap>,
    /// Whether callbacks follow each other with nothing else between them.
    is_batch: bool,
}

/// The time since the clock was read, in which only one script has run.
pub(super) struct Lap {
    account: AccountId,
    start: Instant,
    calls: u32,
    steps: u64,
}

/// The call that another runs in.
pub(super) type Interrupted = Option<Box<(Call, Option<Lap>)>>;

impl State {
    #[cold]
    fn interrupt(&mut self) -> Interrupted {
        self.call.take().map(|call| Box::new((call, self.lap.take())))
    }

    fn close_lap(&mut self, now: Instant) {
        if let Some(lap) = self.lap.take() {
            // Even a slow machine does a step in a microsecond. One pause of the process counts as one slow callback.
            let unexplained = (now - lap.start).saturating_sub(Duration::from_micros(lap.steps));
            let overtime = &mut self.accounts[lap.account].overtime;
            *overtime = overtime.saturating_add(unexplained.min(self.limits.time));
        }
    }
}

#[derive(Clone, Default)]
struct Account {
    period: u64,
    steps: u64,
    /// The time that its steps do not explain. It is forgiven only little by little, so no stall can repeat in every tick.
    overtime: Duration,
    /// How many of its callbacks have run out of instructions in this period.
    endless_loops: u32,
    /// Whether the last survey blamed it.
    holds_too_much: bool,
}

/// An outermost callback, or a script's top level.
pub(super) struct Call {
    account: AccountId,
    instructions: u64,
    steps: u64,
    most_steps: u64,
    /// The events and sounds that were waiting when it first called the world.
    posted: Option<Posted>,
    /// The limit that it has reached, and the error for that, which no later one replaces.
    verdict: Option<Box<(Limit, mlua::Error)>>,
}

impl Meter {
    pub fn new(heap: Arc<Heap>) -> Self {
        Self { heap, state: Local::default(), collector: OnceLock::new() }
    }

    pub fn set_limits(&self, limits: ScriptLimits) {
        let mut state = self.state.borrow();
        state.limits = limits;
        state.next_survey = 0;
        self.heap.sample_for(limits.memory);
        self.configure_heap(&state);
    }

    /// Starts an account, or starts it anew for a script that was reloaded.
    pub fn open(&self, account: AccountId) {
        let accounts = &mut self.state.borrow().accounts;
        accounts.resize(accounts.len().max(account + 1), Account::default());
        accounts[account] = Account::default();
    }

    /// Starts a period, and empties weak tables each time that the memory in use has doubled.
    pub fn renew(&self, lua: &Lua) {
        const LITTLE: usize = 1 << 20;
        let mut state = self.state.borrow();
        state.period += 1;
        lua.expire_registry_values();
        if self.heap.used() / 2 > state.after_collection.max(LITTLE) {
            self.collect(lua, &mut state, false);
        }
    }

    /// The account that pays for what runs now.
    pub fn account(&self) -> Option<AccountId> {
        self.state.borrow().call.as_ref().map(|call| call.account)
    }

    /// For a round of callbacks, between which no other code takes any time.
    pub fn batch(&self, lua: &Lua, round: impl FnOnce()) {
        let was_batch = std::mem::replace(&mut self.state.borrow().is_batch, true);
        // mlua's lock is cheaper to take again than to take anew.
        lua.exec_raw_lua(|_| round());
        let mut state = self.state.borrow();
        state.is_batch = was_batch;
        if state.call.is_none() && state.lap.is_some() {
            state.close_lap(Instant::now());
        }
    }

    /// Gives the call that this one interrupts, for [`end`](Self::end).
    #[inline]
    pub fn begin(&self, lua: &Lua, id: AccountId) -> Interrupted {
        let state = &mut *self.state.borrow();
        let outer = if state.call.is_some() { state.interrupt() } else { None };
        if state.accounts[id].holds_too_much && state.surveyed_in != state.period {
            self.survey(lua, state);
        }
        if !state.lap.as_ref().is_some_and(|lap| lap.account == id && lap.calls < CALLS_IN_A_LAP) {
            let start = Instant::now();
            state.close_lap(start);
            state.lap = Some(Lap { account: id, start, calls: 0, steps: 0 });
        }
        let (period, limits, account) = (state.period, &state.limits, &mut state.accounts[id]);
        if account.period != period {
            let periods = u32::try_from(period - account.period).unwrap_or(u32::MAX);
            let overtime = account.overtime.saturating_sub((limits.time / 20).saturating_mul(periods));
            *account =
                Account { period, overtime, holds_too_much: account.holds_too_much, ..Account::default() };
        }
        let budget = limits.most_steps();
        let refusal = if account.holds_too_much {
            Some(Limit::Variables)
        } else if account.steps / 2 >= budget {
            Some(Limit::Steps)
        } else {
            (account.overtime >= limits.time.saturating_add(limits.time)).then_some(Limit::Time)
        };
        state.call = Some(Call {
            account: id,
            instructions: 0,
            steps: steps::CALLBACK,
            posted: None,
            most_steps: if account.steps < budget { budget } else { budget / 2000 },
            verdict: refusal.map(|limit| Box::new((limit, mlua::Error::runtime(limit.describe(limits))))),
        });
        self.heap.take_copied();
        self.configure_heap(state);
        outer
    }

    /// Gives the limit that the call has reached.
    #[inline]
    pub fn end(&self, outer: Interrupted) -> Option<Limit> {
        let state = &mut *self.state.borrow();
        let call = state.call.as_ref()?;
        let limit = call.verdict.as_ref().map(|verdict| verdict.0);
        let (budget, account) = (state.limits.most_steps(), &mut state.accounts[call.account]);
        // Some steps are charged ahead, and those far beyond the limit were never taken.
        let taken = call.steps.min(budget);
        account.steps = account.steps.saturating_add(taken);
        account.endless_loops += u32::from(limit == Some(Limit::Instructions));
        if account.endless_loops >= MOST_ENDLESS_LOOPS {
            account.steps = account.steps.max(budget);
        }
        if limit == Some(Limit::Time) {
            account.overtime = account.overtime.saturating_add(state.limits.time);
            state.lap = None;
        } else if let Some(lap) = &mut state.lap {
            lap.calls += 1;
            lap.steps = lap.steps.saturating_add(taken);
        }
        if !state.is_batch || outer.is_some() {
            state.close_lap(Instant::now());
        }
        state.call = None;
        if let Some(outer) = outer {
            state.call = Some(outer.0);
            state.lap = outer.1;
        }
        self.configure_heap(state);
        limit
    }

    /// The heap refuses only what would go far beyond a limit in one go. The rest is found where the line is known.
    #[inline]
    fn configure_heap(&self, state: &State) {
        let memory = state.limits.memory;
        let most_used = state.next_survey.max(memory).saturating_add(memory).min(memory.saturating_mul(4));
        let copies = state.call.as_ref().map(|_| state.limits.most_steps().saturating_mul(steps::TEXT_BYTES));
        self.heap.set_most(most_used, copies.and_then(|it| it.try_into().ok()).unwrap_or(usize::MAX));
        self.heap.set_owner(state.call.as_ref().map_or(Heap::NOBODY, |call| call.account));
    }

    /// Puts the Lua objects that `make` makes down to a script.
    pub fn on_behalf_of<T>(&self, account: AccountId, make: impl FnOnce() -> T) -> T {
        let before = self.heap.set_owner(account);
        let made = make();
        self.heap.set_owner(before);
        made
    }

    /// For work of our own that runs no script, takes memory in proportion to the scripts', and must not fail halfway.
    pub fn unlimited<T>(&self, work: impl FnOnce() -> T) -> T {
        self.heap.set_most(usize::MAX, usize::MAX);
        let made = self.on_behalf_of(Heap::NOBODY, work);
        self.configure_heap(&self.state.borrow());
        made
    }

    /// Counts instructions, which are steps too, and other steps. It fails once any limit has been reached.
    pub fn charge(&self, lua: &Lua, instructions: u64, other_steps: u64) -> mlua::Result<()> {
        let mut guard = self.state.borrow();
        let state = &mut *guard;
        let (limits, Some(call)) = (state.limits, &mut state.call) else { return Ok(()) };
        let elapsed = state.lap.as_mut().map_or(Duration::ZERO, |lap| {
            // This call may be a long one, whose time is no part of the next one's.
            lap.calls = CALLS_IN_A_LAP;
            lap.start.elapsed()
        });
        if let Some(verdict) = &call.verdict {
            return Err(verdict.1.clone());
        }
        call.instructions = call.instructions.saturating_add(instructions);
        let more = [instructions, other_steps, steps::of_text(self.heap.take_copied())];
        call.steps = more.into_iter().fold(call.steps, u64::saturating_add);
        let account = call.account;
        let limit = if call.instructions > limits.instructions {
            Limit::Instructions
        } else if call.steps > call.most_steps {
            Limit::Steps
        } else if elapsed > limits.time {
            Limit::Time
        } else if self.heap.used() > state.next_survey.max(limits.memory) {
            self.survey(lua, state);
            if !state.accounts[account].holds_too_much {
                return Ok(());
            }
            Limit::Variables
        } else {
            return Ok(());
        };
        drop(guard);
        Err(self.exceed(lua, limit))
    }

    /// The quick way to [`charge`](Self::charge), with no look at the clock. If that might fail, it does nothing.
    #[inline]
    pub fn try_charge(&self, instructions: u64, other_steps: u64) -> bool {
        let state = &mut *self.state.borrow();
        let Some(call) = &mut state.call else { return false };
        let steps = call.steps.saturating_add(instructions + other_steps);
        let instructions = call.instructions.saturating_add(instructions);
        let is_within = call.verdict.is_none()
            && instructions <= state.limits.instructions
            && steps <= call.most_steps
            && self.heap.copied() == 0
            && self.heap.used() <= state.next_survey.max(state.limits.memory);
        if is_within {
            call.instructions = instructions;
            call.steps = steps;
        }
        is_within
    }

    /// For work that is done already. The next charge fails if it was too much.
    #[inline]
    pub fn add_steps(&self, steps: u64) {
        if let Some(call) = &mut self.state.borrow().call {
            call.steps = call.steps.saturating_add(steps);
        }
    }

    /// Ends the call, at the line that it has got to.
    pub fn exceed(&self, lua: &Lua, limit: Limit) -> mlua::Error {
        let mut state = self.state.borrow();
        let error = raise(lua, limit.describe(&state.limits));
        match &mut state.call {
            Some(call) => call.verdict.get_or_insert(Box::new((limit, error))).1.clone(),
            None => error,
        }
    }

    /// The error of a call that has reached a limit.
    #[inline]
    pub fn verdict(&self) -> Option<Box<mlua::Error>> {
        Some(Box::new(self.state.borrow().call.as_ref()?.verdict.as_ref()?.1.clone()))
    }

    pub fn note_posted(&self, posted: Posted) {
        if let Some(call) = &mut self.state.borrow().call {
            call.posted.get_or_insert(posted);
        }
    }

    pub fn first_posted(&self) -> Option<Posted> {
        self.state.borrow().call.as_ref()?.posted
    }

    /// Sees whether stopping one entity has freed enough for the others of its script to go on.
    ///
    /// It looks once in a period, as a collection for each of a thousand entities would stall the tick.
    pub fn recover_memory(&self, lua: &Lua) {
        let mut state = self.state.borrow();
        let period = state.period;
        if state.recovered_in.replace(period) != Some(period) {
            self.survey(lua, &mut state);
        }
    }

    fn collect(&self, lua: &Lua, state: &mut State, insists: bool) {
        self.heap.set_most(usize::MAX, usize::MAX);
        if let Some(collector) = self.collector.get() {
            self.on_behalf_of(Heap::NOBODY, || collector.collect(lua, insists));
        }
        state.after_collection = self.heap.used();
        // Between two callbacks, this time is neither's.
        state.lap.take_if(|_| state.call.is_none());
        self.configure_heap(state);
    }

    #[cold]
    fn survey(&self, lua: &Lua, state: &mut State) {
        self.collect(lua, state, true);
        let (used, shares) = (self.heap.used(), self.heap.shares(state.accounts.len()));
        let largest = shares.iter().copied().max().unwrap_or(0);
        for (account, own) in state.accounts.iter_mut().zip(shares) {
            account.holds_too_much = state.limits.is_to_blame(own, used, || largest);
        }
        // Just under the limit, a collection for every few instructions would take all the time.
        state.next_survey = used + state.limits.memory / 8;
        state.surveyed_in = state.period;
        self.configure_heap(state);
    }
}
