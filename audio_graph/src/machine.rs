//! A program with its buffers and state. It is made off the audio thread, and allocates nothing once it runs.

mod agenda;
mod allocator;
mod dial;
mod gains;
mod handover;
mod inflow;
mod instrument;
mod mixdown;
mod objects;
mod rests;
mod runner;
mod sleep;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use self::agenda::Agenda;
pub(crate) use self::allocator::{NoteEvent, NoteId, lane_count};
pub(crate) use self::dial::Dial;
pub(crate) use self::inflow::Inflow;
use self::instrument::Instrument;
pub(crate) use self::instrument::memory_of_lanes;
use self::objects::Objects;
pub(crate) use self::objects::memory_of_object;
use self::rests::Prospect;
use self::runner::Turn;
use self::sleep::Nap;
use crate::dsp::{Moment, Operand};
use crate::fault::Reporter;
use crate::handles::Key;
use crate::lanes::{GROUP, Isa};
use crate::program::{BLOCK, Carry, Program, Retarget};

/// One frame of a group. It lies on one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Row([f32; GROUP]);

fn rows(numbers: usize) -> Vec<Row> {
    bytemuck::zeroed_vec(numbers.div_ceil(GROUP))
}

pub(crate) struct Machine {
    program: Arc<Program>,
    arena: Vec<Row>,
    steady: Vec<bool>,
    /// The words of one group of voices after another.
    state: Vec<Row>,
    dials: Vec<Dial>,
    objects: Objects,
    instruments: Vec<Instrument>,
    /// By bus.
    inflows: Vec<Inflow>,
    naps: Vec<Nap>,
    health: Vec<Health>,
    agenda: Agenda,
    /// Room for the prospect of each step.
    prospects: Vec<Prospect>,
    /// The last frame at which the patch was found to be in a rest.
    last_rest: u64,
    seed: u32,
}

/// How a step has behaved.
#[derive(Clone, Copy, PartialEq)]
enum Health {
    Sound,
    /// It has been reported for NaN, and will not be again.
    Reported,
    Panicked,
}

/// What a machine needs from the engine in order to run.
pub(crate) struct Surroundings<'a> {
    pub moment: Moment,
    pub isa: Isa,
    pub reporter: &'a mut Reporter,
}

/// The samples of one channel for the frames that were run last.
#[derive(Clone, Copy)]
pub(crate) enum Samples<'a> {
    Steady(f32),
    Moving(&'a [f32]),
}

impl Samples<'_> {
    pub fn copy_to(self, out: &mut [f32]) {
        match self {
            Self::Steady(sample) => out.fill(sample),
            Self::Moving(samples) => out.copy_from_slice(samples),
        }
    }

    pub fn get(self, frame: usize) -> f32 {
        match self {
            Self::Steady(sample) => sample,
            Self::Moving(samples) => samples[frame],
        }
    }
}

impl Machine {
    /// Objects that `carry` will bring are not made.
    pub fn new(program: &Arc<Program>, carry: &Carry) -> Self {
        Self::with_lanes(program, carry, 1)
    }

