mod lists;
mod read;
mod write;

use std::path::Path;

use patchlight_files::{Files, Location};

use crate::{Axis, Chord, Player, Result};

/// The content of a bindings file. [`Input::bind_all`] takes it as defaults, and [`Input::apply_overrides`] as choices.
///
/// ```toml
/// kind = "input"
///
/// [actions]
/// save = ["Ctrl+S"]
/// dash = [{ chord = "D D", within_ms = 200 }]
///
/// [axes]
/// walk = ["WASD", { axis = "LeftStick", dead_zone = 0.2 }]
///
/// [players.2.actions]
/// jump = ["Enter", "PadSouth"]
/// ```
///
/// [`Input::bind_all`]: crate::Input::bind_all
/// [`Input::apply_overrides`]: crate::Input::apply_overrides
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    pub(crate) entries: Vec<Entry>,
    /// The action that the directions follow, for anyone and for each player that has one.
    pub(crate) directions: Vec<(Option<Player>, String)>,
}

/// One line of `[actions]` or `[axes]`.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) player: Option<Player>,
    pub(crate) name: String,
    pub(crate) location: Option<Location>,
    pub(crate) list: List,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum List {
    Chords(Vec<Chord>),
    Axes(Vec<Axis>),
}

impl Bindings {
    /// Reads a bindings file. An error names its line and column.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        Self::from_table(&files.read_toml(path)?)
    }

    /// Writes these bindings into a file, whole or not at all. Its comments and its other actions stay.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or is there and is wrong. It is left as it was then.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.merge_into(path.as_ref(), &[])
    }
}

impl List {
    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Chords(chords) => chords.is_empty(),
            Self::Axes(axes) => axes.is_empty(),
        }
    }

    /// The table of the file that it stands in.
    fn section(&self) -> &'static str {
        match self {
            Self::Chords(_) => "actions",
            Self::Axes(_) => "axes",
        }
    }
}
