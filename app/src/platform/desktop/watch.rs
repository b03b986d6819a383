//! Noticing that files were saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fmt, mem};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::files::Files;
use crate::{Error, Result};

/// A save is several steps, and is over when nothing has happened for this long.
const SETTLE: Duration = Duration::from_millis(50);

/// Tells when a file that something was loaded from has been saved, replaced, removed or created.
///
/// ```no_run
/// # use patchlight::{Watcher, prelude::*};
/// let (mut watcher, files) = (Watcher::new()?, Files::new());
/// let mut audio = Audio::start(Patch::load(&files, "song.toml")?)?;
/// watcher.watch(&files)?;
///
/// // Once a frame:
/// if watcher.changed() {
///     if let Err(error) = audio.reload() {
///         eprintln!("{error}");
///     }
///     watcher.watch(&files)?;
/// }
/// # Ok::<(), Error>(())
/// ```
pub struct Watcher {
    system: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// From a path as events spell it, to the ways in which [`Files`] has spelled it.
    files: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// Folders are watched, since many editors save by putting a new file in the old one's place.
    folders: BTreeSet<PathBuf>,
    /// What has changed and is not yet reported, as [`Files`] spells it.
    changes: BTreeSet<PathBuf>,
    last_change: Option<Instant>,
}

impl Watcher {
    /// A watcher of nothing yet.
    pub fn new() -> Result<Self> {
        let (report, events) = mpsc::channel();
        let system = notify::recommended_watcher(report).map_err(|error| Error::Watch(error.to_string()))?;
        let (files, folders, changes) = Default::default();
        Ok(Self { system, events, files, folders, changes, last_change: None })
    }

    /// Watches all that `files` was asked for, found or not, and nothing else. Call it after each load, good or bad.
    ///
    /// A save that came between the load and this call counts as a change.
    pub fn watch(&mut self, files: &Files) -> Result<()> {
        let known: BTreeSet<_> = self.files.values().flatten().cloned().collect();
        let outcome = self.watch_only(files.list());
        self.mark(files.stale().into_iter().filter(|file| !known.contains(file)));
        outcome
    }

    /// Whether a file has changed since this last said so, and has since been left alone for 50 ms. It never waits.
    pub fn changed(&mut self) -> bool {
        !self.take_changes().is_empty()
    }

    pub(crate) fn watch_only(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let before = mem::take(&mut self.folders);
        self.files.clear();
        let outcome = self.watch_too(paths);
        for folder in before.difference(&self.folders) {
            // One that was removed is not watched any more.
            self.system.unwatch(folder).ok();
        }
        outcome
    }

    /// A path that is a folder changes with each of its entries.
    pub(crate) fn watch_too(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let mut folders = BTreeSet::new();
        for path in paths {
            let Some((folder, file)) = locate(&path) else { continue };
            folders.insert(folder);
            folders.extend(file.is_dir().then(|| file.clone()));
            self.files.entry(file).or_default().insert(path);
        }
        // Also those that are watched already, since one may have been removed and made anew.
        let refusals =
            folders.iter().filter_map(|folder| self.system.watch(folder, RecursiveMode::NonRecursive).err());
        let refusal = refusals.reduce(|first, _| first);
        self.folders.extend(folders);
        refusal.map_or(Ok(()), |error| Err(Error::Watch(error.to_string())))
    }

    /// Counts these as changed just now.
    pub(crate) fn mark(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            self.changes.insert(path);
            self.last_change = Some(Instant::now());
        }
    }

    /// What has changed, once all is quiet.
    pub(crate) fn take_changes(&mut self) -> BTreeSet<PathBuf> {
        let events = self.events.try_iter().flatten().filter(|event| !event.kind.is_access());
        let mut touched = Vec::new();
        for event in events {
            if event.need_rescan() {
                touched.extend(self.files.values().flatten().cloned());
            }
            touched.extend(event.paths.iter().flat_map(|path| self.touched_by(path)).cloned());
        }
        self.mark(touched);
        match self.last_change.take_if(|time| time.elapsed() >= SETTLE) {
            Some(_) => mem::take(&mut self.changes),
            None => BTreeSet::new(),
        }
    }

    /// The path itself, all that lies under it, and the folder that holds it.
    fn touched_by(&self, path: &PathBuf) -> impl Iterator<Item = &PathBuf> {
        let under = self.files.range::<PathBuf, _>(path..).take_while(move |file| file.0.starts_with(path));
        under.map(|file| file.1).chain(path.parent().and_then(|folder| self.files.get(folder))).flatten()
    }
}

/// The nearest folder above a file that exists, and the file, both spelled as events spell them.
fn locate(file: &Path) -> Option<(PathBuf, PathBuf)> {
    let file = path::absolute(file).ok()?;
    let above = file.ancestors().skip(1).find(|folder| folder.is_dir())?;
    let folder = above.canonicalize().ok()?;
    let file = folder.join(file.strip_prefix(above).ok()?);
    Some((folder, file))
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Watcher").field(&self.files.keys()).finish()
    }
}