    fn with_lanes(program: &Arc<Program>, carry: &Carry, lanes: usize) -> Self {
        let (mut arena, mut steady) = (rows(program.arena), vec![false; program.wires]);
        for &(wire, value) in &program.constants {
            (arena[wire as usize], steady[wire as usize]) = (Row([value; GROUP]), true);
        }
        let (fresh, inherited) = (Carry::default(), &carry.polys);
        let instruments = (0..).zip(&program.polys).map(|(index, plan)| {
            Instrument::new(
                plan,
                inherited.iter().find(|poly| poly.1 == index).map_or(&fresh, |poly| &poly.2),
            )
        });
        Self {
            program: program.clone(),
            arena,
            steady,
            state: rows(lanes.div_ceil(GROUP) * program.words * program.stride()),
            dials: program.dials.iter().map(Dial::planned).collect(),
            objects: Objects::new(program, carry, lanes),
            instruments: instruments.collect(),
            inflows: program
                .buses
                .iter()
                .map(|bus| Inflow::new(program.steps[bus.1 as usize].channels.into()))
                .collect(),
            naps: vec![Nap::default(); program.sleepers.len()],
            health: vec![Health::Sound; program.steps.len() + 1],
            prospects: vec![Prospect::Over; program.steps.len()],
            last_rest: 0,
            seed: 0,
            agenda: Agenda::new(program),
        }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// About how many bytes it holds. Before a handover, that leaves out the objects that it will inherit.
    pub fn memory(&self) -> usize {
        let voices: usize = self.instruments.iter().map(Instrument::memory).sum();
        (self.arena.len() + self.state.len()) * size_of::<Row>() + self.objects.memory(&self.program) + voices
    }

    /// Runs `frames` frames from the surroundings' moment. They must lie within one block.
    pub fn run(&mut self, frames: usize, surroundings: &mut Surroundings<'_>) {
        let first = (surroundings.moment.frame % BLOCK as u64) as usize;
        self.review(surroundings.moment.frame);
        let note = &[0.0, 0.0, 0.0, f32::from_bits(self.seed)].map(|part| [part; GROUP]);
        self.take_turn(&Turn { note, ..Turn::outside(first..first + frames) }, surroundings);
        self.inflows.iter_mut().for_each(|inflow| inflow.reset(inflow.channels()));
    }

    /// Before the first run, gives the nodes outside voices a seed, as a note does those inside.
    pub fn seed(&mut self, seed: u32) {
        self.seed = seed;
        self.objects.all.iter_mut().flatten().for_each(|object| object.restart = Some(seed));
    }

    pub fn has_bus(&self, bus: Key) -> bool {
        self.program.buses.iter().any(|known| known.0 == bus)
    }

    /// Where to put sound for a bus, for the run from `now`. There is none if the bus cannot be heard.
    pub fn inflow(&mut self, bus: Key, now: u64) -> Option<&mut Inflow> {
        self.review(now);
        let index = self.program.buses.iter().position(|known| known.0 == bus)?;
        self.agenda.heard[self.program.buses[index].1 as usize].then(|| &mut self.inflows[index])
    }

    /// The channels of the patch's output, for the `frames` that were just run from `start`.
    pub fn output(&self, start: u64, frames: usize) -> impl ExactSizeIterator<Item = Samples<'_>> + Clone {
        self.samples(self.program.operands(&self.program.output), start, frames)
    }

    /// The same for each tap, with its number. A tapped node is a root, so its value lasts to the end of the run.
    pub fn taps(
        &self,
        start: u64,
        frames: usize,
    ) -> impl Iterator<Item = (usize, impl ExactSizeIterator<Item = Samples<'_>>)> {
        self.program.taps.iter().map(move |(number, operands)| {
            (*number, self.samples(self.program.operands(operands), start, frames))
        })
    }

    fn samples<'a>(
        &'a self,
        operands: &'a [Operand],
        start: u64,
        frames: usize,
    ) -> impl ExactSizeIterator<Item = Samples<'a>> + Clone {
        let (arena, first): (&[f32], _) =
            (bytemuck::cast_slice(&self.arena), (start % BLOCK as u64) as usize);
        operands.iter().map(move |operand| match self.steady[operand.wire as usize] {
            true => Samples::Steady(arena[operand.wire as usize * GROUP]),
            false => Samples::Moving(&arena[operand.buffer as usize + first..][..frames]),
        })
    }

    /// Changes every dial with this key, here and in the voices. Returns whether there was one.
    pub fn turn_dials(&mut self, key: Key, change: &mut impl FnMut(&mut Dial)) -> bool {
        let first = self.program.dial_keys.partition_point(|entry| entry.0 < key);
        let count = self.program.dial_keys[first..].iter().take_while(|entry| entry.0 == key).count();
        for entry in first..first + count {
            change(self.wake_dial(self.program.dial_keys[entry].1));
        }
        self.instruments
            .iter_mut()
            .fold(count > 0, |found, instrument| instrument.voice.turn_dials(key, change) | found)
    }

    /// The dial that an edit wants to change.
    pub fn dial(&mut self, retarget: &Retarget) -> &mut Dial {
        match retarget.poly {
            Some(poly) => self.instruments[poly as usize].voice.wake_dial(retarget.dial),
            None => self.wake_dial(retarget.dial),
        }
    }

    fn wake_dial(&mut self, dial: u32) -> &mut Dial {
        let operand = self.program.operands[self.program.dials[dial as usize].operand as usize];
        self.steady[operand.wire as usize] = false;
        self.agenda.stale = true;
        &mut self.dials[dial as usize]
    }

    /// Plays an event on every instrument with this key, or on all of them. Returns whether there was one.
    pub fn play(&mut self, poly: Option<Key>, event: NoteEvent, now: u64) -> bool {
        let mut found = false;
        for (plan, instrument) in self.program.polys.iter().zip(&mut self.instruments) {
            if poly.is_none_or(|key| key == plan.key) {
                instrument.play(event, now);
                let out =
                    self.program.operands[self.program.steps[plan.step as usize].outputs.start as usize];
                self.agenda.stale |= std::mem::replace(&mut self.steady[out.wire as usize], false);
                found = true;
            }
        }
        found
    }

    /// How many voices are sounding.
    pub fn voices(&self) -> usize {
        self.instruments.iter().map(Instrument::sounding).sum()
    }
}
