//! Culling, ordering and finding loops, in one depth-first walk upstream from the roots.
//!
//! It is Tarjan's algorithm with an explicit stack. Every edge counts, delayed or not, so a strongly connected
//! component is a loop; a second walk then orders its members without the edges that break cycles. The order
//! depends on the roots, the ports and the order of fan-in, and never on when a node was added.

use std::ops::Range;

use super::wiring::Wiring;
use crate::shape::{Ends, Shape};
use crate::{Error, Result};

pub(crate) struct Order {
    /// Node indices, sources first.
    pub nodes: Vec<u32>,
    /// The stretches of `nodes` that are loops.
    pub loops: Vec<Range<u32>>,
}

// A mark is one of these, or the time at which the walk found the node.
const UNSEEN: u32 = 0;
const IN_LOOP: u32 = u32::MAX - 2;
const OPEN_IN_LOOP: u32 = u32::MAX - 1;
const PLACED: u32 = u32::MAX;

struct Frame {
    node: u32,
    wires: Range<u32>,
    /// The earliest mark of an unplaced node that this one reaches.
    earliest: u32,
}

struct Walk<'a> {
    wiring: &'a Wiring,
    marks: Vec<u32>,
    clock: u32,
    frames: Vec<Frame>,
    /// Finished nodes whose loop is not complete yet.
    waiting: Vec<u32>,
    order: Order,
}

pub(crate) fn sort(shape: &Shape, wiring: &Wiring, roots: &[u32]) -> Result<Order> {
    let order = Order { nodes: Vec::with_capacity(shape.bound()), loops: Vec::new() };
    let marks = vec![UNSEEN; shape.bound()];
    let mut walk = Walk { wiring, marks, clock: 0, frames: Vec::new(), waiting: Vec::new(), order };
    for &root in roots {
        if walk.marks[root as usize] == UNSEEN {
            walk.explore(root).map_err(|cycle| Error::cycle(shape, &cycle))?;
        }
    }
    Ok(walk.order)
}

impl Walk<'_> {
    fn open(&mut self, node: u32, mark: u32) -> Frame {
        self.marks[node as usize] = mark;
        Frame { node, wires: self.wiring.spans[node as usize].clone(), earliest: PLACED }
    }

    fn discover(&mut self, node: u32) -> Frame {
        self.clock += 1;
        self.open(node, self.clock)
    }

    fn place(&mut self, node: u32) {
        self.marks[node as usize] = PLACED;
        self.order.nodes.push(node);
    }

    /// The error is a cycle, in the direction of flow.
    fn explore(&mut self, root: u32) -> Result<(), Vec<u32>> {
        let mut frame = self.discover(root);
        loop {
            while let Some(wire) = frame.wires.next() {
                let source = self.wiring.wires[wire as usize].source;
                match self.marks[source as usize] {
                    // Half of many a graph is nodes that read nothing.
                    UNSEEN if self.wiring.spans[source as usize].is_empty() => self.place(source),
                    UNSEEN => {
                        self.frames.push(frame);
                        frame = self.discover(source);
                    }
                    mark => frame.earliest = frame.earliest.min(mark),
                }
            }
            let Frame { node, mut earliest, .. } = frame;
            if earliest == PLACED {
                self.place(node);
            } else {
                self.waiting.push(node);
                if earliest == self.marks[node as usize] {
                    self.place_loop(earliest)?;
                    earliest = PLACED;
                }
            }
            let Some(reader) = self.frames.pop() else { return Ok(()) };
            frame = Frame { earliest: reader.earliest.min(earliest), ..reader };
        }
    }

    /// Places the waiting nodes that were found at `found_at` or later.
    fn place_loop(&mut self, found_at: u32) -> Result<(), Vec<u32>> {
        let mut first = self.waiting.len();
        while first > 0 && self.marks[self.waiting[first - 1] as usize] >= found_at {
            first -= 1;
            self.marks[self.waiting[first] as usize] = IN_LOOP;
        }
        let start = self.order.nodes.len() as u32;
        for member in first..self.waiting.len() {
            if self.marks[self.waiting[member] as usize] == IN_LOOP {
                self.place_member(self.waiting[member])?;
            }
        }
        self.waiting.truncate(first);
        self.order.loops.push(start..self.order.nodes.len() as u32);
        Ok(())
    }

    fn place_member(&mut self, member: u32) -> Result<(), Vec<u32>> {
        let floor = self.frames.len();
        let mut frame = self.open(member, OPEN_IN_LOOP);
        loop {
            while let Some(wire) = frame.wires.next() {
                let wire = self.wiring.wires[wire as usize];
                let mark = self.marks[wire.source as usize];
                if mark == PLACED || wire.ends.has(Ends::BREAKS_CYCLES) {
                    continue;
                }
                self.frames.push(frame);
                if mark == OPEN_IN_LOOP {
                    let path = self.frames[floor..].iter().map(|frame| frame.node).rev();
                    return Err(path.take_while(|&node| node != wire.source).chain([wire.source]).collect());
                }
                frame = self.open(wire.source, OPEN_IN_LOOP);
            }
            self.place(frame.node);
            match self.frames.len() > floor {
                true => frame = self.frames.pop().unwrap_or(frame),
                false => return Ok(()),
            }
        }
    }
}
