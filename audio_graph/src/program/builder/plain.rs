//! A short way for the steps that most of any patch is made of: numbers, and mono lane nodes with one edge at each inlet
//! that needs nothing done to it. An edit builds every step again, so this is most of what one costs.

use patchlight_graph::{Read, Step};

use super::Builder;
use crate::dsp::Operand;
use crate::program::{Op, OpKind, StepLayout};
use crate::unit::{Code, Dsp, Unit};

impl Builder<'_> {
    /// Does what [`Builder::add_step`] would, if the step is plain.
    #[inline(always)]
    pub(super) fn add_plain_step(&mut self, step: Step<'_>, unit: &Unit) -> Option<bool> {
        let mut values = step.outputs();
        let outputs = self.values[values.next()?.index()].clone();
        if values.len() > 0 || outputs.len() != 1 || self.latches.has_twin(step) || step.is_tapped() {
            return None;
        }
        self.step = step.index() as u32;
        let (task, objects) = (self.program.tasks.len() as u32, self.program.objects.len() as u32);
        let out = outputs.start;
        let mut layout =
            StepLayout { task, channels: 1, outputs, waits: objects..objects, ..StepLayout::default() };
        match unit {
            Unit::Number(value) | Unit::Param(value) => {
                layout.part = Some(self.add_own_dial(step, *value, out))
            }
            Unit::Dsp(dsp) => self.add_plain_node(step, dsp, &mut layout)?,
            _ => return None,
        }
        let calm = layout.state.1 == 0;
        self.program.steps.push(layout);
        Some(calm)
    }

    #[inline(always)]
    fn add_plain_node(&mut self, step: Step<'_>, dsp: &Dsp, layout: &mut StepLayout) -> Option<()> {
        let Code::Lanes { kernel, words } = &dsp.code else { return None };
        let (spec, reads) = (&dsp.spec, step.reads());
        if spec.is_identity || reads.len() != spec.inlets.len() {
            return None;
        }
        let may_differ =
            self.fading.is_some() || !self.targets.is_empty() || self.blueprint.plan.has_latency();
        if may_differ && !reads.clone().all(|read| self.arrives_as_it_is(step, read)) {
            return None;
        }
        let (operands, values) = (&mut self.program.operands, &self.values[..]);
        let start = operands.len();
        for (input, read) in reads.enumerate() {
            let source = &values[read.value().index()];
            if read.input() != input || source.end != source.start + 1 {
                operands.truncate(start);
                return None;
            }
            operands.push(Operand { delayed: read.is_delayed(), ..operands[source.start as usize] });
        }
        operands.push(operands[layout.outputs.start as usize]);
        let operands = start as u32..operands.len() as u32;

        self.add_duration(spec);
        layout.mute = self.find_mute(step, spec);
        if let Some((_, dial)) = layout.mute {
            self.program.mutes.push(dial);
        }
        self.add_state(spec, *words, layout);
        let kind = OpKind::Lanes { kernel: self.kernel(kernel), state: layout.state.0, channel: 0 };
        self.program.ops.push(Op { step: self.step, operands, kind });
        Some(())
    }

    fn arrives_as_it_is(&self, step: Step<'_>, read: Read<'_>) -> bool {
        read.wait() == 0 && self.fade_of(step, read).is_none() && self.target_for(step, read).is_none()
    }
}
