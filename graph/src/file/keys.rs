use patchlight_files::{Entry, Files, Location, Result, Table, Value};

use super::loader::Loader;
use crate::Subgraph;

/// The keys of one node in a file, as its [`Recipe`](crate::Recipe) sees them.
///
/// Asking for a key makes it a known one, whether or not the file has it.
pub struct Keys<'a, N> {
    pub(super) loader: &'a Loader<'a, N>,
    pub(super) entry: &'a Entry,
    pub(super) table: &'a Table,
    pub(super) known: Vec<&'static str>,
    pub(super) wires: Vec<(String, &'a Value)>,
}

impl<'a, N> Keys<'a, N> {
    /// The node's name in its file.
    pub fn name(&self) -> &'a str {
        &self.entry.key
    }

    /// Where the node is declared.
    pub fn location(&self) -> &'a Location {
        &self.entry.location
    }

    /// For reading the files that the node names.
    pub fn files(&self) -> &'a Files {
        self.loader.files
    }

    /// A key that may be absent.
    pub fn get(&mut self, key: &'static str) -> Option<&'a Value> {
        self.known.push(key);
        self.table.get(key)
    }

    /// A key that must be there.
    pub fn require(&mut self, key: &'static str) -> Result<&'a Value> {
        self.known.push(key);
        self.table.require(key)
    }

    /// The entries of a key that holds a table, such as `inputs = { .. }`; none if it is absent.
    pub fn section(&mut self, key: &'static str) -> Result<&'a [Entry]> {
        self.known.push(key);
        self.table.section(key)
    }

    /// Feeds the node's input named `input` from `value`: a reference, a delayed edge, numbers, or a list.
    ///
    /// Such an input is not looked for among the node's own keys.
    pub fn wire(&mut self, input: &str, value: &'a Value) {
        self.wires.push((input.into(), value));
    }

    /// Loads the graph file named by the key that was given to [`Recipe::includes`](crate::Recipe::includes).
    pub fn included(&mut self, key: &'static str) -> Result<Subgraph<N>> {
        let path = self.require(key)?;
        self.loader.load(self.loader.included(path)?)
    }
}
