use std::any::TypeId;
use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;

use super::load::{self, Loader};
use super::slot::{Outcome, Slot};
use super::store::{self, Store};
use super::{AnyAsset, Asset, Load};
use crate::files::{self, Files, Text};
use crate::render::Fonts;
use crate::tasks::{catch_panic, lock};
use crate::{Error, Result};

/// What a loader reads from. The asset loads again when any file that was read through this is saved.
pub struct AssetFile {
    store: Arc<Store>,
    slot: Arc<Slot>,
    files: Files,
    /// What the assets that it required have read.
    inherited: Mutex<Vec<Files>>,
}

impl AssetFile {
    /// Runs a loader, and waits for the assets that it asked for.
    pub(super) fn run(store: &Arc<Store>, slot: &Arc<Slot>, loader: &Loader) -> (Outcome, Vec<Files>) {
        let (files, inherited) = (slot.source.files.fork(), Mutex::default());
        let file = Self { store: Arc::clone(store), slot: Arc::clone(slot), files, inherited };
        let outcome = match catch_panic(|| loader(&file)) {
            Ok(outcome) => outcome.map_err(|error| locate(error, &slot.path)),
            Err(message) => Err(files::Error::in_file(&slot.path, format!("its loader panicked: {message}"))),
        };
        slot.parts().iter().for_each(|part| drop(store.settle(part)));
        let mut reads = std::mem::take(&mut *lock(&file.inherited));
        reads.push(file.files);
        (outcome, reads)
    }

    /// The asset's path, from the root of the assets.
    pub fn path(&self) -> &Path {
        &self.slot.path
    }

    /// All the files, for a loader that takes them: `Texture::load(file.files(), file.path())`.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// The file's bytes.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        Ok(self.files.read(self.path())?)
    }

    /// The file's text, which can [locate](Text::locate) an error.
    pub fn text(&self) -> Result<Text> {
        Ok(self.files.read_text(self.path())?)
    }

    /// The file as TOML, in any serde type. It is a loader by itself: `assets.load_with(path, AssetFile::toml)`.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(self.text()?.deserialize()?)
    }

    /// A handle to another asset, at a path relative to this file. This asset is ready when that one has loaded too.
    pub fn load<T: Load>(&self, path: impl AsRef<Path>) -> Asset<T> {
        self.part(&files::resolve(self.path(), path))
    }

    /// As [`load`](Self::load), with [another loader](super::Assets::load_with).
    pub fn load_with<T, F>(&self, path: impl AsRef<Path>, loader: F) -> Asset<T>
    where
        T: Send + Sync + 'static,
        F: Fn(&AssetFile) -> Result<T> + Send + Sync + 'static,
    {
        self.part_with(&files::resolve(self.path(), path), loader)
    }

    /// The newest value of another asset, to build this one from. This one loads again when that one's files are saved.
    pub fn require<T: Send + Sync + 'static>(&self, asset: &Asset<T>) -> Result<Arc<T>> {
        let slot = &asset.0;
        let Some(outcome) = self.store.settle(slot) else {
            // Saving that file may be what breaks the cycle.
            self.files.open(&slot.path).ok();
            return Err(store::cycle(slot).into());
        };
        let reads = lock(&slot.work).reads.clone();
        lock(&self.inherited).extend(reads);
        outcome?.downcast().map_err(|_| files::Error::in_file(&slot.path, "it has another type").into())
    }

    pub(super) fn fonts(&self) -> &Fonts {
        self.store.fonts()
    }

    pub(super) fn part<T: Load>(&self, path: &Path) -> Asset<T> {
        self.adopt(self.store.find(&self.slot.source, TypeId::of::<T>(), path, || load::erase(T::load)))
    }

    pub(super) fn part_with<T, F>(&self, path: &Path, loader: F) -> Asset<T>
    where
        T: Send + Sync + 'static,
        F: Fn(&AssetFile) -> Result<T> + Send + Sync + 'static,
    {
        self.adopt(self.store.find(&self.slot.source, load::key_of::<F>(), path, || load::erase(loader)))
    }

    fn adopt<T: Send + Sync + 'static>(&self, part: AnyAsset) -> Asset<T> {
        lock(&self.slot.work).parts.push(Arc::downgrade(&part.0));
        Asset::new(part)
    }
}

/// Keeps an error's place if it has one, and blames the asset's file if not.
fn locate(error: Error, path: &Path) -> files::Error {
    let error = match error {
        Error::File(error) => error,
        Error::Render(error) => error.into(),
        Error::Graph(error) => error.into(),
        other => files::Error::new(other.to_string()),
    };
    if error.path().is_some() { error } else { files::Error::in_file(path, error.message()) }
}

impl fmt::Debug for AssetFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AssetFile").field(&self.path()).finish()
    }
}
