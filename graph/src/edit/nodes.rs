use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use patchlight_files::Location;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::stable_graph::EdgeReference;
use petgraph::visit::{EdgeRef, IntoEdgeReferences};
use smol_str::format_smolstr;

use super::journal::Change;
use crate::shape::{Boundary, Ends, Label, Link, Role, Shape, Vertex, check_fit, source_of};
use crate::{Edit, Error, ErrorKind, Node, NodeId, NodeRef, Result, Subgraph};

/// Counts for the whole process, so that an id from one graph is stale in every other.
pub(super) fn fresh_stamp() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl<N> Edit<N> {
    /// Adds a node with no edges.
    pub fn add(&mut self, node: Node<N>) -> Result<NodeId> {
        let (vertex, payload) = self.admit(node, None)?;
        Ok(self.insert(vertex, payload))
    }

    /// Adds the nodes of a subgraph, with `name/` before their names.
    ///
    /// The id that is returned has the subgraph's ports, and removing it removes all of its nodes.
    pub fn add_subgraph(&mut self, name: &str, subgraph: Subgraph<N>) -> Result<NodeId> {
        self.add_subgraph_at(name, subgraph, None)
    }

    pub(crate) fn add_subgraph_at(
        &mut self,
        name: &str,
        subgraph: Subgraph<N>,
        location: Option<&Location>,
    ) -> Result<NodeId> {
        let label = Label { location: location.cloned(), ..Label::default() };
        let outline = Node { node_type: subgraph.node_type()?, label, payload: None };
        let (outline, _) = self.admit(outline.named(name), None)?;
        let boundary = self.move_in(name, subgraph);
        Ok(self.enclose(outline, boundary))
    }

    /// The same as [`Edit::add_subgraph`], under a name of several parts, such as `outer/inner`.
    pub fn add_subgraph_at_path(&mut self, path: &str, subgraph: Subgraph<N>) -> Result<NodeId> {
        self.check_path(path, &subgraph, true)?;
        let outline = Node { node_type: subgraph.node_type()?, label: Label::default(), payload: None };
        let (mut outline, _) = self.admit(outline, None)?;
        Arc::make_mut(&mut outline.label).name = Some(path.into());
        let boundary = self.move_in(path, subgraph);
        Ok(self.enclose(outline, boundary))
    }

    /// Adds the nodes of a subgraph with `path/` before their names, and nothing that stands for the whole. So `path` may
    /// be the name of another node. Returns where its outputs are.
    pub fn graft(&mut self, path: &str, subgraph: Subgraph<N>) -> Result<Vec<(NodeId, usize)>> {
        self.check_path(path, &subgraph, false)?;
        Ok(self.move_in(path, subgraph).outputs)
    }

    fn check_path(&self, path: &str, subgraph: &Subgraph<N>, takes_it: bool) -> Result<()> {
        let members = subgraph.graph.nodes().filter_map(|node| Some(format!("{path}/{}", node.name()?)));
        let taken =
            takes_it.then(|| path.into()).into_iter().chain(members).find(|name| self.named(name).is_some());
        let is_wrong = |part: &str| part.is_empty() || part.contains(|c: char| c == '.' || c.is_control());
        let complaint = match taken {
            Some(name) => format!("there is already a node named `{name}`"),
            None if path.split('/').any(is_wrong) => format!("`{path}` is not names with `/` between them"),
            None => return Ok(()),
        };
        Err(Error::new(ErrorKind::BadName, complaint))
    }

    fn move_in(&mut self, name: &str, subgraph: Subgraph<N>) -> Boundary {
        let Subgraph { graph: mut inner, inputs, outputs, .. } = subgraph;

        let members: Vec<NodeRef<'_>> = inner.shape.nodes().collect();
        let mut moved = vec![NodeId { index: u32::MAX, stamp: 0 }; inner.shape.bound()];
        // An outline refers to its members, so it has to wait until they have their new ids.
        let mut by_age = members.clone();
        by_age.sort_by_key(|node| node.vertex.label.boundary.as_ref().map(|inside| inside.members.len()));
        for node in by_age {
            let mut vertex = Vertex { stamp: fresh_stamp(), ..node.vertex.clone() };
            let label = Arc::make_mut(&mut vertex.label);
            label.name = node.name().map(|inside| format_smolstr!("{name}/{inside}"));
            if let Some(boundary) = &mut label.boundary {
                translate(boundary, &inner.shape, &moved);
            }
            moved[node.index as usize] = self.insert(vertex, inner.payloads[node.index as usize].take());
        }
        let first_rank = self.take_ranks(inner.next_rank);
        for edge in inner.shape.store.edge_references() {
            let link = Link { rank: first_rank + edge.weight().rank, ..*edge.weight() };
            let (source, target) = (moved[edge.source().index()], moved[edge.target().index()]);
            self.apply(Change::Link(source.index, target.index, link));
        }

        let outputs = outputs.into_iter().map(|(_, port)| port).collect();
        let mut boundary =
            Boundary { inputs, outputs, members: members.iter().map(|node| node.id()).collect() };
        translate(&mut boundary, &inner.shape, &moved);
        boundary
    }

    fn enclose(&mut self, mut outline: Vertex, boundary: Boundary) -> NodeId {
        outline.role = Role::Subgraph;
        Arc::make_mut(&mut outline.label).boundary = Some(Box::new(boundary));
        self.insert(outline, None)
    }

    /// Removes a node and its edges, or a subgraph and its nodes.
    pub fn remove(&mut self, id: NodeId) -> Result<()> {
        let label = self.shape.get(id)?.vertex.label.clone();
        let members = label.boundary.iter().flat_map(|boundary| boundary.members.iter().rev());
        for &doomed in members.chain([&id]) {
            if self.shape.lookup(doomed).is_some() {
                let edges: Vec<_> = touching(&self.shape, doomed.index).map(|edge| edge.id()).collect();
                for edge in edges {
                    self.apply(Change::Unlink(edge.index() as u32));
                }
                self.apply(Change::Remove(doomed.index));
            }
        }
        Ok(())
    }

    /// Removes the unnamed nodes that neither a named node nor one of `keep` depends on.
    ///
    /// Nothing can find such nodes again, and they would pile up in a graph that is edited for hours.
    pub fn remove_unused(&mut self, keep: &[NodeId]) {
        let named = self.nodes().filter(|node| node.name().is_some());
        let mut pending: Vec<u32> =
            named.chain(keep.iter().flat_map(|&id| self.node(id))).map(|node| node.index).collect();
        let mut used = vec![false; self.shape.bound()];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut used[node as usize], true) {
                pending.extend(self.shape.store.edges_directed(node.into(), Incoming).map(|e| source_of(&e)));
                let outputs =
                    self.shape.at(node).vertex.label.boundary.iter().flat_map(|inside| &inside.outputs);
                pending.extend(outputs.filter_map(|&(id, _)| Some(self.shape.lookup(id)?.index)));
            }
        }
        let unused: Vec<_> =
            self.nodes().filter(|node| !used[node.index as usize]).map(NodeRef::id).collect();
        for id in unused.into_iter().rev() {
            // Cannot fail: subgraphs have names, so each of these is removed once.
            let _ = self.remove(id);
        }
    }

    /// Puts another node in a node's place. It keeps the id, and the name unless it brings its own.
    ///
    /// Edges move to the ports of the same names, or from the old first output to the new. An edge that would
    /// be lost is an error: disconnect it first.
    pub fn replace(&mut self, id: NodeId, node: Node<N>) -> Result<()> {
        let old = self.plain_node(id, "replaced")?;
        let (mut vertex, payload) = self.admit(node, Some(id))?;
        vertex.stamp = id.stamp;
        if vertex.label.name.is_none() {
            Arc::make_mut(&mut vertex.label).name = old.vertex.label.name.clone();
        }
        let moves = rewire(&self.shape, old, NodeRef { index: id.index, vertex: &vertex })?;
        for &(edge, ..) in &moves {
            self.apply(Change::Unlink(edge));
        }
        self.apply(Change::Swap(id.index, vertex, payload));
        for (_, source, target, link) in moves.into_iter().rev() {
            self.link(source, target, link);
        }
        Ok(())
    }

    pub(super) fn insert(&mut self, vertex: Vertex, payload: Option<N>) -> NodeId {
        NodeId { stamp: vertex.stamp, index: self.apply(Change::Insert(vertex, payload)) }
    }

    fn plain_node(&self, id: NodeId, verb: &str) -> Result<NodeRef<'_>> {
        let node = self.shape.get(id)?;
        if node.vertex.role == Role::Subgraph {
            let message = format!("the subgraph {node} cannot be {verb}; remove it and add it anew");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(node)
    }

    /// Checks a node's type and name. `successor_of` may already bear that name.
    fn admit(&self, node: Node<N>, successor_of: Option<NodeId>) -> Result<(Vertex, Option<N>)> {
        let Node { node_type, label, payload } = node;
        let role = if payload.is_some() { Role::Node } else { Role::Relay };
        let vertex = Vertex { stamp: fresh_stamp(), role, node_type, label: Arc::new(label) };
        let node = NodeRef { index: 0, vertex: &vertex };
        if let Some(flaw) = &vertex.node_type.0.flaw {
            return Err(Error::about(node, ErrorKind::Unsupported, format!("{node} is malformed: {flaw}")));
        }
        let complaint = match node.name() {
            Some("") => "a node's name cannot be empty".into(),
            Some(name) if name.contains(|c: char| c == '.' || c == '/' || c.is_control()) => {
                format!("{node} cannot be a node's name, which holds no `.`, `/` or control character")
            }
            Some(name) if self.named(name).is_some_and(|holder| Some(holder) != successor_of) => {
                format!("there is already a node named {node}")
            }
            _ => return Ok((vertex, payload)),
        };
        Err(Error::about(node, ErrorKind::BadName, complaint))
    }
}

