use std::ops::{Index, IndexMut};
use std::sync::Arc;

use patchlight_files::suggestion;
use petgraph::Direction;
use petgraph::stable_graph::EdgeReference;
use petgraph::visit::EdgeRef;

use crate::edit::Spare;
use crate::shape::{Ends, Link, Shape, source_of};
use crate::{Error, ErrorKind, NodeId, NodeRef, Plan, Port, PortType, Request, Result, compile};

/// Nodes with payloads of type `N`, and the edges between their ports.
///
/// Outside an [`Edit`](crate::Edit) it never holds a cycle without a delay.
#[derive(Clone, Debug)]
pub struct Graph<N> {
    pub(crate) shape: Arc<Shape>,
    /// By node index.
    pub(crate) payloads: Vec<Option<N>>,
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
        Self { shape: Arc::default(), payloads: Vec::new(), next_rank: 0, spare: Spare::default() }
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
        self.shape.names.get(name).copied()
    }

    /// The node with this name, or an error that suggests the nearest.
    pub fn find(&self, name: &str) -> Result<NodeId> {
        self.named(name).ok_or_else(|| {
            let message = format!("no node is named `{name}`{}", suggestion(name, self.shape.names.keys()));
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

    /// The nodes of a subgraph, those of the subgraphs in it included. Any other node has none.
    pub fn members(&self, subgraph: NodeId) -> impl Iterator<Item = NodeRef<'_>> {
        let boundary = self.shape.lookup(subgraph).and_then(|node| node.vertex.label.boundary.as_ref());
        boundary.into_iter().flat_map(|inside| &inside.members).filter_map(|&id| self.shape.lookup(id))
    }

    /// The outputs that an output lies on in its [chain](crate::Chains), from the nearest back to the chain's start.
    pub fn chain_under<'p>(
        &self,
        output: impl Into<Port<'p>>,
    ) -> Result<impl Iterator<Item = (NodeId, usize)>> {
        let under = |&(node, output): &(NodeId, usize)| {
            let input = self.shape.lookup(node)?.node_type().onto_input(output)?;
            Some(self.edges_into((node, input)).ok()?.first().filter(|edge| !edge.is_delayed)?.from)
        };
        let (node, output) = self.shape.output(output.into())?;
        // In the middle of an edit, the edges may form a ring.
        Ok(std::iter::successors(under(&(node.id(), output)), under).take(self.len()))
    }

    /// The outputs that could take the place of this one if its node or subgraph were bypassed, the best first.
    ///
    /// That is what it [goes onto](crate::Chains), and then, for a node's first output, all that the node reads with
    /// no delay at inputs that are not [auxiliary](crate::Input::auxiliary). Only values of type `wanted` count.
    pub fn stand_ins<'p>(
        &self,
        output: impl Into<Port<'p>>,
        wanted: PortType,
    ) -> Result<Vec<(NodeId, usize)>> {
        let port = output.into();
        let (node, output) = self.shape.declared_output(port)?;
        let inputs = node.node_type().inputs();
        let onto = node.node_type().onto_input(output);
        let others =
            (0..inputs.len()).filter(|&input| output == 0 && !inputs[input].auxiliary && Some(input) != onto);
        let mut found = Vec::new();
        for input in onto.into_iter().chain(others).filter(|&input| inputs[input].port_type.fits(wanted)) {
            let edges = self.edges_into((port.node, input))?.into_iter().filter(|edge| !edge.is_delayed);
            found.extend(edges.map(|edge| edge.from).filter(|&(source, output)| {
                self.shape.at(source.index).node_type().outputs()[output].port_type.fits(wanted)
            }));
        }
        Ok(found)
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
