//! Files on a disk.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempPath;

use crate::metadata::{FileKind, Metadata};
use crate::{OpenFile, Saving};

/// A temporary file is named by these, as in `.saving-aB3xYz`.
const PREFIX: &str = ".saving-";
const RANDOM_LETTERS: usize = 6;

/// This bounds the time of a save in a folder with very many files.
const MOST_NAMES_SEARCHED: usize = 10_000;

/// The waits between tries at a rename, in milliseconds.
const RENAME_PAUSES: [u64; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];

pub(crate) fn metadata(path: &Path) -> io::Result<Metadata> {
    let metadata = fs::metadata(path)?;
    let kind = match metadata.file_type() {
        kind if kind.is_file() => FileKind::File,
        kind if kind.is_dir() => FileKind::Folder,
        _ => FileKind::Device,
    };
    Ok(Metadata { kind, size: metadata.len(), modified: metadata.modified().ok() })
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
}

pub(crate) fn open(path: &Path) -> io::Result<Box<dyn OpenFile>> {
    Ok(Box::new(File::open(path)?))
}

pub(crate) fn names_in(folder: &Path) -> io::Result<Vec<OsString>> {
    fs::read_dir(folder.join("."))?.map(|entry| Ok(entry?.file_name())).collect()
}

/// With every link resolved.
pub(crate) fn canonical(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path)
}

pub(crate) fn absolute(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(path)
}

pub(crate) fn make_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

pub(crate) fn now() -> SystemTime {
    SystemTime::now()
}

pub(crate) fn print_error(line: &str) {
    eprintln!("{line}");
}

pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut Saving<'_>) -> io::Result<()>) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("a folder or a device has that name"));
    }
    let folder = path.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| io::Error::other("its folder does not exist"))?;
    delete_abandoned(folder);
    let temporary =
        tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_LETTERS).make_in(folder, create_locked)?;
    // Before the content, which may be private.
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    Saving::fill(&mut temporary.as_file(), write)?;
    temporary.as_file().sync_all()?;
    let (locked, temporary) = temporary.into_parts();
    rename(temporary, &path)?;
    // On Windows the lock keeps readers out too.
    drop(locked);
    sync_folder(folder)
}

/// Windows refuses while another program has either file open, as virus scanners and indexers briefly do.
fn rename(mut temporary: TempPath, path: &Path) -> io::Result<()> {
    // Access denied, a sharing violation and a lock violation.
    let is_held = |error: &io::Error| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33));
    for pause in RENAME_PAUSES {
        match temporary.persist(path) {
            Err(failure) if is_held(&failure.error) => temporary = failure.path,
            outcome => return Ok(outcome?),
        }
        std::thread::sleep(Duration::from_millis(pause));
    }
    Ok(temporary.persist(path)?)
}

/// The lock lasts as long as the process has the file open, which tells a save in progress from an abandoned one.
fn create_locked(path: &Path) -> io::Result<File> {
    // Created by `File`, so that it gets the usual permissions and not those of a private temporary file.
    let file = File::create_new(path)?;
    // Where the file system has no locks, nothing is taken for abandoned either.
    file.lock().ok();
    // Another save may have deleted it just before it was locked. This error makes `tempfile` try another name.
    if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
}

fn delete_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_NAMES_SEARCHED) {
        let name = entry.file_name();
        let letters = name.as_encoded_bytes().strip_prefix(PREFIX.as_bytes()).unwrap_or_default();
        if letters.len() == RANDOM_LETTERS
            && letters.iter().all(u8::is_ascii_alphanumeric)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// A rename outlasts a loss of power only once its folder is on disk.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Windows and some file systems have no such call.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => Ok(()),
        outcome => outcome,
    }
}
