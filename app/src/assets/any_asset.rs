use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use super::slot::Slot;
use crate::files;
use crate::tasks::lock;

/// A handle to an asset of any type. An [`Asset`](super::Asset) has all its methods.
#[derive(Clone)]
pub struct AnyAsset(pub(super) Arc<Slot>);

/// How an asset's last load went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetState {
    /// Its first load has not ended.
    Loading,
    /// It has a value.
    Ready,
    /// It has an [error](AnyAsset::error). If it ever had a value, it still has that.
    Failed,
}

impl AnyAsset {
    /// Its path, from the root of the assets.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// How its last load went.
    pub fn state(&self) -> AssetState {
        let shown = lock(&self.0.shown);
        match (&shown.value, &shown.error) {
            (_, Some(_)) => AssetState::Failed,
            (Some(_), None) => AssetState::Ready,
            (None, None) => AssetState::Loading,
        }
    }

    /// Why its last load failed.
    pub fn error(&self) -> Option<files::Error> {
        lock(&self.0.shown).error.clone()
    }

    /// How many values it has had.
    pub fn version(&self) -> u64 {
        lock(&self.0.shown).version
    }

    /// True for one whole frame after each new value, the first included.
    pub fn changed(&self) -> bool {
        lock(&self.0.shown).is_changed
    }

    /// What its last load has read, by which to tell whether it is [stale](files::Files::stale).
    pub fn reads(&self) -> Vec<files::Files> {
        lock(&self.0.work).reads.clone()
    }

    /// Waits until its first load has ended, well or not.
    pub(crate) fn settle(&self) {
        if let Some(store) = self.0.store.upgrade().filter(|_| self.0.is_loading()) {
            store.settle(&self.0);
            self.0.publish_first();
        }
    }

    /// Loads it again. A later [poll](super::Assets::poll) shows the result.
    pub fn reload(&self) {
        if let Some(store) = self.0.store.upgrade() {
            store.reload(std::slice::from_ref(&self.0));
        }
    }
}

impl AsRef<AnyAsset> for AnyAsset {
    fn as_ref(&self) -> &AnyAsset {
        self
    }
}

/// Handles are equal if they lead to the same asset.
impl PartialEq for AnyAsset {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for AnyAsset {}

impl Hash for AnyAsset {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for AnyAsset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Asset").field(&self.path()).field(&self.state()).finish()
    }
}
