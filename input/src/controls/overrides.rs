//! The bindings that the player chooses, in place of the defaults.

use std::fmt::Debug;

use super::Record;
use crate::action::{ActionKey, types_agree};
use crate::bindings::{Entry, List};
use crate::{Action, Axis, Chord, Controls, IntoAxis, IntoChord, Result};

/// An action's chords, or its axes.
#[derive(Clone, Debug)]
pub(crate) struct Choice<T> {
    /// Those in force.
    pub(crate) live: Vec<T>,
    /// The game's, once the player has chosen any. Until then, they are the live ones.
    defaults: Option<Vec<T>>,
    /// Whether the player ever chose, so that a saved file may have an entry to take out.
    pub(crate) touched: bool,
}

impl<T: Clone + PartialEq> Choice<T> {
    /// Says whether it has come into force.
    pub(super) fn add_default(&mut self, item: &T) -> bool {
        let in_force = self.defaults.is_none();
        let list = self.defaults.as_mut().unwrap_or(&mut self.live);
        let is_new = !list.contains(item);
        list.extend(is_new.then(|| item.clone()));
        in_force && is_new
    }

    fn set_defaults_aside(&mut self) {
        self.touched = true;
        self.defaults.get_or_insert_with(|| self.live.clone());
    }

    pub(crate) fn was_never_bound(&self) -> bool {
        self.live.is_empty() && !self.touched
    }

    pub(crate) fn is_default(&self) -> bool {
        self.defaults.as_ref().is_none_or(|defaults| *defaults == self.live)
    }
}

impl<T> Default for Choice<T> {
    fn default() -> Self {
        Self { live: Vec::new(), defaults: None, touched: false }
    }
}

impl Controls {
    /// Puts other buttons in the place of one of an action's chords, or adds a chord if `slot` is past the last.
    ///
    /// The hold, tap and repeat of the chord that it replaces stay, as does its time limit.
    pub fn set_chord(&mut self, action: impl Action, slot: usize, chord: impl IntoChord) -> Result<()> {
        let chord = chord.into_chord()?;
        let id = self.id(action)?;
        self.choose_chord(id, slot, &chord);
        Ok(())
    }

    /// Replaces all the chords of an action, as the player's choice. What only the old ones held is released.
    pub fn set_chords(
        &mut self,
        action: impl Action,
        chords: impl IntoIterator<Item: IntoChord>,
    ) -> Result<()> {
        let chords = chords.into_iter().map(IntoChord::into_chord).collect::<Result<_>>()?;
        let id = self.id(action)?;
        self.choose_chords(id, chords);
        Ok(())
    }

    /// Replaces all the axes of an action, as the player's choice.
    pub fn set_axes(&mut self, action: impl Action, axes: impl IntoIterator<Item: IntoAxis>) -> Result<()> {
        let axes = axes.into_iter().map(IntoAxis::into_axis).collect::<Result<_>>()?;
        let id = self.id(action)?;
        self.choose_axes(id, axes);
        Ok(())
    }

    /// Goes back to the game's defaults for an action.
    pub fn reset(&mut self, action: impl Debug) {
        if let Some(id) = self.find(&action) {
            self.reset_chords(id);
            self.reset_axes(id);
            self.review_uses();
        }
    }

    /// Goes back to all the defaults, but leaves the chords that are about to be chosen again, which may be held.
    pub(crate) fn reset_but_for_chords_of(&mut self, spared: impl Fn(&Record) -> bool) {
        for id in 0..self.actions.records.len() {
            self.reset_axes(id);
            if !spared(&self.actions.records[id]) {
                self.reset_chords(id);
            }
        }
        self.actions.early.clear();
        self.review_uses();
    }

    fn reset_chords(&mut self, id: usize) {
        if let Some(chords) = self.actions.records[id].chords.defaults.take() {
            self.put_chords(id, chords);
        }
    }

    fn reset_axes(&mut self, id: usize) {
        let choice = &mut self.actions.records[id].axes;
        if let Some(axes) = choice.defaults.take() {
            choice.live = axes;
        }
    }

    /// Takes in an entry of the player's file. If the action is not known, it waits until it is.
    pub(crate) fn choose(&mut self, entry: &Entry) {
        match (self.id_for(entry), &entry.list) {
            (Some(id), List::Chords(chords)) => self.choose_chords(id, chords.clone()),
            (Some(id), List::Axes(axes)) => self.choose_axes(id, axes.clone()),
            (None, _) => {
                self.actions.early.entry(ActionKey::of(&entry.name)).or_default().push(entry.clone())
            }
        }
    }

    /// Goes back to the default for what an entry is about.
    pub(crate) fn unchoose(&mut self, entry: &Entry) {
        if let Some(early) = self.actions.early.get_mut(&ActionKey::of(&entry.name)) {
            early.retain(|old| !old.is_like(entry));
        }
        match (self.id_for(entry), &entry.list) {
            (Some(id), List::Chords(_)) => self.reset_chords(id),
            (Some(id), List::Axes(_)) => self.reset_axes(id),
            (None, _) => return,
        }
        self.review_uses();
    }

    fn id_for(&self, entry: &Entry) -> Option<usize> {
        let id = self.actions.find(ActionKey::of(&entry.name));
        id.filter(|&id| types_agree(self.actions.records[id].type_name, entry.type_name))
    }

    pub(super) fn choose_chord(&mut self, id: usize, slot: usize, chord: &Chord) {
        let mut chords = self.actions.records[id].chords.live.clone();
        match chords.get_mut(slot) {
            Some(old) => *old = old.moved_to(chord),
            None => chords.push(chord.clone()),
        }
        self.choose_chords(id, chords);
    }

    pub(super) fn choose_chords(&mut self, id: usize, chords: Vec<Chord>) {
        self.actions.records[id].chords.set_defaults_aside();
        self.put_chords(id, chords);
        self.review_uses();
    }

    pub(super) fn choose_axes(&mut self, id: usize, axes: Vec<Axis>) {
        let choice = &mut self.actions.records[id].axes;
        choice.set_defaults_aside();
        choice.live = axes;
        self.review_uses();
    }

    /// Brings chords into force. Those that already are go on undisturbed.
    pub(super) fn put_chords(&mut self, id: usize, chords: Vec<Chord>) {
        let old = std::mem::replace(&mut self.actions.records[id].chords.live, chords.clone());
        if old.iter().any(|chord| !chords.contains(chord)) {
            self.matcher.retain(id, |chord| chords.contains(chord), self.now, &mut self.actions);
        }
        for (index, chord) in chords.iter().enumerate() {
            if !old.contains(chord) && !chords[..index].contains(chord) {
                self.matcher.bind(id, chord.clone());
            }
        }
    }
}
