//! Turns a plan into a program. This file hands out buffers and operands, and its modules write the operations.

mod nodes;
mod plain;
mod steps;
mod tasks;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use patchlight_graph::{Place, Plan, Step, Value};

use super::gather::{Bundle, Glue};
use super::latches::Latches;
use super::{Blueprint, Carry, Detours, Fading, Lineage, Op, OpKind, Ports, Program, buffer_size};
use crate::dsp::{CHANNEL_LIMIT, Kernel, Operand};
use crate::lanes::GROUP;
use crate::{Error, Result};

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
    pub latches: Cow<'a, Latches>,
    /// By value: the operands of its target, if its step has a twin.
    pub targets: HashMap<usize, Range<u32>>,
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

    /// The program is the whole of an edit: it takes over from `old`, fades by itself, and then stays.
    pub fn with_detours(
        blueprint: &Arc<Blueprint>,
        detours: &Detours,
        old: &Self,
        lineage: &Lineage,
    ) -> Result<(Arc<Self>, Carry)> {
        let mut program = Builder::new(blueprint, old.rate, None, Some(detours), None).write()?;
        let carry = Carry::between(&program, old, lineage);
        program.inherit_dial_keys(old, &carry, lineage);
        Ok((Arc::new(program), carry))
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
            ports: Vec::new(),
            kernels: Vec::new(),
            operands: Vec::with_capacity(3 * steps + 64),
            steps: Vec::with_capacity(steps),
            wires: 0,
            arena: 0,
            words: 0,
            constants: Vec::new(),
            dials: Vec::with_capacity(steps),
            dial_keys: Vec::new(),
            mutes: Vec::new(),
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
        let latches = match (detours, fading) {
            _ if !blueprint.latches().has_inputs => Cow::Borrowed(blueprint.latches()),
            (Some(detours), _) => Cow::Owned(Latches::find(blueprint, &detours.overlay, None)),
            (_, Some(_)) => Cow::Owned(Latches::find(blueprint, &blueprint.plan, fading)),
            _ => Cow::Borrowed(blueprint.latches()),
        };
        Self { program, blueprint, fading, detours, host, latches, targets, glue, values, constants, step: 0 }
    }

    fn build(self) -> Result<Arc<Program>> {
        let mut program = self.write()?;
        program.list_dial_keys();
        Ok(Arc::new(program))
    }

    /// All but the keys of the dials.
    fn write(mut self) -> Result<Program> {
        let plan = &*self.blueprint.plan;
        self.place_values();
        self.place_targets();
        self.add_fades();
        for group in plan.groups() {
            match group.stride() {
                Some(stride) => self.add_loop(group, stride)?,
                None => self.add_stretch(group)?,
            }
        }
        self.glue.kept.clear();
        self.add_sleepers();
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
        Ok(program)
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

    pub fn push_ports(&mut self, ports: Ports) -> u32 {
        self.program.ports.push(ports);
        self.program.ports.len() as u32 - 1
    }

    /// Nodes of one type mostly share their kernel, and then it is counted once.
    #[inline(always)]
    pub fn kernel(&mut self, kernel: &Arc<dyn Kernel>) -> u32 {
        let kernels = &mut self.program.kernels;
        if kernels.last().is_some_and(|last| Arc::ptr_eq(last, kernel)) {
            return kernels.len() as u32 - 1;
        }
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
        let (mut operands, mut wire) =
            (std::mem::take(&mut self.program.operands), self.program.wires as u32);
        let place = |value: Value<'_>| {
            let (start, channels) = (operands.len() as u32, value.class().0 as usize);
            let (buffers, remembered) = match value.place() {
                Place::Slot(slot) => (&slots[slot][..], false),
                Place::History(history) => (&histories[history][..], true),
                Place::External => (&[0; CHANNEL_LIMIT][..], false),
            };
            for &buffer in &buffers[..channels] {
                operands.push(Operand { buffer, wire, remembered, delayed: false });
                wire += 1;
            }
            start..operands.len() as u32
        };
        self.values = plan.values().map(place).collect();
        (self.program.operands, self.program.wires) = (operands, wire as usize);
        for value in plan.histories() {
            self.add_history(self.values[value.index()].clone());
        }
    }

    /// Gives each of these operands a word of state, which keeps its last sample between runs.
    pub fn add_history(&mut self, operands: Range<u32>) {
        for operand in operands {
            self.program.histories.push((operand, self.program.words as u32));
            self.program.words += 1;
        }
    }

    pub fn bundle_of(&self, value: Value<'_>) -> Bundle {
        self.bundle_at(&self.values[value.index()])
    }

    pub fn bundle_at(&self, operands: &Range<u32>) -> Bundle {
        self.program.operands(operands).iter().copied().collect()
    }
}
