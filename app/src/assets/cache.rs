use std::any::TypeId;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use super::AnyAsset;
use super::slot::Slot;
use crate::files;

/// The address of a source, which its slots keep alive, and a loader.
type Key = (usize, TypeId);

/// Every asset that is in memory.
#[derive(Default)]
pub(super) struct Cache {
    /// By source and loader, and then by path, so that a look-up allocates nothing.
    entries: HashMap<Key, HashMap<PathBuf, Entry>>,
    /// How many polls there have been.
    frame: u64,
    /// The slots that were added since a poll last found all of them loaded.
    batch: Vec<Weak<Slot>>,
    is_batch_done: bool,
}

struct Entry {
    slot: Arc<Slot>,
    /// The frame in which it was last asked for.
    asked: u64,
}

impl Cache {
    /// The slot, and whether it is new.
    pub fn find_or_add(
        &mut self,
        key: Key,
        path: &Path,
        make: impl FnOnce(PathBuf) -> Slot,
    ) -> (Arc<Slot>, bool) {
        if let Some(slot) = self.find(key, path) {
            return (slot, false);
        }
        let path = files::resolve("", path);
        if let Some(slot) = self.find(key, &path) {
            return (slot, false);
        }
        let slot = Arc::new(make(path.clone()));
        if std::mem::take(&mut self.is_batch_done) {
            self.batch.clear();
        }
        self.batch.push(Arc::downgrade(&slot));
        self.entries
            .entry(key)
            .or_default()
            .insert(path, Entry { slot: Arc::clone(&slot), asked: self.frame });
        (slot, true)
    }

    fn find(&mut self, key: Key, path: &Path) -> Option<Arc<Slot>> {
        let entry = self.entries.get_mut(&key)?.get_mut(path)?;
        entry.asked = self.frame;
        Some(Arc::clone(&entry.slot))
    }

    pub fn slots(&self) -> impl Iterator<Item = &Arc<Slot>> {
        self.entries.values().flat_map(HashMap::values).map(|entry| &entry.slot)
    }

    pub fn batch(&self) -> Vec<AnyAsset> {
        self.batch.iter().filter_map(Weak::upgrade).map(AnyAsset).collect()
    }

    pub fn next_frame(&mut self) {
        self.frame += 1;
        if !self.is_batch_done {
            self.is_batch_done =
                !self.batch.iter().rev().filter_map(Weak::upgrade).any(|slot| slot.is_loading());
        }
    }

    /// Takes out the slots that have no handle, and were asked for neither in this frame nor in the one before.
    pub fn take_unused(&mut self) -> Vec<Arc<Slot>> {
        let is_unused = |entry: &Entry| Arc::strong_count(&entry.slot) == 1 && entry.asked + 1 < self.frame;
        let unused =
            self.entries.values_mut().flat_map(|paths| paths.extract_if(|_, entry| is_unused(entry)));
        unused.map(|(_, entry)| entry.slot).collect()
    }
}
