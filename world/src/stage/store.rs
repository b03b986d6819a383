//! What a world takes from the game's assets: all that does not depend on its components.

use std::sync::Arc;

use patchlight::assets::{AssetFile, Load};
use patchlight::{Asset, Assets};

use crate::cache::Cache;
use crate::systems::animation::{Clips, Sheet};
use crate::systems::draw::Art;
use crate::table::{self, Layers};
use crate::{Error, FilePath, Result, World};

impl World {
    pub(super) fn use_store(&mut self, store: &Assets) {
        self.systems.get_mut::<Art>().use_store(store.clone());
        share(&mut self.systems.get_mut::<Clips>().0, store);
        share(&mut self.tables.files, store);
        #[cfg(feature = "maps")]
        share(&mut self.systems.get_mut::<crate::systems::map::Maps>().files, store);
    }
}

fn share<T: Load>(cache: &mut Cache<T>, store: &Assets) {
    let store = store.clone();
    cache.store = Some(Box::new(move |path| {
        let asset = store.load::<T>(path);
        // One that has failed since has its last good value still.
        let value = loaded(&asset).and_then(|value| asset.error().map_or(Ok(value), Err));
        (asset.reads(), value)
    }));
}

/// Waits for an asset's first load.
pub(crate) fn loaded<T: Send + Sync + 'static>(asset: &Asset<T>) -> Result<Arc<T>> {
    asset.wait().map_err(|error| asset.error().unwrap_or_else(|| Error::new(error.to_string())))
}

/// So a level can be read ahead in the background, and a world that then needs it finds it there.
#[cfg(feature = "maps")]
impl Load for crate::TileMap {
    const EXTENSIONS: &[&str] = &["tmx"];

    fn load(file: &AssetFile) -> patchlight::Result<Self> {
        Ok(Self::load(file.files(), file.path())?)
    }
}

impl Load for Sheet {
    fn load(file: &AssetFile) -> patchlight::Result<Self> {
        Ok(Self::load(file.files(), &FilePath::of(file.path()))?)
    }
}

impl Load for Layers {
    fn load(file: &AssetFile) -> patchlight::Result<Self> {
        Ok(table::read(file.files(), &FilePath::of(file.path()))?)
    }
}
