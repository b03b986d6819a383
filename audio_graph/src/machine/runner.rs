//! Runs the tasks on the agenda, and keeps one node's fault from the others.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::instrument::Instrument;
use super::objects::Objects;
use super::{Dial, Health, Inflow, Machine, Surroundings};
use crate::Cause;
use crate::dsp::{Call, Memory, Moment, Operand, Width};
use crate::lanes::GROUP;
use crate::program::{BLOCK, Op, OpKind, Ports, Program, Task};

/// One run of a program: for the patch itself, or for one group of voices.
pub(super) struct Turn<'a> {
    /// Positions in the block.
    pub frames: Range<usize>,
    pub width: Width,
    /// The voice in the first lane.
    pub first_voice: usize,
    /// A bit for each lane that has a voice.
    pub live: u16,
    /// Pitch, gate, velocity, and the bits of the seed.
    pub note: &'a [[f32; GROUP]; 4],
    pub host: Option<Host<'a>>,
}

/// The instrument's inputs, as a voice sees them.
#[derive(Clone, Copy)]
pub(super) struct Host<'a> {
    pub memory: &'a Memory<'a>,
    pub operands: &'a [Operand],
    pub ports: &'a Ports,
    /// The position outside of the voice's frame 0.
    pub offset: usize,
}

impl Turn<'_> {
    pub fn outside(frames: Range<usize>) -> Self {
        Self { frames, width: Width::Single, first_voice: 0, live: 1, note: &[[0.0; GROUP]; 4], host: None }
    }
}

pub(super) struct Runner<'a, 's> {
    pub program: &'a Arc<Program>,
    pub memory: Memory<'a>,
    pub turn: &'a Turn<'a>,
    pub surroundings: &'a mut Surroundings<'s>,
    pub objects: &'a mut Objects,
    pub heard: &'a [bool],
    dials: &'a [Dial],
    instruments: &'a mut [Instrument],
    inflows: &'a [Inflow],
    health: &'a mut [Health],
    /// The step whose operation is running.
    step: u32,
    ends_block: bool,
}

impl Machine {
    pub(super) fn take_turn(&mut self, turn: &Turn<'_>, surroundings: &mut Surroundings<'_>) {
        let program = &self.program;
        let (stride, word_stride) = (turn.width.stride(), program.stride());
        let state = bytemuck::cast_slice_mut(&mut self.state);
        let state =
            state.get_mut(turn.first_voice / GROUP * program.words * GROUP + turn.first_voice % GROUP..);
        let ends_block = (surroundings.moment.frame + turn.frames.len() as u64).is_multiple_of(BLOCK as u64);
        let memory = Memory {
            arena: bytemuck::cast_slice_mut(&mut self.arena),
            steady: &mut self.steady,
            state: state.unwrap_or_default(),
            word_stride,
            seeds: &turn.note[3],
            frames: turn.frames.clone(),
            width: turn.width,
            rate: program.rate as f32,
            isa: surroundings.isa,
            flush: false,
        };
        let (objects, heard, dials) = (&mut self.objects, &self.agenda.heard[..], &self.dials[..]);
        let (instruments, health) = (&mut self.instruments[..], &mut self.health[..]);
        let mut runner = Runner {
            program,
            memory,
            turn,
            surroundings,
            objects,
            heard,
            dials,
            instruments,
            inflows: &self.inflows,
            health,
            step: 0,
            ends_block,
        };

        // The groups of an instrument share their buffers, so a history's last sample is kept with the state.
        let place = |operand: u32, frame: usize| {
            program.operands[operand as usize].buffer as usize + frame * stride - stride
        };
        for &(operand, word) in &program.histories {
            let last = &runner.memory.state[word as usize * word_stride..][..stride];
            runner.memory.arena[place(operand, turn.frames.start)..][..stride].copy_from_slice(last);
        }
        for note in &program.notes {
            program.operands(note).iter().zip(turn.note).for_each(|(&out, row)| runner.memory.hold(out, row));
        }

        let mut pending = &self.agenda.tasks[..];
        let mut run_pending = |runner: &mut Runner<'_, '_>| {
            while let [next, rest @ ..] = pending {
                let task = &program.tasks[*next as usize];
                if task.scales_in_place
                    && rest.first().is_some_and(|&after| program.tasks[after as usize].scales_in_place)
                    && let done @ 1.. = runner.run_gains(pending)
                {
                    pending = &pending[done..];
                    continue;
                }
                pending = rest;
                match task.sleeper {
                    Some(sleeper) => runner.run_or_sleep(
                        task,
                        &program.sleepers[sleeper as usize],
                        &mut self.naps[sleeper as usize],
                    ),
                    None if task.pauses_when_unheard && !runner.heard[task.steps.start as usize] => {
                        runner.silence(task, turn.frames.clone())
                    }
                    None => runner.run_task(task, turn.frames.clone()),
                }
            }
        };
        while let Err(payload) = catch_unwind(AssertUnwindSafe(|| run_pending(&mut runner))) {
            let step = runner.step;
            runner.health[step as usize] = Health::Panicked;
            runner.surroundings.reporter.report(program, step, Err(payload));
            runner.silence(&program.tasks[program.steps[step as usize].task as usize], turn.frames.clone());
        }

        for &(operand, word) in &program.histories {
            let last = &runner.memory.arena[place(operand, turn.frames.end)..][..stride];
            for (kept, &sample) in runner.memory.state[word as usize * word_stride..].iter_mut().zip(last) {
                *kept = if ends_block && sample.abs() < 1e-20 { 0.0 } else { sample };
            }
        }
    }
}

