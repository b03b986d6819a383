mod changes;
mod lists;
mod read;
mod write;

use std::borrow::Cow;
use std::path::Path;

pub use changes::Changes;
use patchlight_files::{Files, Location};

use crate::action::types_agree;
use crate::{Axis, Chord, Error, Input, Player, Result};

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
    /// The type of the action that it was chosen for, if that is known.
    pub(crate) type_name: Option<Cow<'static, str>>,
    /// Whether a file lists it under that type, as it does only where two types have an action of this name.
    pub(crate) is_under_type: bool,
    pub(crate) location: Option<Location>,
    pub(crate) list: List,
    /// The defaults that a player's choice was made in place of. With none, it takes the place of all.
    pub(crate) replaced: Option<List>,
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

    /// An error for each name that differs from that of an action of `input` only by capitals and underscores.
    ///
    /// Other unknown names may be another context's.
    #[doc(hidden)]
    pub fn misspelled(&self, input: &Input) -> impl Iterator<Item = Error> {
        let fold = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
        self.entries.iter().filter_map(move |Entry { player, name, location, .. }| {
            let controls = player.map_or(&**input, |player| input.player(player));
            let twin = controls.actions().find(|known| !controls.knows(name) && fold(known) == fold(name))?;
            let error = Error::new(format!("unknown action `{name}`; did you mean `{twin}`?"));
            Some(location.iter().fold(error, Error::or_at))
        })
    }
}

impl Entry {
    /// Whether both are about the chords, or both about the axes, of one action.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.player, self.list.section(), &self.name) == (other.player, other.list.section(), &other.name)
            && self.is_for_type(other.type_name.as_deref())
    }

    pub(crate) fn is_for_type(&self, type_name: Option<&str>) -> bool {
        types_agree(self.type_name.as_deref(), type_name)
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
