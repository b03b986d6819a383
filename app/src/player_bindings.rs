//! The bindings that the player has chosen, which every layer follows.

use std::path::PathBuf;

use crate::files::{Files, Table, Text};
use crate::input::{Bindings, Input};
use crate::{Config, Result, files};

const FILE: &str = "bindings.toml";

#[derive(Default)]
pub(crate) struct PlayerBindings {
    chosen: Bindings,
    /// A replay has none, so that it neither follows nor changes the player's file.
    path: Option<PathBuf>,
    /// The file as it was at the start, for a recording.
    pub text: Option<String>,
    /// Some layers have not taken them yet.
    pub are_new: bool,
}

impl PlayerBindings {
    /// Reads the file beside the config. One that is broken is logged, and is never overwritten.
    pub fn load(config: &Config) -> Self {
        let path = config.folder().map(|folder| folder.join(FILE));
        let read = |path: &PathBuf| Self::parse(&Files::new().read_text(path)?);
        let report = |error: &files::Error| tracing::error!("{error}\n  the game's own bindings are used");
        let found =
            path.as_ref().filter(|path| path.exists()).and_then(|path| read(path).inspect_err(report).ok());
        Self { path, ..found.unwrap_or_default() }
    }

    pub fn recorded(text: &str) -> Result<Self> {
        Ok(Self::parse(&Text::new("the recording's bindings", text))?)
    }

    pub fn keep(&mut self, input: &Input) -> Result<()> {
        input.store_overrides(&mut self.chosen);
        self.are_new = true;
        Ok(self.path.iter().try_for_each(|path| input.save_overrides(path))?)
    }

    pub fn apply_to(&self, input: &mut Input) {
        input.apply_overrides(&self.chosen).unwrap_or_else(|error| tracing::error!("{error}"));
    }

    fn parse(text: &Text) -> files::Result<Self> {
        let chosen = Bindings::from_table(&Table::parse(text)?)?;
        Ok(Self { chosen, text: Some(text.as_str().into()), ..Self::default() })
    }
}
