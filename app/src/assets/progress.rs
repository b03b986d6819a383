use std::collections::HashSet;
use std::sync::Arc;

use super::{AnyAsset, AssetState};

/// How many of some assets have loaded. The total grows as loaders ask for more assets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many are still loading.
    pub loading: usize,
    /// How many have a value.
    pub ready: usize,
    /// How many are missing or broken.
    pub failed: usize,
}

impl Progress {
    /// That of these assets and of all that their loaders asked for, such as the members of a folder.
    pub fn of(assets: impl IntoIterator<Item = impl AsRef<AnyAsset>>) -> Self {
        let mut pending: Vec<_> = assets.into_iter().map(|asset| asset.as_ref().clone()).collect();
        let (mut progress, mut seen) = (Self::default(), HashSet::new());
        while let Some(asset) = pending.pop() {
            if seen.insert(Arc::as_ptr(&asset.0)) {
                *match asset.state() {
                    AssetState::Loading => &mut progress.loading,
                    AssetState::Ready => &mut progress.ready,
                    AssetState::Failed => &mut progress.failed,
                } += 1;
                pending.extend(asset.0.parts().into_iter().map(AnyAsset));
            }
        }
        progress
    }

    /// Whether each is ready or has failed.
    pub fn is_done(self) -> bool {
        self.loading == 0
    }

    /// The share that is ready or has failed, from 0 to 1. That of no assets is 1.
    pub fn fraction(self) -> f32 {
        let ended = self.ready + self.failed;
        if self.is_done() { 1.0 } else { ended as f32 / (ended + self.loading) as f32 }
    }
}
