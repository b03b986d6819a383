mod confinement;
mod listing;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

use crate::metadata::{FileKind, Metadata};
use crate::{Error, Result, Table, Text, nearest, paths, platform};

/// Where files come from: a folder, or bytes built into the program.
///
/// It remembers every path that was asked for, so that a caller can watch them. Clones share that list.
#[derive(Clone)]
pub struct Files {
    store: Arc<Store>,
    /// Each with how it was on disk just before it was last read.
    asked: Arc<Mutex<BTreeMap<PathBuf, Option<Metadata>>>>,
    /// What is read in place of one file.
    draft: Option<(PathBuf, Content)>,
}

enum Store {
    /// Any file on disk, from the working directory.
    Disk,
    /// Only the files under this folder.
    Folder(PathBuf),
    Embedded(BTreeMap<PathBuf, Content>),
}

#[derive(Clone)]
struct Content(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for Content {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

/// A file that is read a part at a time: see [`Files::open`].
pub trait OpenFile: io::Read + io::Seek + Send + Sync {}

impl<T: io::Read + io::Seek + Send + Sync> OpenFile for T {}

impl Files {
    /// The largest file that is read whole, in bytes.
    pub const SIZE_LIMIT: u64 = 1 << 30;

    /// The largest text file, in bytes.
    pub const TEXT_SIZE_LIMIT: u64 = 64 << 20;

    /// Any file on disk, with relative paths starting at the working directory.
    ///
    /// This is for tools that work on their user's own files. A game should take a [folder](Self::folder).
    pub fn new() -> Self {
        Self::of(Store::Disk)
    }

    /// The files under `folder`, where relative paths start.
    ///
    /// A path that leads out of it is refused, be it by `..`, an absolute path or a link. So a save or a mod that
    /// came from a stranger can neither read nor run the player's other files.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self::of(Store::Folder(folder.into()))
    }

    /// Files in memory, as pairs of a path and its content. Nothing is read from disk.
    pub fn embedded<P, C>(files: impl IntoIterator<Item = (P, C)>) -> Self
    where
        P: AsRef<Path>,
        C: AsRef<[u8]> + Send + Sync + 'static,
    {
        let files =
            files.into_iter().map(|(path, content)| (paths::tidy(path.as_ref()), Content(Arc::new(content))));
        Self::of(Store::Embedded(files.collect()))
    }

    fn of(store: Store) -> Self {
        Self { store: Arc::new(store), asked: Arc::default(), draft: None }
    }

    /// The same files, with a list of their own of what was asked for.
    #[must_use]
    pub fn fork(&self) -> Self {
        Self { asked: Arc::default(), ..self.clone() }
    }

    /// The same files, but for one that is [read](Self::read) as `text`. An editor tries an unsaved change so.
    #[must_use]
    pub fn with_draft(&self, path: impl AsRef<Path>, text: &str) -> Self {
        Self { draft: Some((self.identify(path), Content(Arc::new(text.to_owned())))), ..self.clone() }
    }

    /// The folder that relative paths start at. Embedded files have none.
    pub fn root(&self) -> Option<&Path> {
        match &*self.store {
            Store::Disk => Some(Path::new("")),
            Store::Folder(folder) => Some(folder),
            Store::Embedded(_) => None,
        }
    }

    /// Whether a path means the same file to both.
    pub fn reads_as(&self, other: &Self) -> bool {
        let is_same_store = match (&*self.store, &*other.store) {
            (Store::Disk, Store::Disk) => true,
            (Store::Folder(one), Store::Folder(other)) => one == other,
            _ => Arc::ptr_eq(&self.store, &other.store),
        };
        is_same_store && self.draft.is_none() && other.draft.is_none()
    }

    /// Whether the two have one [list](Self::list), as clones do and [forks](Self::fork) do not.
    pub fn shares_list_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.asked, &other.asked)
    }

    /// Whether there is nothing at this path. A file that is there and cannot be read is not missing.
    pub fn is_missing(&self, path: impl AsRef<Path>) -> bool {
        let is_absent = |error: io::Error| error.kind() == io::ErrorKind::NotFound;
        match &*self.store {
            Store::Embedded(files) => !files.contains_key(&paths::tidy(path.as_ref())),
            _ => self.on_disk(path).is_ok_and(|path| platform::metadata(&path).is_err_and(is_absent)),
        }
    }

    /// Reads a whole file.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Cow<'_, [u8]>> {
        self.read_within(path.as_ref(), Self::SIZE_LIMIT)
    }

    /// Opens a file of any size, to read it a part at a time.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Box<dyn OpenFile>> {
        let (path, identity) = (path.as_ref(), self.remember(path.as_ref())?);
        match &*self.store {
            Store::Disk | Store::Folder(_) => from_disk(&self.on_disk(path)?, u64::MAX, platform::open),
            Store::Embedded(files) => match files.get(&identity) {
                Some(content) => Ok(Box::new(io::Cursor::new(content.clone())) as _),
                None => Err(not_found(&identity, files.keys().map(|path| path.display().to_string()))),
            },
        }
        .map_err(|message| Error::in_file(path, message))
    }

    /// Reads text with any line ends: UTF-8, or UTF-16 with a byte order mark.
    pub fn read_text(&self, path: impl AsRef<Path>) -> Result<Text> {
        Text::decode(path.as_ref(), &self.read_within(path.as_ref(), Self::TEXT_SIZE_LIMIT)?)
    }

    /// Reads a TOML file, keeping the place of every key and value.
    pub fn read_toml(&self, path: impl AsRef<Path>) -> Result<Table> {
        Table::parse(&self.read_text(path)?)
    }

    /// One spelling for all the paths that lead to the same file, links included.
    pub fn identify(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        self.identity(path).unwrap_or_else(|_| paths::tidy(&self.root().unwrap_or(Path::new("")).join(path)))
    }

    /// The same, or an error for a path that leads out of the folder.
    fn identity(&self, path: &Path) -> Result<PathBuf> {
        if self.root().is_none() {
            return Ok(paths::tidy(path));
        }
        let path = self.on_disk(path)?;
        Ok(platform::canonical(&path).unwrap_or_else(|_| paths::tidy(&path)))
    }

    /// Every file that was asked for so far, found or not, as [`Files::identify`] spells it.
    pub fn list(&self) -> Vec<PathBuf> {
        self.asked().keys().cloned().collect()
    }

    /// How long that list is. It only grows.
    pub fn listed(&self) -> usize {
        self.asked().len()
    }

    /// Those of the [list](Files::list) that have appeared, gone, or got another size or time since they were read.
    pub fn stale(&self) -> Vec<PathBuf> {
        let asked = self.asked().clone().into_iter();
        asked.filter(|(path, then)| self.stamp(path) != *then).map(|(path, _)| path).collect()
    }

    fn remember(&self, path: &Path) -> Result<PathBuf> {
        let identity = self.identity(path)?;
        let stamp = self.stamp(&identity);
        self.asked().insert(identity.clone(), stamp);
        Ok(identity)
    }

    fn stamp(&self, identity: &Path) -> Option<Metadata> {
        self.root().and_then(|_| platform::metadata(identity).ok())
    }

    fn asked(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<Metadata>>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_within(&self, path: &Path, limit: u64) -> Result<Cow<'_, [u8]>> {
        let identity = self.remember(path)?;
        if let Some((_, content)) = self.draft.as_ref().filter(|draft| draft.0 == identity) {
            return Ok(Cow::Borrowed(content.as_ref()));
        }
        match &*self.store {
            Store::Disk | Store::Folder(_) => {
                from_disk(&self.on_disk(path)?, limit, platform::read).map(Cow::Owned)
            }
            Store::Embedded(files) => match files.get(&identity) {
                Some(content) => Ok(Cow::Borrowed(content.as_ref())),
                None => Err(not_found(&identity, files.keys().map(|path| path.display().to_string()))),
            },
        }
        .map_err(|message| Error::in_file(path, message))
    }
}

