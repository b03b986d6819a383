//! Writes the second set of operations for the steps that are both heard and [latched](super::latches).

use patchlight_graph::{Read, Step};

use super::builder::Builder;
use super::gather::{Bundle, Wanted};
use super::latches::Response;
use super::{OpKind, Ports};
use crate::GLIDE;
use crate::dsp::Operand;
use crate::unit::{Code, Dsp, POLY_INLETS};

impl Builder<'_> {
    /// The plan knows nothing of targets, so each gets buffers of its own.
    pub fn place_target(&mut self, step: Step<'_>) {
        if self.latches.of_step(step.index()) == Response::Both {
            let channel = |_| {
                let buffer = self.buffer();
                self.wire(buffer)
            };
            let target = (0..step.output(0).class().0).map(channel).collect();
            self.targets.insert(step.index(), target);
        }
    }

    /// Whether an input reads targets, and switches to its new edges without a fade.
    pub fn jumps(&self, step: Step<'_>, input: usize) -> bool {
        self.glue.writes_target || self.latches.jumps(self.blueprint, step.index(), input)
    }

    /// The target that a read takes in place of its value, if it does.
    pub fn target_for(&self, step: Step<'_>, read: Read<'_>) -> Option<Bundle> {
        if self.targets.is_empty() || read.is_delayed() || !self.jumps(step, read.input()) {
            return None;
        }
        self.targets.get(&read.value().step().index()).copied()
    }

    /// The longest glide that a latch skips, in frames. A longer one is a ramp that the game has asked for.
    pub fn usual_glide(&self) -> u32 {
        (GLIDE.as_secs_f64() * f64::from(self.program.rate)).ceil() as u32
    }

    pub fn push_dial_target(&mut self, step: Step<'_>, dial: u32) {
        if let Some(&target) = self.targets.get(&step.index()) {
            self.push_op(OpKind::DialTarget { dial, jumps_within: self.usual_glide() }, target);
        }
    }

    /// It must come before the node's own operations, whose output may take the place of an input.
    pub fn push_dsp_target(&mut self, step: Step<'_>, dsp: &Dsp) {
        let (Some(&target), Code::Lanes { kernel, .. }) = (self.targets.get(&step.index()), &dsp.code) else {
            return;
        };
        self.glue.writes_target = true;
        if dsp.spec.is_identity {
            self.sum_into(step, target);
        } else {
            let kernel = self.kernel(kernel);
            self.push_lanes(step, &dsp.spec.inlets, kernel, (0, 0), target);
        }
        self.glue.writes_target = false;
    }

    /// Gives an instrument a second inlet for each import, after all its own, from which voices read the target.
    pub fn gather_import_targets(&mut self, poly: Step<'_>, ports: &mut Ports, operands: &mut Vec<Operand>) {
        for input in POLY_INLETS.len()..ports.inlets.len() {
            let mut inlet = ports.inlets[input].clone();
            if self.latches.of_input(self.blueprint, poly.index(), input) == Response::Both
                && poly.reads_at(input).all(|read| self.blueprint.wait(read) == 0)
            {
                self.glue.writes_target = true;
                operands.extend(self.gather(
                    poly,
                    input,
                    Wanted { default: None, channels: None, remembers: false },
                ));
                self.glue.writes_target = false;
                inlet = ports.first_output..operands.len();
                ports.first_output = operands.len();
            }
            ports.inlets.push(inlet);
        }
    }

    /// `input` is the instrument's input that the step imports.
    pub fn push_import_target(&mut self, step: Step<'_>, poly: Step<'_>, input: usize) {
        if let Some(&target) = self.targets.get(&step.index()) {
            let imports = poly.node().node_type().inputs().len() - POLY_INLETS.len();
            self.push_op(OpKind::Import((input + imports) as u32), target);
        }
    }
}
