use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use patchlight_files::{Entry, Files, Location, Table, Value};

use crate::{Chord, Error, Result};

const NEWEST_FORMAT: u32 = 1;

/// The content of a bindings file: named actions and their chords. [`Input::bind_all`] puts it to use.
///
/// ```toml
/// kind = "input"
///
/// [actions]
/// save = ["Ctrl+S"]
/// back = ["S", "Down"]
/// dash = [{ chord = "D D", within_ms = 200 }]
/// ```
///
/// [`Input::bind_all`]: crate::Input::bind_all
#[derive(Clone, Debug)]
pub struct Bindings {
    actions: Vec<Action>,
}

#[derive(Clone, Debug)]
struct Action {
    name: String,
    location: Location,
    chords: Vec<Chord>,
}

impl Bindings {
    /// Reads a bindings file. An error names its line and column.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        Self::from_table(&files.read_toml(path)?)
    }

    /// Reads a bindings file that is already parsed as TOML.
    pub fn from_table(document: &Table) -> Result<Self> {
        document.expect_kind("input", NEWEST_FORMAT)?;
        document.allow_only(&["kind", "format", "actions"])?;
        Ok(Self { actions: document.section("actions")?.iter().map(read_action).collect::<Result<_>>()? })
    }

    /// Each chord with the name of its action, in the order of the file.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Chord)> {
        self.actions.iter().flat_map(|action| action.chords.iter().map(|chord| (&*action.name, chord)))
    }

    pub(crate) fn parse_actions<A: FromStr<Err: Display>>(&self) -> Result<Vec<(A, &[Chord])>> {
        let parsed = self.actions.iter().map(|Action { name, location, chords }| match name.parse() {
            Ok(action) => Ok((action, &chords[..])),
            Err(error) => Err(location.error(format!("unknown action `{name}`: {error}"))),
        });
        parsed.collect()
    }
}

fn read_action(entry: &Entry) -> Result<Action> {
    if entry.key.trim().is_empty() || entry.key.contains(char::is_control) {
        return Err(entry.location.error("an action's name must be one line of visible text"));
    }
    let chords = entry.value.items().iter().map(read_binding).collect::<Result<_>>()?;
    Ok(Action { name: entry.key.clone(), location: entry.location.clone(), chords })
}

fn read_binding(value: &Value) -> Result<Chord> {
    let Ok(table) = value.table() else { return read_chord(value) };
    table.allow_only(&["chord", "within_ms"])?;
    let chord = read_chord(table.require("chord")?)?;
    let Some(limit) = table.get("within_ms") else { return Ok(chord) };
    match limit.number()? {
        // Rounded, because 0.3 as a float is a little less than 0.3 and the limit is inclusive.
        millis @ 0.0.. => Ok(chord.within(Duration::from_nanos((millis * 1e6).round() as u64))),
        _ => Err(limit.error("`within_ms` cannot be negative")),
    }
}

fn read_chord(value: &Value) -> Result<Chord> {
    let text = value.text().map_err(|_| value.expected("a chord in quotes, such as \"Ctrl+S\""))?;
    text.parse().map_err(|error: Error| error.or_at(value.location()))
}
