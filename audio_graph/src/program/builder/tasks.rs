//! Groups operations into tasks: one for the fades, one for each loop, and one for each other step.

use std::ops::Range;

use patchlight_graph::{Group, Step};

use super::Builder;
use crate::Result;
use crate::dsp::Rest;
use crate::program::{Op, Task};
use crate::unit::{Code, Unit};

impl<'a> Builder<'a> {
    pub(super) fn add_fades(&mut self) {
        if self.fading.is_some() || self.detours.is_some() {
            self.glue.fades = Some([1.0, 0.0].map(|value| {
                let buffer = self.buffer();
                let operand = self.wire(buffer);
                let out = self.push_operands([operand]).start;
                self.add_dial(value, out, false);
                operand
            }));
            self.program.tasks.push(self.task(0, 0..0, u32::MAX, false));
        }
    }

    /// Adds steps that are in no loop.
    pub(super) fn add_stretch(&mut self, group: Group<'a>) -> Result<()> {
        for step in group.steps() {
            let first_op = self.program.ops.len();
            let unit = &self.blueprint.units[step.index()];
            let calm = match self.add_plain_step(step, unit) {
                Some(calm) => calm,
                None => {
                    self.glue.reads_fade = false;
                    self.add_step(step)? && !self.glue.reads_fade
                }
            };
            let index = step.index() as u32;
            let mut task = self.task(first_op, index..index + 1, u32::MAX, calm);
            if let Unit::Dsp(dsp) = unit {
                task.pauses_when_unheard =
                    dsp.spec.rest == Rest::WhenUnheard && matches!(dsp.code, Code::Lanes { .. });
                task.scales_in_place = calm && dsp.spec.is_product && self.works_in_place(step, first_op);
            }
            self.program.tasks.push(task);
        }
        Ok(())
    }

    /// Whether the step, outside any voice, is one operation for each channel, which overwrites its first input.
    fn works_in_place(&self, step: Step<'_>, first_op: usize) -> bool {
        let (program, ops) = (&self.program, &self.program.ops[first_op..]);
        let overwrites = |op: &Op| {
            matches!(program.operands(&op.operands), [from, .., to]
                if from.buffer == to.buffer && !from.delayed && !to.remembered)
        };
        !program.in_voice()
            && ops.len() == usize::from(program.steps[step.index()].channels)
            && ops.iter().all(overwrites)
    }

    pub(super) fn add_loop(&mut self, group: Group<'a>, stride: usize) -> Result<()> {
        let (first_op, first_step) = (self.program.ops.len(), self.program.steps.len() as u32);
        for step in group.steps() {
            self.add_step(step)?;
        }
        for step in group.steps() {
            self.push_late_input(step);
        }
        let steps = first_step..self.program.steps.len() as u32;
        self.program.tasks.push(self.task(first_op, steps, stride as u32, false));
        Ok(())
    }

    /// The task of the operations from `first_op` on.
    #[inline]
    fn task(&self, first_op: usize, steps: Range<u32>, stride: u32, calm: bool) -> Task {
        let ops = first_op as u32..self.program.ops.len() as u32;
        Task { ops, steps, stride, sleeper: None, calm, pauses_when_unheard: false, scales_in_place: false }
    }
}
