//! A `poly` at work: one machine, run once for each group of voices that has any sounding.

use std::ops::Range;

use super::allocator::{Allocator, NoteEvent, NoteId, Status, lane_count};
use super::mixdown::Mixdown;
use super::rests::Subject;
use super::runner::{Host, Turn};
use super::{Machine, Samples, Surroundings};
use crate::dsp::{Memory, Operand, Width};
use crate::lanes::GROUP;
use crate::program::{BLOCK, Carry, PolyPlan, Ports, VOICE_BLOCK};

/// A voice below this counts as silent: 100 dB under full scale.
const SILENCE: f32 = 1e-5;

/// Added to every voice's tail, so that a low note is not taken for silence where it crosses zero.
const LEAST_TAIL: f32 = 0.02;

pub(super) struct Instrument {
    pub voice: Machine,
    pub allocator: Allocator,
    mixdown: Mixdown,
}

/// The bytes that an instrument takes beside the machine of its voices: to share out its lanes, and to sum them.
pub(crate) fn memory_of_lanes(lanes: usize, channels: usize) -> usize {
    Allocator::memory(lanes) + channels * VOICE_BLOCK * size_of::<[f32; GROUP]>()
}

impl Instrument {
    /// In bytes.
    pub fn memory(&self) -> usize {
        self.voice.memory() + memory_of_lanes(self.allocator.lanes.len(), self.voice.program.output.len())
    }

    pub fn new(plan: &PolyPlan, carry: &Carry) -> Self {
        Self {
            voice: Machine::with_lanes(&plan.voice, carry, lane_count(plan.voicing)),
            allocator: Allocator::new(plan.voicing, plan.voice.rate),
            mixdown: Mixdown::new(plan.voice.output.len()),
        }
    }

    pub fn sounding(&self) -> usize {
        self.allocator.groups.iter().map(|group| group.live.count_ones() as usize).sum()
    }

    pub fn play(&mut self, event: NoteEvent, now: u64) {
        let Some((lane, seed)) = self.allocator.play(event, now) else { return };
        let words = self.voice.program.words;
        self.voice.state[lane / GROUP * words..][..words]
            .iter_mut()
            .for_each(|word| word.0[lane % GROUP] = 0.0);
        self.voice.objects.all.iter_mut().for_each(|object| object[lane].restart = Some(seed));
    }

    pub fn run(
        &mut self,
        outside: &mut Memory<'_>,
        ports: &Ports,
        operands: &[Operand],
        surroundings: &mut Surroundings<'_>,
    ) {
        let (frames, outputs) = (outside.frames.clone(), &operands[ports.first_output..]);
        let block_start = surroundings.moment.frame - frames.start as u64;
        let inlet = |memory: &Memory<'_>, inlet: usize, frame: usize| {
            memory.arena[memory.locate(operands[ports.inlets[inlet].start], frame).0]
        };
        let gate_is_steady = outside.steady[operands[0].wire as usize];
        let gate_stays =
            gate_is_steady && (inlet(outside, 0, frames.start) > 0.0) == self.allocator.gate_was_high;
        if gate_stays && self.sounding() == 0 {
            self.allocator.next_release = u64::MAX;
            return outputs.iter().for_each(|&out| outside.hold(out, &[0.0; GROUP]));
        }

