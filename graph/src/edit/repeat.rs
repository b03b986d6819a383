//! A node or a subgraph that runs several times in one tick, each turn reading the one before.
//!
//! It is unrolled into copies, so that order, slots and sweeps need to know nothing of it.

use std::sync::Arc;

use foldhash::HashMap;
use patchlight_files::suggestion;
use smol_str::format_smolstr;

use super::journal::Change;
use super::nodes::fresh_stamp;
use crate::shape::{Label, Vertex};
use crate::{Chains, Edit, Error, ErrorKind, Input, NodeId, NodeRef, Output, Result};

/// What a graph may have once it is unrolled. Repeats inside repeats multiply.
const NODE_LIMIT: usize = 200_000;
/// What unrolling may add to it.
const EDGE_LIMIT: usize = 1_000_000;
const NAME_BYTE_LIMIT: usize = 50 << 20;

/// What a node's label says about repeats.
#[derive(Clone, Debug)]
pub(crate) enum Repetition {
    /// It is still to be unrolled.
    Due { turns: u32, carries: Vec<Carry> },
    /// It belongs to this turn, of so many.
    Turn(u32, u32),
}

/// The index of an input, and that of the output which it reads from the turn before.
type Carry = (usize, usize);

/// What has been added so far.
#[derive(Default)]
struct Unrolled {
    /// By the node that was there at the start.
    copies: HashMap<NodeId, Vec<NodeId>>,
    edges: usize,
    name_bytes: usize,
}

impl NodeRef<'_> {
    /// In an [unrolled](Edit::unroll) graph: its turn from 0, and the number of turns, of the innermost repeat.
    pub fn turn(self) -> Option<(u32, u32)> {
        match self.vertex.label.repetition.as_deref()? {
            Repetition::Turn(turn, turns) => Some((*turn, *turns)),
            Repetition::Due { .. } => None,
        }
    }
}

impl<N> Edit<N> {
    /// The most turns of one node.
    pub const TURN_LIMIT: u32 = 1024;

    /// Says that a named node or subgraph is to run `turns` times, once it is [unrolled](Self::unroll).
    ///
    /// `carries` names the inputs that read the turn before, from the second turn on, each with the output that it
    /// reads. That is by default the one of the input's own name, or else the first. With no carries, the one input
    /// that fits the first output is carried. A node that goes [onto](Chains) a value does so in every turn.
    pub fn repeat(&mut self, id: NodeId, turns: u32, carries: &[(&str, Option<&str>)]) -> Result<()> {
        let node = self.shape.get(id)?;
        let refuse = |kind, message| Error::about(node, kind, message);
        if !(1..=Self::TURN_LIMIT).contains(&turns) {
            let message = format!("{node} can have 1 to {} turns, not {turns}", Self::TURN_LIMIT);
            return Err(refuse(ErrorKind::Unsupported, message));
        }
        if node.name().is_none() || node.is_relay() || node.node_type().outputs().is_empty() {
            let message = format!("{node} cannot repeat, which takes a name and an output");
            return Err(refuse(ErrorKind::Unsupported, message));
        }
        let ports = node.node_type();
        let find = |&(input, output): &(&str, Option<&str>)| {
            let no_input = || {
                let hint = suggestion(input, ports.inputs().iter().map(Input::name));
                refuse(ErrorKind::UnknownPort, format!("{node} has no input `{input}` to carry{hint}"))
            };
            let no_output = |name: &str| {
                let hint = suggestion(name, ports.outputs().iter().map(Output::name));
                refuse(ErrorKind::UnknownPort, format!("{node} has no output `{name}`{hint}"))
            };
            let output = match output {
                Some(name) => ports.output_index(name).ok_or_else(|| no_output(name))?,
                None => ports.output_index(input).unwrap_or(0),
            };
            Ok((ports.input_index(input).ok_or_else(no_input)?, output))
        };
        let carries = carries.iter().map(find).collect::<Result<_>>()?;
        self.set_repetition(id, Repetition::Due { turns, carries });
        Ok(())
    }

    fn set_repetition(&mut self, id: NodeId, repetition: Repetition) {
        let label = Label::clone(&self.shape.at(id.index).vertex.label);
        let label = Label { repetition: Some(Box::new(repetition)), ..label };
        self.apply(Change::Relabel(id.index, Arc::new(label)));
    }
}

