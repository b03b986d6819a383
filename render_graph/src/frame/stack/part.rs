//! One layer's share of the graph of a stack.

use std::sync::Arc;

use patchlight_graph::{Edit, NodeId, NodeRef, Subgraph};

use super::Purpose;
use crate::Result;
use crate::frame::payload::Payload;
use crate::frame::wiring::{Outlet, within};
use crate::frame::{BELOW, Frame, FrameLayer, Origin};
use crate::target::PICTURE;

/// All that stacking needs to know about a layer whose nodes are in the graph.
#[derive(Clone)]
pub(super) struct Part {
    pub name: Option<String>,
    /// Of the frame that it was wired from.
    revision: u64,
    /// The layer's place in the stack, with which the addresses of its nodes start.
    index: usize,
    /// The subgraph that holds its nodes. A frame that is drawn on its own has the graph to itself.
    pub subgraph: Option<NodeId>,
    pub output: Option<Outlet>,
    /// The output can be the root of a plan, with no pass to copy it.
    pub makes_own_picture: bool,
    /// The output is drawn onto `below`, and so has all that lies under it already.
    pub goes_onto_below: bool,
    /// The inputs that it uses and does not feed itself, with their names.
    pub open_inputs: Vec<((NodeId, usize), String)>,
    pub exports: Vec<NodeId>,
}

impl Part {
    /// Wires a layer's frame, and adds its nodes to the graph.
    pub fn add(
        edit: &mut Edit<Payload>,
        layer: &mut FrameLayer<'_>,
        index: usize,
        purpose: Purpose,
    ) -> Result<Self> {
        let name = layer.name;
        let Wired { subgraph: wired, revision, index: wired_at } = Wired::of(layer.frame, index, purpose)
            .map_err(|error| name.iter().fold(error, |e, name| within(name, e)))?;
        let (inner, output) = (wired.graph(), wired.outputs().next().map(|(_, outlet)| outlet));
        let (mut makes_own_picture, mut goes_onto_below) = (false, false);
        if let Some((node, port)) = output {
            makes_own_picture = inner.node(node)?.node_type().outputs()[port].port_type() == PICTURE;
            goes_onto_below =
                inner.chain_under((node, port))?.any(|under| Some(under.0) == inner.named(BELOW));
        }
        let open_inputs = open_inputs(&wired)?;

        let subgraph = match name {
            Some(name) => Some(edit.add_subgraph(name, wired)?),
            None => {
                *edit = Edit::new(wired.into_graph());
                None
            }
        };
        let port = |(input, relay, name)| (subgraph.map_or((relay, 0), |subgraph| (subgraph, input)), name);
        let mut part = Self {
            name: name.map(String::from),
            revision,
            index: wired_at,
            subgraph,
            output: output.map(|output| subgraph.map_or(output, |subgraph| (subgraph, 0))),
            makes_own_picture,
            goes_onto_below,
            open_inputs: open_inputs.into_iter().map(port).collect(),
            exports: Vec::new(),
        };
        part.exports = part.nodes(edit);
        part.exports.retain(|&node| matches!(edit.payload(node), Some(Payload::Export)));
        part.move_to(edit, index);
        Ok(part)
    }

    /// Whether wiring this frame would give the same nodes and edges again, and do nothing else.
    pub fn stands_for(&self, frame: &Frame) -> bool {
        is_current(self.revision, frame)
    }

    /// Takes it into another stack, as the layer at `index`, with its open inputs unfed.
    pub fn carry_over(&self, edit: &mut Edit<Payload>, index: usize) -> Result<Self> {
        self.open_inputs.iter().try_for_each(|(input, _)| edit.disconnect_all(*input))?;
        let mut part = self.clone();
        part.move_to(edit, index);
        Ok(part)
    }

    fn move_to(&mut self, edit: &mut Edit<Payload>, index: usize) {
        if std::mem::replace(&mut self.index, index) == index {
            return;
        }
        for node in self.nodes(edit) {
            if let Some(Payload::Member(address)) = edit.payload_mut(node) {
                address[0] = index;
            }
        }
    }

    fn nodes(&self, edit: &Edit<Payload>) -> Vec<NodeId> {
        match self.subgraph {
            Some(subgraph) => edit.members(subgraph).map(NodeRef::id).collect(),
            None => edit.nodes().map(NodeRef::id).collect(),
        }
    }
}

/// A frame's own graph. An edit ends with a check and is followed by a draw, and one wiring serves both.
#[derive(Clone, Debug)]
pub(in crate::frame) struct Wired {
    subgraph: Subgraph<Payload>,
    revision: u64,
    /// The place in the stack with which its addresses start.
    index: usize,
}

impl Wired {
    fn of(frame: &mut Frame, index: usize, purpose: Purpose) -> Result<Self> {
        let wired = match frame.wired.take().filter(|wired| is_current(wired.revision, frame)) {
            Some(wired) => wired,
            None => Arc::new(Self { subgraph: frame.wire(&[index], 1)?, revision: frame.revision(), index }),
        };
        frame.wired = (purpose == Purpose::Check).then(|| wired.clone());
        Ok(Arc::unwrap_or_clone(wired))
    }
}

fn is_current(revision: u64, frame: &Frame) -> bool {
    revision == frame.revision() && has_read_its_files(frame)
}

/// A clone that was made before its frame's first check has the same revision, and has not.
fn has_read_its_files(frame: &Frame) -> bool {
    let mut from_code = frame.members.iter().flatten().filter(|member| member.origin == Origin::Code);
    from_code.all(|member| match member.entry.0.frame() {
        Some(inner) => has_read_its_files(inner),
        None => member.entry.declaration().checked.ports.is_some(),
    })
}

/// The index, the relay and the name of each.
fn open_inputs(wired: &Subgraph<Payload>) -> Result<Vec<(usize, NodeId, String)>> {
    let (inner, mut open) = (wired.graph(), Vec::new());
    for (index, &relay) in wired.inputs().iter().enumerate() {
        let is_output = wired.outputs().any(|(_, (node, _))| node == relay);
        if inner.edges_into(relay)?.is_empty() && (is_output || !inner.edges_from(relay)?.is_empty()) {
            open.push((index, relay, inner.node(relay)?.name().unwrap_or_default().to_owned()));
        }
    }
    Ok(open)
}
