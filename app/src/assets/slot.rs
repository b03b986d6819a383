//! One asset, apart from its type. Loads write its [`Work`], and the game reads its [`Shown`].

use std::any::TypeId;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::thread::{self, ThreadId};

use super::load::{Loader, Value};
use super::store::{Source, Store};
use crate::files::{self, Files};
use crate::tasks::lock;

pub(super) type Outcome = files::Result<Value>;

pub(super) struct Slot {
    pub source: Arc<Source>,
    pub key: TypeId,
    pub path: PathBuf,
    pub loader: Loader,
    pub store: Weak<Store>,
    pub work: Mutex<Work>,
    pub shown: Mutex<Shown>,
    has_run: Condvar,
}

#[derive(Default)]
pub(super) struct Work {
    /// Whether a load is due. It may become so while one runs.
    pub is_due: bool,
    pub runner: Option<ThreadId>,
    /// That of the last load.
    pub outcome: Option<Outcome>,
    /// Whether the game has yet to be shown the outcome.
    pub is_fresh: bool,
    /// What the last load read, itself and through the assets that it required.
    pub reads: Vec<Files>,
    /// The assets that it asked for.
    pub parts: Vec<Weak<Slot>>,
}

#[derive(Default)]
pub(super) struct Shown {
    /// The last good one.
    pub value: Option<Value>,
    pub error: Option<files::Error>,
    pub placeholder: Option<Value>,
    pub version: u64,
    /// The version that the last poll saw.
    pub polled_version: u64,
    pub is_changed: bool,
}

impl Slot {
    pub fn new(source: Arc<Source>, key: TypeId, path: PathBuf, loader: Loader, store: Weak<Store>) -> Self {
        let work = Mutex::new(Work { is_due: true, ..Work::default() });
        Self { source, key, path, loader, store, work, shown: Mutex::default(), has_run: Condvar::new() }
    }

    pub fn is_loading(&self) -> bool {
        let shown = lock(&self.shown);
        shown.value.is_none() && shown.error.is_none()
    }

    pub fn parts(&self) -> Vec<Arc<Slot>> {
        lock(&self.work).parts.iter().filter_map(Weak::upgrade).collect()
    }

    /// Takes the load that is due for this thread, unless another is running.
    pub fn claim(&self) -> bool {
        let mut work = lock(&self.work);
        let is_ours = work.is_due && work.runner.is_none();
        if is_ours {
            (work.is_due, work.runner, work.parts) = (false, Some(thread::current().id()), Vec::new());
        }
        is_ours
    }

    /// Returns the outcome before, for the caller to drop once it holds no lock.
    pub fn finish(&self, outcome: Outcome, reads: Vec<Files>) -> Option<Outcome> {
        let mut work = lock(&self.work);
        (work.runner, work.is_fresh, work.reads) = (None, true, reads);
        self.has_run.notify_all();
        work.outcome.replace(outcome)
    }

    pub fn wait_for_runner(&self) {
        let work = self.has_run.wait_while(lock(&self.work), |work| work.runner.is_some());
        drop(work.unwrap_or_else(PoisonError::into_inner));
    }

    /// Shows a fresh outcome to the game, and logs an error that is not the one before.
    pub fn publish(&self) {
        // Held throughout, so that no thread finds the outcome taken and not yet shown.
        let mut shown = lock(&self.shown);
        let mut work = lock(&self.work);
        let is_fresh = std::mem::take(&mut work.is_fresh);
        let Some(outcome) = work.outcome.clone().filter(|_| is_fresh) else { return };
        drop(work);
        shown.placeholder = None;
        match outcome {
            Ok(value) => {
                let (old_value, old_error) = (shown.value.replace(value), shown.error.take());
                shown.version += 1;
                drop(shown);
                if old_value.is_some() || old_error.is_some() {
                    tracing::info!("reloaded {}", self.path.display());
                }
            }
            Err(error) => {
                let old_error = shown.error.replace(error.clone());
                drop(shown);
                if old_error.is_none_or(|old| old.to_string() != error.to_string()) {
                    let root = self.source.files.root();
                    crate::logs::error!(
                        root = root.map(|root| tracing::field::display(root.display())),
                        "{error}"
                    );
                }
            }
        }
    }

    /// Shows a first load without waiting for a poll, and those of its parts.
    pub fn publish_first(self: &Arc<Self>) {
        let mut pending = vec![Arc::clone(self)];
        while let Some(slot) = pending.pop() {
            if slot.is_loading() && lock(&slot.work).is_fresh {
                slot.publish();
                pending.extend(slot.parts());
            }
        }
    }
}
