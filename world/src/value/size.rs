//! How much memory a value takes, for the budgets of files and scripts.

use super::{Entries, Kind, Rare, Value};

impl Value {
    /// About how many bytes it takes, with all that it holds.
    pub(crate) fn size(&self) -> usize {
        Self::OWN_SIZE
            + match &self.kind {
                Kind::Text(text) | Kind::Path(text) => text.len(),
                Kind::List(items) => items.iter().map(Self::size).sum(),
                Kind::Table(entries) | Kind::Choice(entries) => Self::size_of_entries(entries),
                Kind::Rare(rare) => match &**rare {
                    Rare::Bytes(bytes) => bytes.len(),
                    _ => self.parts().map(Self::size).sum(),
                },
                _ => 0,
            }
    }

    pub(crate) fn size_of_entries(entries: &Entries) -> usize {
        let own = if entries.is_empty() { 0 } else { Self::TABLE_SIZE };
        own + entries.iter().map(|(key, value)| Self::KEY_SIZE + key.len() + value.size()).sum::<usize>()
    }

    /// Without what it holds. These are fixed, so that a limit falls at the same place on every platform.
    pub(crate) const OWN_SIZE: usize = 56;
    pub(crate) const KEY_SIZE: usize = 24;
    /// A `BTreeMap` allocates room for 11 entries at a time.
    pub(crate) const TABLE_SIZE: usize = 640;
}
