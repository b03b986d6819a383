//! A graph without its payloads. A plan shares it with the graph, which copies it on the next edit.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use patchlight_files::{Location, suggestion};
use petgraph::Direction;
use petgraph::stable_graph::{EdgeReference, NodeIndex, StableDiGraph};
use petgraph::visit::{EdgeRef, NodeIndexable};
use smol_str::SmolStr;

use crate::edit::{Changes, Repetition};
use crate::node::Which;
use crate::{Error, ErrorKind, Input, NodeId, NodeType, Output, Port, Result};

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Shape {
    pub store: StableDiGraph<Vertex, Link>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub names: HashMap<SmolStr, NodeId>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub changes: Option<Changes>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Vertex {
    pub stamp: u32,
    pub role: Role,
    pub node_type: NodeType,
    pub label: Arc<Label>,
}

/// A whole word, since padding would make a vertex slow to move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Role {
    Node,
    Relay,
    /// Stands for a flattened subgraph. It has no edges: its ports lead to its members.
    Subgraph,
}

/// All that compiling does not need to know about a node.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Label {
    pub name: Option<SmolStr>,
    pub detail: SmolStr,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub location: Option<Location>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub boundary: Option<Box<Boundary>>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub repetition: Option<Box<Repetition>>,
}

/// Where the ports of a subgraph lead, and what goes when it is removed.
#[derive(Clone, Debug)]
pub(crate) struct Boundary {
    pub inputs: Vec<NodeId>,
    pub outputs: Vec<(NodeId, usize)>,
    pub members: Vec<NodeId>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Link {
    /// Rises with each connection, and so orders fan-in.
    pub rank: u64,
    pub ends: Ends,
}

/// The two ports of an edge, and its flags, packed so that compiling stays in cache.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ends(u32);

impl Ends {
    pub const DELAYED: u32 = 1 << 24;
    /// The input declares a least delay.
    pub const SLOW: u32 = 1 << 25;
    pub const FROM_RELAY: u32 = 1 << 26;
    pub const FADES_IN: u32 = 1 << 27;
    pub const FADES_OUT: u32 = 1 << 28;
    /// Set by the compiler: the edge closes a loop, and so does not order its two nodes.
    pub const CUT: u32 = 1 << 29;
    pub const BREAKS_CYCLES: u32 = Self::DELAYED | Self::SLOW;

    pub fn new(output: usize, input: usize) -> Self {
        Self((output as u32) << 12 | input as u32)
    }

    #[inline]
    pub fn with(self, flag: u32, set: bool) -> Self {
        Self(self.0 | (flag * u32::from(set)))
    }

    #[inline]
    pub fn has(self, any_of: u32) -> bool {
        self.0 & any_of != 0
    }

    /// Whether both enter the same input, with the same delay.
    #[inline]
    pub fn enters_like(self, other: Self) -> bool {
        (self.0 ^ other.0) & (0xfff | Self::DELAYED) == 0
    }

    #[inline]
    pub fn output(self) -> usize {
        (self.0 >> 12 & 0xfff) as usize
    }

    #[inline]
    pub fn input(self) -> usize {
        (self.0 & 0xfff) as usize
    }
}

impl Shape {
    /// One more than the greatest node index.
    pub fn bound(&self) -> usize {
        self.store.node_bound()
    }

    /// The node at an index that is known to be in use.
    #[inline]
    pub fn at(&self, index: u32) -> NodeRef<'_> {
        NodeRef { index, vertex: &self.store[NodeIndex::from(index)] }
    }

