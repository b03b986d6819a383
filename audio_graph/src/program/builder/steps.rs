//! Lays out one step of any kind, and writes the operations of those that the engine itself runs.

use patchlight_graph::Step;

use super::Builder;
use crate::handles::Key;
use crate::program::blueprint::misplaced;
use crate::program::latches::Response;
use crate::program::{DialPlan, Op, OpKind, PolyPlan, StepLayout};
use crate::unit::{Code, Instrument, POLY_INLETS, Unit};
use crate::{Inlet, Result};

impl<'a> Builder<'a> {
    pub fn begin(&mut self, step: Step<'_>) {
        self.step = step.index() as u32;
        self.glue.scratch_in_use = 0;
    }

    /// Returns whether the step is calm: see [`Task::calm`](crate::program::Task::calm).
    #[inline(never)]
    pub(super) fn add_step(&mut self, step: Step<'a>) -> Result<bool> {
        self.begin(step);
        let (first, count) = (step.outputs().next(), step.outputs().len());
        let first = first.ok_or_else(|| misplaced(step, "has no outlet"))?;
        let mut layout = StepLayout {
            task: self.program.tasks.len() as u32,
            channels: first.class().0 as u8,
            outputs: self.values[first.index()].start..self.values[first.index() + count - 1].end,
            ..StepLayout::default()
        };
        let unit = &self.blueprint.units[step.index()];
        layout.twin = self.twin_of(step, &layout);
        let first_object = self.program.objects.len() as u32;
        let out = layout.outputs.start;
        match unit {
            Unit::Dsp(dsp) => self.add_dsp(step, dsp, &mut layout),
            Unit::Poly(instrument) => self.add_poly(step, instrument, &mut layout)?,
            Unit::Number(value) | Unit::Param(value) => {
                layout.part = Some(self.add_number(step, *value, out))
            }
            Unit::BeatLength => layout.part = Some(self.add_number(step, 0.5, out)),
            Unit::Bus => self.add_bus(step),
            Unit::Note if self.program.in_voice() => self.program.notes.push(layout.outputs.clone()),
            Unit::Note | Unit::Import => {
                let (poly, input) = self
                    .host
                    .and_then(|poly| Some((poly, poly.node().node_type().input_index(step.node().name()?)?)))
                    .ok_or_else(|| misplaced(step, "works only in a voice: name this file in a `poly`"))?;
                self.push_op(OpKind::Import(input as u32), self.bundle_of(first));
                self.push_import_target(step, poly, input);
            }
        }
        let has_object = matches!(unit, Unit::Dsp(dsp) if matches!(dsp.code, Code::Slices(_)));
        if !matches!(unit, Unit::Dsp(_)) {
            layout.waits = first_object..self.program.objects.len() as u32;
        }
        self.program
            .taps
            .extend(step.taps().map(|(number, value)| (number, self.values[value.index()].clone())));
        let calm = !has_object
            && !matches!(unit, Unit::Note | Unit::Import | Unit::Bus)
            && layout.state.1 == 0
            && layout.waits.is_empty();
        self.program.steps.push(layout);
        Ok(calm)
    }

    fn add_number(&mut self, step: Step<'_>, value: f32, out: u32) -> u32 {
        let dial = self.add_own_dial(step, value, out);
        self.push_dial_target(step, dial);
        dial
    }

    /// The dial that a step is.
    #[inline(always)]
    pub(super) fn add_own_dial(&mut self, step: Step<'_>, value: f32, out: u32) -> u32 {
        self.add_dial(value, out, self.latches.of_step(step.index()) == Response::Jumps)
    }

    /// `operand` is the index of the one that it writes.
    #[inline(always)]
    pub(super) fn add_dial(&mut self, value: f32, operand: u32, jumps: bool) -> u32 {
        let dial = self.program.dials.len() as u32;
        let jumps_within = if jumps { self.usual_glide() } else { 0 };
        self.program.dials.push(DialPlan { value, operand, jumps_within });
        self.program.ops.push(Op {
            step: self.step,
            operands: operand..operand + 1,
            kind: OpKind::Dial(dial),
        });
        dial
    }

    fn add_bus(&mut self, step: Step<'a>) {
        self.sum_into(step, self.bundle_of(step.output(0)));
        if let Some(name) = step.node().name().filter(|_| !self.program.in_voice()) {
            self.push_op(OpKind::Pour(self.program.buses.len() as u32), self.bundle_of(step.output(0)));
            self.program.buses.push((Key::of(name), self.step));
        }
    }

    fn add_poly(&mut self, step: Step<'a>, instrument: &Instrument, layout: &mut StepLayout) -> Result<()> {
        let fading = self.fading.and_then(|fading| fading.voices.get(&step.index()));
        let voice =
            Builder::new(&self.blueprint.voices[&step.index()], self.program.rate, fading, None, Some(step))
                .build()?;
        self.program.tail = self.program.tail.saturating_add(voice.tail);

        let imports = step.node().node_type().inputs().len() - POLY_INLETS.len();
        let inlets = POLY_INLETS.into_iter().chain(std::iter::repeat_n(Inlet::sound("").apart(), imports));
        let (mut ports, mut operands) = self.gather_all(step, &inlets.collect::<Vec<_>>(), 1, false);
        self.gather_import_targets(step, &mut ports, &mut operands);
        ports.channels = layout.channels.into();
        operands.extend(self.program.operands(&layout.outputs));
        let poly = self.program.polys.len() as u32;
        let key = Key::of(step.node().name().unwrap_or_default());
        self.program.polys.push(PolyPlan { key, step: self.step, voicing: instrument.voicing, voice });
        let ports = self.push_ports(ports);
        self.push_op(OpKind::Poly { poly, ports }, operands);
        (layout.part, layout.insists) = (Some(poly), true);
        Ok(())
    }
}
