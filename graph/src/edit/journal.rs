//! The smallest changes, each of which returns its own inverse.

use std::mem;
use std::sync::Arc;

use petgraph::stable_graph::NodeIndex;

use crate::shape::{Label, Link, Vertex};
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
    let Graph { shape, payloads, names, spare, .. } = graph;
    let (shape, names) = (spare.make_mut(shape), Arc::make_mut(names));
    let entry =
        |index, vertex: &Vertex| Some((vertex.label.name.clone()?, NodeId { index, stamp: vertex.stamp }));
    match change {
        Change::Insert(vertex, payload) => {
            let index = shape.store.add_node(vertex).index() as u32;
            names.extend(entry(index, shape.at(index).vertex));
            payloads.resize_with(payloads.len().max(index as usize + 1), || None);
            payloads[index as usize] = payload;
            (index, Some(Change::Remove(index)))
        }
        Change::Remove(index) => {
            shape.at(index).name().map(|name| names.remove(name));
            let vertex = shape.store.remove_node(index.into());
            (index, vertex.map(|vertex| Change::Insert(vertex, payloads[index as usize].take())))
        }
        Change::Swap(index, vertex, payload) => {
            shape.at(index).name().map(|name| names.remove(name));
            names.extend(entry(index, &vertex));
            let vertex = mem::replace(&mut shape.store[NodeIndex::from(index)], vertex);
            (index, Some(Change::Swap(index, vertex, mem::replace(&mut payloads[index as usize], payload))))
        }
        Change::Relabel(index, label) => {
            let label = mem::replace(&mut shape.store[NodeIndex::from(index)].label, label);
            (index, Some(Change::Relabel(index, label)))
        }
        Change::Link(source, target, link) => {
            let edge = shape.link(source, target, link);
            (edge, Some(Change::Unlink(edge)))
        }
        Change::Unlink(edge) => {
            let nodes = shape.store.edge_endpoints(edge.into());
            let removed = nodes.zip(shape.store.remove_edge(edge.into()));
            (
                edge,
                removed.map(|((from, to), link)| Change::Link(from.index() as u32, to.index() as u32, link)),
            )
        }
    }
}
