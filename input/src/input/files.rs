//! Bindings from and to files.

use std::path::Path;

use patchlight_files::Files;

use crate::bindings::{Entry, List};
use crate::{Bindings, Controls, Input, Player, Result};

impl Input {
    /// Adds every binding of a file, as the game's defaults.
    pub fn bind_all(&mut self, bindings: &Bindings) {
        for Entry { player, name, list, .. } in &bindings.entries {
            let controls = self.controls_of(*player);
            let Some(id) = controls.id_or_report(name.clone()) else { continue };
            match list {
                List::Chords(chords) => chords.iter().for_each(|chord| controls.add_chord(id, chord.clone())),
                List::Axes(axes) => axes.iter().for_each(|&axis| controls.add_axis(id, axis)),
            }
        }
        for (player, name) in &bindings.directions {
            self.controls_of(*player).directions_from(name.clone());
        }
    }

    /// Puts the player's choices in the place of the defaults, from a file that need not exist yet.
    ///
    /// Actions that the file does not name go back to their defaults. Call it before or after binding those.
    ///
    /// # Errors
    ///
    /// If the file is there and is wrong. Nothing changes then.
    pub fn load_overrides(&mut self, path: impl AsRef<Path>) -> Result<()> {
        match Files::new().is_missing(&path) {
            true => self.apply_overrides(&Bindings::default()),
            false => self.apply_overrides(&Bindings::load(&Files::new(), path)?),
        }
    }

    /// The same, from bindings that are already read. Those of actions that this context lacks are left alone.
    ///
    /// # Errors
    ///
    /// If a name differs from that of a known action only by capitals and underscores. Nothing changes then.
    pub fn apply_overrides(&mut self, bindings: &Bindings) -> Result<()> {
        bindings.misspelled(self).next().map_or(Ok(()), Err)?;
        for controls in &mut self.controls {
            let own = bindings.entries.iter().filter(|entry| entry.player == controls.owner());
            let chosen: Vec<_> = own.filter(|entry| matches!(entry.list, List::Chords(_))).collect();
            controls.reset_but_for_chords_of(|record| {
                chosen.iter().any(|entry| entry.name == record.name && entry.is_for_type(record.type_name))
            });
        }
        for entry in &bindings.entries {
            self.controls_of(entry.player).choose(entry);
        }
        Ok(())
    }

    /// Writes the bindings that differ from the defaults, for [`Input::load_overrides`].
    ///
    /// The file is replaced whole or not at all, and its folder is made if need be. Its comments stay, and so do
    /// the actions of other contexts.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or is there and is wrong. It is left as it was then.
    pub fn save_overrides(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_overrides_with(path, |_| false)
    }

    /// The same, for a file that is shared with other contexts. `is_ambiguous` says which names of actions more than
    /// one type has among them. A choice for such an action is saved for its own type alone.
    pub fn save_overrides_with(
        &self,
        path: impl AsRef<Path>,
        is_ambiguous: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let (mut changed, mut stale) = (Bindings::default(), Vec::new());
        // An earlier run may have met a type that this one has not.
        let saved = Bindings::load(&Files::new(), &path).unwrap_or_default();
        let was_ambiguous =
            |name: &str| saved.entries.iter().any(|old| old.is_under_type && old.name == name);
        for (mut entry, is_default, touched) in self.entries() {
            if touched
                && entry.type_name.is_some()
                && (is_ambiguous(&entry.name) || was_ambiguous(&entry.name))
            {
                stale.push(entry.clone());
                entry.is_under_type = true;
            }
            match (is_default, touched) {
                (false, _) => changed.entries.push(entry),
                (true, true) => stale.push(entry),
                (true, false) => {}
            }
        }
        changed.merge_into(path.as_ref(), &stale)
    }

    /// All the bindings that are in force, to save or to give to another context.
    pub fn bindings(&self) -> Bindings {
        let bound = self.entries().filter(|(entry, _, touched)| *touched || !entry.list.is_empty());
        let source = |controls: &Controls| Some((controls.owner(), controls.directions_source()?.to_owned()));
        Bindings {
            entries: bound.map(|(entry, ..)| Entry { replaced: None, ..entry }).collect(),
            directions: self.controls.iter().filter_map(source).collect(),
        }
    }

    /// Goes back to the game's defaults, for every action of every player.
    pub fn reset_all(&mut self) {
        self.controls.iter_mut().for_each(|controls| controls.reset_but_for_chords_of(|_| false));
    }

    /// Each action's chords and its axes, with whether they are the defaults and whether they were ever chosen.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Entry, bool, bool)> {
        let records = self.controls.iter().flat_map(|c| c.records().iter().map(|record| (c.owner(), record)));
        records.flat_map(|(player, record)| {
            let entry = |list, replaced| Entry {
                player,
                name: record.name.clone(),
                type_name: record.type_name.map(Into::into),
                is_under_type: false,
                location: None,
                list,
                replaced: Some(replaced),
            };
            let (chords, axes) = (&record.chords, &record.axes);
            [
                (
                    entry(List::Chords(chords.live.clone()), List::Chords(chords.replaced())),
                    chords.is_default(),
                    chords.touched,
                ),
                (
                    entry(List::Axes(axes.live.clone()), List::Axes(axes.replaced())),
                    axes.is_default(),
                    axes.touched,
                ),
            ]
        })
    }

    pub(crate) fn controls_of(&mut self, player: Option<Player>) -> &mut Controls {
        match player {
            Some(player) => self.player_mut(player),
            None => self,
        }
    }
}
