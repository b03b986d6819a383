//! Writes bindings into a file that may have more in it.

use std::fs;
use std::io::Write;
use std::path::Path;

use patchlight_files::{Files, Table, Text, save};
use toml_edit::{Array, DocumentMut, Item, TableLike, Value};

use super::lists::{write_axis, write_chord};
use super::{Bindings, Entry, List};
use crate::{Error, Player, Result};

impl Bindings {
    /// Sets these entries in the file, and takes out the `stale` ones, whose lists are the defaults.
    pub(crate) fn merge_into(&self, path: &Path, stale: &[Entry]) -> Result<()> {
        let text = match path.try_exists() {
            Ok(false) => Text::new(path, "kind = \"input\"\n"),
            _ => Files::new().read_text(path)?,
        };
        let old = Self::from_table(&Table::parse(&text)?)?;
        let mut document: DocumentMut =
            text.as_str().parse().map_err(|e| Error::in_file(path, format!("{e}")))?;

        for entry in stale.iter().filter(|entry| old.list_for(entry).is_some()) {
            let section =
                owner_table(&mut document, entry.player).and_then(|t| child(t, entry.list.section()));
            section.and_then(|section| section.remove(&entry.name));
        }
        // A range of players may still say otherwise. Then the default has to be spelt out.
        let left = Self::from_table(&Table::parse(&Text::new(path, &document.to_string()))?).unwrap_or(old);
        let overruled = stale.iter().filter(|entry| left.list_for(entry).is_some());
        for entry in self.entries.iter().chain(overruled) {
            if left.list_for(entry) != Some(&entry.list) {
                let section =
                    owner_table(&mut document, entry.player).and_then(|t| child(t, entry.list.section()));
                set(section, &entry.name, entry.list.to_value());
            }
        }
        for (player, name) in &self.directions {
            set(owner_table(&mut document, *player), "directions", name.into());
        }

        let text = document.to_string();
        // An action may have been given a name in code that no file can hold.
        Self::from_table(&Table::parse(&Text::new(path, &text))?)
            .map_err(|error| Error::in_file(path, format!("cannot write it: {}", error.message())))?;
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)
                .map_err(|e| Error::in_file(path, format!("cannot make its folder: {e}")))?;
        }
        save(path, |file| file.write_all(text.as_bytes()))
    }

    fn list_for(&self, wanted: &Entry) -> Option<&List> {
        self.entries.iter().find(|entry| entry.identity() == wanted.identity()).map(|entry| &entry.list)
    }
}

impl List {
    fn to_value(&self) -> Value {
        match self {
            Self::Chords(chords) => Array::from_iter(chords.iter().map(write_chord)).into(),
            Self::Axes(axes) => Array::from_iter(axes.iter().map(write_axis)).into(),
        }
    }
}

fn owner_table(document: &mut DocumentMut, player: Option<Player>) -> Option<&mut dyn TableLike> {
    match player {
        None => Some(document.as_table_mut()),
        Some(player) => child(child(document.as_table_mut(), "players")?, &player.number().to_string()),
    }
}

/// The table under `key`, made if need be. The file has been read as bindings, so nothing else stands there.
fn child<'a>(parent: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = toml_edit::Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent.get_mut(key)?.as_table_like_mut()
}

/// Sets a value, and keeps the comments around the one that it replaces.
fn set(table: Option<&mut dyn TableLike>, key: &str, mut value: Value) {
    let Some(table) = table else { return };
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = table.insert(key, Item::Value(value)),
    }
}
