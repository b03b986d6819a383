//! Walks a plan's groups and steps, and writes down the operations of each.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use patchlight_graph::{Group, Place, Plan, Step, Value};

use super::blueprint::misplaced;
use super::gather::{Bundle, Glue, Wanted};
use super::latches::{Latches, Response};
use super::{
    Blueprint, Detours, DialPlan, Fading, ObjectPlan, Op, OpKind, PolyPlan, Ports, Program, StepLayout, Task,
    buffer_size,
};
use crate::dsp::{Kernel, Operand, Rest, Role};
use crate::handles::Key;
use crate::lanes::GROUP;
use crate::unit::{Code, Dsp, Instrument, POLY_INLETS, Unit};
use crate::{Error, Inlet, Result};

/// The most memory that the buffers of one patch or voice may take, in numbers.
const ARENA_LIMIT: usize = 1 << 29;

pub(super) struct Builder<'a> {
    pub program: Program,
    pub blueprint: &'a Blueprint,
    /// Present if this program is a stage of an edit.
    pub fading: Option<&'a Fading>,
    detours: Option<&'a Detours>,
    /// For a voice: the instrument's step in the plan outside.
    host: Option<Step<'a>>,
    pub latches: Latches,
    /// By step: where its target is, if that differs from its output.
    pub targets: HashMap<usize, Bundle>,
    pub glue: Glue,
    /// The operands of each value.
    pub values: Vec<Range<u32>>,
    pub constants: HashMap<u32, Operand>,
    /// The step whose operations are being written.
    pub step: u32,
}

impl Program {
    /// With `fading`, the program is one stage of an edit.
    pub fn build(blueprint: &Arc<Blueprint>, rate: u32, fading: Option<&Fading>) -> Result<Arc<Self>> {
        Builder::new(blueprint, rate, fading, None, None).build()
    }

    /// The program is the whole of an edit: it fades by itself, and then stays.
    pub fn with_detours(blueprint: &Arc<Blueprint>, rate: u32, detours: &Detours) -> Result<Arc<Self>> {
        Builder::new(blueprint, rate, None, Some(detours), None).build()
    }
}

impl<'a> Builder<'a> {
    fn new(
        blueprint: &'a Arc<Blueprint>,
        rate: u32,
        fading: Option<&'a Fading>,
        detours: Option<&'a Detours>,
        host: Option<Step<'a>>,
    ) -> Self {
        let steps = blueprint.plan.len();
        let program = Program {
            blueprint: blueprint.clone(),
            rate,
            scope: host.map(|poly| format!("{}/", poly.node().name().unwrap_or_default())),
            tasks: Vec::with_capacity(steps + 8),
            overlay: detours.map(|detours| detours.overlay.clone()),
            detours: Vec::new(),
            ops: Vec::with_capacity(steps + 8),
            kernels: Vec::new(),
            operands: Vec::with_capacity(4 * steps + 64),
            steps: Vec::with_capacity(steps),
            wires: 0,
            arena: 0,
            words: 0,
            constants: Vec::new(),
            dials: Vec::with_capacity(steps),
            dial_keys: Vec::with_capacity(steps),
            mutes: Vec::with_capacity(steps),
            objects: Vec::new(),
            polys: Vec::new(),
            buses: Vec::new(),
            sleepers: Vec::new(),
            histories: Vec::new(),
            output: 0..0,
            taps: Vec::new(),
            notes: Vec::new(),
            tail: 0,
            length: 0.0,
        };
        let (values, constants, glue, targets) = Default::default();
        let latches = Latches::find(blueprint, program.overlay.as_ref().unwrap_or(&blueprint.plan));
        Self { program, blueprint, fading, detours, host, latches, targets, glue, values, constants, step: 0 }
    }

