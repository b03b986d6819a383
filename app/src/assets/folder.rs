use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::{fmt, slice};

use super::{Asset, AssetFile, Load, Placeholder};
use crate::Result;

/// The assets of one type in a folder and in those under it, as a slice of handles. It is an asset itself.
///
/// It takes the files with one of the type's [extensions](Load::EXTENSIONS), sorted as people count, and loads again
/// when a file is added or removed. A broken file fails only its own handle.
///
/// ```
/// # use patchlight::{*, assets::*, files::Files};
/// let files = Files::embedded([("tips/10.txt", "Duck"), ("tips/9.txt", "Jump")]);
/// let tips = Assets::new(files, &Tasks::new()).get::<Folder<String>>("tips");
/// assert_eq!(*tips[0].get(), "Jump");
/// assert_eq!(tips.named("10"), Some(&tips[1]));
/// ```
pub struct Folder<T> {
    path: PathBuf,
    members: Vec<Asset<T>>,
}

impl<T: Send + Sync + 'static> Folder<T> {
    /// Reads a folder with other extensions or [another loader](super::Assets::load_with):
    /// `assets.load_with("tiles", |folder| Folder::load_with(folder, &["png"], pixelated))`.
    pub fn load_with<F>(folder: &AssetFile, extensions: &[&str], loader: F) -> Result<Self>
    where
        F: Fn(&AssetFile) -> Result<T> + Copy + Send + Sync + 'static,
    {
        Self::read(folder, extensions, |path| folder.part_with(path, loader))
    }

    /// The member with this path from the folder, with or without its extension.
    pub fn named(&self, name: impl AsRef<Path>) -> Option<&Asset<T>> {
        let path = self.path.join(name);
        let exact = self.iter().find(|member| member.path() == path);
        exact.or_else(|| self.iter().find(|member| member.path().with_extension("") == path))
    }

    fn read(folder: &AssetFile, extensions: &[&str], load: impl Fn(&Path) -> Asset<T>) -> Result<Self> {
        let is_wanted = |path: &&PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let has = |extension: &&str| {
                name.ends_with(&format!(".{}", extension.trim_start_matches('.').to_lowercase()))
            };
            // Editors leave backups that end in `~`.
            if extensions.is_empty() { !name.ends_with('~') } else { extensions.iter().any(has) }
        };
        let paths = folder.files().under(folder.path())?;
        let members = paths.iter().filter(is_wanted).map(|path| load(path)).collect();
        Ok(Self { path: folder.path().into(), members })
    }
}

impl<T: Load> Load for Folder<T> {
    fn load(folder: &AssetFile) -> Result<Self> {
        Self::read(folder, T::EXTENSIONS, |path| folder.part(path))
    }
}

/// An empty folder.
impl<T> Placeholder for Folder<T> {
    fn loading() -> Self {
        Self { path: PathBuf::new(), members: Vec::new() }
    }
}

impl<T> Deref for Folder<T> {
    type Target = [Asset<T>];

    fn deref(&self) -> &[Asset<T>] {
        &self.members
    }
}

impl<'a, T> IntoIterator for &'a Folder<T> {
    type Item = &'a Asset<T>;
    type IntoIter = slice::Iter<'a, Asset<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.members.iter()
    }
}

impl<T> fmt::Debug for Folder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.members).finish()
    }
}
