//! Files in a browser: those that the page has fetched, and over them those in its storage.

use std::ffi::OsString;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::metadata::{FileKind, Metadata};
use crate::{OpenFile, Saving, paths};

mod storage {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(module = "/src/platform/storage.js")]
    extern "C" {
        #[wasm_bindgen(js_name = sizeAndTime)]
        pub fn size_and_time(path: &str) -> Option<Vec<f64>>;
        #[wasm_bindgen(js_name = readFile)]
        pub fn read(path: &str) -> Option<Vec<u8>>;
        #[wasm_bindgen(js_name = namesIn)]
        pub fn names_in(folder: &str) -> Vec<String>;
        /// Gives the reason if it is refused.
        #[wasm_bindgen(js_name = writeFile)]
        pub fn write(path: &str, bytes: &[u8]) -> Option<String>;
        #[wasm_bindgen(js_name = removeFile)]
        pub fn remove(path: &str) -> bool;
    }

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = Date)]
        pub fn now() -> f64;
        #[wasm_bindgen(js_namespace = console)]
        pub fn warn(line: &str);
    }
}

/// From the root, with no slash at either end.
fn key(path: &Path) -> String {
    paths::tidy(path).to_string_lossy().trim_matches('/').into()
}

fn time(milliseconds: f64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds as u64)
}

pub(crate) fn metadata(path: &Path) -> io::Result<Metadata> {
    match storage::size_and_time(&key(path)).as_deref() {
        Some(&[size, modified]) => {
            Ok(Metadata { kind: FileKind::File, size: size as u64, modified: Some(time(modified)) })
        }
        _ => names_in(path).map(|_| Metadata { kind: FileKind::Folder, size: 0, modified: None }),
    }
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    storage::read(&key(path)).ok_or(io::ErrorKind::NotFound.into())
}

pub(crate) fn open(path: &Path) -> io::Result<Box<dyn OpenFile>> {
    Ok(Box::new(Cursor::new(read(path)?)))
}

/// A folder is there for as long as it holds a file.
pub(crate) fn names_in(folder: &Path) -> io::Result<Vec<OsString>> {
    match storage::names_in(&key(folder)) {
        names if names.is_empty() => Err(io::ErrorKind::NotFound.into()),
        names => Ok(names.into_iter().map(OsString::from).collect()),
    }
}

/// There are no links.
pub(crate) fn canonical(path: &Path) -> io::Result<PathBuf> {
    absolute(path).map(|path| paths::tidy(&path))
}

pub(crate) fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(Path::new("/").join(path))
}

pub(crate) fn make_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    storage::remove(&key(path)).then_some(()).ok_or_else(|| io::Error::other("it is a part of the page"))
}

pub(crate) fn now() -> SystemTime {
    time(storage::now())
}

pub(crate) fn print_error(line: &str) {
    storage::warn(line);
}

pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut Saving<'_>) -> io::Result<()>) -> io::Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    Saving::fill(&mut bytes, write)?;
    storage::write(&key(path), bytes.get_ref()).map_or(Ok(()), |why| Err(io::Error::other(why)))
}
