use std::collections::VecDeque;

const MOST_STEPS: usize = 256;
/// Older steps are dropped while all hold more bytes than this. The latest is always kept.
const MOST_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct History {
    done: VecDeque<Edit>,
    undone: Vec<Edit>,
    /// Whether the next edit may join the last.
    is_open: bool,
}

/// One step to undo: at `start`, `old` gave way to `new`.
pub(super) struct Edit {
    pub start: usize,
    pub old: String,
    pub new: String,
    pub kind: Kind,
    /// The anchor and the caret before.
    pub selection: (usize, usize),
    /// The caret afterwards.
    pub caret: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// It joins the typing before, unless it starts a word.
    Typing,
    /// Of one grapheme. It joins the like beside it.
    Deleting,
    Alone,
}

impl History {
    pub fn record(&mut self, edit: Edit) {
        self.undone.clear();
        let last = self.done.back_mut().filter(|_| self.is_open);
        if !last.is_some_and(|last| last.absorb(&edit)) {
            self.done.push_back(edit);
        }
        self.is_open = true;
        let mut bytes: usize = self.done.iter().map(Edit::bytes).sum();
        while self.done.len() > MOST_STEPS || self.done.len() > 1 && bytes > MOST_BYTES {
            bytes -= self.done.pop_front().map_or(0, |oldest| oldest.bytes());
        }
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// Returns the anchor and the caret that were.
    pub fn undo(&mut self, text: &mut String) -> Option<(usize, usize)> {
        let edit = self.undone.push_mut(self.done.pop_back()?);
        text.replace_range(edit.start..edit.start + edit.new.len(), &edit.old);
        Some(edit.selection)
    }

    /// Returns the caret.
    pub fn redo(&mut self, text: &mut String) -> Option<usize> {
        let edit = self.done.push_back_mut(self.undone.pop()?);
        text.replace_range(edit.start..edit.start + edit.old.len(), &edit.new);
        Some(edit.caret)
    }
}

impl Edit {
    fn absorb(&mut self, next: &Self) -> bool {
        let starts_word =
            self.new.ends_with(char::is_whitespace) && !next.new.starts_with(char::is_whitespace);
        let follows = next.start == self.start + self.new.len();
        match (self.kind, next.kind) {
            (Kind::Typing, Kind::Typing) if follows && !starts_word => self.new.push_str(&next.new),
            (Kind::Deleting, Kind::Deleting) if follows => self.old.push_str(&next.old),
            (Kind::Deleting, Kind::Deleting) if next.start + next.old.len() == self.start => {
                self.old.insert_str(0, &next.old);
                self.start = next.start;
            }
            _ => return false,
        }
        self.caret = next.caret;
        true
    }

    fn bytes(&self) -> usize {
        self.old.len() + self.new.len()
    }
}