        outputs.iter().for_each(|&out| outside.overwrite(out).fill(0.0));
        let mut start = frames.start;
        while start < frames.end {
            let (now, gate) = (block_start + start as u64, inlet(outside, 0, start) > 0.0);
            if std::mem::replace(&mut self.allocator.gate_was_high, gate) != gate {
                let (id, pitch) = (NoteId { channel: NoteId::SIGNAL, number: 0 }, inlet(outside, 1, start));
                self.play(
                    if gate {
                        NoteEvent::On { id, pitch, velocity: inlet(outside, 2, start) }
                    } else {
                        NoteEvent::Off { id, notes: 1 }
                    },
                    now,
                );
            }
            let is_lone = self.sounding() <= 1;
            let mut end =
                if is_lone { frames.end } else { frames.end.min((start / VOICE_BLOCK + 1) * VOICE_BLOCK) };
            end = (end as u64).min(self.allocator.next_release - block_start) as usize;
            if !gate_is_steady {
                end = (start..end).find(|&frame| (inlet(outside, 0, frame) > 0.0) != gate).unwrap_or(end);
            }

            surroundings.moment.frame = now;
            self.voice.review(now);
            if is_lone {
                self.run_lone(start..end, outside, ports, operands, surroundings);
            } else {
                self.run_groups(start..end, outside, ports, operands, surroundings);
            }
            if self.allocator.next_release == block_start + end as u64 {
                self.allocator.finish_releases(self.allocator.next_release);
            }
            if end == BLOCK {
                self.end_silent_voices(block_start + end as u64);
            }
            start = end;
        }
    }

    /// A voice on its own has no lanes to fill, and runs as the patch outside does. It gives the same bits.
    fn run_lone(
        &mut self,
        frames: Range<usize>,
        outside: &mut Memory<'_>,
        ports: &Ports,
        operands: &[Operand],
        surroundings: &mut Surroundings<'_>,
    ) {
        let Some((index, group)) =
            self.allocator.groups.iter_mut().enumerate().find(|(_, group)| group.live != 0)
        else {
            return;
        };
        let lane = group.live.trailing_zeros() as usize;
        let (note, host) = (
            &group.note.map(|row| [row[lane]; GROUP]),
            Some(Host { memory: outside, operands, ports, offset: 0 }),
        );
        let turn = Turn { first_voice: index * GROUP + lane, note, host, ..Turn::outside(frames.clone()) };
        self.voice.take_turn(&turn, surroundings);

        let (level, fall) = (group.level[lane], group.fall[lane]);
        let mut channels = self.voice.output(surroundings.moment.frame, frames.len());
        let mut samples = Samples::Steady(0.0);
        for out in &operands[ports.first_output..] {
            samples = channels.next().unwrap_or(samples);
            let out = &mut outside.arena[out.buffer as usize..][frames.clone()];
            samples.copy_to(out);
            // The bits of magnitudes are in their order, and a maximum of integers vectorises.
            let peak = out.iter().fold(group.peak[lane].to_bits() as i32, |peak, sample| {
                peak.max(sample.abs().to_bits() as i32)
            });
            group.peak[lane] = f32::from_bits(peak as u32);
            if fall > 0.0 {
                group.level[lane] = out.iter_mut().fold(level, |level, sample| {
                    let level = (level - fall).max(0.0);
                    *sample *= level;
                    level
                });
            }
        }
    }

    /// `frames` are positions outside, within one block of the voices.
    fn run_groups(
        &mut self,
        frames: Range<usize>,
        outside: &mut Memory<'_>,
        ports: &Ports,
        operands: &[Operand],
        surroundings: &mut Surroundings<'_>,
    ) {
        let offset = frames.start / VOICE_BLOCK * VOICE_BLOCK;
        let inside = frames.start - offset..frames.end - offset;
        let host = Some(Host { memory: outside, operands, ports, offset });
        let mut covered = None;
        for (index, group) in
            self.allocator.groups.iter_mut().enumerate().filter(|(_, group)| group.live != 0)
        {
            let quad = group.live.trailing_zeros() as usize / 4 * 4;
            let width = if group.live >> quad < 1 << 4 { Width::Quad(quad) } else { Width::Group };
            let turn = Turn {
                frames: inside.clone(),
                width,
                first_voice: index * GROUP,
                live: group.live,
                note: &group.note,
                host,
            };
            self.voice.take_turn(&turn, surroundings);
            self.mixdown.add(&self.voice, group, inside.clone(), width, surroundings.isa);
            covered = Some(if covered.is_none_or(|so_far| so_far == width) { width } else { Width::Group });
        }
        if let Some(width) = covered {
            let outputs = operands[ports.first_output..].iter().map(|out| out.buffer as usize + offset);
            self.mixdown.drain(outside.arena, outputs, inside, width, surroundings.isa);
        }
    }

    /// Whether any voice has sound to come, after a silence of `quiet` frames.
    pub fn has_voice_in_rest(&mut self, quiet: u64, now: u64) -> bool {
        let mut lanes =
            self.allocator.lanes.iter().enumerate().filter(|(_, lane)| lane.status > Status::Stolen);
        lanes.any(|(index, lane)| {
            let subject = Subject {
                lane: index,
                age: now - lane.started,
                is_released: lane.status == Status::Released,
            };
            self.voice.is_in_rest(subject, quiet, now)
        })
    }

    fn end_silent_voices(&mut self, now: u64) {
        let tail = self.voice.program.tail.saturating_add(self.voice.program.frames(LEAST_TAIL));
        for index in 0..self.allocator.groups.len() {
            let group = &mut self.allocator.groups[index];
            let (peak, level) = (std::mem::take(&mut group.peak), group.level);
            let mut waning = (0..GROUP).fold(0, |lanes, at| {
                lanes | u16::from(group.note[1][at] == 0.0 || group.fall[at] > 0.0) << at
            });
            waning &= group.live;
            while waning != 0 {
                let at = waning.trailing_zeros() as usize;
                waning &= waning - 1;
                let lane = &mut self.allocator.lanes[index * GROUP + at];
                lane.quiet = if peak[at] < SILENCE { lane.quiet + BLOCK as u64 } else { 0 };
                let is_released = lane.status == Status::Released;
                let subject = Subject { lane: index * GROUP + at, age: now - lane.started, is_released };
                if lane.quiet == 0 || self.voice.is_in_rest(subject, lane.quiet, now) {
                    lane.rested = lane.quiet;
                }
                if level[at] == 0.0 || (is_released && lane.quiet - lane.rested > tail) {
                    self.allocator.free(index * GROUP + at);
                }
            }
        }
    }
}
