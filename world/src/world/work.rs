//! Counting what the world does for a caller that has limits.

use std::cell::Cell;

use super::World;

/// What one call has had the world do so far.
#[derive(Default)]
pub(crate) struct Work {
    /// Each takes about as long as an instruction of a script.
    pub steps: Cell<usize>,
    /// The sizes of the values that were read and written.
    pub read: Cell<usize>,
    pub written: Cell<usize>,
}

fn add(counter: &Cell<usize>, amount: usize) {
    counter.update(|count| count.saturating_add(amount));
}

impl World {
    /// Work whose amount depends on the world.
    #[inline]
    pub(crate) fn count_steps(&self, steps: usize) {
        if let Some(work) = &self.work {
            add(&work.steps, steps);
        }
    }

    #[inline]
    pub(crate) fn count_read(&self, bytes: impl FnOnce() -> usize) {
        if let Some(work) = &self.work {
            add(&work.read, bytes());
        }
    }

    #[inline]
    pub(crate) fn count_written(&self, bytes: impl FnOnce() -> usize) {
        if let Some(work) = &self.work {
            add(&work.written, bytes());
        }
    }
}
