//! The thread pool.

mod job;
mod pool;
mod task;

use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, thread};

pub use self::job::Job;
pub(crate) use self::job::catch_panic;
use self::pool::Pool;
pub use self::task::Task;

/// A pool of threads, for work that would stall a frame. Clones share the threads.
///
/// ```
/// # use patchlight::*;
/// let tasks = Tasks::new();
/// let mut route = tasks.spawn(|| (1..=100).sum::<u32>());
///
/// // Once a frame:
/// if let Some(length) = route.poll() {
///     assert_eq!(length?, 5050);
/// }
/// # Ok::<(), Error>(())
/// ```
///
/// Jobs start in the order in which they were spawned, and threads start when there is work for them. Dropping the
/// last clone gives the jobs that remain half a second, and then leaves them to run on alone.
#[derive(Clone)]
pub struct Tasks {
    pool: Arc<Pool>,
}

impl Tasks {
    /// A pool of one thread for each core but the game's, and of two at least.
    pub fn new() -> Self {
        Self::with_threads((thread::available_parallelism().map_or(1, NonZero::get) - 1).max(2))
    }

    /// A pool of at most this many threads. With none, as always in a browser, it is [`inline`](Self::inline).
    pub fn with_threads(threads: usize) -> Self {
        Self { pool: Arc::new(Pool::new(if crate::platform::HAS_THREADS { threads } else { 0 })) }
    }

    /// No threads: each job runs inside [`spawn`](Self::spawn), so that a test or a replay goes the same way each time.
    pub fn inline() -> Self {
        Self::with_threads(0)
    }

    /// The most threads that it runs.
    pub fn threads(&self) -> usize {
        self.pool.limit()
    }

    /// Starts a job. Dropping the [`Task`] cancels it.
    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        self.spawn_with(|_| work())
    }

    /// Starts a job that reports its progress, or stops early when it is cancelled.
    pub fn spawn_with<T: Send + 'static>(&self, work: impl FnOnce(&Job) -> T + Send + 'static) -> Task<T> {
        let task = Task::new(Box::new(work));
        self.pool.submit(task.runner());
        task
    }
}

impl Default for Tasks {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Tasks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tasks").field("threads", &self.threads()).finish()
    }
}

/// No job or loader runs under a lock, so a panic leaves nothing half done there.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
