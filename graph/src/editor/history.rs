use patchlight_files::Result;

use super::{Change, Editable};

/// The undo log of any number of [`Editable`]s, each of which is known by a *subject* of the type `S`.
///
/// It holds none of them, since a game goes on using its graphs. So ask for the [next subject](Self::next_undo), find
/// that, and hand it to [`undo`](Self::undo).
#[derive(Debug)]
pub struct History<S> {
    done: Vec<Entry<S>>,
    undone: Vec<Entry<S>>,
}

#[derive(Debug)]
struct Entry<S> {
    subject: S,
    change: Change,
    /// Undoes it if it is done, and redoes it if it is undone.
    inverse: Change,
}

impl<S> History<S> {
    /// The most changes that are kept. The oldest give way.
    pub const LIMIT: usize = 1000;

    /// One with no changes.
    pub fn new() -> Self {
        Self { done: Vec::new(), undone: Vec::new() }
    }

    /// Makes a change and logs it, which leaves nothing to redo. One that is refused is not logged.
    pub fn apply(&mut self, subject: S, editable: &mut dyn Editable, change: Change) -> Result<()> {
        let inverse = editable.apply(&change)?;
        self.undone.clear();
        if self.done.len() == Self::LIMIT {
            self.done.remove(0);
        }
        self.done.push(Entry { subject, change, inverse });
        Ok(())
    }

    /// As [`apply`](Self::apply), but if the last change set the same key, one undo takes back both: for a slider's moves.
    pub fn amend(&mut self, subject: S, editable: &mut dyn Editable, change: Change) -> Result<()>
    where
        S: PartialEq,
    {
        match self.done.last_mut() {
            Some(last) if last.subject == subject && last.change.sets_the_same(&change) => {
                editable.apply(&change)?;
                last.change = change;
                self.undone.clear();
                Ok(())
            }
            _ => self.apply(subject, editable, change),
        }
    }

    /// Whose change [`undo`](Self::undo) would take back.
    pub fn next_undo(&self) -> Option<&S> {
        self.done.last().map(|entry| &entry.subject)
    }

    /// Whose change [`redo`](Self::redo) would make again.
    pub fn next_redo(&self) -> Option<&S> {
        self.undone.last().map(|entry| &entry.subject)
    }

    /// Takes back the last change, if there is one. If that is refused it is dropped, so that those before it can be reached.
    pub fn undo(&mut self, editable: &mut dyn Editable) -> Result<()> {
        reverse(&mut self.done, &mut self.undone, editable)
    }

    /// Makes the change that was undone last again, in the same way.
    pub fn redo(&mut self, editable: &mut dyn Editable) -> Result<()> {
        reverse(&mut self.undone, &mut self.done, editable)
    }

    /// The changes that stand, oldest first.
    pub fn changes(&self) -> impl DoubleEndedIterator<Item = (&S, &Change)> {
        self.done.iter().map(|entry| (&entry.subject, &entry.change))
    }

    /// Forgets the changes of subjects that are gone, or that something else has changed.
    pub fn forget(&mut self, mut is_gone: impl FnMut(&S) -> bool) {
        self.done.retain(|entry| !is_gone(&entry.subject));
        self.undone.retain(|entry| !is_gone(&entry.subject));
    }

    /// Keeps only some of the changes that stand, which are asked about oldest first, and leaves nothing to redo.
    pub fn retain(&mut self, mut keep: impl FnMut(&S, &Change) -> bool) {
        self.done.retain(|entry| keep(&entry.subject, &entry.change));
        self.undone.clear();
    }
}

fn reverse<S>(from: &mut Vec<Entry<S>>, to: &mut Vec<Entry<S>>, editable: &mut dyn Editable) -> Result<()> {
    if let Some(entry) = from.pop() {
        to.push(Entry { inverse: editable.apply(&entry.inverse)?, ..entry });
    }
    Ok(())
}

impl<S> Default for History<S> {
    fn default() -> Self {
        Self::new()
    }
}