impl Runner<'_, '_> {
    #[inline(always)]
    pub fn run_task(&mut self, task: &Task, frames: Range<usize>) {
        let ops = &self.program.ops[task.ops.start as usize..task.ops.end as usize];
        // Most tasks are one node, which takes all the frames at once.
        if let ([op], u32::MAX) = (ops, task.stride) {
            self.memory.flush = self.ends_block && frames.end == self.turn.frames.end;
            self.memory.frames = frames;
            return self.run_op(op);
        }
        self.run_passes(ops, task.stride as usize, frames);
    }

    #[inline(never)]
    pub fn run_passes(&mut self, ops: &[Op], stride: usize, frames: Range<usize>) {
        let mut start = frames.start;
        while start < frames.end {
            let end = frames.end.min(start.saturating_add(stride));
            (self.memory.frames, self.memory.flush) =
                (start..end, self.ends_block && end == self.turn.frames.end);
            for op in ops {
                self.run_op(op);
            }
            start = end;
        }
    }

    pub fn silence(&mut self, task: &Task, frames: Range<usize>) {
        self.memory.frames = frames;
        for step in task.steps.clone() {
            self.program.outputs_of(step as usize).for_each(|&out| self.memory.hold(out, &[0.0; GROUP]));
        }
    }

    /// The start of the frames that are being run.
    pub fn moment(&self) -> Moment {
        let moment = self.surroundings.moment;
        Moment { frame: moment.frame + (self.memory.frames.start - self.turn.frames.start) as u64, ..moment }
    }

