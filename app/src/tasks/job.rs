use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

/// A running job's side of its [`Task`](super::Task): see [`Tasks::spawn_with`](super::Tasks::spawn_with).
#[derive(Debug)]
pub struct Job {
    /// The bits of an `f32`.
    progress: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Job {
    pub(super) fn new() -> Self {
        Self { progress: AtomicU32::new(0), is_cancelled: AtomicBool::new(false) }
    }

    /// Says how much is done, from 0 to 1.
    pub fn report(&self, fraction: f32) {
        if !fraction.is_nan() {
            self.progress.store(fraction.clamp(0.0, 1.0).to_bits(), Ordering::Relaxed);
        }
    }

    /// Whether the task was dropped, so that nobody wants the result.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    pub(super) fn progress(&self) -> f32 {
        f32::from_bits(self.progress.load(Ordering::Relaxed))
    }

    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

/// Turns a panic into its message.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        message.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
    })
}
