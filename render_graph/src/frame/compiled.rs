//! The graph of a whole stack, and its plan.

use std::rc::Rc;

use patchlight_graph::{Plan, Read, Request, Step, Value};

use super::payload::Payload;
use super::stack::{Joined, Stack};
use crate::renderable::Entry;
use crate::renderable::declaration::no_output;
use crate::{Error, Result};

/// A long plan may spend a texture for this many steps, to spare them new bind groups after an edit.
const STEPS_PER_SPARE_SLOT: usize = 128;
const SPARE_SLOT_LIMIT: usize = 2;

#[derive(Clone)]
pub(crate) struct Compiled {
    pub(super) joined: Rc<Joined>,
    pub plan: Plan,
    /// The values that keep their slots to themselves, sorted. A value has one index in all plans of a graph.
    pub pins: Vec<usize>,
}

impl Compiled {
    /// `old` is the one that it follows.
    pub(super) fn new(joined: Joined, old: Option<&Self>) -> Result<Self> {
        let plan = joined.graph.compile(&request(&joined, old))?;
        let compiled = Self { joined: Rc::new(joined), plan, pins: Vec::new() };
        if compiled.exported().next().is_none() { Ok(compiled) } else { compiled.pinning_after(&[], old) }
    }

    /// Another plan of the same graph, which pins these values and those that are exported.
    pub fn pinning(&self, values: &[usize]) -> Result<Self> {
        self.pinning_after(values, Some(self))
    }

    fn pinning_after(&self, values: &[usize], old: Option<&Self>) -> Result<Self> {
        let pins = self.pins_with(values);
        let pinned = self.plan.values().filter(|value| pins.binary_search(&value.index()).is_ok());
        let request = pinned.fold(request(&self.joined, old), |request, value| {
            request.pin((value.step().node().id(), value.output()))
        });
        let plan = self.joined.graph.compile(&request)?;
        Ok(Self { joined: self.joined.clone(), plan, pins })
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
        self.plan.value(self.joined.shown?)
    }

    /// The renderable or parameter that a step runs.
    pub fn entry<'s>(&self, stack: &'s Stack<'_, '_>, step: Step<'_>) -> Option<&'s Entry> {
        stack.entry(self.joined.graph.payload(step.node().id())?)
    }

    /// The index of the layer that a step belongs to, unless it only stacks layers.
    pub fn layer(&self, step: Step<'_>) -> Option<usize> {
        let Payload::Member(address) = self.joined.graph.payload(step.node().id())? else { return None };
        address.first().copied()
    }

    /// What the readers of `"node"` or `"node.port"` see: the target when all that goes onto it has been drawn.
    pub fn target(&self, reference: &str) -> Result<Value<'_>> {
        let (name, port) =
            reference.split_once('.').map_or((reference, None), |(name, port)| (name, Some(port)));
        let node = self.joined.graph.node(self.joined.graph.find(name)?)?;
        let index = |port| node.node_type().output_index(port).ok_or_else(|| no_output(node, port));
        let output = port.map_or(Ok(0), index)?;
        self.plan.value((node.id(), output)).map(Value::chain_end).ok_or_else(|| {
            Error::invalid(format!(
                "{node} was not drawn: it is switched off, or nothing reads or exports it"
            ))
        })
    }
}

fn request<'a>(joined: &Joined, old: Option<&'a Compiled>) -> Request<'a> {
    let request = Request::new().roots(joined.roots());
    match old.map(|old| (&old.plan, SPARE_SLOT_LIMIT.min(old.plan.len() / STEPS_PER_SPARE_SLOT))) {
        Some((old, spare_slots @ 1..)) => request.slots_like(old, spare_slots),
        _ => request,
    }
}
