//! Fades within the program that an edit leads to, so that a small edit needs only one program and one machine.
//!
//! Each step whose inputs fade gets a second task, its *detour*, which runs in its place until the fade is over.

use std::sync::Arc;

use patchlight_graph::{Plan, Step};

use super::builder::Builder;
use super::{Blueprint, Fading, Lineage, Task};
use crate::unit::{Code, Unit};

/// The buffers that an overlay adds stay in use until the next edit. More than these would crowd the cache.
const SLOT_LIMIT: usize = 16;

pub(crate) struct Detours {
    /// The blueprint's plan, with the edges that fade.
    pub overlay: Arc<Plan>,
    steps: Vec<usize>,
    fading: Fading,
}

impl Detours {
    /// There are none if a fade would touch a voice, a loop, a wait, or a node that the engine itself runs.
    pub fn find(new: &Blueprint, overlay: Plan, lineage: &Lineage) -> Option<Self> {
        let voices_stay = lineage.voices.values().all(|voice| voice.same_shape);
        if !voices_stay || overlay.slots().len() > new.plan.slots().len() + SLOT_LIMIT {
            return None;
        }
        let fading = Fading::of_blend(lineage);
        let waits = |step: Step<'_>| step.reads().any(|read| new.wait(step, read) > 0);
        let starts_gently = |&step: &Step<'_>| {
            matches!(&new.units[step.index()], Unit::Dsp(dsp) if matches!(dsp.code, Code::Slices(_)))
                || waits(step)
        };
        let fresh = fading.fresh_steps().map(|step| overlay.step(step));
        let mut steps = Vec::new();
        for step in fresh.filter(starts_gently).chain(overlay.fading_steps()) {
            if step.is_in_loop() || waits(step) || !matches!(new.units[step.index()], Unit::Dsp(_)) {
                return None;
            }
            steps.push(step.index());
        }
        steps.sort_unstable();
        steps.dedup();
        Some(Self { overlay: Arc::new(overlay), steps, fading })
    }
}

impl<'a> Builder<'a> {
    /// They come after all the other tasks, and work on the state and the outputs of the steps that they stand for.
    pub fn add_detours(&mut self, detours: &'a Detours) {
        self.fading = Some(&detours.fading);
        for step in detours.steps.iter().map(|&step| detours.overlay.step(step)) {
            let Unit::Dsp(dsp) = &self.blueprint.units[step.index()] else { continue };
            let (mut layout, first_op) = (self.program.steps[step.index()].clone(), self.program.ops.len());
            self.begin(step);
            self.for_each_instance(&mut layout, |builder, instance| builder.push_dsp(step, dsp, instance));

            let ops = first_op as u32..self.program.ops.len() as u32;
            let tasks = &mut self.program.tasks;
            self.program.detours.push((layout.task, tasks.len() as u32));
            tasks.push(Task {
                ops,
                sleeper: None,
                scales_in_place: false,
                ..tasks[layout.task as usize].clone()
            });
        }
    }
}
