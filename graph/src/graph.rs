use std::ops::{Index, IndexMut};
use std::sync::Arc;

use foldhash::HashMap;
use patchlight_files::suggestion;
use petgraph::Direction;
use petgraph::stable_graph::EdgeReference;
use petgraph::visit::EdgeRef;
use smol_str::SmolStr;

use crate::edit::Spare;
use crate::shape::{Ends, Link, Shape, source_of};
use crate::{Error, ErrorKind, NodeId, NodeRef, Plan, Port, Request, Result, compile};

/// Nodes with payloads of type `N`, and the edges between their ports.
///
/// Outside an [`Edit`](crate::Edit) it never holds a cycle without a delay.
#[derive(Clone, Debug)]
pub struct Graph<N> {
    pub(crate) shape: Arc<Shape>,
    /// By node index.
    pub(crate) payloads: Vec<Option<N>>,
    pub(crate) names: Arc<HashMap<SmolStr, NodeId>>,
    pub(crate) next_rank: u64,
    pub(crate) spare: Spare,
}

/// An edge of a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// The node that it leaves, and the index of the output.
    pub from: (NodeId, usize),
    /// The node that it enters, and the index of the input.
    pub to: (NodeId, usize),
    /// Whether it carries the value of one tick ago.
    pub is_delayed: bool,
}

impl<N> Graph<N> {
    /// An empty graph.
    pub fn new() -> Self {
        Self {
            shape: Arc::default(),
            payloads: Vec::new(),
            names: Arc::default(),
            next_rank: 0,
            spare: Spare::default(),
        }
    }

    /// Compiles what the request's roots depend on. The plan does not change when the graph does.
    pub fn compile(&self, request: &Request<'_>) -> Result<Plan> {
        compile::compile(self.shape.clone(), request)
    }

    /// How many nodes there are, relays and subgraphs included.
    pub fn len(&self) -> usize {
        self.shape.store.node_count()
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every node.
    pub fn nodes(&self) -> impl Iterator<Item = NodeRef<'_>> {
        self.shape.nodes()
    }

    /// The node with this id, unless the id is stale.
    pub fn node(&self, id: NodeId) -> Result<NodeRef<'_>> {
        self.shape.get(id)
    }

    /// The node with this name, if there is one.
    pub fn named(&self, name: &str) -> Option<NodeId> {
        self.names.get(name).copied()
    }

    /// The node with this name, or an error that suggests the nearest.
    pub fn find(&self, name: &str) -> Result<NodeId> {
        self.named(name).ok_or_else(|| {
            let message = format!("no node is named `{name}`{}", suggestion(name, self.names.keys()));
            Error::new(ErrorKind::UnknownNode, message)
        })
    }

    /// A node's payload. Relays, subgraphs and stale ids have none.
    #[inline]
    pub fn payload(&self, id: NodeId) -> Option<&N> {
        self.shape.lookup(id).and(self.payloads.get(id.index as usize)?.as_ref())
    }

    /// A node's payload. Changing it changes no plan.
    pub fn payload_mut(&mut self, id: NodeId) -> Option<&mut N> {
        self.shape.lookup(id).and(self.payloads.get_mut(id.index as usize)?.as_mut())
    }

    /// The edges that enter an input, in the order of connection.
    pub fn edges_into<'p>(&self, input: impl Into<Port<'p>>) -> Result<Vec<Edge>> {
        let (node, input) = self.shape.input(input.into())?;
        let edges = self.shape.incoming(node.index).into_iter();
        Ok(edges.map(|edge| self.describe(&edge)).filter(|edge| edge.to.1 == input).collect())
    }

    /// The edges that leave an output, in the order of connection.
    pub fn edges_from<'p>(&self, output: impl Into<Port<'p>>) -> Result<Vec<Edge>> {
        let (node, output) = self.shape.output(output.into())?;
        let mut edges: Vec<_> =
            self.shape.store.edges_directed(node.index.into(), Direction::Outgoing).collect();
        edges.sort_unstable_by_key(|edge| edge.weight().rank);
        Ok(edges.iter().map(|edge| self.describe(edge)).filter(|edge| edge.from.1 == output).collect())
    }

    pub(crate) fn describe(&self, edge: &EdgeReference<'_, Link>) -> Edge {
        let ends = edge.weight().ends;
        Edge {
            from: (self.shape.at(source_of(edge)).id(), ends.output()),
            to: (self.shape.at(edge.target().index() as u32).id(), ends.input()),
            is_delayed: ends.has(Ends::DELAYED),
        }
    }
}

impl<N> Default for Graph<N> {
    fn default() -> Self {
        Self::new()
    }
}

/// For ids that come from a current plan. Panics where [`Graph::payload`] gives `None`.
impl<N> Index<NodeId> for Graph<N> {
    type Output = N;

    fn index(&self, id: NodeId) -> &N {
        self.payload(id).expect("the id is stale, or its node has no payload")
    }
}

impl<N> IndexMut<NodeId> for Graph<N> {
    fn index_mut(&mut self, id: NodeId) -> &mut N {
        self.payload_mut(id).expect("the id is stale, or its node has no payload")
    }
}
