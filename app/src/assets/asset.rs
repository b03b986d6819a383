use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use super::{AnyAsset, Placeholder, store};
use crate::tasks::lock;
use crate::{Result, files};

/// A handle to an asset, which keeps it loaded. Clones are cheap, and all see each reload.
pub struct Asset<T> {
    any: AnyAsset,
    value: PhantomData<fn() -> T>,
}

impl<T: Send + Sync + 'static> Asset<T> {
    pub(super) fn new(any: AnyAsset) -> Self {
        Self { any, value: PhantomData }
    }

    /// Its value, or else its [`Placeholder`]. Ask each frame, to see reloads.
    pub fn get(&self) -> Arc<T>
    where
        T: Placeholder,
    {
        let shown = lock(&self.any.0.shown);
        let (known, has_failed) = (shown.value.clone().or(shown.placeholder.clone()), shown.error.is_some());
        drop(shown);
        known.and_then(|value| value.downcast().ok()).unwrap_or_else(|| {
            let placeholder = Arc::new(if has_failed { T::failed() } else { T::loading() });
            let mut shown = lock(&self.any.0.shown);
            if shown.error.is_some() == has_failed {
                shown.placeholder = Some(placeholder.clone());
            }
            placeholder
        })
    }

    /// Its value, if it has ever had one.
    pub fn try_get(&self) -> Option<Arc<T>> {
        lock(&self.any.0.shown).value.clone()?.downcast().ok()
    }

    /// Waits for its first load, and shows the result at once. It is an error if that leaves it with no value.
    ///
    /// A load that has not started runs on this thread, so a job of the pool can wait too.
    pub fn wait(&self) -> Result<Arc<T>> {
        let slot = &self.any.0;
        if slot.is_loading() {
            if let Some(store) = slot.store.upgrade() {
                store.settle(slot).ok_or_else(|| store::cycle(slot))?.ok();
            }
            slot.publish_first();
        }
        let dropped = || files::Error::in_file(&slot.path, "the assets were dropped before it was loaded");
        Ok(self.try_get().ok_or_else(|| self.error().unwrap_or_else(dropped))?)
    }

    /// A handle without the type, to keep beside those of other types.
    pub fn untyped(&self) -> AnyAsset {
        self.any.clone()
    }
}

impl<T> Deref for Asset<T> {
    type Target = AnyAsset;

    fn deref(&self) -> &AnyAsset {
        &self.any
    }
}

impl<T> AsRef<AnyAsset> for Asset<T> {
    fn as_ref(&self) -> &AnyAsset {
        &self.any
    }
}

impl<T> Clone for Asset<T> {
    fn clone(&self) -> Self {
        Self { any: self.any.clone(), value: PhantomData }
    }
}

impl<T> PartialEq for Asset<T> {
    fn eq(&self, other: &Self) -> bool {
        self.any == other.any
    }
}

impl<T> Eq for Asset<T> {}

impl<T> Hash for Asset<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.any.hash(state);
    }
}

impl<T> fmt::Debug for Asset<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.any.fmt(f)
    }
}
