//! Noticing that files were saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fmt, mem};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::files::Files;
use crate::{Error, Result};

/// A save is several steps, and is over when nothing has happened for this long.
const SETTLE: Duration = Duration::from_millis(50);

/// macOS gives a process about 20 watches, each of which can take in a whole tree. This many are for one watcher.
const MOST_TREES: Option<usize> = if cfg!(target_os = "macos") { Some(4) } else { None };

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
    /// What the system was asked to watch: those folders, or trees that hold them.
    watches: BTreeSet<PathBuf>,
    /// What has changed and is not yet reported, as [`Files`] spells it.
    changes: BTreeSet<PathBuf>,
    last_change: Option<Instant>,
}

impl Watcher {
    /// A watcher of nothing yet.
    pub fn new() -> Result<Self> {
        let (report, events) = mpsc::channel();
        let system = notify::recommended_watcher(report).map_err(|error| Error::Watch(error.to_string()))?;
        let (files, folders, watches, changes) = Default::default();
        Ok(Self { system, events, files, folders, watches, changes, last_change: None })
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
        self.files.clear();
        self.folders.clear();
        self.watch_too(paths)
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
        self.folders.extend(folders.iter().cloned());
        let (wanted, mode) = match MOST_TREES {
            Some(most) => (covering_trees(self.folders.clone(), most), RecursiveMode::Recursive),
            None => (self.folders.clone(), RecursiveMode::NonRecursive),
        };
        for folder in self.watches.difference(&wanted) {
            // One that was removed is not watched any more.
            self.system.unwatch(folder).ok();
        }
        // Also those that are watched already, since one may have been removed and made anew.
        let due = wanted.iter().filter(|&folder| folders.contains(folder) || !self.watches.contains(folder));
        let refusal = due.filter_map(|folder| self.system.watch(folder, mode).err()).reduce(|first, _| first);
        self.watches = wanted;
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
        let events = self.events.try_iter().flatten().filter(is_a_change);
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

fn is_a_change(event: &Event) -> bool {
    // Windows reports a save as a change of its folder too, which would count for every file under that.
    let is_echo =
        event.kind == EventKind::Modify(ModifyKind::Any) && event.paths.iter().all(|path| path.is_dir());
    event.need_rescan() || !(event.kind.is_access() || is_echo)
}

/// At most so many folders under which all of these lie, as deep as can be. Those on different drives stay apart.
fn covering_trees(mut folders: BTreeSet<PathBuf>, most: usize) -> BTreeSet<PathBuf> {
    loop {
        let is_outermost =
            |folder: &&PathBuf| !folder.ancestors().skip(1).any(|above| folders.contains(above));
        folders = folders.iter().filter(is_outermost).cloned().collect();
        let deepest = folders.iter().max_by_key(|folder| folder.components().count());
        match deepest.and_then(|folder| folder.parent()) {
            Some(parent) if folders.len() > most => _ = folders.insert(parent.into()),
            _ => return folders,
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_folders_are_covered_by_a_few_trees() {
        let levels = (0..50).map(|level| format!("/game/assets/levels/{level}"));
        let others = ["/game/assets/art", "/game/assets/art/hero", "/home/config"].map(String::from);
        let folders = BTreeSet::from_iter(levels.chain(others).map(PathBuf::from));
        let trees = |most| Vec::from_iter(covering_trees(folders.clone(), most));
        assert_eq!(trees(4), ["/game/assets/art", "/game/assets/levels", "/home/config"].map(PathBuf::from));
        assert_eq!(trees(2), ["/game/assets", "/home/config"].map(PathBuf::from));
    }

    #[test]
    fn a_folder_that_is_only_said_to_be_modified_changes_none_of_its_files() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut watcher) = (folder.path().join("art/hero.png"), Watcher::new().unwrap());
        std::fs::create_dir(folder.path().join("art")).unwrap();
        watcher.watch_too([path.clone()]).unwrap();
        let (report, events) = mpsc::channel();
        watcher.events = events;
        let (art, hero) = locate(&path).unwrap();
        for (modified, is_changed) in [(art, false), (hero, true)] {
            report.send(Ok(Event::new(EventKind::Modify(ModifyKind::Any)).add_path(modified))).unwrap();
            watcher.take_changes();
            assert_eq!(watcher.changes.contains(&path), is_changed);
        }
    }
}
