//! Slice nodes: one object for each voice, each given its own lane as plain slices.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::runner::Runner;
use crate::dsp::{Object, Operand, Prototype, Span};
use crate::lanes::GROUP;
use crate::program::{BLOCK, Carry, OpKind, Ports, Program};
use crate::{Cause, Inputs, Outputs, Setup};

pub(super) struct Objects {
    /// For each object of the program, one for each lane. It is empty until a handover brings it.
    pub all: Vec<Vec<Instance>>,
    /// Room for the inputs and outputs of any one of them.
    samples: Vec<f32>,
    spans: Vec<Span>,
}

pub(super) struct Instance {
    node: Box<dyn Object>,
    /// The seed of a note that has started. The reset waits for the node's turn, where a panic is caught.
    pub restart: Option<u32>,
}

impl Instance {
    /// This is asked outside the node's turn, so its panic has to be caught here.
    pub fn has_sound_to_come(&self) -> Option<bool> {
        catch_unwind(AssertUnwindSafe(|| self.node.has_sound_to_come())).unwrap_or(Some(false))
    }

    pub fn take_over(&mut self, old: &Self) {
        self.node.take_over(&*old.node);
        self.restart = old.restart;
    }
}

/// The bytes that a slice node takes in each lane.
pub(crate) fn memory_of_object(prototype: &dyn Prototype, setup: &Setup) -> usize {
    prototype.footprint(setup).saturating_add(size_of::<Instance>())
}

impl Objects {
    /// The bytes of the objects that it has now.
    pub fn memory(&self, program: &Program) -> usize {
        let each = program.objects.iter().map(|plan| {
            memory_of_object(&*plan.prototype, &Setup::new(program.rate, plan.channels, program.in_voice()))
        });
        each.zip(&self.all).map(|(bytes, lanes)| bytes * lanes.len()).sum()
    }

    pub fn new(program: &Program, carry: &Carry, lanes: usize) -> Self {
        let mut inherited = vec![false; program.objects.len()];
        carry.objects.iter().for_each(|&(_, object)| inherited[object as usize] = true);
        let all = program.objects.iter().zip(inherited).map(|(plan, inherited)| {
            let setup = Setup::new(program.rate, plan.channels, program.in_voice());
            (0..if inherited { 0 } else { lanes })
                .map(|_| Instance { node: plan.prototype.instantiate(&setup), restart: None })
                .collect()
        });
        let uses =
            program.ops.iter().filter(|op| matches!(op.kind, OpKind::Process { .. } | OpKind::Absorb { .. }));
        let operands =
            if program.objects.is_empty() { 0 } else { uses.map(|op| op.operands.len()).max().unwrap_or(0) };
        Self {
            all: all.collect(),
            samples: vec![0.0; operands * BLOCK],
            spans: vec![Span::default(); operands],
        }
    }
}

impl Runner<'_, '_> {
    pub fn process(&mut self, object: u32, ports: &Ports, operands: &[Operand], late: bool) {
        let (frames, outs) = (self.memory.frames.len(), &operands[ports.first_output..]);
        let (moment, heard) = (self.moment(), self.is_heard());
        for lane in self.live_lanes() {
            self.copy_in(ports, operands, lane);
            let Objects { all, samples, spans } = &mut *self.objects;
            let Instance { node, restart } = &mut all[object as usize][self.turn.first_voice + lane];
            if let Some(seed) = restart.take() {
                node.reset(seed);
            }
            let (samples, written) =
                samples[..operands.len() * frames].split_at_mut(ports.first_output * frames);
            let inputs =
                Inputs { samples, inlets: &spans[..ports.inlets.len()], frames, moment, late, heard };
            let mut outputs = Outputs { samples: written, channels: ports.channels, frames, trouble: None };
            node.process(&inputs, &mut outputs);

            let trouble = outputs.trouble;
            let finite = written.iter().fold(true, |finite, sample| finite & sample.is_finite());
            if !finite {
                written.fill(0.0);
                node.reset(self.turn.note[3][lane].to_bits());
            }
            for (&out, channel) in outs.iter().zip(written.chunks_exact(frames)) {
                match self.turn.width.stride() {
                    1 => self.memory.overwrite(out).copy_from_slice(channel),
                    _ => {
                        let rows = self.memory.overwrite(out).as_chunks_mut::<GROUP>().0;
                        rows.iter_mut().zip(channel).for_each(|(row, &sample)| row[lane] = sample);
                    }
                }
            }
            if !finite {
                self.report_not_finite();
            }
            if let Some(trouble) = trouble {
                self.report(Cause::Reported(trouble));
            }
        }
    }

    pub fn absorb(&mut self, object: u32, ports: &Ports, operands: &[Operand]) {
        let (frames, moment, heard) = (self.memory.frames.len(), self.moment(), self.is_heard());
        for lane in self.live_lanes() {
            self.copy_in(ports, operands, lane);
            let Objects { all, samples, spans } = &mut *self.objects;
            let inputs =
                Inputs { samples, inlets: &spans[..ports.inlets.len()], frames, moment, late: false, heard };
            all[object as usize][self.turn.first_voice + lane].node.absorb(&inputs);
        }
    }

    fn live_lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let live = self.turn.live;
        self.turn.width.lanes().filter(move |lane| live & 1 << lane != 0)
    }

    /// Copying lets an output take its input's slot, and turns lanes and steady values into plain slices.
    fn copy_in(&mut self, ports: &Ports, operands: &[Operand], lane: usize) {
        let (memory, frames) = (&self.memory, self.memory.frames.len());
        for (&operand, to) in
            operands[..ports.first_output].iter().zip(self.objects.samples.chunks_exact_mut(frames))
        {
            match memory.locate(operand, memory.frames.start) {
                (at, 0) => to.fill(memory.arena[at + lane]),
                (at, 1) => to.copy_from_slice(&memory.arena[at..][..frames]),
                (at, _) => {
                    let rows = memory.arena[at..].as_chunks::<GROUP>().0;
                    to.iter_mut().zip(rows).for_each(|(sample, row)| *sample = row[lane]);
                }
            }
        }
        for (span, inlet) in self.objects.spans.iter_mut().zip(&ports.inlets) {
            let steady = memory.steady[operands[inlet.start].wire as usize];
            *span = Span { start: inlet.start * frames, channels: inlet.len(), steady };
        }
    }
}
