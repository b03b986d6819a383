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
                self.add_dial(value, operand, false);
                operand
            }));
            self.push_task(0, 0..0, u32::MAX, false);
        }
    }

    pub(super) fn add_single(&mut self, step: Step<'a>) -> Result<()> {
        let first_op = self.program.ops.len();
        self.glue.reads_fade = false;
        let calm = self.add_step(step)? && !self.glue.reads_fade;
        self.push_task(first_op, self.step..self.step + 1, u32::MAX, calm);
        let Unit::Dsp(dsp) = &self.blueprint.units[step.index()] else { return Ok(()) };
        let scales_in_place = calm && dsp.spec.is_product && self.works_in_place(step, first_op);
        if let Some(task) = self.program.tasks.last_mut() {
            task.pauses_when_unheard =
                dsp.spec.rest == Rest::WhenUnheard && matches!(dsp.code, Code::Lanes { .. });
            task.scales_in_place = scales_in_place;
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
        !program.in_voice() && ops.len() == program.steps[step.index()].channels && ops.iter().all(overwrites)
    }

    pub(super) fn add_loop(&mut self, group: Group<'a>, stride: usize) -> Result<()> {
        let (first_op, first_step) = (self.program.ops.len(), self.program.steps.len() as u32);
        for step in group.steps() {
            self.add_step(step)?;
        }
        for step in group.steps() {
            self.push_late_input(step);
        }
        self.push_task(first_op, first_step..self.program.steps.len() as u32, stride as u32, false);
        Ok(())
    }

    fn push_task(&mut self, first_op: usize, steps: Range<u32>, stride: u32, calm: bool) {
        let ops = first_op as u32..self.program.ops.len() as u32;
        self.program.tasks.push(Task {
            ops,
            steps,
            stride,
            sleeper: None,
            calm,
            pauses_when_unheard: false,
            scales_in_place: false,
        });
    }
}
