use indexmap::IndexMap;
use patchlight_files::Files;

use crate::{Error, FilePath, Result};

/// What was made of each file, good or bad, so that nothing is read twice until it changes.
pub(crate) struct Cache<T> {
    entries: IndexMap<FilePath, (Files, Result<T>), foldhash::fast::RandomState>,
    load: fn(&Files, &FilePath) -> Result<T>,
}

impl<T> Cache<T> {
    pub fn new(load: fn(&Files, &FilePath) -> Result<T>) -> Self {
        Self { entries: IndexMap::default(), load }
    }

    pub fn get(&mut self, files: &Files, path: &FilePath) -> Result<&T> {
        let index = self.entries.get_index_of(path).unwrap_or_else(|| {
            self.entries.insert_full(path.clone(), read(files, |own| (self.load)(own, path))).0
        });
        self.entries[index].1.as_ref().map_err(Error::clone)
    }

    /// Only if it is loaded already.
    #[cfg(feature = "maps")]
    pub fn peek(&self, path: &FilePath) -> Option<&T> {
        self.entries.get(path)?.1.as_ref().ok()
    }

    /// Loads again what has changed. What fails keeps its last good value.
    pub fn refresh(&mut self, files: &Files) -> Vec<Error> {
        let mut errors = Vec::new();
        for (path, (own, value)) in self.entries.iter_mut().filter(|(_, (own, _))| !own.stale().is_empty()) {
            let fresh;
            (*own, fresh) = read(files, |own| (self.load)(own, path));
            errors.extend(fresh.as_ref().err().cloned());
            if fresh.is_ok() || value.is_err() {
                *value = fresh;
            }
        }
        errors
    }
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
