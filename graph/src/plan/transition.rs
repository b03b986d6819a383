use std::sync::Arc;

use petgraph::stable_graph::StableDiGraph;

use super::diff::same_output;
use crate::compile::compile;
use crate::shape::{Ends, Link, Shape};
use crate::{Diff, Fade, Plan, Read, Request, Step, Value};

/// One plan that does the work of an old and a new one at once, so that a domain can blend between them.
///
/// Each node of either plan runs once. An input that was rewired has both its old and its new edges, told apart
/// by [`Read::fade`] and each in their own order. Values are as wide as the wider of their two versions.
#[derive(Clone, Debug)]
pub struct Transition<'a> {
    plan: Plan,
    /// The old and the new step, by node index in `plan`.
    origins: Vec<(Option<Step<'a>>, Option<Step<'a>>)>,
}

impl<'a> Transition<'a> {
    /// The plan to run while blending. Its node ids belong to no graph: go through [`Transition::new_step`].
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The plan alone.
    pub fn into_plan(self) -> Plan {
        self.plan
    }

    /// The step of the old plan that a step of the transition carries on.
    pub fn old_step(&self, step: Step<'_>) -> Option<Step<'a>> {
        self.origins.get(step.node().index as usize)?.0
    }

    /// The step of the new plan that a step of the transition becomes.
    pub fn new_step(&self, step: Step<'_>) -> Option<Step<'a>> {
        self.origins.get(step.node().index as usize)?.1
    }
}

impl<'a> Diff<'a> {
    /// The transition between the two plans.
    ///
    /// There is none if the old and the new edges together form a cycle, as when two nodes in a row change
    /// places. The domain then has to fade out, swap, and fade in.
    pub fn transition(&self) -> Option<Transition<'a>> {
        let kept_and_added = self.new.steps().map(|step| (self.old_step(step), Some(step)));
        let origins: Vec<_> = kept_and_added.chain(self.removed().map(|step| (Some(step), None))).collect();
        let store = StableDiGraph::with_capacity(origins.len(), self.new.reads.len());
        let mut union = Union {
            diff: self,
            shape: Shape { store, ..Shape::default() },
            node_of_old: vec![0; self.old.len()],
        };
        for &(old, new) in &origins {
            union.add_node(old, new)?;
        }
        for (node, &(old, new)) in (0..).zip(&origins) {
            union.add_edges(node, old, new);
        }

        let id = |node: u32| union.shape.at(node).id();
        let port = |index: u32| {
            let value = Value { plan: self.new, index };
            (id(value.step().index), value.output())
        };
        let old_roots = self.old.roots().map(|root| union.node_of_old[root.index()]);
        let mut request = Request::new().roots(self.new.roots.iter().copied().chain(old_roots).map(id));
        request.pins = self.new.pins.iter().map(|&value| port(value).into()).collect();
        let mut taps = self.new.taps.clone();
        taps.sort_unstable_by_key(|tap| tap.1);
        request.taps = taps.iter().map(|tap| port(tap.0).into()).collect();

        let mut plan = compile(Arc::new(union.shape), &request).ok()?;
        for tap in &mut plan.taps {
            tap.1 = taps[tap.1 as usize].1;
        }
        Some(Transition { plan, origins })
    }
}

/// Both plans as one shape. A step of the new plan has its own index as its node index.
struct Union<'d, 'a> {
    diff: &'d Diff<'a>,
    shape: Shape,
    node_of_old: Vec<u32>,
}

impl Union<'_, '_> {
    fn add_node(&mut self, old: Option<Step<'_>>, new: Option<Step<'_>>) -> Option<()> {
        let mut vertex = new.or(old)?.node().vertex.clone();
        if let (Some(old), Some(new)) = (old, new) {
            for value in new.outputs() {
                if let Some(before) = same_output(old, value).filter(|before| before.class() > value.class())
                {
                    vertex.node_type.widen(value.output(), before.class());
                }
            }
        }
        let node = self.shape.store.add_node(vertex).index() as u32;
        if let Some(old) = old {
            self.node_of_old[old.index()] = node;
        }
        Some(())
    }

    fn add_edges(&mut self, node: u32, old: Option<Step<'_>>, new: Option<Step<'_>>) {
        match (old, new) {
            (Some(old), Some(new)) if self.diff.reads_the_same(new, old) => {
                new.reads().for_each(|read| self.add_new(node, read, 0));
            }
            (Some(old), Some(new)) => {
                for input in 0..new.node().node_type().inputs().len() {
                    for (read, fade) in self.diff.merged_reads(old, new, input) {
                        match fade {
                            None => self.add_new(node, read, 0),
                            Some(Fade::In) => self.add_new(node, read, Ends::FADES_IN),
                            Some(Fade::Out) => self.add_old(node, read, input, Ends::FADES_OUT),
                        }
                    }
                }
            }
            (Some(old), None) => old.reads().for_each(|read| self.add_old(node, read, read.input(), 0)),
            (None, new) => {
                new.iter().flat_map(|new| new.reads()).for_each(|read| self.add_new(node, read, 0))
            }
        }
    }

    fn add_new(&mut self, node: u32, read: Read<'_>, fade: u32) {
        let ends = Ends::new(read.value().output(), read.input()).with(fade, true);
        self.link(read.value().step().index, node, ends, read);
    }

    /// An old edge from an output that no longer exists is dropped.
    fn add_old(&mut self, node: u32, read: Read<'_>, input: usize, fade: u32) {
        let source = read.value().step();
        let value =
            self.diff.new_step(source).map_or(Some(read.value()), |new| same_output(new, read.value()));
        if let Some(value) = value {
            let ends = Ends::new(value.output(), input).with(fade, true);
            self.link(self.node_of_old[source.index()], node, ends, read);
        }
    }

    fn link(&mut self, source: u32, target: u32, ends: Ends, read: Read<'_>) {
        let rank = self.shape.store.edge_count() as u64;
        self.shape.link(source, target, Link { rank, ends: ends.with(Ends::DELAYED, read.is_delayed()) });
    }
}
