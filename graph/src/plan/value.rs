use std::fmt;

use crate::{Class, Output, Plan, Read, Step};

/// Where a value lives while a plan runs. Whoever runs a plan has to handle each of these, so there will be no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// One of [`Plan::slots`]. Unless the value is pinned, other values use it before and after.
    Slot(usize),
    /// One of [`Plan::histories`], which holds the value both for this tick and for the one before.
    ///
    /// An [external](Output::external) output that a delayed edge reads lives here too: its node copies it in.
    History(usize),
    /// The node's own storage.
    External,
}

impl Place {
    const HISTORY: u32 = 1 << 31;

    #[inline]
    pub(crate) fn pack(self) -> u32 {
        match self {
            Self::Slot(slot) => slot as u32,
            Self::History(history) => history as u32 | Self::HISTORY,
            Self::External => u32::MAX,
        }
    }

    #[inline]
    pub(crate) fn unpack(packed: u32) -> Self {
        match packed {
            u32::MAX => Self::External,
            Self::HISTORY.. => Self::History((packed - Self::HISTORY) as usize),
            slot => Self::Slot(slot as usize),
        }
    }
}

/// What one output of one step holds.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) index: u32,
}

impl<'a> Value<'a> {
    /// The value's position in [`Plan::values`].
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// Where it lives.
    #[inline]
    pub fn place(self) -> Place {
        Place::unpack(self.plan.values[self.index()].place)
    }

    /// Its class, after any widening.
    #[inline]
    pub fn class(self) -> Class {
        self.plan.values[self.index()].class
    }

    /// The step that writes it.
    #[inline]
    pub fn step(self) -> Step<'a> {
        Step { plan: self.plan, index: self.plan.values[self.index()].step }
    }

    /// Which of that step's outputs it is.
    #[inline]
    pub fn output(self) -> usize {
        self.index() - self.plan.value_range(self.step().index).start
    }

    /// The output's declaration.
    #[inline]
    pub fn port(self) -> &'a Output {
        &self.step().node().node_type().outputs()[self.output()]
    }

    /// The read that this value [continues](Output::continues), if that input has an edge.
    #[inline]
    pub fn continues(self) -> Option<Read<'a>> {
        let step = self.step();
        step.reads_at(step.node().node_type().0.rules[self.output()].continues?).next()
    }

    /// The read that brings what this value goes onto in a [chain](crate::Chains), if it goes onto anything.
    #[inline]
    pub fn onto(self) -> Option<Read<'a>> {
        let step = self.step();
        step.reads_at(step.node().node_type().onto_input(self.output())?).next()
    }

    /// The value at the bottom of its [chain](crate::Chains). That is itself, unless it goes onto another.
    pub fn chain_start(self) -> Self {
        let mut start = self;
        while let Some(read) = start.onto().filter(|read| read.carries_latency()) {
            start = read.value();
        }
        start
    }

    /// The value at the top of its [chain](crate::Chains), which has all that goes onto this one.
    ///
    /// It looks at every later value, so keep the answer if you need it often.
    pub fn chain_end(self) -> Self {
        let mut end = self;
        for value in self.plan.values().skip(self.index() + 1) {
            let is_on_top =
                value.onto().is_some_and(|read| read.carries_latency() && read.value().index == end.index);
            if is_on_top && value.step().node().node_type().extends_chain(value.output()) {
                end = value;
            }
        }
        end
    }

    /// Whether the value that it continues is already in its place.
    ///
    /// If not, a node that can only work in place needs that value copied here first.
    #[inline]
    pub fn is_in_place(self) -> bool {
        let same =
            |read: Read<'_>| !read.is_delayed() && !read.is_late() && read.value().place() == self.place();
        self.place() != Place::External && self.continues().is_some_and(same)
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` of {} in {:?}", self.port().name(), self.step().node(), self.place())
    }
}
