//! Turns ordered nodes into steps that read and write numbered values, and notes how long each is needed.

use std::sync::Arc;

use super::order::Order;
use super::wiring::Wiring;
use crate::node_type::input_bit;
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
    pub continuing: bool,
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
    let mut plan = Plan::empty(shape.clone());
    let mut uses = Uses::default();
    let required = number_values(&shape, order, &mut plan, &mut uses);
    if let Some((_, fault)) = wiring.faults.iter().find(|(node, _)| plan.step_of[*node as usize] != NONE) {
        return Err(fault.clone());
    }

    let mut first_value = vec![0; shape.bound()];
    for step in &plan.steps[..order.nodes.len()] {
        first_value[step.node as usize] = step.first_value;
    }
    plan.groups = groups(order);
    plan.reads.reserve(wiring.wires.len());
    for group in &mut plan.groups {
        let first_inside = plan.steps[group.steps.start as usize].first_value;
        for step in group.steps.clone() {
            let data = &mut plan.steps[step as usize];
            data.first_read = plan.reads.len() as u32;
            let mut connected = 0;
            for wire in wiring.of(data.node) {
                let mut ends = wire.ends;
                let value = first_value[wire.source as usize] + ends.output() as u32;
                let mut moment = during(step);
                connected |= input_bit(ends.input());
                if ends.has(Ends::BREAKS_CYCLES) {
                    if ends.has(Ends::DELAYED) {
                        uses.remembered.push(value);
                    }
                    if let Some(stride) = group.stride.as_mut().filter(|_| value >= first_inside) {
                        let least = shape.at(data.node).node_type().inputs()[ends.input()].least_delay;
                        // A late read is handed over only after the pass, so delaying it too gains nothing.
                        *stride = (*stride).min(least.max(1));
                        ends = ends.with(Ends::CUT, true);
                        moment = after(group.steps.end - 1);
                    }
                }
                uses.last[value as usize] = uses.last[value as usize].max(moment);
                plan.reads.push(ReadData { value, ends });
            }
            if required[step as usize] & !(connected & !input_bit(usize::MAX)) != 0 {
                check_inputs(shape.at(data.node), wiring)?;
            }
        }
    }
    plan.steps[order.nodes.len()].first_read = plan.reads.len() as u32;
    Ok((plan, uses))
}

/// Makes the steps and their values. Returns the required inputs of each step, as bits.
fn number_values(shape: &Shape, order: &Order, plan: &mut Plan, uses: &mut Uses) -> Vec<u64> {
    let count = order.nodes.len();
    let mut required = Vec::with_capacity(count);
    plan.step_of = vec![NONE; shape.bound()];
    plan.steps.reserve(count + 1);
    plan.values.reserve(count);
    uses.last.reserve(count);
    for (step, &node) in (0..).zip(&order.nodes) {
        let signature = &*shape.at(node).node_type().0;
        plan.step_of[node as usize] = step;
        plan.steps.push(StepData { node, first_read: 0, first_value: plan.values.len() as u32 });
        required.push(signature.required);
        uses.lag |= signature.lag > 0;
        for (output, rule) in signature.outputs.iter().zip(&signature.rules) {
            if output.external {
                uses.external.push(plan.values.len() as u32);
            }
            uses.continuing |= rule.continues.is_some();
            uses.widening |= !rule.widened_by.is_empty();
            uses.last.push(after(step));
            plan.values.push(ValueData { class: output.class, step, place: Place::External.pack() });
        }
    }
    plan.steps.push(StepData { node: NONE, first_read: 0, first_value: plan.values.len() as u32 });
    required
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

#[cold]
fn check_inputs(node: NodeRef<'_>, wiring: &Wiring) -> Result<()> {
    let connected =
        |input| wiring.of(node.index).binary_search_by_key(&input, |wire| wire.ends.input()).is_ok();
    let mut inputs = node.node_type().inputs().iter().enumerate();
    match inputs.find(|&(index, input)| input.required && !connected(index)) {
        Some((index, _)) => Err(Error::missing_input(node, index)),
        None => Ok(()),
    }
}
