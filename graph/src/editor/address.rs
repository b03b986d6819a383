use patchlight_files::{Error, Result};

use crate::NodeId;

/// How to find a node, or one of its outputs, in the next plan too: `"osc"`, `"key.gate"` or `"echo/dull"`, or the id
/// of a node that has no name with the index of an output.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    path: Option<String>,
    id: Option<(NodeId, usize)>,
    name: Option<String>,
}

impl Address {
    /// What the node is called in a plan, with the subgraphs that it is in.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    /// The node and the output, if it has no [path](Self::path).
    pub fn id(&self) -> Option<(NodeId, usize)> {
        self.id
    }

    /// What a file calls it. A part of a subgraph is reached through the whole.
    pub fn name(&self) -> Result<&str> {
        self.name.as_deref().ok_or_else(|| Error::new("that node has no name, since another stands for it"))
    }

    /// Gives it another's [name](Self::name). The readers of a shared value name the start of its chain, and read the end.
    #[must_use]
    pub fn known_as(self, other: Self) -> Self {
        Self { name: other.name, ..self }
    }
}

impl From<&str> for Address {
    fn from(path: &str) -> Self {
        let whole = path.split_once('/').map_or(path, |(whole, _)| whole);
        Self { path: Some(path.into()), id: None, name: Some(whole.into()) }
    }
}

impl From<(NodeId, usize)> for Address {
    fn from(id: (NodeId, usize)) -> Self {
        Self { path: None, id: Some(id), name: None }
    }
}
