use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use super::{catch_panic, lock};

/// How long dropping the pool waits for the jobs that remain.
const GRACE: Duration = Duration::from_millis(500);

/// That of a main thread, since a job may run on either.
const STACK_SIZE: usize = 8 << 20;

pub(super) type Runner = Box<dyn FnOnce() + Send>;

pub(super) struct Pool {
    limit: usize,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    has_work: Condvar,
    has_ended: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Runner>,
    threads: Vec<ThreadId>,
    /// How many of the threads are inside a job.
    busy: usize,
    is_closed: bool,
}

impl Pool {
    pub fn new(limit: usize) -> Self {
        Self { limit, shared: Arc::default() }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// With no thread, also because the system refuses one, the caller does the work.
    pub fn submit(&self, runner: Runner) {
        let mut state = lock(&self.shared.state);
        let count = state.threads.len();
        if count < self.limit && count <= state.busy + state.queue.len() {
            let shared = Arc::clone(&self.shared);
            let builder = thread::Builder::new().name(format!("task {}", count + 1)).stack_size(STACK_SIZE);
            state.threads.extend(builder.spawn(move || shared.serve()).map(|thread| thread.thread().id()));
        }
        if state.threads.is_empty() {
            drop(state);
            return runner();
        }
        state.queue.push_back(runner);
        self.shared.has_work.notify_one();
    }
}

impl Shared {
    fn serve(&self) {
        let mut state = lock(&self.state);
        loop {
            if let Some(runner) = state.queue.pop_front() {
                state.busy += 1;
                drop(state);
                // The job's own panic is caught inside, but dropping its result can panic too.
                catch_panic(runner).ok();
                state = lock(&self.state);
                state.busy -= 1;
            } else if state.is_closed {
                state.threads.retain(|&id| id != thread::current().id());
                return self.has_ended.notify_all();
            } else {
                state = self.has_work.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let mut state = lock(&self.shared.state);
        state.is_closed = true;
        self.shared.has_work.notify_all();
        // A job may have held the last clone.
        if !state.threads.is_empty() && !state.threads.contains(&thread::current().id()) {
            drop(self.shared.has_ended.wait_timeout_while(state, GRACE, |state| !state.threads.is_empty()));
        }
    }
}
