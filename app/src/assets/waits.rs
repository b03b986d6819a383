use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::{iter, thread};

use super::slot::Slot;
use crate::tasks::lock;

/// Which thread waits for which load, so that loaders that need each other get an error and not a deadlock.
#[derive(Default)]
pub(super) struct Waits(Mutex<HashMap<thread::ThreadId, Arc<Slot>>>);

impl Waits {
    /// Waits for the slot's running load, or returns `false` if that is waiting for this thread.
    pub fn wait_for(&self, slot: &Arc<Slot>) -> bool {
        let (me, mut waits) = (thread::current().id(), lock(&self.0));
        let runner = |slot: &Arc<Slot>| lock(&slot.work).runner;
        let chain = iter::successors(runner(slot), |thread| waits.get(thread).and_then(runner));
        if chain.take(waits.len() + 1).any(|thread| thread == me) {
            return false;
        }
        waits.insert(me, Arc::clone(slot));
        drop(waits);
        slot.wait_for_runner();
        lock(&self.0).remove(&me);
        true
    }
}
