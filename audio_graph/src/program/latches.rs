//! Finds what must change at once, because a node *latches* it: reads it at a trigger, and keeps what it finds.
//!
//! Parameters glide and edits crossfade so that nothing clicks. But a note that starts meanwhile would keep a pitch
//! between the old and the new for its whole length.

use patchlight_graph::Step;

use super::Blueprint;
use crate::unit::{POLY_PITCH, Unit};

pub(super) struct Latches {
    /// By step. It is empty if nothing is latched.
    jumps: Vec<bool>,
}

impl Latches {
    /// A step jumps if it feeds a latch and nothing that is heard. One that feeds a note's pitch jumps in any case:
    /// what else follows a pitch is a frequency, which can jump without a click.
    pub fn find(blueprint: &Blueprint) -> Self {
        let plan = &blueprint.plan;
        let (mut latched, mut pitches) = (Vec::new(), Vec::new());
        for (index, unit) in blueprint.units.iter().enumerate() {
            for (input, _) in unit.inlets().iter().enumerate().filter(|(_, inlet)| inlet.is_latched) {
                let is_pitch = matches!(unit, Unit::Poly(_)) && input == POLY_PITCH;
                let sources = plan.step(index).reads_at(input).map(|read| read.value().step());
                if is_pitch { &mut pitches } else { &mut latched }.extend(sources);
            }
        }
        if latched.is_empty() && pitches.is_empty() {
            return Self { jumps: Vec::new() };
        }
        let output = plan.roots().take(1).collect();
        let [latched, pitches, heard] = [latched, pitches, output].map(|steps| upstream(blueprint, steps));
        Self { jumps: (0..plan.len()).map(|step| pitches[step] || (latched[step] && !heard[step])).collect() }
    }

    /// Whether a step's dial, or all its inputs, must jump.
    pub fn jumps(&self, step: usize) -> bool {
        self.jumps.get(step) == Some(&true)
    }

    /// Whether an input must switch to its new edges, and not fade to them.
    pub fn switches(&self, blueprint: &Blueprint, step: Step<'_>, input: usize) -> bool {
        self.jumps(step.index()) || is_latched(blueprint, step, input)
    }
}

fn is_latched(blueprint: &Blueprint, step: Step<'_>, input: usize) -> bool {
    blueprint.units[step.index()].inlets().get(input).is_some_and(|inlet| inlet.is_latched)
}

/// By step: whether it is one of `pending`, or feeds one with no latch on the way.
fn upstream<'a>(blueprint: &'a Blueprint, mut pending: Vec<Step<'a>>) -> Vec<bool> {
    let mut found = vec![false; blueprint.plan.len()];
    while let Some(step) = pending.pop() {
        if !std::mem::replace(&mut found[step.index()], true) {
            let reads = step.reads().filter(|read| !is_latched(blueprint, step, read.input()));
            pending.extend(reads.map(|read| read.value().step()));
        }
    }
    found
}
