use std::fmt;

use super::{GroupData, ReadData};
use crate::shape::Ends;
use crate::{NodeRef, Plan, Value};

/// A loop, or a stretch of steps between loops.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) data: &'a GroupData,
}

impl<'a> Group<'a> {
    /// The steps, in order.
    #[inline]
    pub fn steps(self) -> impl DoubleEndedIterator<Item = Step<'a>> + ExactSizeIterator + Clone {
        self.data.steps.clone().map(move |index| Step { plan: self.plan, index })
    }

    /// For a loop, its smallest delay: the most ticks that one pass over its steps may cover.
    ///
    /// After each pass come the [late](Read::is_late) reads. Other groups can run any number of ticks at once.
    #[inline]
    pub fn stride(self) -> Option<usize> {
        self.data.stride.map(|stride| stride as usize)
    }
}

impl fmt::Debug for Group<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.data.fmt(f)
    }
}

/// One node's turn in a [`Plan`].
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) index: u32,
}

impl<'a> Step<'a> {
    /// The step's position in [`Plan::steps`].
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The node to run.
    #[inline]
    pub fn node(self) -> NodeRef<'a> {
        self.plan.shape.at(self.plan.steps[self.index()].node)
    }

    /// Whether it is in a [loop](Group::stride), so that what it writes comes back to it.
    pub fn is_in_loop(self) -> bool {
        let groups = &self.plan.groups;
        groups[groups.partition_point(|group| group.steps.end <= self.index)].stride.is_some()
    }

    /// All that it reads, by input and then in the order of fan-in.
    #[inline]
    pub fn reads(self) -> impl ExactSizeIterator<Item = Read<'a>> + Clone {
        self.reads_from(0, self.plan.reads_of(self.index))
    }

    /// What it reads at one input, in the order of fan-in.
    #[inline]
    pub fn reads_at(self, input: usize) -> impl ExactSizeIterator<Item = Read<'a>> + Clone {
        let all = self.plan.reads_of(self.index);
        let first = if input == 0 { 0 } else { all.partition_point(|read| read.ends.input() < input) };
        let rest = &all[first..];
        self.reads_from(first, &rest[..rest.partition_point(|read| read.ends.input() == input)])
    }

    /// `reads` are the step's own, from its `first` on.
    #[inline]
    fn reads_from(
        self,
        first: usize,
        reads: &'a [ReadData],
    ) -> impl ExactSizeIterator<Item = Read<'a>> + Clone {
        let read = move |(offset, &data): (usize, &ReadData)| Read {
            reader: self,
            position: (first + offset) as u32,
            data,
        };
        reads.iter().enumerate().map(read)
    }

    /// What it writes, by output.
    #[inline]
    pub fn outputs(self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone {
        self.plan.value_range(self.index).map(move |index| Value { plan: self.plan, index: index as u32 })
    }

    /// What it writes at one output. Panics if the node has no such output, as a slice would.
    #[inline]
    pub fn output(self, output: usize) -> Value<'a> {
        let values = self.plan.value_range(self.index);
        assert!(output < values.len(), "{} has no output {output}", self.node());
        Value { plan: self.plan, index: (values.start + output) as u32 }
    }

    /// The number and value of each [tap](crate::Request::tap) to serve before the next step runs.
    #[inline]
    pub fn taps(self) -> impl Iterator<Item = (usize, Value<'a>)> {
        let (values, taps) = (self.plan.value_range(self.index), &self.plan.taps);
        let taps = taps[taps.partition_point(|tap| (tap.0 as usize) < values.start)..].iter();
        let taps = taps.take_while(move |tap| (tap.0 as usize) < values.end);
        taps.map(move |&(index, number)| (number as usize, Value { plan: self.plan, index }))
    }

    /// Whether it has any [taps](Self::taps).
    #[inline]
    pub fn is_tapped(self) -> bool {
        !self.plan.taps.is_empty() && self.taps().next().is_some()
    }

    /// How many ticks of lag its slowest input has gathered on the way here.
    #[inline]
    pub fn arrival(self) -> u64 {
        self.plan.arrivals.get(self.index()).copied().unwrap_or(0)
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "step {}: {}", self.index, self.node())
    }
}

/// How an edge changes while a [`Transition`](crate::Transition) runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fade {
    /// Only the new plan has the edge.
    In,
    /// Only the old plan has the edge.
    Out,
}

/// One edge, as the step at its end sees it.
#[derive(Clone, Copy)]
pub struct Read<'a> {
    reader: Step<'a>,
    /// Among the reader's reads.
    position: u32,
    pub(super) data: ReadData,
}

impl<'a> Read<'a> {
    /// The read's position among those of all steps, which tells it apart from every other in the plan.
    #[inline]
    pub fn index(self) -> usize {
        (self.reader.plan.steps[self.reader.index()].first_read + self.position) as usize
    }

    /// The index of the input that it enters.
    #[inline]
    pub fn input(self) -> usize {
        self.data.ends.input()
    }

    /// The value that is read.
    #[inline]
    pub fn value(self) -> Value<'a> {
        Value { plan: self.reader.plan, index: self.data.value }
    }

    /// Whether it wants the value of one tick ago, from the value's history.
    #[inline]
    pub fn is_delayed(self) -> bool {
        self.data.ends.has(Ends::DELAYED)
    }

    /// Whether it closes a loop at an input with a [least delay](crate::Input::least_delay).
    ///
    /// The step runs without it, and is handed the value when the pass over the loop is done.
    #[inline]
    pub fn is_late(self) -> bool {
        self.is_cut() && self.data.ends.has(Ends::SLOW)
    }

    /// By how many ticks to hold this value back, so that it lines up with the step's slowest input.
    #[inline]
    pub fn wait(self) -> u64 {
        if self.reader.plan.arrivals.is_empty() || !self.carries_latency() {
            return 0;
        }
        let source = self.value().step();
        self.reader.arrival() - source.arrival() - u64::from(source.node().node_type().0.lag)
    }

    /// In a transition, whether the edge is coming or going.
    #[inline]
    pub fn fade(self) -> Option<Fade> {
        match self.data.ends {
            ends if ends.has(Ends::FADES_IN) => Some(Fade::In),
            ends if ends.has(Ends::FADES_OUT) => Some(Fade::Out),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn is_cut(self) -> bool {
        self.data.ends.has(Ends::CUT)
    }

    #[inline]
    pub(crate) fn carries_latency(self) -> bool {
        !self.data.ends.has(Ends::DELAYED | Ends::CUT)
    }
}

impl fmt::Debug for Read<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let delay = if self.is_delayed() { "previous " } else { "" };
        write!(f, "input {} <- {delay}{:?}", self.input(), self.value())
    }
}
