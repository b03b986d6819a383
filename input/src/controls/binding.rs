//! The bindings that the game gives: its defaults.

use std::fmt::Debug;

use super::overrides::Choice;
use crate::action::ActionKey;
use crate::{Action, Axis, Chord, Controls, IntoAxis, IntoChord, Result};

impl Controls {
    /// Adds a chord to those that hold `action`. Buttons that are already down do not press it.
    ///
    /// This is a default: where the player has chosen other chords for the action, theirs stay in force.
    ///
    /// # Errors
    ///
    /// If the chord's text is malformed or names an unknown button. Nothing is bound then.
    pub fn bind(&mut self, action: impl Action, chord: impl IntoChord) -> Result<()> {
        let chord = chord.into_chord()?;
        let id = self.id(action);
        self.add_chord(id, chord);
        Ok(())
    }

    /// Adds an axis to those that give `action` its [value](Controls::vector). Like [`Controls::bind`], it is a default.
    ///
    /// # Errors
    ///
    /// If the axis's text is malformed or names an unknown button. Nothing is bound then.
    pub fn bind_axis(&mut self, action: impl Action, axis: impl IntoAxis) -> Result<()> {
        let axis = axis.into_axis()?;
        let id = self.id(action);
        self.add_axis(id, axis);
        Ok(())
    }

    /// Makes actions known without binding them. Those that only a file binds need this, to be read as your enum.
    pub fn declare<A: Action>(&mut self, actions: impl IntoIterator<Item = A>) {
        actions.into_iter().for_each(|action| _ = self.id(action));
    }

    /// Removes all the chords and axes of `action`, the defaults too. If it is held, it is released.
    pub fn unbind(&mut self, action: impl Debug) {
        let Some(id) = self.find(&action) else { return };
        self.put_chords(id, Vec::new());
        let record = &mut self.actions.records[id];
        (record.chords, record.axes) = (Choice::default(), Choice::default());
        self.review_uses();
    }

    /// Whether `action` was ever bound, declared, or named by a file of defaults.
    pub fn knows(&self, action: impl Debug) -> bool {
        self.actions.find(ActionKey::of(&action)).is_some()
    }

    /// The name of every action that it [knows](Controls::knows), oldest first.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = &str> {
        self.actions.records.iter().map(|record| &*record.name)
    }

    /// The chords of `action` that are in force, in the order that they were bound.
    pub fn chords(&self, action: impl Debug) -> &[Chord] {
        self.record(&action).map_or(&[], |record| &record.chords.live)
    }

    /// The axes of `action` that are in force, in the order that they were bound.
    pub fn axes(&self, action: impl Debug) -> &[Axis] {
        self.record(&action).map_or(&[], |record| &record.axes.live)
    }

    /// The id of an action, which is known from now on.
    pub(crate) fn id(&mut self, action: impl Action) -> usize {
        let id = self.actions.add(action);
        let key = self.actions.records[id].key;
        if let Some(chords) = self.actions.early_chords.remove(&key) {
            self.choose_chords(id, chords);
        }
        if let Some(axes) = self.actions.early_axes.remove(&key) {
            self.choose_axes(id, axes);
        }
        id
    }

    pub(crate) fn add_chord(&mut self, id: usize, chord: Chord) {
        if self.actions.records[id].chords.add_default(&chord) {
            self.matcher.bind(id, chord.clone());
            self.uses.add_chord(&chord, &self.directions);
        }
    }

    pub(crate) fn add_axis(&mut self, id: usize, axis: Axis) {
        if self.actions.records[id].axes.add_default(&axis) {
            self.uses.add_axis(&axis);
        }
    }
}
