//! The rule that files which are rooted at a folder stay inside it.

use std::path::{Path, PathBuf};

use super::{Files, Store};
use crate::{Error, Result, paths, platform};

impl Files {
    /// Where a file is on disk, or would be, for a caller that writes or copies it.
    ///
    /// # Errors
    ///
    /// If the path leads out of the [folder](Self::folder), or if the files are [embedded](Self::embedded).
    pub fn on_disk(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let path = path.as_ref();
        match &*self.store {
            Store::Disk => Ok(path.into()),
            Store::Folder(folder) => confine(folder, path),
            Store::Embedded(_) => {
                Err(Error::in_file(path, "it is built into the program, and is no file on disk"))
            }
        }
    }
}

fn confine(folder: &Path, path: &Path) -> Result<PathBuf> {
    let refusal = |how: &str| {
        let message = format!("{how} out of the folder `{}`; copy what it names into that", folder.display());
        Err(Error::in_file(path, message))
    };
    let start = platform::absolute(&folder.join(".")).unwrap_or_else(|_| folder.into());
    let (real_start, whole) = (follow_links(&start), start.join(path));
    // The spelling is judged first, since even a look at a path such as `\\host\share` reaches the network.
    let spelled = paths::tidy(&whole);
    if !spelled.starts_with(paths::tidy(&start)) && !spelled.starts_with(&real_start) {
        refusal("this path leads")
    } else if !follow_links(&whole).starts_with(&real_start) {
        refusal("a link on this path leads")
    } else {
        Ok(folder.join(path))
    }
}

/// Resolves the links in as much of an absolute path as exists.
fn follow_links(path: &Path) -> PathBuf {
    if let Ok(real) = platform::canonical(path) {
        return real;
    }
    // From the top down, so that the work ends where the folders do, however long the path is.
    let (mut real, mut parts) = (PathBuf::new(), path.components());
    while let Some(part) = parts.next() {
        real.push(part);
        match platform::canonical(&real) {
            Ok(further) if real.has_root() => real = further,
            Err(_) if real.has_root() => return paths::tidy(&real.join(parts.as_path())),
            // A drive's letter alone stands for the working directory on that drive.
            _ => {}
        }
    }
    real
}
