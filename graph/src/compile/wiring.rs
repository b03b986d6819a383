//! Each node's incoming edges, side by side in port order, with relays dissolved.

use std::ops::Range;

use petgraph::visit::{EdgeRef, IntoEdgeReferences};

use crate::shape::{Ends, Link, Role, Shape, check_fit, source_of};
use crate::{Error, ErrorKind, NodeRef, Result};

/// Relays with fan-in can multiply edges without bound. This many visits are allowed beyond the edge count.
const RELAY_VISIT_LIMIT: usize = 1 << 22;

#[derive(Clone, Copy, Default)]
pub(crate) struct Wire {
    pub source: u32,
    pub ends: Ends,
}

pub(crate) struct Wiring {
    pub wires: Vec<Wire>,
    /// By node index.
    pub spans: Vec<Range<u32>>,
    /// Nodes whose relays did not dissolve, in rising order. That matters only if such a node is to run.
    pub faults: Vec<(u32, Error)>,
}

impl Wiring {
    /// A counting sort over the edge list, which is far quicker than walking each node's linked edges.
    pub fn gather(shape: &Shape) -> Self {
        let mut spans = vec![0..0; shape.bound()];
        for edge in shape.store.edge_references() {
            spans[edge.target().index()].end += 1;
        }
        let mut total = 0;
        for span in &mut spans {
            let count = std::mem::replace(span, total..total).end;
            total += count;
        }

        let mut wires = vec![Wire::default(); total as usize];
        // The rank and the input of each node's latest edge. Mostly both rise, and nothing is left to sort.
        let mut latest = vec![(0, 0); spans.len()];
        let (mut irregular, mut in_port_order) = (Vec::new(), true);
        for edge in shape.store.edge_references() {
            let (target, &Link { rank, ends }) = (edge.target().index(), edge.weight());
            wires[spans[target].end as usize] = Wire { source: source_of(&edge), ends };
            spans[target].end += 1;
            let before = std::mem::replace(&mut latest[target], (rank, ends.input()));
            in_port_order &= before.1 <= ends.input();
            if before.0 > rank || ends.has(Ends::FROM_RELAY) {
                irregular.push(target as u32);
            }
        }
        if !in_port_order {
            for span in &spans {
                wires[span.start as usize..span.end as usize].sort_by_key(|wire| wire.ends.input());
            }
        }

        let mut visits_left = RELAY_VISIT_LIMIT + 8 * wires.len();
        let mut wiring = Self { wires, spans, faults: Vec::new() };
        irregular.sort_unstable();
        irregular.dedup();
        for node in irregular.into_iter().map(|index| shape.at(index)).filter(|n| n.vertex.role == Role::Node)
        {
            let start = wiring.wires.len();
            if let Err(fault) = wiring.trace(shape, node, &mut visits_left) {
                wiring.wires.truncate(start);
                wiring.faults.push((node.index, fault));
            }
            wiring.spans[node.index as usize] = start as u32..wiring.wires.len() as u32;
        }
        wiring
    }

    pub fn of(&self, node: u32) -> &[Wire] {
        let span = &self.spans[node as usize];
        &self.wires[span.start as usize..span.end as usize]
    }

    /// Appends the wires of one node the slow way: sorted, and followed through relays to their real sources.
    fn trace(&mut self, shape: &Shape, node: NodeRef<'_>, visits_left: &mut usize) -> Result<()> {
        let refuse = |kind, message| Err(Error::about(node, kind, message));
        let start = self.wires.len();
        let direct = shape.incoming(node.index).into_iter().rev();
        let mut pending: Vec<_> =
            direct.map(|e| Wire { source: source_of(&e), ends: e.weight().ends }).collect();
        while let Some(wire @ Wire { ends, .. }) = pending.pop() {
            let (source, port) = (shape.at(wire.source), &node.node_type().inputs()[ends.input()]);
            if !source.is_relay() {
                check_fit((source, ends.output()), (node, ends.input()))?;
                if !port.many
                    && self.wires[start..].last().is_some_and(|last| last.ends.input() == ends.input())
                {
                    let message =
                        format!("the input `{}` of {node} takes one edge, but several reach it", port.name);
                    return refuse(ErrorKind::InputTaken, message);
                }
                self.wires.push(wire);
                continue;
            }
            if *visits_left == 0 {
                return refuse(
                    ErrorKind::Unsupported,
                    format!("too many edges reach {node} through {source}"),
                );
            }
            let upstream = shape.incoming(source.index);
            if upstream.is_empty() && source.node_type().inputs()[0].required {
                return Err(Error::missing_input(source, 0));
            }
            *visits_left = visits_left.saturating_sub(1 + upstream.len());
            for edge in upstream.iter().rev() {
                let before = edge.weight().ends;
                if before.has(Ends::DELAYED) && ends.has(Ends::DELAYED) {
                    let message =
                        format!("{node} reads {source} through two delays in a row; put a node between them");
                    return refuse(ErrorKind::Unsupported, message);
                }
                let ends = Ends::new(before.output(), ends.input())
                    .with(Ends::DELAYED, before.has(Ends::DELAYED) || ends.has(Ends::DELAYED))
                    .with(Ends::SLOW, ends.has(Ends::SLOW));
                pending.push(Wire { source: source_of(edge), ends });
            }
        }
        Ok(())
    }
}
