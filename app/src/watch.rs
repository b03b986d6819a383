//! Noticing that files were saved.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::files::Files;
use crate::{Error, Result};

/// A save is several steps, and is over when nothing has happened for this long.
const SETTLE: Duration = Duration::from_millis(50);

/// A file's time of change comes from a coarse clock, and may be this much early.
const CLOCK_SLACK: Duration = Duration::from_millis(20);

/// Tells when a file that something was loaded from has been saved, replaced, removed or created.
///
/// ```no_run
/// # use patchlight::{Watcher, audio::Library, prelude::*};
/// let (mut watcher, files) = (Watcher::new()?, Files::new());
/// let mut audio = Audio::start(Library::new().load(&files, "song.toml")?)?;
/// watcher.watch(&files)?;
///
/// // Once a frame:
/// if watcher.changed() {
///     if let Err(error) = Library::new().load(&files, "song.toml").and_then(|patch| audio.replace(patch)) {
///         eprintln!("{error}");
///     }
///     watcher.watch(&files)?;
/// }
/// # Ok::<(), Error>(())
/// ```
pub struct Watcher {
    system: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    files: BTreeSet<PathBuf>,
    /// Folders are watched, since many editors save by putting a new file in the old one's place.
    folders: BTreeSet<PathBuf>,
    /// The files were read after this.
    loaded: SystemTime,
    last_change: Option<Instant>,
}

impl Watcher {
    /// A watcher of nothing yet. Make it before loading, so that it sees a save that comes in between.
    pub fn new() -> Result<Self> {
        let (report, events) = mpsc::channel();
        let system = notify::recommended_watcher(report).map_err(|error| Error::Watch(error.to_string()))?;
        let (files, folders) = Default::default();
        Ok(Self { system, events, files, folders, loaded: SystemTime::now(), last_change: None })
    }

    /// Watches all that `files` was asked for, found or not, and nothing else. Call it after each load, good or bad.
    pub fn watch(&mut self, files: &Files) -> Result<()> {
        let (folders, files): (BTreeSet<_>, BTreeSet<_>) =
            files.list().iter().filter_map(|file| locate(file)).unzip();
        for folder in self.folders.difference(&folders) {
            // One that was removed is not watched any more.
            self.system.unwatch(folder).ok();
        }
        // All of them, since one may have been removed and made anew.
        let refusals =
            folders.iter().filter_map(|folder| self.system.watch(folder, RecursiveMode::NonRecursive).err());
        let refusal = refusals.reduce(|first, _| first);

        let since_loading = self.loaded - CLOCK_SLACK..=SystemTime::now();
        let saved = |file: &PathBuf| file.metadata().and_then(|metadata| metadata.modified()).ok();
        if files.difference(&self.files).filter_map(saved).any(|time| since_loading.contains(&time)) {
            self.last_change = Some(Instant::now());
        }
        (self.files, self.folders) = (files, folders);
        refusal.map_or(Ok(()), |error| Err(Error::Watch(error.to_string())))
    }

    /// Whether a file has changed since this last said so, and has since been left alone for 50 ms. It never waits.
    pub fn changed(&mut self) -> bool {
        let is_ours = |path: &PathBuf| self.files.iter().any(|file| file.starts_with(path));
        for event in self.events.try_iter().flatten() {
            if event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(is_ours) {
                self.last_change = Some(Instant::now());
            }
        }
        let is_settled = self.last_change.take_if(|time| time.elapsed() >= SETTLE).is_some();
        if is_settled {
            self.loaded = SystemTime::now();
        }
        is_settled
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
        f.debug_tuple("Watcher").field(&self.files).finish()
    }
}
