//! Saves, which are the difference between a world and the game's files.

mod components;
mod entities;
mod format1;
mod instances;
mod plan;
mod reading;
mod restoring;
mod systems;
mod writing;

use std::io::Write as _;
use std::path::Path;

use patchlight_files::{self as files, Files, SaveSlots};
use serde::{Deserialize, Serialize};

use crate::{Error, Link, Result, Value, World};

const FORMAT: u32 = 2;
pub(crate) const START: &str = "kind = \"save\"\n";
/// For the text of a world, which a table that many entities share can make far larger than the world itself, and for
/// the defaults of the fields that a save leaves out.
const MEBIBYTES: usize = 256;

/// What a save has beside its singletons, systems and entities.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Head {
    time: f64,
    ticks: u64,
    random: u64,
    events: Vec<Waiting>,
    kept_singletons: Vec<String>,
}

/// An event that is yet to be delivered.
#[derive(Serialize, Deserialize)]
struct Waiting {
    name: String,
    data: Value,
    source: Link,
    other: Link,
    target: Link,
}

/// A component may be a long list of tiny lists, and a player cannot split a save. This ratio admits all that is written.
pub(crate) fn parse(text: &files::Text) -> Result<files::Table> {
    files::Table::parse_with(text, 96)
}

impl World {
    /// Writes the world to a file, whole or not at all.
    ///
    /// It holds what differs from the game's prefabs, maps and scripts, so the rest follows an update of the game.
    /// A script's wait that could not be resumed is a [warning](Self::take_warnings).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let text = self.to_toml()?;
        if text.len() as u64 > Files::TEXT_SIZE_LIMIT {
            let message = format!("a save has {} MiB at most", Files::TEXT_SIZE_LIMIT >> 20);
            return Err(Error::in_file(path.as_ref(), message));
        }
        files::save(path, |file| file.write_all(text.as_bytes()))
    }

    /// The same, to a slot of any name, such as one of `cx.saves`.
    pub fn save_slot(&self, slots: &SaveSlots, name: &str) -> Result<()> {
        slots.write(name, &self.to_toml()?)
    }

    /// What [`save`](Self::save) would write. Two worlds with the same files are equal if these are.
    pub fn to_toml(&self) -> Result<String> {
        self.refuse_in_callback("save the world")?;
        writing::write(self)
    }

    /// Replaces the world by a save. If that is wrong, nothing changes. All entities are new ones.
    ///
    /// What the game has lost since, such as a field or a component, is dropped with a [warning](Self::take_warnings).
    pub fn restore(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.restore_text(&Files::new().read_text(path)?)
    }

    /// The same, from a slot.
    pub fn restore_slot(&mut self, slots: &SaveSlots, name: &str) -> Result<()> {
        self.restore_text(&slots.read(name)?)
    }

    /// The same, from what [`to_toml`](Self::to_toml) gave.
    pub fn restore_toml(&mut self, text: &str) -> Result<()> {
        self.restore_text(&files::Text::new("save", text))
    }

    fn restore_text(&mut self, text: &files::Text) -> Result<()> {
        self.refuse_in_callback("restore a save")?;
        let plan = reading::read(self, &parse(text)?)?;
        restoring::restore(self, plan)
    }

    pub(crate) fn check_save(&mut self, document: &files::Table) -> Result<()> {
        reading::read(self, document)?.losses.into_iter().for_each(|loss| self.warn(loss));
        Ok(())
    }
}