    fn build(mut self) -> Result<Arc<Program>> {
        let plan = &*self.blueprint.plan;
        self.place_values();
        self.add_fades();
        for group in plan.groups() {
            match group.stride() {
                Some(stride) => self.add_loop(group, stride)?,
                None => group.steps().try_for_each(|step| self.add_single(step))?,
            }
        }
        self.glue.kept.clear();
        self.add_sleepers();
        self.add_dial_keys();
        if let Some(detours) = self.detours {
            self.add_detours(detours);
        }

        let mut program = self.program;
        program.output = plan.roots().next().map_or(0..0, |sink| program.steps[sink.index()].outputs.clone());
        // The rows of steady values come first in the arena, and only now is their number known.
        let rows = program.wires * GROUP;
        program.arena += rows;
        if program.arena > ARENA_LIMIT {
            return Err(Error::Invalid("the patch needs more than 2 GiB for its buffers".into()));
        }
        program.operands.iter_mut().for_each(|operand| operand.buffer += rows as u32);
        Ok(Arc::new(program))
    }

    /// The plan that has every read that any task makes, and so says where values must be.
    pub fn fullest_plan(&self) -> &'a Plan {
        self.detours.map_or(&self.blueprint.plan, |detours| &detours.overlay)
    }

    /// A fresh buffer, after a row that has room for the frame before the first.
    pub fn buffer(&mut self) -> u32 {
        let start = self.program.arena + GROUP;
        self.program.arena = start + buffer_size(self.program.in_voice());
        start.min(ARENA_LIMIT) as u32
    }

    pub fn wire(&mut self, buffer: u32) -> Operand {
        self.program.wires += 1;
        Operand { buffer, wire: self.program.wires as u32 - 1, ..Operand::default() }
    }

    #[inline]
    pub fn push_operands(&mut self, operands: impl IntoIterator<Item = Operand>) -> Range<u32> {
        let start = self.program.operands.len() as u32;
        self.program.operands.extend(operands);
        start..self.program.operands.len() as u32
    }

    /// Nodes of one type mostly share their kernel, and then it is counted once.
    #[inline]
    pub fn kernel(&mut self, kernel: &Arc<dyn Kernel>) -> u32 {
        let kernels = &mut self.program.kernels;
        let lately = kernels.iter().rev().take(4).position(|known| Arc::ptr_eq(known, kernel));
        if lately.is_none() {
            kernels.push(kernel.clone());
        }
        (kernels.len() - 1 - lately.unwrap_or(0)) as u32
    }

    #[inline(always)]
    pub fn push_op(&mut self, kind: OpKind, operands: impl IntoIterator<Item = Operand>) {
        let operands = self.push_operands(operands);
        self.program.ops.push(Op { step: self.step, operands, kind });
    }

    /// Each channel of a slot or history gets a buffer, and each channel of a value a wire.
    fn place_values(&mut self) {
        let plan = self.fullest_plan();
        let mut buffers = |channels: u64| (0..channels).map(|_| self.buffer()).collect::<Vec<_>>();
        let slots: Vec<_> = plan.slots().iter().map(|class| buffers(class.0)).collect();
        let histories: Vec<_> = plan.histories().map(|value| buffers(value.class().0)).collect();
        self.values.reserve(plan.values().len());
        for value in plan.values() {
            let start = self.program.operands.len() as u32;
            for channel in 0..value.class().0 as usize {
                let operand = match value.place() {
                    Place::Slot(slot) => self.wire(slots[slot][channel]),
                    Place::History(history) => {
                        Operand { remembered: true, ..self.wire(histories[history][channel]) }
                    }
                    Place::External => self.wire(0),
                };
                self.program.operands.push(operand);
            }
            self.values.push(start..self.program.operands.len() as u32);
        }
        for value in plan.histories() {
            for operand in self.values[value.index()].clone() {
                self.program.histories.push((operand, self.program.words as u32));
                self.program.words += 1;
            }
        }
    }

    pub fn bundle_of(&self, value: Value<'_>) -> Bundle {
        self.program.operands(&self.values[value.index()]).iter().copied().collect()
    }

    fn add_fades(&mut self) {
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

    fn add_single(&mut self, step: Step<'a>) -> Result<()> {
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

    fn add_loop(&mut self, group: Group<'a>, stride: usize) -> Result<()> {
        let (first_op, first_step) = (self.program.ops.len(), self.program.steps.len() as u32);
        for step in group.steps() {
            self.add_step(step)?;
        }
        for step in group.steps().filter(|&step| is_late(step)) {
            let layout = self.program.steps[step.index()].clone();
            if let (Unit::Dsp(dsp), Some(object)) = (&self.blueprint.units[step.index()], layout.part) {
                self.begin(step);
                let (ports, operands) = self.gather_all(step, &dsp.spec.inlets[..1], layout.channels, false);
                self.push_op(OpKind::Absorb { object, ports }, operands);
            }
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

    pub fn begin(&mut self, step: Step<'_>) {
        self.step = step.index() as u32;
        self.glue.scratch_in_use = 0;
    }

    /// Returns whether the step is calm: see [`Task::calm`].
    fn add_step(&mut self, step: Step<'a>) -> Result<bool> {
        self.begin(step);
        let (first, count) = (step.outputs().next(), step.outputs().len());
        let first = first.ok_or_else(|| misplaced(step, "has no outlet"))?;
        let mut layout = StepLayout {
            task: self.program.tasks.len() as u32,
            channels: first.class().0 as usize,
            outputs: self.values[first.index()].start..self.values[first.index() + count - 1].end,
            ..StepLayout::default()
        };
        let (first_object, out) =
            (self.program.objects.len() as u32, self.program.operands[layout.outputs.start as usize]);
        let unit = &self.blueprint.units[step.index()];
        self.place_target(step);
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
        layout.waits = first_object..self.program.objects.len() as u32 - u32::from(has_object);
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

    fn add_number(&mut self, step: Step<'_>, value: f32, out: Operand) -> u32 {
        let dial = self.add_dial(value, out, self.latches.of_step(step.index()) == Response::Jumps);
        self.push_dial_target(step, dial);
        dial
    }

    fn add_dial(&mut self, value: f32, out: Operand, jumps: bool) -> u32 {
        let dial = self.program.dials.len() as u32;
        let jumps_within = if jumps { self.usual_glide() } else { 0 };
        self.program.dials.push(DialPlan {
            value,
            operand: self.program.operands.len() as u32,
            jumps_within,
        });
        self.push_op(OpKind::Dial(dial), [out]);
        dial
    }

    fn add_bus(&mut self, step: Step<'a>) {
        self.pass_through(step);
        if let Some(name) = step.node().name().filter(|_| !self.program.in_voice()) {
            self.push_op(OpKind::Pour(self.program.buses.len() as u32), self.bundle_of(step.output(0)));
            self.program.buses.push((Key::of(name), self.step));
        }
    }

    fn add_dsp(&mut self, step: Step<'a>, dsp: &Dsp, layout: &mut StepLayout) {
        let (spec, channels) = (&dsp.spec, layout.channels);
        self.program.length = self.program.length.max(spec.length * f64::from(self.program.rate));
        if let Rest::AfterTail(seconds) = spec.rest {
            self.program.tail = self.program.tail.saturating_add(self.program.frames(seconds));
        }
        self.program.tail = self.program.tail.saturating_add(spec.latency.into());
        layout.mute = spec.inlets.iter().position(|inlet| inlet.mutes).and_then(|input| {
            let mut reads = step.reads_at(input);
            let read = reads.next().filter(|read| {
                reads.len() == 0 && !read.is_delayed() && self.fade_of(step, *read).is_none()
            })?;
            let source = read.value().step();
            Some((
                input,
                self.program.steps.get(source.index())?.part.filter(|_| self.blueprint.is_dial(source))?,
            ))
        });
        self.program.mutes.extend(layout.mute.map(|(_, dial)| dial));
        if let Code::Lanes { words, .. } = dsp.code {
            layout.state = (self.program.words as u32, words as u32);
            layout.insists = words > 0 && spec.rest == Rest::Never;
            self.program.words += channels * words;
        }
        self.push_dsp(step, dsp, layout);
    }

    /// Writes the operations of a node. It gets an object unless `layout` has one.
    pub fn push_dsp(&mut self, step: Step<'a>, dsp: &Dsp, layout: &mut StepLayout) {
        let (spec, channels) = (&dsp.spec, layout.channels);
        self.push_dsp_target(step, dsp);
        match &dsp.code {
            _ if spec.is_identity => self.pass_through(step),
            Code::Lanes { kernel, words } => {
                let kernel = self.kernel(kernel);
                if let Some(operands) = self.plain_operands(step, spec.inlets.len()) {
                    let kind = OpKind::Lanes { kernel, state: layout.state.0, channel: 0 };
                    return self.program.ops.push(Op { step: self.step, operands, kind });
                }
                let state = (layout.state.0, *words as u32);
                self.push_lanes(step, &spec.inlets, kernel, state, self.bundle_of(step.output(0)));
            }
            Code::Slices(prototype) => {
                let late = is_late(step);
                if late {
                    self.keep_for_later(step);
                }
                let (ports, mut operands) = self.gather_all(step, &spec.inlets, channels, late);
                operands.extend(self.program.operands(&layout.outputs));
                let object = layout.part.unwrap_or_else(|| {
                    self.program.objects.push(ObjectPlan { prototype: prototype.clone(), channels, wait: 0 });
                    self.program.objects.len() as u32 - 1
                });
                self.push_op(OpKind::Process { object, ports, late }, operands);
                (layout.part, layout.insists) = (Some(object), true);
            }
        }
    }

    /// Gathers the inlets of a lane node, and runs it for each channel. `state` is as in [`StepLayout::state`].
    pub fn push_lanes(
        &mut self,
        step: Step<'_>,
        inlets: &[Inlet],
        kernel: u32,
        state: (u32, u32),
        outs: Bundle,
    ) {
        let mut inputs = std::mem::take(&mut self.glue.bundles);
        for (input, inlet) in inlets.iter().enumerate() {
            let wanted = Wanted { default: inlet.default, channels: Some(outs.channels()), remembers: false };
            inputs.push(self.gather(step, input, wanted));
        }
        for (channel, out) in outs.into_iter().enumerate() {
            let kind =
                OpKind::Lanes { kernel, state: state.0 + channel as u32 * state.1, channel: channel as u8 };
            self.push_op(kind, inputs.iter().map(|input| input.channel(channel)).chain([out]));
        }
        inputs.clear();
        self.glue.bundles = inputs;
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
        ports.channels = layout.channels;
        operands.extend(self.program.operands(&layout.outputs));
        let poly = self.program.polys.len() as u32;
        let key = Key::of(step.node().name().unwrap_or_default());
        self.program.polys.push(PolyPlan { key, step: self.step, voicing: instrument.voicing, voice });
        self.push_op(OpKind::Poly { poly, ports }, operands);
        (layout.part, layout.insists) = (Some(poly), true);
        Ok(())
    }

    /// Gathers the inlets of an operation that takes whole signals. A late first inlet is left silent.
    fn gather_all(
        &mut self,
        step: Step<'a>,
        inlets: &[Inlet],
        channels: usize,
        late: bool,
    ) -> (Box<Ports>, Vec<Operand>) {
        let (mut operands, mut ranges) = (Vec::new(), Vec::new());
        let holds_back = matches!(&self.blueprint.units[step.index()], Unit::Dsp(dsp) if !dsp.spec.is_prompt);
        for (input, inlet) in inlets.iter().enumerate() {
            let start = operands.len();
            if late && input == 0 {
                operands.push(self.constant(0.0));
            } else {
                let remembers = holds_back && inlet.role == Role::Sound;
                let channels = (!inlet.apart).then_some(channels);
                operands.extend(self.gather(
                    step,
                    input,
                    Wanted { default: inlet.default, channels, remembers },
                ));
            }
            ranges.push(start..operands.len());
        }
        (Box::new(Ports { inlets: ranges, first_output: operands.len(), channels }), operands)
    }
}

fn is_late(step: Step<'_>) -> bool {
    step.reads_at(0).any(|read| read.is_late())
}
