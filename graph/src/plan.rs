//! The compiled form of a graph.

mod diff;
mod matching;
mod overlay;
mod step;
mod sweeps;
mod transition;
mod value;

use std::ops::Range;
use std::sync::Arc;

pub use self::diff::Diff;
pub use self::step::{Fade, Group, Read, Step};
pub use self::sweeps::Sweeps;
pub use self::transition::Transition;
pub use self::value::{Place, Value};
use crate::shape::{Ends, Role, Shape};
use crate::{Class, NodeId, NodeRef, Port};

/// Stands for "no index" in the plan's tables.
pub(crate) const NONE: u32 = u32::MAX;

/// Which nodes to run, in what order, and where each value lives. It never changes, and walking it allocates
/// nothing.
///
/// A domain that runs one tick at a time walks [`Plan::steps`]. One that runs many at once walks
/// [`Plan::groups`], and keeps an entry for each of those ticks in every slot and history.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Plan {
    pub(crate) shape: Arc<Shape>,
    /// Ends with an extra entry that closes the ranges of the last step.
    pub(crate) steps: Vec<StepData>,
    pub(crate) reads: Vec<ReadData>,
    pub(crate) values: Vec<ValueData>,
    pub(crate) groups: Vec<GroupData>,
    /// By node index.
    pub(crate) step_of: Vec<u32>,
    pub(crate) roots: Vec<u32>,
    pub(crate) pins: Vec<u32>,
    /// Pairs of a value and a tap's number, sorted.
    pub(crate) taps: Vec<(u32, u32)>,
    pub(crate) slots: Vec<Class>,
    pub(crate) histories: Vec<u32>,
    /// By step. Empty when no node lags.
    pub(crate) arrivals: Vec<u64>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct StepData {
    pub node: u32,
    pub first_read: u32,
    pub first_value: u32,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ReadData {
    pub value: u32,
    pub ends: Ends,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ValueData {
    pub class: Class,
    pub step: u32,
    pub place: u32,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct GroupData {
    pub steps: Range<u32>,
    pub stride: Option<u32>,
}

impl Plan {
    pub(crate) fn empty(shape: Arc<Shape>) -> Self {
        Self {
            shape,
            steps: Vec::new(),
            reads: Vec::new(),
            values: Vec::new(),
            groups: Vec::new(),
            step_of: Vec::new(),
            roots: Vec::new(),
            pins: Vec::new(),
            taps: Vec::new(),
            slots: Vec::new(),
            histories: Vec::new(),
            arrivals: Vec::new(),
        }
    }

    /// How many steps there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.steps.len() - 1
    }

    /// Whether there is nothing to run.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The nodes to run, in order.
    #[inline]
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = Step<'_>> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.step(index))
    }

    /// The step at `index`. Panics if there is none, as a slice would.
    #[inline]
    pub fn step(&self, index: usize) -> Step<'_> {
        assert!(index < self.len(), "the plan has no step {index}");
        Step { plan: self, index: index as u32 }
    }

    /// The step that runs a node, unless it was culled.
    #[inline]
    pub fn step_of(&self, node: NodeId) -> Option<Step<'_>> {
        let index = self.step_of[self.shape.lookup(node)?.index as usize];
        (index != NONE).then_some(Step { plan: self, index })
    }

    /// The steps, split into loops and the stretches between them.
    #[inline]
    pub fn groups(&self) -> impl ExactSizeIterator<Item = Group<'_>> {
        (0..self.groups.len()).map(|index| self.group(index))
    }

    /// The steps that were asked for.
    #[inline]
    pub fn roots(&self) -> impl ExactSizeIterator<Item = Step<'_>> {
        self.roots.iter().map(|&index| Step { plan: self, index })
    }

    /// In a [transition](Transition), the steps that have an edge which [fades](Read::fade), in order.
    pub fn fading_steps(&self) -> Vec<Step<'_>> {
        let fading =
            (0..).zip(&self.reads).filter(|(_, read)| read.ends.has(Ends::FADES_IN | Ends::FADES_OUT));
        let reader = |(read, _)| self.step(self.steps.partition_point(|step| step.first_read <= read) - 1);
        let mut steps: Vec<_> = fading.map(reader).collect();
        steps.dedup_by_key(|step| step.index);
        steps
    }

    /// Whether any node has a [latency](crate::NodeType::latency). If none has, no read has to [wait](Read::wait).
    #[inline]
    pub fn has_latency(&self) -> bool {
        !self.arrivals.is_empty()
    }

    /// The nodes that no root depends on.
    pub fn culled(&self) -> impl Iterator<Item = NodeRef<'_>> {
        self.shape
            .nodes()
            .filter(|node| node.vertex.role == Role::Node && self.step_of[node.index as usize] == NONE)
            .take(self.shape.store.node_count() - self.len())
    }

    /// Every value, in the order of [`Value::index`].
    #[inline]
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value<'_>> {
        (0..self.values.len() as u32).map(|index| Value { plan: self, index })
    }

    /// The value at an output, unless its node was culled.
    pub fn value<'p>(&self, output: impl Into<Port<'p>>) -> Option<Value<'_>> {
        let port = output.into();
        // A stale id is an everyday case, and wording its error would allocate.
        self.shape.lookup(port.node)?;
        let (node, output) = self.shape.output(port).ok()?;
        Some(self.step_of(node.id())?.output(output))
    }

    /// The class of each [`Place::Slot`]: the storage to make before running.
    #[inline]
    pub fn slots(&self) -> &[Class] {
        &self.slots
    }

    /// The value that each [`Place::History`] remembers.
    #[inline]
    pub fn histories(&self) -> impl ExactSizeIterator<Item = Value<'_>> {
        self.histories.iter().map(|&index| Value { plan: self, index })
    }

    #[inline]
    pub(crate) fn group(&self, index: usize) -> Group<'_> {
        Group { plan: self, data: &self.groups[index] }
    }

    #[inline]
    pub(crate) fn value_range(&self, step: u32) -> Range<usize> {
        self.steps[step as usize].first_value as usize..self.steps[step as usize + 1].first_value as usize
    }

    #[inline]
    pub(crate) fn reads_of(&self, step: u32) -> &[ReadData] {
        &self.reads
            [self.steps[step as usize].first_read as usize..self.steps[step as usize + 1].first_read as usize]
    }
}
