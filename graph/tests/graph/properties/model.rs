//! A graph as two plain lists, with every question answered by brute force.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use patchlight_graph::*;

use crate::sketch::{NUMBER, WORD};

/// A node type, as plain data. Every one has the input `a`, which takes many edges, and the output `x`.
#[derive(Debug)]
pub struct Kind {
    pub name: &'static str,
    /// `b` takes one edge.
    pub inputs: &'static [&'static str],
    /// Each output's name and class.
    pub outputs: &'static [(&'static str, u64)],
    /// Of the input `a`.
    pub least_delay: usize,
    /// Whether the outputs continue `a`, are widened by it, or are external.
    pub continues: bool,
    pub widens: bool,
    pub external: bool,
    pub port_type: PortType,
}

const PLAIN: Kind = Kind {
    name: "plain",
    inputs: &["a", "b"],
    outputs: &[("x", 0)],
    least_delay: 0,
    continues: false,
    widens: false,
    external: false,
    port_type: NUMBER,
};

pub static KINDS: [Kind; 12] = [
    PLAIN,
    Kind { name: "pair", inputs: &["b", "a"], outputs: &[("y", 1), ("x", 0)], ..PLAIN },
    Kind { name: "wide", inputs: &["a"], outputs: &[("x", 2)], ..PLAIN },
    Kind { name: "in place", continues: true, ..PLAIN },
    Kind { name: "also in place", inputs: &["a"], continues: true, ..PLAIN },
    Kind { name: "twice in place", outputs: &[("x", 0), ("y", 0)], continues: true, ..PLAIN },
    Kind { name: "follower", continues: true, widens: true, ..PLAIN },
    Kind { name: "own", external: true, continues: true, ..PLAIN },
    Kind { name: "word", port_type: WORD, ..PLAIN },
    Kind { name: "relay", inputs: &["a"], outputs: &[("out", 0)], ..PLAIN },
    Kind { name: "short line", least_delay: 2, continues: true, ..PLAIN },
    Kind { name: "long line", least_delay: 3, widens: true, ..PLAIN },
];

static TYPES: LazyLock<HashMap<&str, NodeType>> = LazyLock::new(|| {
    let node_type = |kind: &Kind| {
        let inputs = (0..kind.inputs.len()).map(|input| kind.input(input));
        let outputs = kind.outputs.iter().map(|&(name, class)| {
            let output = Output::new(name, kind.port_type).class(Class(class));
            let output = if kind.continues { output.continues("a") } else { output };
            if kind.external { output.external() } else { output.widened_by(kind.widens.then_some("a")) }
        });
        NodeType::new(kind.name, inputs, outputs)
    };
    KINDS.iter().map(|kind| (kind.name, node_type(kind))).collect()
});

impl Kind {
    pub fn of(step: Step<'_>) -> &'static Self {
        KINDS.iter().find(|kind| kind.name == step.node().node_type().name()).unwrap()
    }

    pub fn is_relay(&self) -> bool {
        self.name == "relay"
    }

    pub fn delay_at(&self, input: usize) -> usize {
        if self.inputs[input] == "a" { self.least_delay } else { 0 }
    }

    fn input(&self, index: usize) -> Input {
        let input = Input::new(self.inputs[index], self.port_type).optional();
        if self.inputs[index] == "a" { input.many().least_delay(self.least_delay as u32) } else { input }
    }
}

#[derive(Clone, Debug)]
pub struct Member {
    pub kind: &'static Kind,
    pub name: Option<String>,
    pub payload: u64,
}

impl Member {
    pub fn node(&self) -> Node<u64> {
        let node = match self.kind.is_relay() {
            true => Node::relay(self.kind.input(0)),
            false => Node::new(&TYPES[self.kind.name], self.payload).detail((self.payload % 3).to_string()),
        };
        self.name.iter().fold(node, |node, name| node.named(name))
    }
}

pub type End = (NodeId, usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wire {
    pub from: End,
    pub to: End,
    pub delayed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub nodes: Vec<(NodeId, Member)>,
    /// In the order of connection.
    pub wires: Vec<Wire>,
}

impl Model {
    pub fn get(&self, id: NodeId) -> Option<&Member> {
        self.nodes.iter().find(|node| node.0 == id).map(|node| &node.1)
    }

    pub fn kind(&self, id: NodeId) -> &'static Kind {
        self.get(id).unwrap().kind
    }

    /// The least number of ticks that a wire takes.
    pub fn delay(&self, wire: &Wire) -> usize {
        self.kind(wire.to.0).delay_at(wire.to.1) + usize::from(wire.delayed)
    }

    /// Whether the graph may be in this state in the middle of an edit.
    pub fn is_well_formed(&self) -> bool {
        let names: Vec<_> = self.nodes.iter().filter_map(|node| node.1.name.as_ref()).collect();
        let is_sound = |wire: &Wire| {
            let (Some(from), Some(to)) = (self.get(wire.from.0), self.get(wire.to.0)) else { return false };
            wire.from.1 < from.kind.outputs.len()
                && wire.to.1 < to.kind.inputs.len()
                && from.kind.port_type == to.kind.port_type
                && (to.kind.inputs[wire.to.1] == "a"
                    || self.wires.iter().filter(|w| w.to == wire.to).count() == 1)
        };
        names.iter().collect::<HashSet<_>>().len() == names.len() && self.wires.iter().all(is_sound)
    }

    pub fn has_cycle(&self) -> bool {
        let instant: Vec<_> = self.wires.iter().filter(|wire| self.delay(wire) == 0).copied().collect();
        instant.iter().any(|wire| upstream(&instant, &[wire.from.0]).contains(&wire.to.0))
    }

    /// The wires into a node, by input, with relays dissolved. None if the node cannot run.
    pub fn reads(&self, node: NodeId) -> Option<Vec<Wire>> {
        let mut reads = Vec::new();
        for (input, &name) in self.kind(node).inputs.iter().enumerate() {
            let sources = self.sources((node, input), false)?;
            if name == "b" && sources.len() > 1 {
                return None;
            }
            reads.extend(sources.into_iter().map(|(from, delayed)| Wire {
                from,
                to: (node, input),
                delayed,
            }));
        }
        Some(reads)
    }

    fn sources(&self, to: End, delayed: bool) -> Option<Vec<(End, bool)>> {
        let mut sources = Vec::new();
        for wire in self.wires.iter().filter(|wire| wire.to == to) {
            if delayed && wire.delayed {
                return None;
            } else if self.kind(wire.from.0).is_relay() {
                sources.extend(self.sources((wire.from.0, 0), delayed || wire.delayed)?);
            } else {
                sources.push((wire.from, delayed || wire.delayed));
            }
        }
        Some(sources)
    }

    /// The nodes that the roots depend on, and the wires between them. None if one of them cannot run.
    pub fn live(&self, roots: &[NodeId]) -> Option<(HashSet<NodeId>, Vec<Wire>)> {
        let mut live = upstream(&self.wires, roots);
        live.retain(|&node| !self.kind(node).is_relay());
        let reads = live.iter().map(|&node| self.reads(node)).collect::<Option<Vec<_>>>()?;
        Some((live, reads.concat()))
    }
}

/// The nodes, and all that they can be reached from.
pub fn upstream(wires: &[Wire], nodes: &[NodeId]) -> HashSet<NodeId> {
    let mut found: HashSet<_> = nodes.iter().copied().collect();
    while let Some(wire) = wires.iter().find(|w| found.contains(&w.to.0) && !found.contains(&w.from.0)) {
        found.insert(wire.from.0);
    }
    found
}
