//! What happens between frames: reloading, showing new values, and unloading.

use std::mem;
use std::sync::{Arc, Weak};

use super::Assets;
use super::slot::Slot;
use crate::tasks::lock;

impl Assets {
    /// Starts a frame: shows the loads that have ended, and starts those of saved files. The game loop calls it.
    ///
    /// A value that the game can see is replaced here and nowhere else.
    pub fn poll(&self) {
        let store = &self.store;
        let saved = lock(&store.watching).take_changes();
        if !saved.is_empty() {
            let has_read_one = |slot: &Arc<Slot>| {
                lock(&slot.work)
                    .reads
                    .iter()
                    .any(|files| files.list().iter().any(|file| saved.contains(file)))
            };
            let mut stale: Vec<_> = self.slots().into_iter().filter(has_read_one).collect();
            stale.sort_by(|a, b| a.path.cmp(&b.path));
            store.reload(&stale);
        }

        take(&store.changed).iter().for_each(|slot| lock(&slot.shown).is_changed = false);
        let finished = take(&store.finished);
        for slot in &finished {
            slot.publish();
            // A part may have ended after the list was taken, and with it a further load of this slot.
            slot.parts().iter().for_each(Slot::publish_first);
            let shown = &mut *lock(&slot.shown);
            shown.is_changed |= mem::replace(&mut shown.polled_version, shown.version) != shown.version;
        }
        lock(&store.changed).extend(finished.iter().map(Arc::downgrade));
        lock(&store.watching).add(&finished);
        lock(&store.cache).next_frame();
    }

    /// Frees the assets that have no handle, and were not asked for in this frame or the last. Returns how many.
    ///
    /// Nothing else unloads an asset, so one that is asked for only now and then is there when it is needed.
    pub fn unload_unused(&self) -> usize {
        let mut count = 0;
        loop {
            // Dropping these may leave their parts without a handle.
            let unused = lock(&self.store.cache).take_unused();
            if unused.is_empty() {
                break;
            }
            count += unused.len();
        }
        if count > 0 {
            let slots = self.slots();
            lock(&self.store.watching).keep_only(&slots);
        }
        count
    }

    /// Turns reloading on save on or off. Embedded files are never watched.
    pub fn set_watching(&self, is_on: bool) {
        let slots = self.slots();
        let mut watching = lock(&self.store.watching);
        watching.switch(is_on);
        watching.add(&slots);
    }

    pub(crate) fn is_watching(&self) -> bool {
        lock(&self.store.watching).is_on && self.source.files.root().is_some()
    }

    fn slots(&self) -> Vec<Arc<Slot>> {
        lock(&self.store.cache).slots().cloned().collect()
    }
}

fn take(list: &std::sync::Mutex<Vec<Weak<Slot>>>) -> Vec<Arc<Slot>> {
    let slots = mem::take(&mut *lock(list));
    slots.iter().filter_map(Weak::upgrade).collect()
}
