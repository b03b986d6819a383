use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use super::slot::Slot;
use crate::files::Files;
use crate::tasks::lock;
use crate::{Result, Watcher};

/// Tells of saves among files that something reads by itself: see [`Assets::watch`](super::Assets::watch). Dropping it ends that.
#[derive(Debug)]
pub struct FileWatch(Arc<Followed>);

#[derive(Debug)]
struct Followed {
    files: Files,
    is_changed: AtomicBool,
}

impl FileWatch {
    /// Whether one of them has been saved, replaced, removed or created since this last said so.
    pub fn changed(&self) -> bool {
        self.0.is_changed.swap(false, Ordering::Relaxed)
    }

    /// Whether it was made for these files, or for a clone of them.
    pub fn is_of(&self, files: &Files) -> bool {
        self.0.files.shares_list_with(files)
    }
}

/// Watches what assets have read. If the system refuses, that is logged and the game goes on.
#[derive(Default)]
pub(super) struct Watching {
    pub is_on: bool,
    /// Made when there is first something to watch, since a system allows few of them.
    watcher: Option<Watcher>,
    has_warned: bool,
    /// Each with how many of its files are watched.
    followed: Vec<(Weak<Followed>, usize)>,
}

impl Watching {
    pub fn switch(&mut self, is_on: bool) {
        self.is_on = is_on;
        self.watcher.take_if(|_| !is_on);
        self.followed.iter_mut().for_each(|(_, count)| *count = 0);
    }

    pub fn follow(&mut self, files: &Files) -> FileWatch {
        let followed = Arc::new(Followed { files: files.clone(), is_changed: AtomicBool::new(false) });
        self.followed.extend(files.root().map(|_| (Arc::downgrade(&followed), 0)));
        FileWatch(followed)
    }

    pub fn add(&mut self, slots: &[Arc<Slot>]) {
        if self.is_on {
            let outcome = self.watch(&reads(slots));
            self.report(outcome);
        }
    }

    pub fn keep_only(&mut self, slots: &[Arc<Slot>]) {
        let Some(watcher) = &mut self.watcher else { return };
        let followed = self.followed.iter().filter_map(|(it, _)| it.upgrade()).flat_map(|it| it.files.list());
        let outcome = watcher.watch_only(reads(slots).iter().flat_map(Files::list).chain(followed));
        self.report(outcome);
    }

    pub fn take_changes(&mut self) -> BTreeSet<PathBuf> {
        let (saved, mut grown) =
            (self.watcher.as_mut().map(Watcher::take_changes).unwrap_or_default(), Vec::new());
        self.followed.retain_mut(|(followed, count)| {
            let Some(followed) = followed.upgrade() else { return false };
            if !saved.is_empty() && followed.files.list().iter().any(|file| saved.contains(file)) {
                followed.is_changed.store(true, Ordering::Relaxed);
                *count = 0;
            } else if !followed.is_changed.load(Ordering::Relaxed)
                && std::mem::replace(count, followed.files.listed()) != *count
            {
                // Also after each reload, since a folder may have been removed and made anew.
                grown.push(followed.files.clone());
            }
            true
        });
        if self.is_on {
            let outcome = self.watch(&grown);
            self.report(outcome);
        }
        saved
    }

    fn watch(&mut self, reads: &[Files]) -> Result<()> {
        let watcher = match &mut self.watcher {
            _ if reads.is_empty() => return Ok(()),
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
    slots
        .iter()
        .flat_map(|slot| lock(&slot.work).reads.clone())
        .filter(|files| files.root().is_some())
        .collect()
}
