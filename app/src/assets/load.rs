use std::any::{Any, TypeId};
use std::sync::Arc;

use super::AssetFile;
use crate::Result;

/// A type that [`Assets::load`](super::Assets::load) can make from a file.
///
/// ```
/// # use patchlight::{assets::*, prelude::*};
/// struct Level {
///     rows: Vec<String>,
///     tiles: Asset<Texture>,
/// }
///
/// impl Load for Level {
///     fn load(file: &AssetFile) -> Result<Self> {
///         let rows = file.text()?.as_str().lines().map(String::from).collect();
///         Ok(Level { rows, tiles: file.load("tiles.png") })
///     }
/// }
/// ```
pub trait Load: Send + Sync + Sized + 'static {
    /// How the names of its files end, without the dot, for a [`Folder`](super::Folder). With none, it takes all.
    const EXTENSIONS: &[&str] = &[];

    /// Reads it, on any thread. An error or a panic fails this asset alone.
    fn load(file: &AssetFile) -> Result<Self>;
}

/// What [`Asset::get`](super::Asset::get) gives while there is no value.
pub trait Placeholder: Sized {
    /// While it loads: something that does not show.
    fn loading() -> Self;

    /// When it is missing or broken: something that cannot be overlooked.
    fn failed() -> Self {
        Self::loading()
    }
}

pub(super) type Value = Arc<dyn Any + Send + Sync>;

pub(super) type Loader = Arc<dyn Fn(&AssetFile) -> Result<Value> + Send + Sync>;

pub(super) fn erase<T: Send + Sync + 'static>(
    loader: impl Fn(&AssetFile) -> Result<T> + Send + Sync + 'static,
) -> Loader {
    Arc::new(move |file| Ok(Arc::new(loader(file)?)))
}

/// A loader's type tells it from all others, as long as it holds no data.
pub(super) fn key_of<F: 'static>() -> TypeId {
    const { assert!(size_of::<F>() == 0, "`load_with` takes a function, or a closure that captures nothing") };
    TypeId::of::<F>()
}