impl<N: Clone> Edit<N> {
    /// Gives a node a name, or another one.
    pub fn rename(&mut self, id: NodeId, name: &str) -> Result<()> {
        let old = self.plain_node(id, "renamed")?.vertex;
        let payload = self.payload(id).cloned();
        let node = Node { node_type: old.node_type.clone(), label: Label::clone(&old.label), payload };
        let (vertex, payload) = self.admit(node.named(name), Some(id))?;
        self.apply(Change::Swap(id.index, Vertex { stamp: id.stamp, ..vertex }, payload));
        Ok(())
    }

    /// A node's payload. If the edit is refused, a copy taken now comes back.
    pub fn payload_mut(&mut self, id: NodeId) -> Option<&mut N> {
        if let (Some(journal), Some(payload)) = (&mut self.journal, self.graph.payload(id)) {
            let vertex = self.graph.shape.at(id.index).vertex.clone();
            journal.push(Change::Swap(id.index, vertex, Some(payload.clone())));
        }
        self.graph.payload_mut(id)
    }
}

/// Every edge at a node, once.
fn touching(shape: &Shape, node: u32) -> impl Iterator<Item = EdgeReference<'_, Link>> {
    let outgoing =
        shape.store.edges_directed(node.into(), Outgoing).filter(|edge| edge.source() != edge.target());
    shape.store.edges_directed(node.into(), Incoming).chain(outgoing)
}

