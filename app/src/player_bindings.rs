//! The bindings that the player has chosen, which every layer follows.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::files::{Files, Table, Text};
use crate::input::{Bindings, Changes, Input};
use crate::{Config, Result, files};

const FILE: &str = "bindings.toml";

/// The bindings that the player has chosen: [`cx.bindings`](crate::Context::bindings).
#[derive(Debug, Default)]
pub struct PlayerBindings {
    chosen: Bindings,
    /// A replay has none, so that it neither follows nor changes the player's file.
    path: Option<PathBuf>,
    /// The file as it was at the start, for a recording.
    pub(crate) text: Option<String>,
    /// What has been kept, and the layers have not taken yet.
    changes: Vec<Changes>,
    /// The types that the layers have given each name of an action.
    types: HashMap<String, HashSet<&'static str>>,
    /// The warnings about the file that have been logged.
    warned: HashSet<String>,
}

impl PlayerBindings {
    /// Reads the file beside the config. One that is broken is logged, and is never overwritten.
    pub(crate) fn load(config: &Config) -> Self {
        let path = config.folder().map(|folder| folder.join(FILE));
        let read = |path: &PathBuf| Self::parse(&Files::new().read_text(path)?);
        let report =
            |error: &files::Error| crate::logs::error!("{error}\n  the game's own bindings are used");
        let found = path
            .as_ref()
            .filter(|path| !Files::new().is_missing(path))
            .and_then(|path| read(path).inspect_err(report).ok());
        Self { path, ..found.unwrap_or_default() }
    }

    pub(crate) fn recorded(text: &str) -> Result<Self> {
        Ok(Self::parse(&Text::new("the recording's bindings", text))?)
    }

    /// Makes what was [rebound](crate::input::Controls::rebind) in a layer the player's choice for the whole game.
    ///
    /// Every layer with an action of the same name follows it, now and in later runs: it is saved as `bindings.toml`,
    /// beside the config. If saving fails, it still holds for this run.
    pub fn keep(&mut self, input: &Input) -> Result<()> {
        self.changes.push(self.chosen.store_overrides(input));
        let is_ambiguous = |name: &str| self.types.get(name).is_some_and(|types| types.len() > 1);
        Ok(self.path.iter().try_for_each(|path| input.save_overrides_with(path, is_ambiguous))?)
    }

    /// Gives the layers what has been kept since the last time, and leaves their other bindings alone.
    pub(crate) fn spread<'a>(&mut self, inputs: impl Iterator<Item = &'a mut Input>) {
        let changes = std::mem::take(&mut self.changes);
        inputs.for_each(|input| changes.iter().for_each(|change| change.apply_to(input)));
    }

    /// If a layer has new actions, warns of misspellings of them in the file, and notes their types.
    pub(crate) fn review(&mut self, input: &mut Input) {
        let new = input.take_new_actions();
        if new.is_empty() {
            return;
        }
        for slip in self.chosen.misspelled(input).filter(|slip| slip.location().is_some()) {
            if self.warned.insert(slip.to_string()) {
                crate::logs::warn!("{slip}\n  that entry is skipped");
            }
        }
        for (name, new) in new.into_iter().filter_map(|(name, type_name)| Some((name, type_name?))) {
            self.types.entry(name).or_default().insert(new);
        }
    }

    /// For a layer that has bound nothing yet, so that no entry can be refused as misspelt.
    pub(crate) fn apply_to(&self, input: &mut Input) {
        input.apply_overrides(&self.chosen).unwrap_or_else(|error| crate::logs::error!("{error}"));
    }

    fn parse(text: &Text) -> files::Result<Self> {
        let chosen = Bindings::from_table(&Table::parse(text)?)?;
        Ok(Self { chosen, text: Some(text.as_str().into()), ..Self::default() })
    }
}
