//! Gives lane nodes and slice nodes their state, and writes their operations.

use patchlight_graph::Step;

use super::Builder;
use crate::dsp::{Operand, Rest, Role};
use crate::program::gather::{Bundle, Wanted};
use crate::program::{ObjectPlan, OpKind, Ports, StepLayout};
use crate::unit::{Code, Dsp, Unit};
use crate::{Inlet, Spec};

impl<'a> Builder<'a> {
    pub(super) fn add_dsp(&mut self, step: Step<'a>, dsp: &Dsp, layout: &mut StepLayout) {
        self.add_duration(&dsp.spec);
        layout.mute = self.find_mute(step, &dsp.spec);
        self.program.mutes.extend(layout.mute.map(|(_, dial)| dial));
        self.for_each_instance(layout, |builder, instance| builder.add_instance(step, dsp, instance));
    }

    /// Notes for how long a node has something to play, and how long it can keep sound inside.
    #[inline]
    pub(super) fn add_duration(&mut self, spec: &Spec) {
        if spec.length > 0.0 {
            self.program.length = self.program.length.max(spec.length * f64::from(self.program.rate));
        }
        if let Rest::AfterTail(seconds) = spec.rest {
            self.program.tail = self.program.tail.saturating_add(self.program.frames(seconds));
        }
        self.program.tail = self.program.tail.saturating_add(spec.latency.into());
    }

    /// See [`StepLayout::mute`].
    #[inline(always)]
    pub(super) fn find_mute(&self, step: Step<'_>, spec: &Spec) -> Option<(u16, u32)> {
        let input = spec.inlets.iter().position(|inlet| inlet.mutes)?;
        let mut reads = step.reads_at(input);
        let read = reads
            .next()
            .filter(|read| reads.len() == 0 && !read.is_delayed() && self.fade_of(step, *read).is_none())?;
        let source = read.value().step();
        Some((
            input as u16,
            self.program.steps.get(source.index())?.part.filter(|_| self.blueprint.is_dial(source))?,
        ))
    }

    /// Gives an instance of a lane node its words of state.
    #[inline]
    pub(super) fn add_state(&mut self, spec: &Spec, words: usize, layout: &mut StepLayout) {
        layout.state = (self.program.words as u32, words as u32);
        layout.insists = words > 0 && spec.rest == Rest::Never;
        self.program.words += usize::from(layout.channels) * words;
    }

    fn add_instance(&mut self, step: Step<'a>, dsp: &Dsp, layout: &mut StepLayout) {
        if let Code::Lanes { words, .. } = dsp.code {
            self.add_state(&dsp.spec, words, layout);
        }
        let first_object = self.program.objects.len() as u32;
        self.push_dsp(step, dsp, layout);
        // The node's own object, if it has one, comes after those that hold back its inputs.
        layout.waits = first_object..layout.part.unwrap_or(self.program.objects.len() as u32);
    }

    /// Writes the operations of one instance of a node. It gets an object unless `layout` has one.
    pub fn push_dsp(&mut self, step: Step<'a>, dsp: &Dsp, layout: &mut StepLayout) {
        let (spec, channels) = (&dsp.spec, usize::from(layout.channels));
        match &dsp.code {
            _ if spec.is_identity => self.sum_into(step, self.bundle_at(&layout.outputs)),
            Code::Lanes { kernel, words } => {
                let kernel = self.kernel(kernel);
                let state = (layout.state.0, *words as u32);
                self.push_lanes(step, &spec.inlets, kernel, state, self.bundle_at(&layout.outputs));
            }
            Code::Slices(prototype) => {
                let late = is_late(step);
                // A twin shares these copies.
                if late && !self.glue.writes_target {
                    self.keep_for_later(step);
                }
                let (ports, mut operands) = self.gather_all(step, &spec.inlets, channels, late);
                operands.extend(self.program.operands(&layout.outputs));
                let object = layout.part.unwrap_or_else(|| {
                    self.program.objects.push(ObjectPlan { prototype: prototype.clone(), channels, wait: 0 });
                    self.program.objects.len() as u32 - 1
                });
                let ports = self.push_ports(ports);
                self.push_op(OpKind::Process { object, ports, late }, operands);
                (layout.part, layout.insists) = (Some(object), true);
            }
        }
    }

    /// At the end of a loop's pass, hands a node the input that closes the loop, if it has one.
    pub(super) fn push_late_input(&mut self, step: Step<'a>) {
        let (Unit::Dsp(dsp), true) = (&self.blueprint.units[step.index()], is_late(step)) else { return };
        self.begin(step);
        let mut layout = self.program.steps[step.index()].clone();
        self.for_each_instance(&mut layout, |builder, instance| {
            if let Some(object) = instance.part {
                let (ports, operands) =
                    builder.gather_all(step, &dsp.spec.inlets[..1], instance.channels.into(), false);
                let ports = builder.push_ports(ports);
                builder.push_op(OpKind::Absorb { object, ports }, operands);
            }
        });
    }

    /// Gathers the inlets of a lane node, and runs it for each channel. `state` is as in [`StepLayout::state`].
    fn push_lanes(&mut self, step: Step<'_>, inlets: &[Inlet], kernel: u32, state: (u32, u32), outs: Bundle) {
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

    /// Gathers the inlets of an operation that takes whole signals. A late first inlet is left silent.
    pub(super) fn gather_all(
        &mut self,
        step: Step<'a>,
        inlets: &[Inlet],
        channels: usize,
        late: bool,
    ) -> (Ports, Vec<Operand>) {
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
        (Ports { inlets: ranges, first_output: operands.len(), channels }, operands)
    }
}

fn is_late(step: Step<'_>) -> bool {
    step.reads_at(0).any(|read| read.is_late())
}