/// For each edge at `old`: its index, and its source, target and link once `new` stands there.
fn rewire(shape: &Shape, old: NodeRef<'_>, new: NodeRef<'_>) -> Result<Vec<(u32, u32, u32, Link)>> {
    let lost = |side: &str, port: &str| {
        let new_type = new.node_type().name();
        let message =
            format!("{old} has an edge at its {side} `{port}`, and a {new_type} has no such {side}");
        Error::new(ErrorKind::UnknownPort, message + "; disconnect it first")
    };
    let mut taken = vec![false; new.node_type().inputs().len()];
    let mut moves = Vec::new();
    for edge in touching(shape, old.index) {
        let Link { rank, ends } = *edge.weight();
        let mut from = (shape.at(source_of(&edge)), ends.output());
        let mut to = (shape.at(edge.target().index() as u32), ends.input());
        if from.0.index == old.index {
            let port = old.node_type().outputs()[from.1].name();
            let first = (from.1 == 0 && !new.node_type().outputs().is_empty()).then_some(0);
            from = (new, new.node_type().output_index(port).or(first).ok_or_else(|| lost("output", port))?);
        }
        if to.0.index == old.index {
            let port = old.node_type().inputs()[to.1].name();
            to = (new, new.node_type().input_index(port).ok_or_else(|| lost("input", port))?);
            if std::mem::replace(&mut taken[to.1], true) && !new.node_type().inputs()[to.1].many {
                let message = format!("{old} has several edges at `{port}`, and its replacement takes one");
                return Err(Error::new(ErrorKind::InputTaken, message));
            }
        }
        check_fit(from, to)?;
        let ends = Ends::new(from.1, to.1).with(Ends::DELAYED, ends.has(Ends::DELAYED));
        moves.push((edge.id().index() as u32, from.0.index, to.0.index, Link { rank, ends }));
    }
    Ok(moves)
}

/// Points a boundary at the copies of its nodes. An id that was stale stays so.
fn translate(boundary: &mut Boundary, inner: &Shape, moved: &[NodeId]) {
    let outputs = boundary.outputs.iter_mut().map(|(id, _)| id);
    for id in boundary.inputs.iter_mut().chain(outputs).chain(&mut boundary.members) {
        if inner.lookup(*id).is_some() {
            *id = moved[id.index as usize];
        }
    }
}
