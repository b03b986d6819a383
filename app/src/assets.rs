//! Typed, shared handles to files that load in the background, and again when they are saved.
//!
//! ```
//! use patchlight::prelude::*;
//! use patchlight::{Asset, Assets, Tasks};
//!
//! let assets = Assets::new(Files::embedded([("credits.txt", "Ada")]), &Tasks::new());
//! let credits: Asset<String> = assets.load("credits.txt"); // returns at once
//! assert_eq!(*credits.wait()?, "Ada");
//!
//! let ship: Asset<Texture> = assets.load("ship.png");
//! assert_eq!(ship.wait().unwrap_err().to_string(), "ship.png: no such file");
//! assert_eq!(ship.get().size(), vec2(64.0, 64.0)); // a magenta checker
//! # Ok::<(), Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | load a type of your own | [`Load`], and [`AssetFile`] |
//! | load with options | [`Assets::load_with`], [`pixelated`], [`mipmapped`], [`as_data`], [`Assets::set_loader`] |
//! | load a whole folder | [`Folder`] |
//! | show a loading bar | [`Progress`] |

mod any_asset;
mod asset;
mod cache;
mod data;
mod file;
mod folder;
mod graphics;
mod load;
mod poll;
mod progress;
mod root;
mod slot;
#[cfg(feature = "audio")]
mod sounds;
mod store;
mod waits;
mod watching;

use std::any::TypeId;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use self::any_asset::{AnyAsset, AssetState};
pub use self::asset::Asset;
pub use self::file::AssetFile;
pub use self::folder::Folder;
pub use self::graphics::{as_data, mipmapped, pixelated};
pub use self::load::{Load, Placeholder};
pub use self::progress::Progress;
#[cfg(feature = "audio")]
pub use self::sounds::streamed;
use self::store::{Source, Store};
pub use self::watching::FileWatch;
use crate::files::Files;
use crate::render::Fonts;
use crate::tasks::lock;
use crate::{Result, Tasks};

/// A game's assets. Clones share them, also between threads.
#[derive(Clone)]
pub struct Assets {
    store: Arc<Store>,
    source: Arc<Source>,
}

impl Assets {
    /// Assets that are read from `files` by the threads of `tasks`, and read again when they are saved.
    ///
    /// With [`Tasks::inline`], a load is complete when [`load`](Self::load) returns, and nothing is watched.
    pub fn new(files: Files, tasks: &Tasks) -> Self {
        let store = Arc::new(Store::new(tasks.clone()));
        let assets = Self { source: store.source(&files), store };
        assets.set_watching(tasks.threads() > 0);
        assets
    }

    /// The asset of this type at this path. It returns at once, and only the first call reads anything.
    pub fn load<T: Load>(&self, path: impl AsRef<Path>) -> Asset<T> {
        Asset::new(self.store.find(&self.source, TypeId::of::<T>(), path.as_ref(), || load::erase(T::load)))
    }

    /// As [`load`](Self::load), with another loader: `assets.load_with("hero.png", pixelated)`.
    ///
    /// The same path and loader give the same asset. So the loader must be a function, or a closure that captures
    /// nothing; [`set_loader`](Self::set_loader) takes any.
    pub fn load_with<T, F>(&self, path: impl AsRef<Path>, loader: F) -> Asset<T>
    where
        T: Send + Sync + 'static,
        F: Fn(&AssetFile) -> Result<T> + Send + Sync + 'static,
    {
        Asset::new(self.store.find(&self.source, load::key_of::<F>(), path.as_ref(), || load::erase(loader)))
    }

    /// The value at this path, with no handle to keep. It waits the first time, and is cheap from then on.
    pub fn get<T: Load + Placeholder>(&self, path: impl AsRef<Path>) -> Arc<T> {
        let asset = self.load(path);
        // A failure is logged, and shows as the placeholder.
        asset.wait().ok();
        asset.get()
    }

    /// Replaces [`Load::load`] for one type, in every load and reload from now on.
    pub fn set_loader<T: Load>(&self, loader: impl Fn(&AssetFile) -> Result<T> + Send + Sync + 'static) {
        let _replaced = lock(&self.store.loaders).insert(TypeId::of::<T>(), load::erase(loader));
    }

    /// How far the loads have come that began since all was last done.
    pub fn progress(&self) -> Progress {
        let batch = lock(&self.store.cache).batch();
        Progress::of(batch)
    }

    /// The same files, for what reads them by itself, as a [`Frame`](crate::render::Frame::with_files) does.
    pub fn files(&self) -> Files {
        self.source.files.fork()
    }

    /// The same store, threads and watcher, for paths among other files, such as those of a mod.
    #[must_use]
    pub fn reading(&self, files: &Files) -> Self {
        Self { store: Arc::clone(&self.store), source: self.store.source(files) }
    }

    /// Has the assets' watcher follow all that `files` is asked for, by something that reads and reloads by itself.
    pub fn watch(&self, files: &Files) -> FileWatch {
        lock(&self.store.watching).follow(files)
    }

    /// The fonts that each loaded [`Font`](crate::render::Font) joins.
    /// A canvas [needs them](crate::render::Canvas::with_fonts) to use one.
    pub fn fonts(&self) -> &Fonts {
        self.store.fonts()
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Assets").field(&self.source.files).finish()
    }
}