impl<N: Clone> Edit<N> {
    /// Makes the turns of all that [repeats](Self::repeat). Call it once everything is wired.
    ///
    /// A node itself becomes its last turn, and so keeps its readers. The turns before it are copies, with clones of
    /// its payload, under the names `NAME#0`, `NAME#1` and so on. Returns each copy after the node that it is of.
    ///
    /// An error leaves some of them made, so give up the edit.
    ///
    /// ```
    /// # use patchlight_graph::*;
    /// # const NUMBER: PortType = PortType::new("number");
    /// # let step = NodeType::new("step", [Input::new("guess", NUMBER).optional()], [Output::new("out", NUMBER)]);
    /// let mut edit = Edit::default();
    /// let start = edit.add(Node::new(&step, ()).named("start"))?;
    /// let refine = edit.add(Node::new(&step, ()).named("refine"))?;
    /// edit.connect(start, refine)?;
    /// edit.repeat(refine, 3, &[])?;
    /// edit.unroll()?;
    ///
    /// let plan = edit.compile(&Request::new().root(refine))?;
    /// let names: Vec<_> = plan.steps().filter_map(|step| step.node().name()).collect();
    /// assert_eq!(names, ["start", "refine#0", "refine#1", "refine"]);
    /// assert_eq!(plan.step(2).node().turn(), Some((1, 3)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn unroll(&mut self) -> Result<Vec<(NodeId, NodeId)>> {
        let due = |node: NodeRef<'_>| match node.vertex.label.repetition.as_deref()? {
            Repetition::Due { turns, carries } => Some((node.id(), *turns, carries.clone())),
            Repetition::Turn(..) => None,
        };
        let mut due: Vec<_> = self.nodes().filter_map(due).collect();
        if due.is_empty() {
            return Ok(Vec::new());
        }
        // A cycle is easier to read before it runs through every turn.
        self.check()?;
        due.sort_by_key(|&(id, ..)| self.nesting(id));
        let mut unrolled = Unrolled::default();
        for (id, turns, carries) in due {
            let carries = self.all_carries(id, carries)?;
            self.unroll_one(id, turns, &carries, &mut unrolled)?;
        }
        let pairs = unrolled.copies.into_iter();
        let mut pairs: Vec<_> = pairs
            .flat_map(|(original, copies)| copies.into_iter().map(move |copy| (original, copy)))
            .collect();
        pairs.sort_unstable_by_key(|pair| pair.1.index);
        Ok(pairs)
    }

    /// Less for a node than for any subgraph that holds it.
    fn nesting(&self, id: NodeId) -> Option<usize> {
        self.shape.at(id.index).vertex.label.boundary.as_ref().map(|inside| inside.members.len())
    }

    /// Adds to the carries that were `stated` those that follow from the wiring.
    fn all_carries(&self, id: NodeId, stated: Vec<Carry>) -> Result<Vec<Carry>> {
        let node = self.shape.get(id)?;
        let ports = node.node_type();
        let (mut carries, mut candidates) = (stated, Vec::new());
        for (index, input) in ports.inputs().iter().enumerate() {
            let Some(edge) = self.edges_into((id, index))?.first().copied() else { continue };
            let given = self.shape.get(edge.from.0)?.node_type().outputs()[edge.from.1].port_type;
            let fits = |output: usize| {
                let made = ports.outputs()[output].port_type;
                made.fits(given) && made.fits(input.port_type)
            };
            let shared = match input.name().strip_prefix(Chains::ONTO) {
                Some("") => Some(0),
                rest => rest.and_then(|rest| ports.output_index(rest.strip_prefix(' ')?)),
            };
            match shared {
                Some(output) if fits(output) => carries.push((index, output)),
                None if fits(0) => candidates.push(index),
                _ => {}
            }
        }
        let message = match candidates[..] {
            _ if !carries.is_empty() => return Ok(carries),
            [only] => return Ok(vec![(only, 0)]),
            [] => format!("{node} repeats, and has no input at which a turn could read the one before"),
            _ => {
                let names: Vec<_> = candidates.iter().map(|&input| ports.inputs()[input].name()).collect();
                let names = names.join("` or `");
                format!("{node} repeats, so say with `carry` which input reads the turn before: `{names}`")
            }
        };
        Err(Error::about(node, ErrorKind::Unsupported, message))
    }

    fn unroll_one(
        &mut self,
        id: NodeId,
        turns: u32,
        carries: &[Carry],
        unrolled: &mut Unrolled,
    ) -> Result<()> {
        // All that one turn is made of, each with the node that it is a copy of, or with itself.
        let label = self.shape.get(id)?.vertex.label.clone();
        let inside = label.boundary.iter().flat_map(|inside| &inside.members);
        let mut parts = Vec::new();
        for &member in inside.chain([&id]).filter(|&&member| self.shape.lookup(member).is_some()) {
            let copies = unrolled.copies.get(&member).into_iter().flatten();
            parts.extend(copies.chain([&member]).map(|&part| (part, member)));
        }
        // An outline refers to its members, so it is copied after them.
        parts.sort_by_key(|&(part, _)| self.nesting(part));
        self.spend(id, &parts, turns as usize - 1, unrolled)?;

        let mut before = None;
        for turn in 0..turns {
            let is_last = turn + 1 == turns;
            let mut made = HashMap::default();
            for &(part, original) in &parts {
                let own = if is_last { part } else { self.copy_node(part, id, turn, &made)? };
                if self.shape.at(own.index).turn().is_none() {
                    self.set_repetition(own, Repetition::Turn(turn, turns));
                }
                if !is_last {
                    unrolled.copies.entry(original).or_default().push(own);
                }
                made.insert(part, own);
            }
            if !is_last {
                parts.iter().for_each(|&(part, _)| self.copy_edges(part, id, &label, &made));
            }
            let this = made[&id];
            if let Some(before) = before.replace(this) {
                for &(input, output) in carries {
                    self.disconnect_all((this, input))?;
                    self.connect((before, output), (this, input))?;
                }
            }
        }
        Ok(())
    }

    /// Refuses that many more `copies` of the parts of a turn, if they would pass a limit.
    fn spend(
        &self,
        id: NodeId,
        parts: &[(NodeId, NodeId)],
        copies: usize,
        unrolled: &mut Unrolled,
    ) -> Result<()> {
        for &(part, _) in parts {
            let name = self.shape.at(part.index).name().unwrap_or_default();
            let edges = self.shape.incoming(part.index).len();
            unrolled.name_bytes = unrolled.name_bytes.saturating_add(name.len().saturating_mul(copies));
            unrolled.edges = unrolled.edges.saturating_add(edges.saturating_mul(copies));
        }
        let limit = if copies > 0 && self.len() + parts.len().saturating_mul(copies) > NODE_LIMIT {
            format!("{NODE_LIMIT} nodes")
        } else if unrolled.edges > EDGE_LIMIT {
            format!("{EDGE_LIMIT} edges")
        } else if unrolled.name_bytes > NAME_BYTE_LIMIT {
            format!("{} MiB of names", NAME_BYTE_LIMIT >> 20)
        } else {
            return Ok(());
        };
        let node = self.shape.get(id)?;
        let message = format!("the turns of {node} grow the graph past the limit of {limit}");
        Err(Error::about(node, ErrorKind::Unsupported, message))
    }

    /// `made` has the copies of this turn so far, by their parts.
    fn copy_node(
        &mut self,
        part: NodeId,
        repeated: NodeId,
        turn: u32,
        made: &HashMap<NodeId, NodeId>,
    ) -> Result<NodeId> {
        let (node, outer) = (self.shape.get(part)?, self.shape.get(repeated)?);
        let mut label = Label::clone(&node.vertex.label);
        let prefix = outer.name().unwrap_or_default();
        label.name = node
            .name()
            .map(|name| format_smolstr!("{prefix}#{turn}{}", name.strip_prefix(prefix).unwrap_or(name)));
        if let Some(name) = label.name.as_ref().filter(|name| self.named(name).is_some()) {
            let message = format!("a turn of {outer} is named `{name}`, and so is another node");
            return Err(Error::about(outer, ErrorKind::BadName, message));
        }
        if let Some(inside) = &mut label.boundary {
            let outputs = inside.outputs.iter_mut().map(|(id, _)| id);
            for id in inside.inputs.iter_mut().chain(outputs).chain(&mut inside.members) {
                *id = made.get(id).copied().unwrap_or(*id);
            }
        }
        let vertex = Vertex { stamp: fresh_stamp(), label: Arc::new(label), ..node.vertex.clone() };
        Ok(self.insert(vertex, self.payload(part).cloned()))
    }

    /// Gives the copy of `part` the edges that enter that. `label` is the one of the `repeated` node.
    fn copy_edges(&mut self, part: NodeId, repeated: NodeId, label: &Label, made: &HashMap<NodeId, NodeId>) {
        // What feeds the whole from outside feeds every turn, even if that is its own last turn of a tick ago.
        let is_entrance =
            part == repeated || label.boundary.iter().any(|inside| inside.inputs.contains(&part));
        let edges = self.shape.incoming(part.index);
        let edges: Vec<_> = edges.iter().map(|edge| (self.describe(edge).from.0, *edge.weight())).collect();
        for (source, link) in edges {
            let source = made.get(&source).filter(|_| !is_entrance).unwrap_or(&source);
            self.link(source.index, made[&part].index, link);
        }
    }
}
