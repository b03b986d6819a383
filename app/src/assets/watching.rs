use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::slot::Slot;
use crate::files::Files;
use crate::tasks::lock;
use crate::{Result, Watcher};

/// Watches what assets have read. If the system refuses, that is logged and the game goes on.
#[derive(Default)]
pub(super) struct Watching {
    pub is_on: bool,
    /// Made when there is first something to watch, since a system allows few of them.
    watcher: Option<Watcher>,
    has_warned: bool,
}

impl Watching {
    pub fn switch(&mut self, is_on: bool) {
        self.is_on = is_on;
        self.watcher.take_if(|_| !is_on);
    }

    pub fn add(&mut self, slots: &[Arc<Slot>]) {
        if self.is_on && !slots.is_empty() {
            let outcome = self.watch(&reads(slots));
            self.report(outcome);
        }
    }

    pub fn keep_only(&mut self, slots: &[Arc<Slot>]) {
        let Some(watcher) = &mut self.watcher else { return };
        let outcome = watcher.watch_only(reads(slots).iter().flat_map(Files::list));
        self.report(outcome);
    }

    pub fn take_changes(&mut self) -> BTreeSet<PathBuf> {
        self.watcher.as_mut().map(Watcher::take_changes).unwrap_or_default()
    }

    fn watch(&mut self, reads: &[Files]) -> Result<()> {
        let watcher = match &mut self.watcher {
            Some(watcher) => watcher,
            none => none.insert(Watcher::new()?),
        };
        let outcome = watcher.watch_too(reads.iter().flat_map(Files::list));
        // Saved after the read, and before the watch began.
        watcher.mark(reads.iter().flat_map(Files::stale));
        outcome
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome
            && !std::mem::replace(&mut self.has_warned, true)
        {
            crate::logs::warn!("assets may not reload when they are saved: {error}");
        }
    }
}

fn reads(slots: &[Arc<Slot>]) -> Vec<Files> {
    slots.iter().flat_map(|slot| lock(&slot.work).reads.clone()).collect()
}
