use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::Result;
use crate::files::Files;

/// Tells when a file has been saved. The files of a page never are.
#[derive(Debug)]
#[non_exhaustive]
pub struct Watcher;

impl Watcher {
    /// A watcher of nothing.
    pub fn new() -> Result<Self> {
        Ok(Self)
    }

    /// Does nothing here.
    pub fn watch(&mut self, _: &Files) -> Result<()> {
        Ok(())
    }

    /// It is `false` here.
    pub fn changed(&mut self) -> bool {
        false
    }

    pub(crate) fn watch_only(&mut self, _: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        Ok(())
    }

    pub(crate) fn watch_too(&mut self, _: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        Ok(())
    }

    pub(crate) fn mark(&mut self, _: impl IntoIterator<Item = PathBuf>) {}

    pub(crate) fn take_changes(&mut self) -> BTreeSet<PathBuf> {
        BTreeSet::new()
    }
}
