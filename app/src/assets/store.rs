//! What the clones of an `Assets` share, and how a load runs.

use std::any::TypeId;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::cache::Cache;
use super::load::Loader;
use super::slot::{Outcome, Slot};
use super::waits::Waits;
use super::watching::Watching;
use super::{AnyAsset, AssetFile};
use crate::Tasks;
use crate::files::{self, Files};
use crate::render::Fonts;
use crate::tasks::lock;

/// The files that a path counts from.
pub(super) struct Source {
    pub files: Files,
}

pub(super) struct Store {
    sources: Mutex<Vec<Weak<Source>>>,
    pub cache: Mutex<Cache>,
    /// Those that replace a type's own.
    pub loaders: Mutex<HashMap<TypeId, Loader>>,
    /// The slots whose load has ended since the last poll.
    pub finished: Mutex<Vec<Weak<Slot>>>,
    /// The slots that the last poll marked as changed.
    pub changed: Mutex<Vec<Weak<Slot>>>,
    pub watching: Mutex<Watching>,
    waits: Waits,
    fonts: OnceLock<Fonts>,
    tasks: Tasks,
}

impl Store {
    pub fn new(tasks: Tasks) -> Self {
        let (sources, cache, loaders, finished, changed, watching, waits, fonts) = Default::default();
        Self { sources, cache, loaders, finished, changed, watching, waits, fonts, tasks }
    }

    pub fn source(&self, files: &Files) -> Arc<Source> {
        let mut sources = lock(&self.sources);
        sources.retain(|source| source.strong_count() > 0);
        sources.iter().filter_map(Weak::upgrade).find(|source| source.files.reads_as(files)).unwrap_or_else(
            || {
                let new = Arc::new(Source { files: files.fork() });
                sources.push(Arc::downgrade(&new));
                new
            },
        )
    }

    pub fn fonts(&self) -> &Fonts {
        self.fonts.get_or_init(Fonts::new)
    }

    /// The slot for this key and path. A new one starts to load.
    pub fn find(
        self: &Arc<Self>,
        source: &Arc<Source>,
        key: TypeId,
        path: &Path,
        loader: impl FnOnce() -> Loader,
    ) -> AnyAsset {
        let make = |path| Slot::new(Arc::clone(source), key, path, loader(), Arc::downgrade(self));
        let (slot, is_new) = lock(&self.cache).find_or_add((Arc::as_ptr(source).addr(), key), path, make);
        if is_new {
            self.start(&slot);
        }
        // A loader that asks for the asset which asked for it gets a handle that is still loading.
        if self.tasks.threads() == 0 && slot.is_loading() && self.settle(&slot).is_some() {
            slot.publish_first();
        }
        AnyAsset(slot)
    }

    pub fn reload(&self, slots: &[Arc<Slot>]) {
        // All are due before any runs, so that none takes the old value of an asset that it requires.
        slots.iter().for_each(|slot| lock(&slot.work).is_due = true);
        slots.iter().for_each(|slot| self.start(slot));
    }

    /// The job holds nothing strongly, so it does nothing for an asset that was unloaded while it stood in line.
    fn start(&self, slot: &Arc<Slot>) {
        let slot = Arc::downgrade(slot);
        let job = move || {
            let slot = slot.upgrade()?;
            slot.store.upgrade().map(|store| store.run(&slot))
        };
        self.tasks.spawn(job).detach();
    }

    fn run(self: &Arc<Self>, slot: &Arc<Slot>) {
        while slot.claim() {
            let _span = tracing::debug_span!("load", path = %slot.path.display()).entered();
            let loader = lock(&self.loaders).get(&slot.key).unwrap_or(&slot.loader).clone();
            let (outcome, reads) = AssetFile::run(self, slot, &loader);
            // Under the lock, so that a poll that follows a wait finds the slot in the list.
            let mut finished = lock(&self.finished);
            finished.push(Arc::downgrade(slot));
            let _replaced = slot.finish(outcome, reads);
            drop(finished);
        }
    }

    /// Waits until no load of the slot is due or running, or returns `None` if that load waits for this thread.
    ///
    /// A load that has not started runs here. So a thread only ever waits for one that is at work.
    pub fn settle(self: &Arc<Self>, slot: &Arc<Slot>) -> Option<Outcome> {
        loop {
            self.run(slot);
            let work = lock(&slot.work);
            if !work.is_due && work.runner.is_none() {
                return work.outcome.clone();
            }
            drop(work);
            if !self.waits.wait_for(slot) {
                return None;
            }
        }
    }
}

pub(super) fn cycle(slot: &Slot) -> files::Error {
    let message =
        "this asset needs itself, directly or through others; take a handle with `load` and do not wait";
    files::Error::in_file(&slot.path, message)
}
