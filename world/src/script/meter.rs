//! Holds the code that runs to its limits.
//!
//! Each script file has an account. What a callback does, also inside the functions of other scripts, goes on the account of
//! its own script, so one script's excess never uses up another's allowance.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use mlua::Lua;

use super::ScriptLimits;
use super::errors::raise;
use super::heap::Heap;
use super::limits::{Limit, steps};

/// The number of a script's account.
pub(super) type AccountId = usize;

/// A script that has looped endlessly for so many entities in one tick loses the rest of its steps at once.
const MOST_ENDLESS_LOOPS: u32 = 3;

pub(super) struct Meter {
    heap: Arc<Heap>,
    state: Mutex<State>,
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
    start: Instant,
    /// When it was last charged.
    elapsed: Duration,
    instructions: u64,
    steps: u64,
    most_steps: u64,
    /// The limit that it has reached, and the error for that, which no later one replaces.
    verdict: Option<(Limit, mlua::Error)>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Meter {
    pub fn new(heap: Arc<Heap>) -> Self {
        Self { heap, state: Mutex::default() }
    }

    /// Starts an account, or starts it anew for a script that was reloaded.
    pub fn open(&self, account: AccountId) {
        let accounts = &mut lock(&self.state).accounts;
        accounts.resize(accounts.len().max(account + 1), Account::default());
        accounts[account] = Account::default();
    }

    pub fn renew(&self) {
        lock(&self.state).period += 1;
    }

    /// The account that pays for what runs now.
    pub fn account(&self) -> Option<AccountId> {
        lock(&self.state).call.as_ref().map(|call| call.account)
    }

    /// Gives the call that this one interrupts, for [`end`](Self::end).
    pub fn begin(&self, lua: &Lua, id: AccountId, limits: ScriptLimits) -> Option<Call> {
        let mut state = lock(&self.state);
        let (period, budget) = (state.period, limits.most_steps());
        if std::mem::replace(&mut state.limits, limits) != limits {
            state.next_survey = 0;
        }
        self.heap.sample_for(limits.memory);
        if state.accounts[id].holds_too_much && state.surveyed_in != period {
            self.survey(lua, &mut state);
        }
        let account = &mut state.accounts[id];
        if account.period != period {
            let periods = u32::try_from(period - account.period).unwrap_or(u32::MAX);
            let overtime = account.overtime.saturating_sub((limits.time / 20).saturating_mul(periods));
            *account =
                Account { period, overtime, holds_too_much: account.holds_too_much, ..Account::default() };
        }
        let refusal = if account.holds_too_much {
            Some(Limit::Variables)
        } else if account.steps / 2 >= budget {
            Some(Limit::Steps)
        } else {
            (account.overtime / 2 >= limits.time).then_some(Limit::Time)
        };
        let call = Call {
            account: id,
            start: Instant::now(),
            elapsed: Duration::ZERO,
            instructions: 0,
            steps: steps::CALLBACK,
            most_steps: if account.steps < budget { budget } else { budget / 2000 },
            verdict: refusal.map(|limit| (limit, mlua::Error::runtime(limit.describe(&limits)))),
        };
        let outer = state.call.replace(call);
        self.heap.take_copied();
        self.configure_heap(&state);
        outer
    }

    /// Gives the limit that the call has reached.
    pub fn end(&self, outer: Option<Call>) -> Option<Limit> {
        let mut state = lock(&self.state);
        let call = std::mem::replace(&mut state.call, outer)?;
        self.configure_heap(&state);
        let (limit, time) = (call.verdict.map(|(limit, _)| limit), state.limits.time);
        // Some steps are charged ahead, and those far beyond the limit were never taken.
        let taken = call.steps.min(state.limits.most_steps());
        let (budget, account) = (state.limits.most_steps(), &mut state.accounts[call.account]);
        account.steps = account.steps.saturating_add(taken);
        account.endless_loops += u32::from(limit == Some(Limit::Instructions));
        if account.endless_loops >= MOST_ENDLESS_LOOPS {
            account.steps = account.steps.max(budget);
        }
        // Even a slow machine does a step in a microsecond. One pause of the process counts as one slow callback.
        let explained = Duration::from_micros(taken);
        account.overtime = account.overtime.saturating_add(match limit {
            Some(Limit::Time) => time,
            _ => call.elapsed.saturating_sub(explained).min(time),
        });
        limit
    }

    /// The heap refuses only what would go far beyond a limit in one go. The rest is found where the line is known.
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

    /// Counts instructions, which are steps too, and other steps. It fails once any limit has been reached.
    pub fn charge(&self, lua: &Lua, instructions: u64, other_steps: u64) -> mlua::Result<()> {
        let mut state = lock(&self.state);
        let limits = state.limits;
        let Some(call) = &mut state.call else { return Ok(()) };
        call.elapsed = call.start.elapsed();
        if let Some((_, verdict)) = &call.verdict {
            return Err(verdict.clone());
        }
        call.instructions = call.instructions.saturating_add(instructions);
        let more = [instructions, other_steps, steps::of_text(self.heap.take_copied())];
        call.steps = more.into_iter().fold(call.steps, u64::saturating_add);
        let account = call.account;
        let limit = if call.instructions > limits.instructions {
            Limit::Instructions
        } else if call.steps > call.most_steps {
            Limit::Steps
        } else if call.elapsed > limits.time {
            Limit::Time
        } else if self.heap.used() > state.next_survey.max(limits.memory) {
            self.survey(lua, &mut state);
            if !state.accounts[account].holds_too_much {
                return Ok(());
            }
            Limit::Variables
        } else {
            return Ok(());
        };
        drop(state);
        Err(self.exceed(lua, limit))
    }

    /// Ends the call, at the line that it has got to.
    pub fn exceed(&self, lua: &Lua, limit: Limit) -> mlua::Error {
        let mut state = lock(&self.state);
        let error = raise(lua, limit.describe(&state.limits));
        match &mut state.call {
            Some(call) => call.verdict.get_or_insert((limit, error)).1.clone(),
            None => error,
        }
    }

    /// The error of a call that has reached a limit.
    pub fn verdict(&self) -> Option<mlua::Error> {
        Some(lock(&self.state).call.as_ref()?.verdict.as_ref()?.1.clone())
    }

    /// Sees whether stopping one entity has freed enough for the others of its script to go on.
    ///
    /// It looks once in a period, as a collection for each of a thousand entities would stall the tick.
    pub fn recover_memory(&self, lua: &Lua) {
        let mut state = lock(&self.state);
        let period = state.period;
        if state.recovered_in.replace(period) != Some(period) {
            self.survey(lua, &mut state);
        }
    }

    fn survey(&self, lua: &Lua, state: &mut State) {
        lua.gc_collect().ok();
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
