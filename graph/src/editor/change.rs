use std::any::Any;
use std::rc::Rc;

use patchlight_files::{Error, Files, Result, Value};

use super::Address;

/// One thing that can be done to a graph, in the terms of a graph file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Change {
    /// Sets a key of a node, or takes it away.
    Set {
        /// The node, or a parameter.
        node: Address,
        /// Such as `cutoff` or `params.fade`; empty for a parameter's own value.
        key: String,
        /// None leaves the key to its default.
        value: Option<Value>,
    },
    /// Feeds an input from an output, in place of its last cable or else of its numbers.
    Connect {
        /// The output.
        from: Address,
        /// The node that is to read it.
        node: Address,
        /// The name of that node's input.
        input: String,
        /// The source of the cable that gives way, if there is one.
        old: Option<Address>,
        /// Whether that cable is delayed. The new one is as well.
        is_delayed: bool,
    },
    /// Adds a node.
    Add {
        /// Its name.
        name: String,
        /// Its table as in a file, with the key `type`.
        keys: Value,
        /// Where the paths in that lead, if the graph has no files of its own.
        files: Files,
    },
    /// Takes a node away. Its readers get what it read.
    Remove(Address),
    /// Makes an output the graph's result.
    Output(Address),
    /// Switches a node on or off, where nodes have a switch.
    Switch(Address, bool),
    /// Puts back what no other change can say. Only the [`Editable`] that gave it can take it.
    Restore(Snapshot),
}

impl Change {
    /// A [`Set`](Self::Set) to a value.
    pub fn set(node: impl Into<Address>, key: &str, value: impl Into<Value>) -> Self {
        Self::Set { node: node.into(), key: key.into(), value: Some(value.into()) }
    }

    /// A [`Restore`](Self::Restore) that holds `state`.
    pub fn restore(state: impl Any) -> Self {
        Self::Restore(Snapshot(Rc::new(state)))
    }

    /// Whether both set the same key of the same node.
    pub(super) fn sets_the_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Set { node, key, .. }, Self::Set { node: same, key: too, .. }) => {
                (node, key) == (same, too)
            }
            _ => false,
        }
    }
}

/// What an [`Editable`] has kept, to go back to.
#[derive(Clone, Debug)]
pub struct Snapshot(Rc<dyn Any>);

impl Snapshot {
    /// The state that [`Change::restore`] was given, or an error if it is of another type.
    pub fn state<T: Any>(&self) -> Result<&T> {
        self.0.downcast_ref().ok_or_else(|| Error::new("that change was made to something else"))
    }
}

/// Something that takes [`Change`]s.
pub trait Editable {
    /// Makes a change, and gives the one that takes it back. After an error, all is as it was.
    fn apply(&mut self, change: &Change) -> Result<Change>;
}