fn from_disk<T>(path: &Path, limit: u64, take: impl FnOnce(&Path) -> io::Result<T>) -> Result<T, String> {
    let explain = |error: io::Error| match (error.kind(), path.file_name()) {
        (io::ErrorKind::NotFound, _) if path.is_symlink() => {
            "it is a link to a file that is not there".into()
        }
        (io::ErrorKind::NotFound, Some(name)) => {
            let beside = platform::names_in(&path.with_file_name(".")).unwrap_or_default();
            not_found(name.as_ref(), beside.into_iter().filter_map(|name| name.into_string().ok()))
        }
        _ => format!("cannot read it: {error}"),
    };
    // Asked before opening, because opening a pipe would wait for a writer.
    let Metadata { kind, size, .. } = platform::metadata(path).map_err(explain)?;
    match kind {
        FileKind::Folder => Err("this is a folder, not a file".into()),
        FileKind::Device => Err("this is a device or a pipe, not a file".into()),
        FileKind::File if size > limit => {
            Err(format!("it has {size} bytes, and the limit is {} MiB", limit >> 20))
        }
        FileKind::File => take(path).map_err(explain),
    }
}

fn not_found(name: &Path, others: impl Iterator<Item = String>) -> String {
    match nearest(&name.to_string_lossy(), others) {
        Some(near) => format!("no such file; did you mean `{near}`?"),
        None => "no such file".into(),
    }
}

impl Default for Files {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.store {
            Store::Disk => f.write_str("Files"),
            Store::Folder(folder) => f.debug_tuple("Files").field(folder).finish(),
            Store::Embedded(files) => f.debug_tuple("Files").field(&files.keys()).finish(),
        }
    }
}
