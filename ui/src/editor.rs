//! Editing a string that belongs to someone else. Nothing here knows of elements.

mod boundaries;
mod history;
mod keys;
mod motion;
mod page;
mod rules;
mod showing;

use std::ops::Range;

use patchlight_input::{Composition, TextEvent};

use self::history::{Edit, History, Kind};
pub(crate) use self::keys::Action;
pub(crate) use self::motion::{Motion, Unit};
pub(crate) use self::page::Page;
pub(crate) use self::rules::Rules;
use crate::Clipboard;

/// A caret, a selection and a history. Its indices are always boundaries between graphemes.
#[derive(Default)]
pub(crate) struct Editor {
    rules: Rules,
    /// The text, as it was last seen or left.
    text: String,
    /// The end of the selection that stays when Shift moves the other.
    anchor: usize,
    caret: usize,
    /// The x that a run of moves up and down started from.
    column: Option<f32>,
    /// What the last press selected, and in what units a drag from there goes on.
    pressed: (Range<usize>, Unit),
    composition: Option<Composition>,
    history: History,
}

impl Editor {
    /// Takes the text as its owner has it now. A change from outside cannot be undone, and nor can what came before.
    pub fn follow(&mut self, text: &str, rules: Rules) {
        if std::mem::replace(&mut self.rules, rules).is_secret != rules.is_secret {
            self.history = History::default();
        }
        if self.text != text {
            let carry = |index| boundaries::carry(&self.text, text, index);
            (self.anchor, self.caret) = (carry(self.anchor), carry(self.caret));
            (self.pressed.0, self.column, self.history) =
                (self.anchor..self.anchor, None, History::default());
            text.clone_into(&mut self.text);
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn selection(&self) -> Range<usize> {
        self.anchor.min(self.caret)..self.anchor.max(self.caret)
    }

    /// Returns whether it asks for the text to be submitted.
    pub fn handle(&mut self, event: &TextEvent, page: &mut Page, clipboard: &mut dyn Clipboard) -> bool {
        match event {
            TextEvent::Insert(text) => self.type_in(text),
            TextEvent::Compose(new) => {
                self.composition = Some(new.clone()).filter(|_| !new.text().is_empty())
            }
            // While there is a composition, the keys are the input method's.
            TextEvent::Key(key) if self.composition.is_none() => {
                return Action::of(key, self.rules).is_some_and(|action| self.act(action, page, clipboard));
            }
            _ => {}
        }
        false
    }

    fn act(&mut self, action: Action, page: &mut Page, clipboard: &mut dyn Clipboard) -> bool {
        let selection = self.selection();
        match action {
            Action::Move(motion) => self.go(motion, false, page),
            Action::Select(motion) => self.go(motion, true, page),
            Action::SelectAll => self.select(0, self.text.len()),
            Action::Delete(motion) => self.delete(motion, page),
            Action::BreakLine => self.type_in("\n"),
            Action::Copy | Action::Cut if self.rules.is_secret || selection.is_empty() => {}
            Action::Copy => clipboard.set_text(&self.text[selection]),
            Action::Cut => {
                clipboard.set_text(&self.text[selection.clone()]);
                self.replace(selection, String::new(), Kind::Alone);
            }
            Action::Paste => self.insert(&clipboard.text(), Kind::Alone),
            Action::Undo => {
                self.history.undo(&mut self.text).into_iter().for_each(|it| self.select(it.0, it.1))
            }
            Action::Redo => {
                self.history.redo(&mut self.text).into_iter().for_each(|end| self.select(end, end))
            }
            Action::Submit => return true,
        }
        false
    }

    pub fn type_in(&mut self, text: &str) {
        self.composition = None;
        self.insert(text, Kind::Typing);
    }

    /// Deletes the selection, or else as far as a motion goes.
    pub fn delete(&mut self, motion: Motion, page: &mut Page) {
        if self.anchor != self.caret {
            return self.replace(self.selection(), String::new(), Kind::Alone);
        }
        let end = self.reach(motion, page);
        let kind =
            if matches!(motion, Motion::Back | Motion::Forward) { Kind::Deleting } else { Kind::Alone };
        if end != self.caret {
            self.replace(end.min(self.caret)..end.max(self.caret), String::new(), kind);
        }
    }

    /// The focus has gone elsewhere.
    pub fn leave(&mut self) {
        self.composition = None;
        self.history.close();
    }

    fn insert(&mut self, text: &str, kind: Kind) {
        let range = self.selection();
        let new = self.rules.admit(text, [&self.text[..range.start], &self.text[range.end..]]);
        if !new.is_empty() {
            self.replace(range, new, kind);
        }
    }

    fn replace(&mut self, range: Range<usize>, new: String, kind: Kind) {
        let (start, old, selection) =
            (range.start, self.text[range.clone()].to_owned(), (self.anchor, self.caret));
        self.text.replace_range(range, &new);
        // What is on the two sides of the caret may have become one grapheme.
        let settle = if new.is_empty() { boundaries::floor } else { boundaries::ceil };
        self.caret = settle(&self.text, start + new.len());
        (self.anchor, self.column, self.pressed.0) = (self.caret, None, self.caret..self.caret);
        if !self.rules.is_secret {
            self.history.record(Edit { start, old, new, kind, selection, caret: self.caret });
        }
    }

    fn select(&mut self, anchor: usize, caret: usize) {
        [self.anchor, self.caret] = [anchor, caret].map(|index| boundaries::floor(&self.text, index));
        self.column = None;
        self.history.close();
    }
}
