//! The bindings that the game gives: its defaults.

use std::fmt::Debug;

use super::choice::Choice;
use super::{Actions, Record, Unknown};
use crate::action::{ActionKey, type_of};
use crate::{Action, Axis, Chord, Controls, Error, IntoAxis, IntoChord, Result};

impl Controls {
    /// Adds a chord to those that hold `action`. Buttons that are already down do not press it.
    ///
    /// This is a default: where the player has chosen other chords for the action, theirs stay in force.
    ///
    /// # Errors
    ///
    /// If the chord's text is malformed or names an unknown button, or if an action of another type has the
    /// same name. Nothing is bound then.
    pub fn bind(&mut self, action: impl Action, chord: impl IntoChord) -> Result<()> {
        let chord = chord.into_chord()?;
        let id = self.id(action)?;
        self.add_chord(id, chord);
        Ok(())
    }

    /// Adds an axis to those that give `action` its [value](Controls::vector). Like [`Controls::bind`], it is a default.
    ///
    /// # Errors
    ///
    /// If the axis's text is malformed or names an unknown button, or if an action of another type has the
    /// same name. Nothing is bound then.
    pub fn bind_axis(&mut self, action: impl Action, axis: impl IntoAxis) -> Result<()> {
        let axis = axis.into_axis()?;
        let id = self.id(action)?;
        self.add_axis(id, axis);
        Ok(())
    }

    /// Makes actions known without binding them. Those that only a file binds need this, to be read as your enum.
    pub fn declare<A: Action>(&mut self, actions: impl IntoIterator<Item = A>) {
        actions.into_iter().for_each(|action| _ = self.id_or_report(action));
    }

    /// Removes all the chords and axes of `action`, the defaults too.
    ///
    /// If it is held, that ends at once. Its release shows after the next event or advance, so in the next tick or frame.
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

    /// The id of an action, which is known from now on, unless a value of another type has its name.
    pub(crate) fn id(&mut self, action: impl Action) -> Result<usize> {
        let known = self.actions.find(ActionKey::of(&action)).map(|id| &self.actions.records[id]);
        if let (Some(Record { name, type_name: Some(old), .. }), Some(new)) = (known, type_of(&action))
            && *old != new
        {
            return Err(Error::new(format!(
                "`{action:?}` of `{new}` is the action `{name}`, which `{old}` already has; \
                 rename one of the two, or use one type for both"
            )));
        }
        let id = self.actions.add(action);
        let early = self.actions.early.remove(&self.actions.key(id));
        early.iter().flatten().for_each(|entry| self.choose(entry));
        Ok(id)
    }

    /// The same for a method that cannot fail. The error is left for the host to report.
    pub(crate) fn id_or_report(&mut self, action: impl Action) -> Option<usize> {
        self.id(action).map_err(|error| self.unknown.get_or_init(|| Unknown::Clash(error))).ok()
    }

    /// The names and types of the actions that have become known since the last call.
    pub(crate) fn take_new_actions(&mut self) -> impl Iterator<Item = (String, Option<&'static str>)> {
        let Actions { new, records, .. } = &mut self.actions;
        new.drain(..).map(|id| (records[id].name.clone(), records[id].type_name))
    }

    pub(crate) fn add_chord(&mut self, id: usize, chord: Chord) {
        if self.actions.records[id].chords.add_default(&chord) {
            self.matcher.bind(id, chord.clone());
            self.uses.add_chord(&chord, &self.directions);
        } else if let Some(chords) = self.actions.records[id].chords.merged() {
            self.put_chords(id, chords);
            self.review_uses();
        }
    }

    pub(crate) fn add_axis(&mut self, id: usize, axis: Axis) {
        if self.actions.records[id].axes.add_default(&axis) {
            self.uses.add_axis(&axis);
        } else if let Some(axes) = self.actions.records[id].axes.merged() {
            self.actions.records[id].axes.live = axes;
            self.review_uses();
        }
    }
}
