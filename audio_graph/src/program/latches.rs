//! Finds what must change at once, because a node *latches* it: reads it at a trigger, and keeps what it finds.
//!
//! Parameters glide and edits crossfade so that nothing clicks. But a note that starts meanwhile would keep a pitch
//! between the old and the new for its whole length. So latches read *targets*: the values that signals will have
//! once the glide or the crossfade is over.
//!
//! A latch gets what it would if nothing on the way to it were heard. The exception is the sound of an instrument or
//! a bus, which exists only once.

use foldhash::HashMap;
use patchlight_graph::{Plan, Read, Step};

use super::{Blueprint, Fading};
use crate::unit::Unit;

/// How a step or an input takes a `set` or an edit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Response {
    Glides,
    /// It feeds a latch and nothing that is heard.
    Jumps,
    /// It is heard and also feeds a latch, so it is needed twice: as it glides, and as its target.
    Both,
}

#[derive(Clone, Default)]
pub(super) struct Latches {
    /// By step. It is empty if nothing is latched.
    steps: Vec<Response>,
    /// By step: whether it runs a second time, on targets. It is empty if nothing is latched.
    twins: Vec<bool>,
    /// By an instrument's step and input: the signals from outside that its voices latch.
    imports: HashMap<(usize, usize), Response>,
    /// Whether any node has a latched input, fed or not. If none has, no further edge changes anything here.
    pub has_inputs: bool,
}

impl Latches {
    /// `plan` is the blueprint's own, or one that has the same steps and more edges.
    pub fn find(blueprint: &Blueprint, plan: &Plan, fading: Option<&Fading>) -> Self {
        let mut latches = Self::default();
        for (&poly, voice) in &blueprint.voices {
            latches.add_imports(plan.step(poly), voice);
        }
        let mut inputs = Vec::new();
        for (step, unit) in blueprint.units.iter().enumerate() {
            for (input, inlet) in unit.inlets().iter().enumerate() {
                if inlet.is_latched {
                    inputs.push((step, input));
                }
            }
        }
        inputs.extend(latches.imports.keys());
        latches.has_inputs = !inputs.is_empty();
        let latched: Vec<_> = inputs
            .into_iter()
            .flat_map(|(step, input)| plan.step(step).reads_at(input))
            .map(|read| read.value().step())
            .collect();
        if latched.is_empty() {
            return latches;
        }

        let find_heard =
            |latches: &Self| latches.upstream(blueprint, plan.roots().take(1).collect(), |_| true);
        let heard = find_heard(&latches);
        let latched = latches.upstream(blueprint, latched, |step| {
            !heard[step.index()]
                || !matches!(blueprint.units[step.index()], Unit::Poly(_) | Unit::Bus | Unit::Note)
        });
        let response = |is_latched| if is_latched { Response::Both } else { Response::Glides };
        latches.steps = latched.into_iter().map(response).collect();
        // The timing inlets of the latched steps jump from here on, so fewer steps may be heard than before.
        let heard = find_heard(&latches);
        for (response, is_heard) in latches.steps.iter_mut().zip(heard) {
            if *response == Response::Both && !is_heard {
                *response = Response::Jumps;
            }
        }
        latches.twins = latches.find_twins(blueprint, plan, fading);
        latches
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn has_twin(&self, step: Step<'_>) -> bool {
        self.twins.get(step.index()) == Some(&true)
    }

    pub fn of_step(&self, step: usize) -> Response {
        self.steps.get(step).copied().unwrap_or(Response::Glides)
    }

    /// What the node itself wants of an input, even if its output is heard.
    pub fn of_input(&self, blueprint: &Blueprint, step: usize, input: usize) -> Response {
        match blueprint.units[step].inlets().get(input) {
            Some(inlet) if inlet.is_latched => Response::Jumps,
            // A step and its twin would otherwise fall out of time with each other for good.
            Some(inlet) if inlet.is_timing && self.of_step(step) != Response::Glides => Response::Jumps,
            Some(_) => Response::Glides,
            None => self.imports.get(&(step, input)).copied().unwrap_or(Response::Glides),
        }
    }

    /// Whether an input reads targets, and switches to its new edges without a fade.
    pub fn jumps(&self, blueprint: &Blueprint, step: usize, input: usize) -> bool {
        self.of_step(step) == Response::Jumps || self.of_input(blueprint, step, input) == Response::Jumps
    }

    /// Running once is enough for a node that no glide and no fade can reach: its output is its target.
    fn find_twins(&self, blueprint: &Blueprint, plan: &Plan, fading: Option<&Fading>) -> Vec<bool> {
        let is_both = |step: Step<'_>| self.of_step(step.index()) == Response::Both;
        let glides = |step: Step<'_>, read: Read<'_>| !self.jumps(blueprint, step.index(), read.input());
        let mut twins = vec![false; plan.len()];
        for group in plan.groups() {
            for step in group.steps().filter(|&step| is_both(step)) {
                let differs = |read: Read<'_>| {
                    twins[read.value().step().index()]
                        || read.fade().or_else(|| fading?.of_edge(read)).is_some()
                };
                twins[step.index()] = !matches!(blueprint.units[step.index()], Unit::Dsp(_))
                    || step.reads().any(|read| glides(step, read) && differs(read));
            }
            // A difference anywhere in a loop comes round to its earlier steps.
            if group.stride().is_some() && group.steps().any(|step| twins[step.index()]) {
                for step in group.steps() {
                    twins[step.index()] = is_both(step) && step.reads().any(|read| glides(step, read));
                }
            }
        }
        twins
    }

    fn add_imports(&mut self, poly: Step<'_>, voice: &Blueprint) {
        let inner = voice.latches();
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
