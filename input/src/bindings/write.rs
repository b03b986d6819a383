//! Writes bindings into a file that may have more in it.

use std::path::Path;

use patchlight_files::{Draft, Files, Table, Text};
use toml_edit::{Array, Value};

use super::lists::{write_axis, write_chord};
use super::{Bindings, Entry, List};
use crate::{Error, Player, Result};

impl Bindings {
    /// Sets these entries in the file, and takes out the `stale` ones, whose lists are the defaults.
    pub(crate) fn merge_into(&self, path: &Path, stale: &[Entry]) -> Result<()> {
        let text = match Files::new().is_missing(path) {
            true => Text::new(path, "kind = \"input\"\n"),
            false => Files::new().read_text(path)?,
        };
        let (old, mut draft) = (Self::from_table(&Table::parse(&text)?)?, Draft::new(&text)?);
        for entry in stale {
            for keys in entry.keys() {
                draft.remove(&keys);
            }
        }
        // A range of players may still say otherwise. Then the default has to be spelt out.
        let left = Self::from_table(&Table::parse(&draft.text())?).unwrap_or(old);
        let overruled = stale.iter().filter(|entry| left.list_for(entry).is_some());
        for entry in self.entries.iter().chain(overruled) {
            if left.list_for(entry) != Some(&entry.list) {
                let [list_keys, replaced_keys] = entry.keys();
                draft.set(&list_keys, &entry.list.to_toml())?;
                match &entry.replaced {
                    Some(replaced) => draft.set(&replaced_keys, &replaced.to_toml())?,
                    None => _ = draft.remove(&replaced_keys),
                }
            }
        }
        for (player, name) in &self.directions {
            draft.set(&keys_under(*player, &["directions"]), &Value::from(name).to_string())?;
        }

        let text = draft.text();
        // An action may have been given a name in code that no file can hold.
        Self::from_table(&Table::parse(&text)?)
            .map_err(|error| Error::in_file(path, format!("cannot write it: {}", error.message())))?;
        if let Some(folder) = path.parent() {
            patchlight_files::make_folder(folder)?;
        }
        text.save(path)
    }

    fn list_for(&self, wanted: &Entry) -> Option<&List> {
        self.entries.iter().find(|entry| entry.identity() == wanted.identity()).map(|entry| &entry.list)
    }
}

impl Entry {
    /// Where its list stands in the file, and where the defaults that it has replaced do.
    fn keys(&self) -> [Vec<String>; 2] {
        let (section, name) = (self.list.section(), self.name.as_str());
        let own_type = self.type_name.as_deref().filter(|_| self.is_under_type);
        let above = own_type.map_or(Vec::new(), |own_type| vec!["types", own_type]);
        [&[section, name][..], &["replaced", section, name]]
            .map(|keys| keys_under(self.player, &[&above, keys].concat()))
    }
}

impl List {
    fn to_toml(&self) -> String {
        match self {
            Self::Chords(chords) => Array::from_iter(chords.iter().map(write_chord)).to_string(),
            Self::Axes(axes) => Array::from_iter(axes.iter().map(write_axis)).to_string(),
        }
    }
}

fn keys_under(player: Option<Player>, keys: &[&str]) -> Vec<String> {
    let owner = player.into_iter().flat_map(|player| ["players".into(), player.number().to_string()]);
    owner.chain(keys.iter().map(|&key| key.into())).collect()
}
