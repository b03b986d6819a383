//! Gives a *twin* to each step that is both heard and [latched](super::latches).
//!
//! The twin is a second instance, with its own state and buffers. It reads targets and writes the step's own target.

use patchlight_graph::{Place, Read, Step};

use super::builder::Builder;
use super::gather::{Bundle, Wanted};
use super::latches::Response;
use super::{OpKind, Ports, StepLayout};
use crate::GLIDE;
use crate::dsp::Operand;
use crate::unit::{POLY_GATE, POLY_INLETS, Unit};

impl Builder<'_> {
    /// The plan knows nothing of targets, so each gets buffers of its own. A loop reads some before they are written.
    pub fn place_targets(&mut self) {
        if self.latches.is_empty() {
            return;
        }
        let plan = self.fullest_plan();
        for value in plan.values() {
            if self.latches.has_twin(value.step()) {
                let remembered = matches!(value.place(), Place::History(_));
                let channel = |_| {
                    let buffer = self.buffer();
                    Operand { remembered, ..self.wire(buffer) }
                };
                let target: Bundle = (0..value.class().0).map(channel).collect();
                let operands = self.push_operands(target);
                self.targets.insert(value.index(), operands);
            }
        }
        for value in plan.histories() {
            if let Some(operands) = self.targets.get(&value.index()) {
                self.add_history(operands.clone());
            }
        }
    }

    /// The layout of a step's twin, as yet with nothing but its outputs. `layout` is the step's own.
    pub fn twin_of(&self, step: Step<'_>, layout: &StepLayout) -> Option<Box<StepLayout>> {
        let start = self.targets.get(&step.output(0).index())?.start;
        Some(Box::new(StepLayout { outputs: start..start + layout.outputs.len() as u32, ..layout.clone() }))
    }

    /// Writes operations for a step's twin, if it has one, and for the step itself. The twin comes first, because
    /// the step's output may take the place of an input.
    pub fn for_each_instance(
        &mut self,
        layout: &mut StepLayout,
        mut write: impl FnMut(&mut Self, &mut StepLayout),
    ) {
        if let Some(twin) = &mut layout.twin {
            self.glue.writes_target = true;
            write(self, twin);
            self.glue.writes_target = false;
        }
        write(self, layout);
    }

    /// Whether an input reads targets, and switches to its new edges without a fade.
    pub fn jumps(&self, step: Step<'_>, input: usize) -> bool {
        self.glue.writes_target || self.latches.jumps(self.blueprint, step.index(), input)
    }

    /// The target that a read takes in place of its value, if it does.
    pub fn target_for(&self, step: Step<'_>, read: Read<'_>) -> Option<Bundle> {
        if self.targets.is_empty() || !self.jumps(step, read.input()) {
            return None;
        }
        self.target_of(read)
    }

    /// The target of what a read takes, if that has one.
    pub fn target_of(&self, read: Read<'_>) -> Option<Bundle> {
        let target = self.program.operands(self.targets.get(&read.value().index())?);
        Some(target.iter().map(|&now| Operand { delayed: read.is_delayed(), ..now }).collect())
    }

    /// For how many frames a read is held back. Nothing holds back the notes that commands play, so an instrument
    /// with no signal at its gate must not hold back what those notes latch.
    pub fn wait(&self, step: Step<'_>, read: Read<'_>) -> u64 {
        let wait = self.blueprint.wait(step, read);
        let is_latched_by_commands = wait > 0
            && matches!(self.blueprint.units[step.index()], Unit::Poly(_))
            && step.reads_at(POLY_GATE).len() == 0
            && (self.glue.writes_target
                || self.latches.of_input(self.blueprint, step.index(), read.input()) == Response::Jumps);
        if is_latched_by_commands { 0 } else { wait }
    }

    /// The longest glide that a latch skips, in frames. A longer one is a ramp that the game has asked for.
    pub fn usual_glide(&self) -> u32 {
        (GLIDE.as_secs_f64() * f64::from(self.program.rate)).ceil() as u32
    }

    pub fn push_dial_target(&mut self, step: Step<'_>, dial: u32) {
        if let Some(target) = self.targets.get(&step.output(0).index()) {
            self.push_op(
                OpKind::DialTarget { dial, jumps_within: self.usual_glide() },
                self.bundle_at(target),
            );
        }
    }

    /// Gives an instrument a second inlet for each import, after all its own, from which voices read the target.
    pub fn gather_import_targets(&mut self, poly: Step<'_>, ports: &mut Ports, operands: &mut Vec<Operand>) {
        for input in POLY_INLETS.len()..ports.inlets.len() {
            let mut inlet = ports.inlets[input].clone();
            if self.latches.of_input(self.blueprint, poly.index(), input) == Response::Both {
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
        if let Some(target) = self.targets.get(&step.output(0).index()) {
            let imports = poly.node().node_type().inputs().len() - POLY_INLETS.len();
            self.push_op(OpKind::Import((input + imports) as u32), self.bundle_at(target));
        }
    }
}
