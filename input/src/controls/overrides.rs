//! The bindings that the player chooses, in place of the defaults.

use std::fmt::Debug;

use super::Record;
use crate::action::ActionKey;
use crate::bindings::{Entry, List};
use crate::{Action, Axis, Chord, Controls, IntoAxis, IntoChord, Result};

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

    /// Replaces all the chords of an action, as the player's choice. What only the old ones held is released, as by [`unbind`](Self::unbind).
    pub fn set_chords(
        &mut self,
        action: impl Action,
        chords: impl IntoIterator<Item: IntoChord>,
    ) -> Result<()> {
        let chords = chords.into_iter().map(IntoChord::into_chord).collect::<Result<_>>()?;
        let id = self.id(action)?;
        self.choose_chords(id, chords, None);
        Ok(())
    }

    /// Replaces all the axes of an action, as the player's choice.
    pub fn set_axes(&mut self, action: impl Action, axes: impl IntoIterator<Item: IntoAxis>) -> Result<()> {
        let axes = axes.into_iter().map(IntoAxis::into_axis).collect::<Result<_>>()?;
        let id = self.id(action)?;
        self.choose_axes(id, axes, None);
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
        if let Some(chords) = self.actions.records[id].chords.reset() {
            self.put_chords(id, chords);
        }
    }

    fn reset_axes(&mut self, id: usize) {
        let choice = &mut self.actions.records[id].axes;
        if let Some(axes) = choice.reset() {
            choice.live = axes;
        }
    }

    /// Takes in an entry of the player's file. If the action is not known, it waits until it is.
    pub(crate) fn choose(&mut self, entry: &Entry) {
        match (self.id_for(entry), &entry.list) {
            (Some(id), List::Chords(chords)) => {
                let replaced =
                    if let Some(List::Chords(all)) = &entry.replaced { Some(&**all) } else { None };
                self.choose_chords(id, chords.clone(), replaced);
            }
            (Some(id), List::Axes(axes)) => {
                let replaced = if let Some(List::Axes(all)) = &entry.replaced { Some(&**all) } else { None };
                self.choose_axes(id, axes.clone(), replaced);
            }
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
        id.filter(|&id| entry.is_for_type(self.actions.records[id].type_name))
    }

    pub(super) fn choose_chord(&mut self, id: usize, slot: usize, chord: &Chord) {
        let mut chords = self.actions.records[id].chords.live.clone();
        match chords.get_mut(slot) {
            Some(old) => *old = old.moved_to(chord),
            None => chords.push(chord.clone()),
        }
        self.choose_chords(id, chords, None);
    }

    pub(super) fn choose_chords(&mut self, id: usize, chords: Vec<Chord>, replaced: Option<&[Chord]>) {
        let chords = self.actions.records[id].chords.choose(chords, replaced);
        self.put_chords(id, chords);
        self.review_uses();
    }

    pub(super) fn choose_axes(&mut self, id: usize, axes: Vec<Axis>, replaced: Option<&[Axis]>) {
        let choice = &mut self.actions.records[id].axes;
        choice.live = choice.choose(axes, replaced);
        self.review_uses();
    }

    /// Brings chords into force. Those that already are go on undisturbed.
    pub(super) fn put_chords(&mut self, id: usize, chords: Vec<Chord>) {
        let old = std::mem::replace(&mut self.actions.records[id].chords.live, chords.clone());
        if old.iter().any(|chord| !chords.contains(chord)) {
            self.actions.is_rebinding = true;
            self.matcher.retain(id, |chord| chords.contains(chord), self.now, &mut self.actions);
            self.actions.is_rebinding = false;
        }
        for (index, chord) in chords.iter().enumerate() {
            if !old.contains(chord) && !chords[..index].contains(chord) {
                self.matcher.bind(id, chord.clone());
            }
        }
    }
}
