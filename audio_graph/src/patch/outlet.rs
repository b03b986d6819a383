use std::fmt;

use patchlight_graph::NodeId;

/// Where a signal leaves a node: `"osc"` for its first outlet, `"key.gate"` for another, or, for a node with no name,
/// its id in the [plan](crate::Audio::plan) and the index of an outlet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outlet(pub(super) Which);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Which {
    Named(String),
    Numbered(NodeId, usize),
}

impl<S: AsRef<str> + ?Sized> From<&S> for Outlet {
    fn from(name: &S) -> Self {
        Self(Which::Named(name.as_ref().into()))
    }
}

impl From<(NodeId, usize)> for Outlet {
    fn from((node, index): (NodeId, usize)) -> Self {
        Self(Which::Numbered(node, index))
    }
}

impl fmt::Display for Outlet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Which::Named(name) => f.write_str(name),
            Which::Numbered(_, index) => write!(f, "outlet {index} of a node"),
        }
    }
}
