use std::sync::Arc;

use indexmap::IndexMap;
use patchlight_files::Files;

use crate::{Error, FilePath, Result};

/// What was made of a file, good or bad, after all that was read for it.
pub(crate) type Made<T> = (Vec<Files>, Result<Arc<T>>);

/// What was made of each file, so that nothing is read twice until it changes.
pub(crate) struct Cache<T> {
    entries: IndexMap<FilePath, Made<T>, foldhash::fast::RandomState>,
    load: fn(&Files, &FilePath) -> Result<T>,
    /// A store that is shared with others, and may have read the file ahead. Without one, it is read here.
    #[expect(clippy::type_complexity)]
    pub store: Option<Box<dyn Fn(&FilePath) -> Made<T> + Send + Sync>>,
}

impl<T> Cache<T> {
    pub fn new(load: fn(&Files, &FilePath) -> Result<T>) -> Self {
        Self { entries: IndexMap::default(), load, store: None }
    }

    pub fn get(&mut self, files: &Files, path: &FilePath) -> Result<&Arc<T>> {
        let index = self.entries.get_index_of(path).unwrap_or_else(|| {
            // The store learns of a save only once its watcher has, and a world's `reload` may come sooner.
            let shared = self.store.as_ref().map(|store| store(path)).filter(|made| !is_stale(made));
            let made = shared.inspect(|(reads, _)| reads.iter().for_each(|own| note(files, own.list())));
            self.entries.insert_full(path.clone(), made.unwrap_or_else(|| make(files, path, self.load))).0
        });
        self.entries[index].1.as_ref().map_err(Error::clone)
    }

    /// Only if it is loaded already.
    #[cfg(feature = "maps")]
    pub fn peek(&self, path: &FilePath) -> Option<&Arc<T>> {
        self.entries.get(path)?.1.as_ref().ok()
    }

    /// Loads again what has changed. What fails keeps its last good value.
    pub fn refresh(&mut self, files: &Files) -> Vec<Error> {
        let mut errors = Vec::new();
        for (path, (reads, value)) in self.entries.iter_mut().filter(|(_, made)| is_stale(made)) {
            let fresh;
            (*reads, fresh) = make(files, path, self.load);
            errors.extend(fresh.as_ref().err().cloned());
            if fresh.is_ok() || value.is_err() {
                *value = fresh;
            }
        }
        errors
    }
}

fn make<T>(files: &Files, path: &FilePath, load: fn(&Files, &FilePath) -> Result<T>) -> Made<T> {
    let (own, value) = read(files, |own| load(own, path));
    (vec![own], value.map(Arc::new))
}

fn is_stale<T>((reads, _): &Made<T>) -> bool {
    reads.iter().any(|own| !own.stale().is_empty())
}

/// Gives `load` a list of its own of what it reads, and puts all of that on the list of `files` too.
pub(crate) fn read<T>(files: &Files, load: impl FnOnce(&Files) -> T) -> (Files, T) {
    let own = files.fork();
    let made = load(&own);
    note(files, own.list());
    (own, made)
}

/// Has `files` list these as they are now.
pub(crate) fn note(files: &Files, paths: Vec<std::path::PathBuf>) {
    paths.into_iter().for_each(|path| drop(files.open(path)));
}
