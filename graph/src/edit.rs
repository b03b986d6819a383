//! Transactions.

mod cycles;
mod edges;
mod journal;
mod nodes;
mod repeat;
mod spare;

use std::mem;
use std::ops::Deref;

use self::journal::Change;
pub(crate) use self::repeat::Repetition;
pub(crate) use self::spare::{Changes, Spare};
use crate::{Error, Graph, NodeId, NodeRef, Plan, Request, Result};

/// A graph in the middle of being changed. It reads like the [`Graph`], with the changes so far.
///
/// Each call either succeeds or changes nothing. Cycles are looked for once, at the end, so the steps on the
/// way may be in any order.
#[derive(Clone, Debug)]
pub struct Edit<N> {
    graph: Graph<N>,
    /// How to get back. An edit that owns its graph has nothing to go back to.
    journal: Option<Vec<Change<N>>>,
    /// The nodes that gained an undelayed edge since the last check. Any new cycle runs through one.
    suspects: Vec<NodeId>,
}

impl<N> Graph<N> {
    /// Changes the graph as one transaction.
    ///
    /// If `change` fails or panics, or leaves a cycle with no delay in it, the graph is exactly as it was, and
    /// the ids made on the way are stale.
    pub fn edit<T, E: From<Error>>(
        &mut self,
        change: impl FnOnce(&mut Edit<N>) -> Result<T, E>,
    ) -> Result<T, E> {
        let edit = Edit { graph: mem::take(self), journal: Some(Vec::new()), suspects: Vec::new() };
        let mut loan = Loan { edit, owner: self };
        let outcome = change(&mut loan.edit)?;
        loan.edit.check()?;
        loan.edit.journal = None;
        Ok(outcome)
    }
}

/// Gives the graph back however the edit ends, with whatever is still in the journal undone.
struct Loan<'a, N> {
    edit: Edit<N>,
    owner: &'a mut Graph<N>,
}

impl<N> Drop for Loan<'_, N> {
    fn drop(&mut self) {
        self.edit.roll_back();
        mem::swap(self.owner, &mut self.edit.graph);
    }
}

impl<N> Edit<N> {
    /// An edit that owns its graph, for a builder that cannot work inside one closure.
    pub fn new(graph: Graph<N>) -> Self {
        Self { graph, journal: None, suspects: Vec::new() }
    }

    /// Ends an edit that owns its graph.
    pub fn commit(mut self) -> Result<Graph<N>> {
        self.check()?;
        Ok(self.graph)
    }

    /// Compiles the graph as it now stands. Inside [`Graph::edit`], `?` on this refuses an edit that would
    /// not compile.
    pub fn compile(&mut self, request: &Request<'_>) -> Result<Plan> {
        // Dissolving a ring of relays would take long to fail.
        if self.suspects.iter().any(|&id| self.graph.shape.lookup(id).is_some_and(NodeRef::is_relay)) {
            self.check()?;
        }
        let plan = self.graph.compile(request);
        // To have been put in order, a node can be on no cycle.
        if let Ok(plan) = &plan {
            self.suspects.retain(|&id| plan.step_of(id).is_none());
        }
        self.check().and(plan)
    }

    fn check(&mut self) -> Result<()> {
        cycles::refuse_cycles(&self.graph.shape, &self.suspects)?;
        self.suspects.clear();
        Ok(())
    }
}

impl<N> Default for Edit<N> {
    fn default() -> Self {
        Self::new(Graph::new())
    }
}

impl<N> Deref for Edit<N> {
    type Target = Graph<N>;

    fn deref(&self) -> &Graph<N> {
        &self.graph
    }
}
