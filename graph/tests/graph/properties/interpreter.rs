//! A domain that runs plans through their slots and histories, and a naive evaluator that knows of neither.

use std::collections::HashMap;
use std::ops::Range;

use patchlight_graph::*;

use super::model::{End, Kind, Model};

/// What one read adds to its node's outputs. Ports and places in a fan-in all count differently.
fn term(input: usize, position: usize, value: u64) -> u64 {
    value.rotate_left(7).wrapping_mul(3 + 64 * input as u64 + 2 * position as u64)
}

fn result(payload: u64, output: usize, terms: u64) -> u64 {
    (payload ^ terms).wrapping_mul(5 + 2 * output as u64)
}

/// The value at an output at a tick, straight from the definition. Before the first tick all is zero.
pub fn evaluate(model: &Model, end: End, tick: usize, known: &mut HashMap<(End, usize), u64>) -> u64 {
    if let Some(&value) = known.get(&(end, tick)) {
        return value;
    }
    let mut terms = 0u64;
    for fan_in in model.reads(end.0).unwrap().chunk_by(|a, b| a.to == b.to) {
        for (position, wire) in fan_in.iter().enumerate() {
            let value =
                tick.checked_sub(model.delay(wire)).map_or(0, |t| evaluate(model, wire.from, t, known));
            terms = terms.wrapping_add(term(wire.to.1, position, value));
        }
    }
    let value = result(model.get(end.0).unwrap().payload.wrapping_add(tick as u64), end.1, terms);
    known.insert((end, tick), value);
    value
}

pub struct Interpreter<'a> {
    plan: &'a Plan,
    /// By step.
    pub payloads: Vec<u64>,
    /// Reads that fade this way are left out.
    pub muted: Option<Fade>,
    /// The tick at which the batch starts.
    pub now: usize,
    /// The entry for the tick before the batch, and then one for each tick in it.
    storage: HashMap<(Place, usize), Vec<u64>>,
    /// The terms that have arrived for each step and tick.
    inboxes: HashMap<(usize, usize), u64>,
    /// What each tap has seen.
    pub tapped: HashMap<usize, Vec<u64>>,
}

impl<'a> Interpreter<'a> {
    pub const LONGEST_BATCH: usize = 8;

    pub fn new(plan: &'a Plan, payload: impl Fn(Step<'a>) -> u64) -> Self {
        let storage = plan.values().map(|value| (key(value), vec![0; Self::LONGEST_BATCH + 1])).collect();
        let payloads = plan.steps().map(payload).collect();
        Self { plan, payloads, muted: None, now: 0, storage, inboxes: HashMap::new(), tapped: HashMap::new() }
    }

    /// Runs a batch of ticks, a group at a time, and gives what is then left in the places of `wanted`.
    pub fn run(&mut self, ticks: usize, wanted: &[Value<'_>]) -> Vec<Vec<u64>> {
        for group in self.plan.groups() {
            let stride = group.stride().unwrap_or(ticks);
            for pass in (0..ticks).step_by(stride).map(|start| start..ticks.min(start + stride)) {
                group.steps().for_each(|step| self.run_step(step, pass.clone()));
                group.steps().for_each(|step| self.receive(step, pass.clone(), true));
            }
        }
        let left = wanted.iter().map(|&value| self.storage[&key(value)][1..=ticks].to_vec()).collect();
        for history in self.plan.histories() {
            let entries = self.entries(history);
            entries[0] = entries[ticks];
        }
        self.now += ticks;
        left
    }

    pub fn run_step(&mut self, step: Step<'_>, pass: Range<usize>) {
        // A node may write an output before it has read its inputs, unless that output is in place.
        for value in step.outputs().filter(|value| !value.is_in_place()) {
            self.entries(value)[1..][pass.clone()].fill(0xbad);
        }
        self.receive(step, pass.clone(), false);
        for tick in pass.clone() {
            let terms = self.inboxes.remove(&(step.index(), self.now + tick)).unwrap_or(0);
            let payload = self.payloads[step.index()].wrapping_add((self.now + tick) as u64);
            for value in step.outputs() {
                self.entries(value)[1 + tick] = result(payload, value.output(), terms);
            }
        }
        for (tap, value) in step.taps() {
            self.tapped.entry(tap).or_default().extend(&self.storage[&key(value)][1..][pass.clone()]);
        }
    }

    pub fn entries(&mut self, value: Value<'_>) -> &mut [u64] {
        self.storage.get_mut(&key(value)).unwrap()
    }

    /// Hands the step its late reads, or all the others. One that comes after its tick has run is lost.
    fn receive(&mut self, step: Step<'_>, pass: Range<usize>, late: bool) {
        let (kind, muted) = (Kind::of(step), self.muted);
        for input in 0..kind.inputs.len() {
            let heard = step.reads_at(input).filter(|read| read.fade().is_none() || read.fade() != muted);
            for (position, read) in heard.enumerate().filter(|(_, read)| read.is_late() == late) {
                for tick in pass.clone() {
                    let value = self.entries(read.value())[1 + tick - usize::from(read.is_delayed())];
                    let inbox = self.inboxes.entry((step.index(), self.now + tick + kind.delay_at(input)));
                    let inbox = inbox.or_default();
                    *inbox = inbox.wrapping_add(term(input, position, value));
                }
            }
        }
    }
}

/// External values each have storage of their own.
fn key(value: Value<'_>) -> (Place, usize) {
    (value.place(), if value.place() == Place::External { value.index() } else { 0 })
}
