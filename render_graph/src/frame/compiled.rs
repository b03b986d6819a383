//! The graph of a whole stack, and its plan.

use patchlight_graph::{Graph, NodeId, Plan, Read, Request, Step, Value};

use super::payload::Payload;
use super::stack::Stack;
use super::wiring::Outlet;
use crate::renderable::Entry;
use crate::renderable::declaration::no_output;
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Compiled {
    pub(super) graph: Graph<Payload>,
    pub plan: Plan,
    shown: Option<Outlet>,
    /// The values that keep their slots to themselves, sorted. A value has one index in all plans of a graph.
    pub pins: Vec<usize>,
}

impl Compiled {
    pub(super) fn new(graph: Graph<Payload>, shown: Option<Outlet>) -> Result<Self> {
        let plan = graph.compile(&Request::new().roots(roots(&graph, shown)))?;
        let compiled = Self { graph, plan, shown, pins: Vec::new() };
        if compiled.exported().next().is_none() { Ok(compiled) } else { compiled.pinning(&[]) }
    }

    /// Another plan of the same graph, which pins these values and those that are exported.
    pub fn pinning(&self, values: &[usize]) -> Result<Self> {
        let pins = self.pins_with(values);
        let pinned = self.plan.values().filter(|value| pins.binary_search(&value.index()).is_ok());
        let request = pinned
            .fold(Request::new(), |request, value| request.pin((value.step().node().id(), value.output())));
        let plan = self.graph.compile(&request.roots(roots(&self.graph, self.shown)))?;
        Ok(Self { graph: self.graph.clone(), plan, shown: self.shown, pins })
    }

    pub fn pins_with(&self, values: &[usize]) -> Vec<usize> {
        let mut pins: Vec<usize> = self.exported().map(Value::index).chain(values.iter().copied()).collect();
        pins.sort_unstable();
        pins.dedup();
        pins
    }

    pub fn exported(&self) -> impl Iterator<Item = Value<'_>> {
        self.plan.roots().filter(|root| root.outputs().len() == 0).flat_map(Step::reads).map(Read::value)
    }

    /// What the frame shows.
    pub fn shown(&self) -> Option<Value<'_>> {
        self.plan.value(self.shown?)
    }

    /// The renderable or parameter that a step runs.
    pub fn entry<'s>(&self, stack: &'s Stack<'_, '_>, step: Step<'_>) -> Option<&'s Entry> {
        stack.entry(self.graph.payload(step.node().id())?)
    }

    /// The index of the layer that a step belongs to, unless it only stacks layers.
    pub fn layer(&self, step: Step<'_>) -> Option<usize> {
        let Payload::Member(address) = self.graph.payload(step.node().id())? else { return None };
        address.first().copied()
    }

    /// What the readers of `"node"` or `"node.port"` see: the target when all that goes onto it has been drawn.
    pub fn target(&self, reference: &str) -> Result<Value<'_>> {
        let (name, port) =
            reference.split_once('.').map_or((reference, None), |(name, port)| (name, Some(port)));
        let node = self.graph.node(self.graph.find(name)?)?;
        let index = |port| node.node_type().output_index(port).ok_or_else(|| no_output(node, port));
        let output = port.map_or(Ok(0), index)?;
        self.plan.value((node.id(), output)).map(Value::chain_end).ok_or_else(|| {
            Error::invalid(format!(
                "{node} was not drawn: it is switched off, or nothing reads or exports it"
            ))
        })
    }
}

fn roots(graph: &Graph<Payload>, shown: Option<Outlet>) -> impl Iterator<Item = NodeId> {
    let exports = graph
        .nodes()
        .map(|node| node.id())
        .filter(|&node| matches!(graph.payload(node), Some(Payload::Export)));
    // What is shown comes last, so that it holds its slot for the least time.
    exports.chain(shown.map(|(node, _)| node))
}
