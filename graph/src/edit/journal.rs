//! The smallest changes, each of which returns its own inverse.

use std::mem;
use std::sync::Arc;

use petgraph::stable_graph::NodeIndex;

use crate::shape::{Label, Link, Shape, Vertex};
use crate::{Edit, Graph, NodeId};

#[derive(Clone, Debug)]
pub(super) enum Change<N> {
    Insert(Vertex, Option<N>),
    /// The node must have no edges.
    Remove(u32),
    Swap(u32, Vertex, Option<N>),
    /// The name must stay.
    Relabel(u32, Arc<Label>),
    Link(u32, u32, Link),
    Unlink(u32),
}

impl<N> Edit<N> {
    /// Makes a change, and returns the index of the node or edge that it made or touched.
    pub(super) fn apply(&mut self, change: Change<N>) -> u32 {
        let (index, inverse) = perform(&mut self.graph, change);
        if let Some(journal) = &mut self.journal {
            journal.extend(inverse);
        }
        index
    }

    /// Vacant indices are reused last first, so undoing in reverse brings everything back at its old index.
    pub(super) fn roll_back(&mut self) {
        for inverse in self.journal.take().into_iter().flatten().rev() {
            perform(&mut self.graph, inverse);
        }
    }
}

fn perform<N>(graph: &mut Graph<N>, change: Change<N>) -> (u32, Option<Change<N>>) {
    let Graph { shape, payloads, spare, .. } = graph;
    let shape = spare.make_mut(shape);
    shape.note(&change);
    change.perform(shape, &mut |index, payload| {
        payloads.resize_with(payloads.len().max(index as usize + 1), || None);
        mem::replace(&mut payloads[index as usize], payload)
    })
}

impl<N> Change<N> {
    /// `swap_payload` gives the node at an index another payload, and returns the one that it had.
    pub fn perform(
        self,
        shape: &mut Shape,
        swap_payload: &mut impl FnMut(u32, Option<N>) -> Option<N>,
    ) -> (u32, Option<Self>) {
        match self {
            Self::Insert(vertex, payload) => {
                let index = shape.store.add_node(vertex).index() as u32;
                enter_name(shape, index);
                swap_payload(index, payload);
                (index, Some(Self::Remove(index)))
            }
            Self::Remove(index) => {
                forget_name(shape, index);
                let vertex = shape.store.remove_node(index.into());
                (index, vertex.map(|vertex| Self::Insert(vertex, swap_payload(index, None))))
            }
            Self::Swap(index, vertex, payload) => {
                forget_name(shape, index);
                let vertex = mem::replace(&mut shape.store[NodeIndex::from(index)], vertex);
                enter_name(shape, index);
                (index, Some(Self::Swap(index, vertex, swap_payload(index, payload))))
            }
            Self::Relabel(index, label) => {
                let label = mem::replace(&mut shape.store[NodeIndex::from(index)].label, label);
                (index, Some(Self::Relabel(index, label)))
            }
            Self::Link(source, target, link) => {
                let edge = shape.link(source, target, link);
                (edge, Some(Self::Unlink(edge)))
            }
            Self::Unlink(edge) => {
                let nodes = shape.store.edge_endpoints(edge.into());
                let removed = nodes.zip(shape.store.remove_edge(edge.into()));
                (
                    edge,
                    removed
                        .map(|((from, to), link)| Self::Link(from.index() as u32, to.index() as u32, link)),
                )
            }
        }
    }

    pub fn without_payload(&self) -> Change<()> {
        match *self {
            Self::Insert(ref vertex, _) => Change::Insert(vertex.clone(), None),
            Self::Remove(index) => Change::Remove(index),
            Self::Swap(index, ref vertex, _) => Change::Swap(index, vertex.clone(), None),
            Self::Relabel(index, ref label) => Change::Relabel(index, label.clone()),
            Self::Link(source, target, link) => Change::Link(source, target, link),
            Self::Unlink(edge) => Change::Unlink(edge),
        }
    }
}

fn enter_name(shape: &mut Shape, index: u32) {
    let vertex = &shape.store[NodeIndex::from(index)];
    if let Some(name) = &vertex.label.name {
        shape.names.insert(name.clone(), NodeId { index, stamp: vertex.stamp });
    }
}

fn forget_name(shape: &mut Shape, index: u32) {
    if let Some(name) = &shape.store[NodeIndex::from(index)].label.name {
        shape.names.remove(name);
    }
}
