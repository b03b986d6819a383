use std::path::Path;
use std::time::SystemTime;

/// Enough about a file on disk to tell that it was saved, without reading it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { size: metadata.len(), modified: metadata.modified().ok() })
    }
}
