//! Finds the tasks that can sleep: nodes with a tail, and loops made only of such nodes.

use std::ops::Range;

use patchlight_graph::Step;

use super::Sleeper;
use super::builder::Builder;
use crate::dsp::{Rest, Role};
use crate::unit::{Dsp, Unit};

impl<'a> Builder<'a> {
    /// Nothing sleeps inside a voice: the voice ends instead.
    pub fn add_sleepers(&mut self) {
        if self.program.in_voice() {
            return;
        }
        let plan = &*self.blueprint.plan;
        let mut outlives_task = Vec::new();
        for index in 0..self.program.tasks.len() {
            // What is calm costs nothing on a silent input anyway.
            if self.program.tasks[index].calm {
                continue;
            }
            let task = self.program.tasks[index].clone();
            let Some(tail) = self.tail_of(&task.steps) else { continue };
            if outlives_task.is_empty() {
                outlives_task = self.values_that_outlive_their_task();
            }
            let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
            for step in task.steps.clone().map(|step| plan.step(step as usize)) {
                let inlets = self.dsp(step).map_or(&[][..], |dsp| &dsp.spec.inlets);
                let from_outside =
                    step.reads().filter(|read| !task.steps.contains(&(read.value().step().index() as u32)));
                let twin = self.program.steps[step.index()].twin.as_deref();
                for read in from_outside.filter(|read| inlets[read.input()].role == Role::Sound) {
                    inputs.extend(self.source(step, read));
                    inputs.extend(twin.and_then(|_| self.target_of(read)).into_iter().flatten());
                }
                if let Some(twin) = twin {
                    outputs.extend(self.program.operands(&twin.outputs));
                }
                let lasting = step.outputs().filter(|value| outlives_task[value.index()]);
                outputs.extend(lasting.flat_map(|value| self.bundle_of(value)));
            }
            let sleeper =
                Sleeper { inputs: self.push_operands(inputs), outputs: self.push_operands(outputs), tail };
            self.program.tasks[index].sleeper = Some(self.program.sleepers.len() as u32);
            self.program.sleepers.push(sleeper);
        }
    }

    fn dsp(&self, step: Step<'_>) -> Option<&'a Dsp> {
        if let Unit::Dsp(dsp) = &self.blueprint.units[step.index()] { Some(dsp) } else { None }
    }

    /// In frames. There is none if any of the steps can make sound by itself.
    fn tail_of(&self, steps: &Range<u32>) -> Option<u64> {
        let mut tail = steps.len() as u64;
        for step in steps.clone().map(|step| self.blueprint.plan.step(step as usize)) {
            let spec = &self.dsp(step)?.spec;
            let Rest::AfterTail(seconds) = spec.rest else { return None };
            let wait = step.reads().map(|read| read.wait()).max().unwrap_or(0);
            tail = tail
                .saturating_add(self.program.frames(seconds))
                .saturating_add(u64::from(spec.latency) + wait);
        }
        (!steps.is_empty()).then_some(tail)
    }

    /// By value. The slots of the others may have been used again by the time that their task is done.
    fn values_that_outlive_their_task(&self) -> Vec<bool> {
        let (plan, steps) = (self.fullest_plan(), &self.program.steps);
        let mut outlives = vec![false; plan.values().len()];
        for value in plan.roots().flat_map(Step::outputs) {
            outlives[value.index()] = true;
        }
        for step in plan.steps() {
            for read in step.reads() {
                let elsewhere = steps[read.value().step().index()].task != steps[step.index()].task;
                outlives[read.value().index()] |= elsewhere || read.is_late() || read.is_delayed();
            }
        }
        outlives
    }
}
