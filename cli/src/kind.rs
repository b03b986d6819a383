use std::path::Path;

use patchlight_files::{Files, Result};

/// What a Patchlight file says that it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Audio,
    Render,
    Input,
}

impl Kind {
    pub fn of(path: &Path) -> Result<Self> {
        let kinds = [("audio", Self::Audio), ("render", Self::Render), ("input", Self::Input)];
        Files::new().read_toml(path)?.require("kind")?.choice(&kinds)
    }
}
