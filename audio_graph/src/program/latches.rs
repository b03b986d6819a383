//! Finds what must change at once, because a node *latches* it: reads it at a trigger, and keeps what it finds.
//!
//! Parameters glide and edits crossfade so that nothing clicks. But a note that starts meanwhile would keep a pitch
//! between the old and the new for its whole length. So latches read *targets*: the values that signals will have
//! once the glide or the crossfade is over.

use foldhash::HashMap;
use patchlight_graph::{Plan, Step};

use super::Blueprint;
use crate::unit::{Code, Unit};

/// How a step or an input takes a `set` or an edit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Response {
    Glides,
    /// It feeds a latch and nothing that is heard.
    Jumps,
    /// It is heard and also feeds a latch, so it is computed twice: as it glides, and as its target.
    Both,
}

#[derive(Default)]
pub(super) struct Latches {
    /// By step. It is empty if nothing is latched.
    steps: Vec<Response>,
    /// By an instrument's step and input: the signals from outside that its voices latch.
    imports: HashMap<(usize, usize), Response>,
}

impl Latches {
    /// `plan` is the blueprint's own, or one that has the same steps and more edges.
    pub fn find(blueprint: &Blueprint, plan: &Plan) -> Self {
        let mut latches = Self::default();
        for (&poly, voice) in &blueprint.voices {
            latches.add_imports(plan.step(poly), voice);
        }
        let declared = blueprint.units.iter().enumerate().flat_map(|(step, unit)| {
            let inlets = unit.inlets().iter().enumerate();
            inlets.filter(|(_, inlet)| inlet.is_latched).map(move |(input, _)| (step, input))
        });
        let reads = declared.chain(latches.imports.keys().copied());
        let latched: Vec<_> = reads
            .flat_map(|(step, input)| plan.step(step).reads_at(input))
            .map(|read| read.value().step())
            .collect();
        if latched.is_empty() {
            return latches;
        }

        let heard = latches.upstream(blueprint, plan.roots().take(1).collect(), |_| true);
        let mut is_in_loop = vec![false; plan.len()];
        for step in plan.groups().filter(|group| group.stride().is_some()).flat_map(|group| group.steps()) {
            is_in_loop[step.index()] = true;
        }
        let latched = latches.upstream(blueprint, latched, |step| {
            !heard[step.index()] || (!is_in_loop[step.index()] && is_stateless(blueprint, step))
        });
        let response = |(latched, heard)| match (latched, heard) {
            (false, _) => Response::Glides,
            (true, false) => Response::Jumps,
            (true, true) => Response::Both,
        };
        latches.steps = latched.into_iter().zip(heard).map(response).collect();
        latches
    }

    pub fn of_step(&self, step: usize) -> Response {
        self.steps.get(step).copied().unwrap_or(Response::Glides)
    }

    /// What the node itself wants of an input, whatever its output feeds.
    pub fn of_input(&self, blueprint: &Blueprint, step: usize, input: usize) -> Response {
        match blueprint.units[step].inlets().get(input) {
            Some(inlet) if inlet.is_latched => Response::Jumps,
            Some(_) => Response::Glides,
            None => self.imports.get(&(step, input)).copied().unwrap_or(Response::Glides),
        }
    }

    /// Whether an input reads targets, and switches to its new edges without a fade.
    pub fn jumps(&self, blueprint: &Blueprint, step: usize, input: usize) -> bool {
        self.of_step(step) == Response::Jumps || self.of_input(blueprint, step, input) == Response::Jumps
    }

    fn add_imports(&mut self, poly: Step<'_>, voice: &Blueprint) {
        let inner = Self::find(voice, &voice.plan);
        for (step, &response) in voice.plan.steps().zip(&inner.steps) {
            if response != Response::Glides
                && matches!(voice.units[step.index()], Unit::Import)
                && let Some(name) = step.node().name()
                && let Some(input) = poly.node().node_type().input_index(name)
            {
                self.imports.insert((poly.index(), input), response);
            }
        }
    }

    /// By step: whether it is one of `pending`, or feeds one with no latch on the way. The search enters only the
    /// steps that it `admits`.
    fn upstream(
        &self,
        blueprint: &Blueprint,
        mut pending: Vec<Step<'_>>,
        admits: impl Fn(Step<'_>) -> bool,
    ) -> Vec<bool> {
        let mut found = vec![false; blueprint.plan.len()];
        while let Some(step) = pending.pop() {
            if !found[step.index()] && admits(step) {
                found[step.index()] = true;
                let is_open = |input| self.of_input(blueprint, step.index(), input) != Response::Jumps;
                let reads = step.reads().filter(|read| is_open(read.input()));
                pending.extend(reads.map(|read| read.value().step()));
            }
        }
        found
    }
}

/// Whether a step remembers nothing, and so can be run a second time on other inputs.
fn is_stateless(blueprint: &Blueprint, step: Step<'_>) -> bool {
    match &blueprint.units[step.index()] {
        Unit::Dsp(dsp) => {
            matches!(dsp.code, Code::Lanes { words: 0, .. })
                && step.reads().all(|read| blueprint.wait(read) == 0)
        }
        Unit::Import => true,
        _ => blueprint.is_dial(step),
    }
}
