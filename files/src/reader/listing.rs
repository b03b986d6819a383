use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::{Files, Store};
use crate::metadata::FileKind;
use crate::{Error, Result, nearest, paths, platform};

impl Files {
    /// The files in a folder and in all folders under it, each as `folder` joined with the rest of its path.
    ///
    /// They are sorted as people count, so `run2` comes before `run10`. Names that start with a dot are left out.
    /// The folders join the [list](Files::list).
    pub fn under(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let folder = folder.as_ref();
        let mut found = match &*self.store {
            Store::Disk | Store::Folder(_) => self.walk(folder)?,
            Store::Embedded(files) => {
                let start = paths::tidy(folder);
                let inside = files.keys().filter_map(|path| path.strip_prefix(&start).ok());
                let inside = inside.filter(|rest| rest.file_name().is_some() && !rest.iter().any(is_hidden));
                let found: Vec<_> = inside.map(|rest| folder.join(rest)).collect();
                if found.is_empty() && start.file_name().is_some() {
                    let others = files.keys().filter_map(|path| path.parent()?.to_str());
                    return Err(no_folder(folder, &start.to_string_lossy(), others));
                }
                found
            }
        };
        found.sort_by_cached_key(|path| (path.iter().map(counting_order).collect::<Vec<_>>(), path.clone()));
        Ok(found)
    }

    fn walk(&self, start: &Path) -> Result<Vec<PathBuf>> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![start.to_owned()], BTreeSet::new());
        while let Some(folder) = pending.pop() {
            // A link may lead back to a folder above it.
            if !seen.insert(self.remember(&folder)?) {
                continue;
            }
            let on_disk = self.on_disk(&folder)?;
            let names = names_in(&on_disk).map_err(|error| match (error.kind(), folder.file_name()) {
                (io::ErrorKind::NotFound, Some(name)) => {
                    let beside = names_in(&on_disk.with_file_name(".")).unwrap_or_default();
                    no_folder(&folder, &name.to_string_lossy(), beside.iter().filter_map(|it| it.to_str()))
                }
                _ => Error::in_file(&folder, format!("cannot list it: {error}")),
            })?;
            for name in names.iter().filter(|name| !is_hidden(name.as_os_str())) {
                match platform::metadata(&on_disk.join(name)).map(|metadata| metadata.kind) {
                    Ok(FileKind::Folder) => pending.push(folder.join(name)),
                    Ok(FileKind::File) => found.push(folder.join(name)),
                    _ => {}
                }
            }
        }
        Ok(found)
    }
}

/// Sorted, so that the same one of two links to a folder is followed on every machine.
fn names_in(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    Ok(platform::names_in(folder)?.into_iter().map(PathBuf::from).collect())
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn no_folder<'a>(folder: &Path, name: &str, others: impl Iterator<Item = &'a str>) -> Error {
    let hint = nearest(name, others).map(|near| format!("; did you mean `{near}`?"));
    Error::in_file(folder, format!("no such folder{}", hint.unwrap_or_default()))
}

/// The name in lower case, with every number padded to one width.
fn counting_order(name: &OsStr) -> Vec<u8> {
    let name = name.to_string_lossy().to_lowercase();
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run.iter().all(u8::is_ascii_digit) {
            key.resize(key.len() + 20usize.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}
