//! File names such as `frames/%04d.png`.

use std::path::{Path, PathBuf};

pub struct Numbering {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Numbering {
    /// Unless the file's name has no `%d`, `%Nd` or `%0Nd`. Any other `%` stays as it is.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let digits = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
            Some(Self {
                folder: path.parent()?.into(),
                before: name[..at].into(),
                digits,
                after: after.into(),
            })
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, index: u32) -> PathBuf {
        let Self { folder, before, digits, after } = self;
        folder.join(format!("{before}{index:0digits$}{after}"))
    }
}