    /// Unlike [`Shape::get`], this allocates nothing for a stale id.
    #[inline]
    pub fn lookup(&self, id: NodeId) -> Option<NodeRef<'_>> {
        let vertex = self.store.node_weight(id.index.into()).filter(|vertex| vertex.stamp == id.stamp)?;
        Some(NodeRef { index: id.index, vertex })
    }

    pub fn get(&self, id: NodeId) -> Result<NodeRef<'_>> {
        self.lookup(id)
            .ok_or_else(|| Error::new(ErrorKind::Stale, "this node was removed, or belongs to another graph"))
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeRef<'_>> {
        self.store.node_indices().map(|index| self.at(index.index() as u32))
    }

    /// The edges into a node, by input and then in the order of connection.
    pub fn incoming(&self, index: u32) -> Vec<EdgeReference<'_, Link>> {
        let mut edges: Vec<_> = self.store.edges_directed(index.into(), Direction::Incoming).collect();
        edges.sort_unstable_by_key(|edge| (edge.weight().ends.input(), edge.weight().rank));
        edges
    }

    /// Finds an input. That of a subgraph is found at its relay.
    pub fn input(&self, port: Port<'_>) -> Result<(NodeRef<'_>, usize)> {
        let node = self.get(port.node)?;
        let index = find_port(node, "input", node.node_type().inputs(), Input::name, port.which)?;
        match &node.vertex.label.boundary {
            Some(boundary) => self.input(boundary.inputs[index].into()),
            None => Ok((node, index)),
        }
    }

    /// Finds an output. That of a subgraph is found at the member that makes it.
    pub fn output(&self, port: Port<'_>) -> Result<(NodeRef<'_>, usize)> {
        let (node, index) = self.declared_output(port)?;
        match &node.vertex.label.boundary {
            Some(boundary) => self.output(boundary.outputs[index].into()),
            None => Ok((node, index)),
        }
    }

    /// Finds an output at the node that declares it, even if that is a subgraph.
    pub fn declared_output(&self, port: Port<'_>) -> Result<(NodeRef<'_>, usize)> {
        let node = self.get(port.node)?;
        Ok((node, find_port(node, "output", node.node_type().outputs(), Output::name, port.which)?))
    }

    /// Adds an edge between ports that exist, with the flags that follow from them.
    pub fn link(&mut self, source: u32, target: u32, Link { rank, ends }: Link) -> u32 {
        let slow = self.at(target).node_type().inputs()[ends.input()].least_delay > 0;
        let ends = Ends(ends.0 & !(Ends::SLOW | Ends::FROM_RELAY | Ends::CUT));
        let ends = ends.with(Ends::SLOW, slow).with(Ends::FROM_RELAY, self.at(source).is_relay());
        self.store.add_edge(source.into(), target.into(), Link { rank, ends }).index() as u32
    }
}

/// The index of the node that an edge leaves.
pub(crate) fn source_of(edge: &EdgeReference<'_, Link>) -> u32 {
    edge.source().index() as u32
}

pub(crate) fn check_fit(
    (source, output): (NodeRef<'_>, usize),
    (target, input): (NodeRef<'_>, usize),
) -> Result<()> {
    let (output, input) = (&source.node_type().outputs()[output], &target.node_type().inputs()[input]);
    if output.port_type.fits(input.port_type) {
        return Ok(());
    }
    let message = format!(
        "mismatched ports: the output `{}` of {source} gives {}, but the input `{}` of {target} takes {}",
        output.name, output.port_type, input.name, input.port_type
    );
    Err(Error::about(target, ErrorKind::Mismatch, message))
}

fn find_port<P>(
    node: NodeRef<'_>,
    side: &str,
    ports: &[P],
    name: fn(&P) -> &str,
    which: Which<'_>,
) -> Result<usize> {
    let message = match which {
        Which::Index(index) if index < ports.len() => return Ok(index),
        Which::Index(0) => format!("{node} has no {side}"),
        Which::Index(index) => format!("{node} has no {side} at index {index}"),
        Which::Name(wanted) => match ports.iter().position(|port| name(port) == wanted) {
            Some(index) => return Ok(index),
            None => format!("{node} has no {side} `{wanted}`{}", suggestion(wanted, ports.iter().map(name))),
        },
    };
    Err(Error::new(ErrorKind::UnknownPort, message))
}

/// A node as a graph or a plan knows it. It prints as its name in backticks, or as its type if it has none.
#[derive(Clone, Copy, Debug)]
pub struct NodeRef<'a> {
    pub(crate) index: u32,
    pub(crate) vertex: &'a Vertex,
}

impl<'a> NodeRef<'a> {
    /// The node's id.
    #[inline]
    pub fn id(self) -> NodeId {
        NodeId { index: self.index, stamp: self.vertex.stamp }
    }

    /// The node's name. Inside a subgraph it is a path such as `bloom/blur`.
    #[inline]
    pub fn name(self) -> Option<&'a str> {
        self.vertex.label.name.as_deref()
    }

    /// The node's type.
    #[inline]
    pub fn node_type(self) -> &'a NodeType {
        &self.vertex.node_type
    }

    /// The text given to [`Node::detail`](crate::Node::detail).
    pub fn detail(self) -> &'a str {
        &self.vertex.label.detail
    }

    /// Where a file declares the node.
    pub fn location(self) -> Option<&'a Location> {
        self.vertex.label.location.as_ref()
    }

    /// Whether the node is a [relay](crate::Node::relay).
    pub fn is_relay(self) -> bool {
        self.vertex.role == Role::Relay
    }
}

impl fmt::Display for NodeRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.name(), self.detail()) {
            (Some(name), _) => write!(f, "`{name}`"),
            (None, "") => write!(f, "an unnamed {}", self.node_type().name()),
            (None, detail) => write!(f, "an unnamed {} ({detail})", self.node_type().name()),
        }
    }
}
