use patchlight_files::Location;
use smol_str::SmolStr;

use crate::shape::Label;
use crate::{Input, NodeType, Output};

/// Identifies a node. Once the node is removed the id is stale, and never stands for another node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId {
    pub(crate) index: u32,
    pub(crate) stamp: u32,
}

/// A node that is not in a graph yet.
#[derive(Clone, Debug)]
pub struct Node<N> {
    pub(crate) node_type: NodeType,
    pub(crate) label: Label,
    /// A relay has none.
    pub(crate) payload: Option<N>,
}

impl<N> Node<N> {
    /// A node with no name. From one plan to the next, such nodes are matched by structure.
    pub fn new(node_type: &NodeType, payload: N) -> Self {
        Self { node_type: node_type.clone(), label: Label::default(), payload: Some(payload) }
    }

    /// A node that only passes on what reaches `input`. It dissolves when the graph is compiled.
    ///
    /// Relays are the inputs of a [`Subgraph`](crate::Subgraph), and stand in for a value that is made later.
    pub fn relay(input: Input) -> Self {
        let output = Output::new("out", input.port_type);
        let node_type = NodeType::new("relay", [input.least_delay(0)], [output]);
        Self { node_type, label: Label::default(), payload: None }
    }

    /// The node's type.
    pub fn node_type(&self) -> &NodeType {
        &self.node_type
    }

    /// Names the node. A name is unique in its graph, and holds no `.` or `/`.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.label.name = Some(name.into());
        self
    }

    /// A few words on the node's settings. Exports show them, and they tell unnamed nodes of one type apart.
    #[must_use]
    pub fn detail(mut self, detail: impl AsRef<str>) -> Self {
        self.label.detail = SmolStr::new(detail);
        self
    }

    /// Where a file declares the node. Errors about the node are reported there.
    #[must_use]
    pub fn at(mut self, location: &Location) -> Self {
        self.label.location = Some(location.clone());
        self
    }
}

/// One port of one node: `(node, "name")`, `(node, index)`, or `node` alone for its first.
///
/// Whether an input or an output is meant follows from where it is used.
#[derive(Clone, Copy, Debug)]
pub struct Port<'a> {
    pub(crate) node: NodeId,
    pub(crate) which: Which<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Which<'a> {
    Index(usize),
    Name(&'a str),
}

impl From<NodeId> for Port<'_> {
    fn from(node: NodeId) -> Self {
        (node, 0).into()
    }
}

impl From<(NodeId, usize)> for Port<'_> {
    fn from((node, index): (NodeId, usize)) -> Self {
        Self { node, which: Which::Index(index) }
    }
}

impl<'a> From<(NodeId, &'a str)> for Port<'a> {
    fn from((node, name): (NodeId, &'a str)) -> Self {
        Self { node, which: Which::Name(name) }
    }
}