    #[inline(always)]
    fn run_op(&mut self, op: &Op) {
        let program = self.program;
        let operands = program.operands(&op.operands);
        self.step = op.step;
        if self.health[op.step as usize] == Health::Panicked {
            return self.skip_panicked();
        }
        match &op.kind {
            OpKind::Lanes { kernel, state, channel } => {
                let kernel = &self.program.kernels[*kernel as usize];
                let call = &Call { operands, state: *state as usize, channel: (*channel).into() };
                if !kernel.run(&mut self.memory, call) {
                    self.scrub(call, kernel.words());
                }
            }
            OpKind::Alias => {
                let (from, to) = (operands[0].wire as usize, operands[1].wire as usize);
                self.memory.steady[to] = self.memory.steady[from];
                let rows = self.memory.arena.as_chunks_mut::<GROUP>().0;
                rows[to] = rows[from];
            }
            OpKind::Dial(dial) => {
                let start = self.moment().frame;
                self.dials[*dial as usize].run(&mut self.memory, operands[0], start);
            }
            OpKind::DialTarget { dial, jumps_within } => {
                let start = self.moment().frame;
                self.dials[*dial as usize].jumping_within(*jumps_within).run(
                    &mut self.memory,
                    operands[0],
                    start,
                );
            }
            OpKind::Process { object, ports, late } => {
                self.process(*object, &program.ports[*ports as usize], operands, *late)
            }
            OpKind::Absorb { object, ports } => {
                self.absorb(*object, &program.ports[*ports as usize], operands)
            }
            OpKind::Poly { poly, ports } => {
                let mut surroundings = Surroundings {
                    moment: self.moment(),
                    reporter: self.surroundings.reporter,
                    ..*self.surroundings
                };
                let ports = &program.ports[*ports as usize];
                self.instruments[*poly as usize].run(&mut self.memory, ports, operands, &mut surroundings);
            }
            OpKind::Pour(bus) => {
                let offset = self.memory.frames.start - self.turn.frames.start;
                self.inflows[*bus as usize].pour(&mut self.memory, operands, offset);
            }
            OpKind::Import(input) => self.import(*input as usize, operands),
        }
    }

    #[cold]
    fn skip_panicked(&mut self) {
        for &out in self.program.outputs_of(self.step as usize) {
            self.memory.overwrite(out).fill(0.0);
        }
    }

    fn import(&mut self, input: usize, outputs: &[Operand]) {
        let Some(host) = self.turn.host else { return };
        let sources = &host.operands[host.ports.inlets[input].clone()];
        for (channel, &out) in outputs.iter().enumerate() {
            let frame = host.offset + self.memory.frames.start;
            match host.memory.locate(sources[channel.min(sources.len() - 1)], frame) {
                (at, 0) => self.memory.hold(out, &[host.memory.arena[at]; GROUP]),
                (at, _) if self.turn.width == Width::Single => {
                    let out = self.memory.overwrite(out);
                    out.copy_from_slice(&host.memory.arena[at..][..out.len()]);
                }
                (at, _) => {
                    let rows = self.memory.overwrite(out).as_chunks_mut::<GROUP>().0;
                    rows.iter_mut().zip(&host.memory.arena[at..]).for_each(|(row, &sample)| row.fill(sample));
                }
            }
        }
    }

    /// Silences the lanes in which a kernel gave NaN or infinity, and clears their state.
    #[cold]
    fn scrub(&mut self, call: &Call<'_>, words: usize) {
        let (memory, output) = (&mut self.memory, call.operands[call.operands.len() - 1]);
        let stride = memory.word_stride;
        let (start, step) = memory.locate(output, memory.frames.start);
        let (lanes, frames) =
            if step == 0 { (0..GROUP, 1) } else { (memory.width.lanes(), memory.frames.len()) };
        let at_work = memory.width.lanes();
        let mut heard = false;
        for lane in lanes {
            let mut places = (0..frames).map(|frame| start + frame * step + lane);
            if let Some(first) = places.find(|&at| !memory.arena[at].is_finite()) {
                places.chain([first]).for_each(|at| memory.arena[at] = 0.0);
                if at_work.contains(&lane) {
                    (call.state..call.state + words)
                        .for_each(|word| memory.state[word * stride + lane] = 0.0);
                }
                heard |= self.turn.live & 1 << lane != 0;
            }
        }
        if heard {
            self.report_not_finite();
        }
    }

    pub fn report_not_finite(&mut self) {
        if std::mem::replace(&mut self.health[self.step as usize], Health::Reported) == Health::Sound {
            self.report(Cause::NotFinite);
        }
    }

    pub fn report(&mut self, cause: Cause) {
        self.surroundings.reporter.report(self.program, self.step, Ok(cause));
    }

    pub fn is_heard(&self) -> bool {
        self.heard[self.step as usize]
    }
}
