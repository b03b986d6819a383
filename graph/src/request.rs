use crate::{NodeId, Plan, Port};

/// What a plan is wanted for.
#[derive(Clone, Debug, Default)]
pub struct Request<'a> {
    pub(crate) roots: Vec<NodeId>,
    pub(crate) pins: Vec<Port<'a>>,
    pub(crate) taps: Vec<Port<'a>>,
    /// With the number of spare slots.
    pub(crate) model: Option<(&'a Plan, usize)>,
}

impl<'a> Request<'a> {
    /// A request for nothing: every node would be culled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs this node and all that it depends on. Its outputs can still be read when the run is over.
    #[must_use]
    pub fn root(self, node: NodeId) -> Self {
        self.roots([node])
    }

    /// Adds several roots. Their order decides the order of nodes that nothing else orders.
    #[must_use]
    pub fn roots(mut self, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        self.roots.extend(nodes);
        self
    }

    /// Gives this output a slot of its own, so that its value survives runs in which its node is skipped.
    ///
    /// It does not keep the node from being culled. A value that it [continues](crate::Output::continues) is made
    /// in the same slot if that step serves nothing else: run or skip the two together.
    #[must_use]
    pub fn pin(mut self, output: impl Into<Port<'a>>) -> Self {
        self.pins.push(output.into());
        self
    }

    /// Leaves values in the slots that they have in an `old` plan, if that takes at most `spare_slots` more than need be.
    ///
    /// Otherwise one step more or less can move all the values after it. The slots are numbered anew, so ask
    /// [`Diff::old_slots`](crate::Diff::old_slots) which is which.
    #[must_use]
    pub fn slots_like(mut self, old: &'a Plan, spare_slots: usize) -> Self {
        self.model = Some((old, spare_slots));
        self
    }

    /// Asks for a look at this output right after its node runs: see [`Step::taps`](crate::Step::taps).
    ///
    /// Taps are numbered from 0 in the order of these calls. They move no value and keep no node alive.
    #[must_use]
    pub fn tap(mut self, output: impl Into<Port<'a>>) -> Self {
        self.taps.push(output.into());
        self
    }
}
