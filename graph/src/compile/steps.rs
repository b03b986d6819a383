//! Turns ordered nodes into steps that read and write numbered values, and notes how long each is needed.

use std::sync::Arc;

use super::order::Order;
use super::wiring::{Wire, Wiring};
use crate::plan::{GroupData, NONE, ReadData, StepData, ValueData};
use crate::shape::{Ends, Shape};
use crate::{Error, NodeRef, Place, Plan, Result};

/// What the later passes need to know, and which of them are needed at all.
#[derive(Default)]
pub(super) struct Uses {
    /// For each value, the [`during`] or [`after`] of its last use.
    pub last: Vec<u32>,
    /// Values that a delayed edge reads, with repeats.
    pub remembered: Vec<u32>,
    /// Values that the node keeps itself.
    pub external: Vec<u32>,
    /// Values that continue an input, each with that input.
    pub continuing: Vec<(u32, u32)>,
    pub widening: bool,
    pub lag: bool,
}

/// The moment at which a step reads its inputs. An output may take over a value that is last used then.
pub(super) const fn during(step: u32) -> u32 {
    2 * step
}

/// The moment at which a step is done.
pub(super) const fn after(step: u32) -> u32 {
    2 * step + 1
}

pub(super) fn lay_out(shape: Arc<Shape>, wiring: &Wiring, order: &Order) -> Result<(Plan, Uses)> {
    let mut plan = Plan::empty(shape);
    let mut uses = Uses::default();
    let first_values = number_values(wiring, order, &mut plan, &mut uses)?;
    plan.groups = groups(order);
    gather_reads(wiring, order, &first_values, &mut plan);
    let breaking = note_last_reads(&plan, &mut uses.last);
    cut_loops(&breaking, &mut plan, &mut uses);
    Ok((plan, uses))
}

/// Makes the steps and their values. Returns the first value of each node, by node index.
fn number_values(wiring: &Wiring, order: &Order, plan: &mut Plan, uses: &mut Uses) -> Result<Vec<u32>> {
    let (shape, count) = (&*plan.shape, order.nodes.len());
    let mut step_of = vec![NONE; shape.bound()];
    let mut first_values = vec![0; step_of.len()];
    let mut values = Vec::with_capacity(count);
    let mut steps = Vec::with_capacity(count + 1);
    let mut first_read = 0;
    for (step, &node) in (0..).zip(&order.nodes) {
        let (signature, wires) = (&*shape.at(node).node_type().0, wiring.of(node));
        let first_value = values.len() as u32;
        step_of[node as usize] = step;
        first_values[node as usize] = first_value;
        steps.push(StepData { node, first_read, first_value });
        first_read += wires.len() as u32;
        // Mostly the required inputs come first, and have one edge each.
        let is_fed = |&input: &usize| wires.get(input).is_some_and(|wire| wire.ends.input() == input);
        if !signature.required.iter().all(is_fed) || !wiring.faults.is_empty() {
            check_inputs(shape.at(node), wiring)?;
        }
        uses.widening |= signature.widens;
        uses.lag |= signature.lag > 0;
        for (output, rule) in signature.outputs.iter().zip(&signature.rules) {
            if let Some(input) = rule.continues.filter(|_| !output.external) {
                uses.continuing.push((values.len() as u32, input as u32));
            }
            if output.external {
                uses.external.push(values.len() as u32);
            }
            values.push(ValueData { class: output.class, step, place: Place::External.pack() });
        }
    }
    steps.push(StepData { node: NONE, first_read, first_value: values.len() as u32 });
    uses.last = values.iter().map(|value| after(value.step)).collect();
    (plan.step_of, plan.steps, plan.values) = (step_of, steps, values);
    Ok(first_values)
}

fn gather_reads(wiring: &Wiring, order: &Order, first_values: &[u32], plan: &mut Plan) {
    let unread = ReadData { value: NONE, ends: Ends::default() };
    let mut reads = vec![unread; plan.steps[order.nodes.len()].first_read as usize];
    let mut next = reads.iter_mut();
    for &node in &order.nodes {
        for (&Wire { source, ends }, read) in wiring.of(node).iter().zip(&mut next) {
            *read = ReadData { value: first_values[source as usize] + ends.output() as u32, ends };
        }
    }
    plan.reads = reads;
}

/// Notes the last reader of each value. Returns the step and the index of each read that could close a loop.
///
/// Merged with [`gather_reads`], each write here would wait for a chain of lookups, and both would be slower.
fn note_last_reads(plan: &Plan, last: &mut [u32]) -> Vec<(u32, u32)> {
    let mut breaking = Vec::new();
    let mut reads = (0..).zip(&plan.reads);
    for (step, [this, next]) in (0..).zip(plan.steps.array_windows()) {
        for (index, read) in reads.by_ref().take((next.first_read - this.first_read) as usize) {
            // Steps rise, so this is the latest use so far, unless the read is cut. That is put right later.
            last[read.value as usize] = during(step);
            if read.ends.has(Ends::BREAKS_CYCLES) {
                breaking.push((step, index));
            }
        }
    }
    breaking
}

/// Notes which values need a history, and cuts the delayed and slow reads whose source is in the reader's loop.
fn cut_loops(breaking: &[(u32, u32)], plan: &mut Plan, uses: &mut Uses) {
    let mut group = 0;
    for &(step, read) in breaking {
        while plan.groups[group].steps.end <= step {
            group += 1;
        }
        let GroupData { steps, stride } = &mut plan.groups[group];
        let ReadData { value, ends } = &mut plan.reads[read as usize];
        if ends.has(Ends::DELAYED) {
            uses.remembered.push(*value);
        }
        if let Some(stride) = stride.as_mut().filter(|_| plan.values[*value as usize].step >= steps.start) {
            let reader = plan.shape.at(plan.steps[step as usize].node);
            // A late read is handed over only after the pass, so delaying it too gains nothing.
            *stride = (*stride).min(reader.node_type().inputs()[ends.input()].least_delay.max(1));
            *ends = ends.with(Ends::CUT, true);
            let last = &mut uses.last[*value as usize];
            *last = after(steps.end - 1).max(*last);
        }
    }
}

/// The loops, each with a stride still to be lowered, and the stretches between them.
fn groups(order: &Order) -> Vec<GroupData> {
    let mut groups = Vec::with_capacity(2 * order.loops.len() + 1);
    let mut start = 0;
    for steps in &order.loops {
        groups.push(GroupData { steps: start..steps.start, stride: None });
        groups.push(GroupData { steps: steps.clone(), stride: Some(u32::MAX) });
        start = steps.end;
    }
    groups.push(GroupData { steps: start..order.nodes.len() as u32, stride: None });
    groups.retain(|group| !group.steps.is_empty());
    groups
}

/// Refuses a node whose relays did not dissolve, or that lacks a required input.
fn check_inputs(node: NodeRef<'_>, wiring: &Wiring) -> Result<()> {
    if let Ok(at) = wiring.faults.binary_search_by_key(&node.index, |fault| fault.0) {
        return Err(wiring.faults[at].1.clone());
    }
    let mut connected = wiring.of(node.index).iter().map(|wire| wire.ends.input());
    match node.node_type().0.required.iter().find(|&&input| !connected.any(|found| found == input)) {
        Some(&input) => Err(Error::missing_input(node, input)),
        None => Ok(()),
    }
}
