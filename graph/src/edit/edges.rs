use foldhash::HashSet;
use petgraph::Direction;
use petgraph::visit::EdgeRef;

use super::journal::Change;
use crate::shape::{Ends, Link, check_fit};
use crate::{Edge, Edit, Error, ErrorKind, Port, Result};

impl<N> Edit<N> {
    /// Connects an output to an input.
    pub fn connect<'a, 'b>(&mut self, from: impl Into<Port<'a>>, to: impl Into<Port<'b>>) -> Result<()> {
        self.join(from.into(), to.into(), false)
    }

    /// Connects an output to an input that reads the value of one tick ago. Such an edge may close a loop.
    pub fn connect_delayed<'a, 'b>(
        &mut self,
        from: impl Into<Port<'a>>,
        to: impl Into<Port<'b>>,
    ) -> Result<()> {
        self.join(from.into(), to.into(), true)
    }

    /// Removes every edge between an output and an input. There must be one.
    pub fn disconnect<'a, 'b>(&mut self, from: impl Into<Port<'a>>, to: impl Into<Port<'b>>) -> Result<()> {
        let (source, output) = self.shape.output(from.into())?;
        let (target, input) = self.shape.input(to.into())?;
        let (from, to) = ((source.id(), output), (target.id(), input));
        if self.unlink_into(to.0.index, |edge| edge.from == from && edge.to == to) > 0 {
            return Ok(());
        }
        let (source, target) = (self.shape.at(from.0.index), self.shape.at(to.0.index));
        let port = target.node_type().inputs()[input].name();
        Err(Error::new(ErrorKind::NotConnected, format!("{source} is not connected to `{port}` of {target}")))
    }

    /// Removes whatever edges enter an input.
    pub fn disconnect_all<'a>(&mut self, to: impl Into<Port<'a>>) -> Result<()> {
        let (target, input) = self.shape.input(to.into())?;
        self.unlink_into(target.index, |edge| edge.to.1 == input);
        Ok(())
    }

    /// Moves every edge that leaves `old` so that it leaves `new`, keeping its place in any fan-in.
    ///
    /// Edges that enter `new`'s own node or subgraph stay, so this splices a node that reads `old` in after it.
    pub fn redirect<'a, 'b>(&mut self, old: impl Into<Port<'a>>, new: impl Into<Port<'b>>) -> Result<()> {
        let (old, old_output) = self.shape.output(old.into())?;
        let new = new.into();
        let subgraph = &self.shape.get(new.node)?.vertex.label.boundary;
        let members: HashSet<_> = subgraph.iter().flat_map(|inside| &inside.members).collect();
        let (new, output) = self.shape.output(new)?;
        let mut moves = Vec::new();
        for edge in self.shape.store.edges_directed(old.index.into(), Direction::Outgoing) {
            let (Link { rank, ends }, target) = (*edge.weight(), self.shape.at(edge.target().index() as u32));
            if ends.output() == old_output && target.index != new.index && !members.contains(&target.id()) {
                check_fit((new, output), (target, ends.input()))?;
                let ends = Ends::new(output, ends.input()).with(Ends::DELAYED, ends.has(Ends::DELAYED));
                moves.push((edge.id().index() as u32, new.index, target.index, Link { rank, ends }));
            }
        }
        for (edge, source, target, link) in moves {
            self.apply(Change::Unlink(edge));
            self.link(source, target, link);
        }
        Ok(())
    }

    pub(crate) fn join(&mut self, from: Port<'_>, to: Port<'_>, delayed: bool) -> Result<()> {
        let (source, output) = self.shape.output(from)?;
        let (target, input) = self.shape.input(to)?;
        check_fit((source, output), (target, input))?;
        let port = &target.node_type().inputs()[input];
        let mut edges = self.shape.store.edges_directed(target.index.into(), Direction::Incoming);
        if !port.many
            && let Some(taken) = edges.find(|edge| edge.weight().ends.input() == input)
        {
            let holder = self.shape.at(taken.source().index() as u32);
            let message =
                format!("the input `{}` of {target} takes one edge, and has one from {holder}", port.name);
            return Err(Error::new(ErrorKind::InputTaken, message));
        }
        let (source, target, rank) = (source.index, target.index, self.take_ranks(1));
        self.link(source, target, Link { rank, ends: Ends::new(output, input).with(Ends::DELAYED, delayed) });
        Ok(())
    }

    pub(super) fn link(&mut self, source: u32, target: u32, link: Link) {
        self.apply(Change::Link(source, target, link));
        let target = self.shape.at(target).id();
        if !link.ends.has(Ends::DELAYED) && self.suspects.last() != Some(&target) {
            self.suspects.push(target);
        }
    }

    /// Reserves `count` ranks, and returns the first.
    pub(super) fn take_ranks(&mut self, count: u64) -> u64 {
        self.graph.next_rank += count;
        self.graph.next_rank - count
    }

    fn unlink_into(&mut self, target: u32, doomed: impl Fn(Edge) -> bool) -> usize {
        let edges = self.shape.store.edges_directed(target.into(), Direction::Incoming);
        let edges: Vec<_> = edges.filter(|edge| doomed(self.describe(edge))).map(|edge| edge.id()).collect();
        for edge in &edges {
            self.apply(Change::Unlink(edge.index() as u32));
        }
        edges.len()
    }
}
