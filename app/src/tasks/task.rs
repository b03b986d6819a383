use std::fmt;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::pool::Runner;
use super::{Job, catch_panic, lock};
use crate::{Error, Result};

type Work<T> = Box<dyn FnOnce(&Job) -> T + Send>;

/// A job of the [pool](super::Tasks), and its result when it has one. A job that panics gives an error.
///
/// Dropping it cancels the job: one that has not started never will, and one that has [can tell](Job::is_cancelled).
#[must_use = "dropping a task cancels it; keep it, or call `detach`"]
pub struct Task<T> {
    shared: Arc<Shared<T>>,
    is_detached: bool,
}

struct Shared<T> {
    job: Job,
    /// Whoever takes it runs it.
    work: Mutex<Option<Work<T>>>,
    outcome: Mutex<Outcome<T>>,
    has_ended: Condvar,
}

struct Outcome<T> {
    is_done: bool,
    result: Option<Result<T>>,
}

impl<T: Send + 'static> Task<T> {
    pub(super) fn new(work: Work<T>) -> Self {
        let (work, outcome) = (Mutex::new(Some(work)), Mutex::new(Outcome { is_done: false, result: None }));
        let shared = Shared { job: Job::new(), work, outcome, has_ended: Condvar::new() };
        Self { shared: Arc::new(shared), is_detached: false }
    }

    pub(super) fn runner(&self) -> Runner {
        let shared = Arc::clone(&self.shared);
        Box::new(move || shared.run())
    }
}

impl<T> Task<T> {
    /// The result, the first time that it is asked for after the job has ended. It never waits.
    pub fn poll(&mut self) -> Option<Result<T>> {
        lock(&self.shared.outcome).result.take()
    }

    /// Whether the job has ended.
    pub fn is_done(&self) -> bool {
        lock(&self.shared.outcome).is_done
    }

    /// What the job last [reported](Job::report), from 0 to 1. It is 1 once the job has ended.
    pub fn progress(&self) -> f32 {
        if self.is_done() { 1.0 } else { self.shared.job.progress() }
    }

    /// Waits for the result. A job that has not started runs on this thread, so jobs can wait for each other.
    pub fn wait(self) -> Result<T> {
        self.shared.run();
        let outcome =
            self.shared.has_ended.wait_while(lock(&self.shared.outcome), |outcome| !outcome.is_done);
        let result = outcome.unwrap_or_else(PoisonError::into_inner).result.take();
        result.unwrap_or_else(|| Err(Error::Task("`poll` has already taken this task's result".into())))
    }

    /// Lets the job run to its end with nobody waiting for it.
    pub fn detach(mut self) {
        self.is_detached = true;
    }
}

impl<T> Shared<T> {
    fn run(&self) {
        let Some(work) = lock(&self.work).take() else { return };
        let result = catch_panic(|| work(&self.job)).map_err(|message| {
            let error = Error::Task(format!("a job panicked: {message}"));
            crate::logs::error!("{error}");
            error
        });
        *lock(&self.outcome) = Outcome { is_done: true, result: Some(result) };
        self.has_ended.notify_all();
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        if !self.is_detached {
            self.shared.job.cancel();
            // Bound to a name, so that what the job holds is dropped after the lock is.
            let _unstarted = lock(&self.shared.work).take();
        }
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").field("progress", &self.progress()).field("is_done", &self.is_done()).finish()
    }
}
