use std::fmt;
use std::ops::{Deref, DerefMut, RangeInclusive};

use patchlight_files::{Entry, Files, Location, Result, Table, Value};

use super::Description;
use super::description::check_number;
use super::loader::Loader;
use crate::Subgraph;

/// The keys of one node in a file.
///
/// Those that its [`Description`] declares have been checked. A key that is never asked for is refused, unless it is an input.
pub struct NodeKeys<'a> {
    pub(super) files: &'a Files,
    pub(super) entry: &'a Entry,
    pub(super) table: &'a Table,
    pub(super) description: &'a Description,
    pub(super) known: Vec<&'static str>,
    pub(super) wires: Vec<(String, &'a Value)>,
}

impl<'a> NodeKeys<'a> {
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
        self.files
    }

    /// A key's value, or else its declared [default](crate::Key::default).
    pub fn value(&mut self, key: &'static str) -> Result<&'a Value> {
        let default = self.description.get(key).and_then(|key| key.default.as_ref());
        self.get(key).or(default).map_or_else(|| self.table.require(key), Ok)
    }

    /// The same for a key of a `table` that stands under the node's key `outer`.
    pub fn inner_value(&self, outer: &str, table: &'a Table, key: &str) -> Result<&'a Value> {
        let declared = self.description.get(outer).and_then(|outer| outer.kind.inner_key(key));
        table
            .get(key)
            .or(declared.and_then(|key| key.default.as_ref()))
            .map_or_else(|| table.require(key), Ok)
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

    /// A number that must lie in `range`, or `default` if the key is absent: for a key that is not declared, or
    /// whose range depends on others.
    pub fn number(&mut self, key: &'static str, range: RangeInclusive<f32>, default: f32) -> Result<f32> {
        self.get(key).map_or(Ok(default), |value| check_number(key, value, &range))
    }
}

impl fmt::Debug for NodeKeys<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NodeKeys").field(&self.name()).finish()
    }
}

/// What a [`Recipe`](crate::Recipe) is given: a node's [keys](NodeKeys), and the means to include files.
pub struct Loading<'a, N> {
    pub(super) loader: &'a Loader<'a, N>,
    pub(super) keys: NodeKeys<'a>,
}

impl<'a, N> Loading<'a, N> {
    /// Loads the graph file named by the key that was given to [`Recipe::includes`](crate::Recipe::includes).
    pub fn included(&mut self, key: &'static str) -> Result<Subgraph<N>> {
        let path = self.require(key)?;
        self.loader.load(self.loader.included(path)?)
    }
}

impl<'a, N> Deref for Loading<'a, N> {
    type Target = NodeKeys<'a>;

    fn deref(&self) -> &NodeKeys<'a> {
        &self.keys
    }
}

impl<N> DerefMut for Loading<'_, N> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.keys
    }
}
