//! Assets: handles, loaders, folders and reloading.

#![cfg(test)]

mod built_in;
mod folders;
mod handles;
mod loaders;
mod reloading;

use std::fs;

use patchlight::files::Files;
use patchlight::{Assets, Tasks};
use tempfile::TempDir;

use crate::tasks::eventually;

/// Assets in memory, which load at once.
fn embedded(files: &[(&'static str, &'static str)]) -> Assets {
    Assets::new(Files::embedded(files.to_vec()), &Tasks::inline())
}

/// Assets in a folder of their own.
struct Disk {
    assets: Assets,
    folder: TempDir,
}

impl Disk {
    fn new(tasks: &Tasks, files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let disk = Self { assets: Assets::new(Files::folder(folder.path()), tasks), folder };
        files.iter().for_each(|(path, content)| disk.write(path, content));
        disk
    }

    fn path(&self, path: &str) -> std::path::PathBuf {
        self.folder.path().join(path)
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    /// Runs frames until it is so.
    #[track_caller]
    fn until(&self, mut is_so: impl FnMut() -> bool) {
        eventually(|| {
            self.assets.poll();
            is_so()
        });
    }
}
