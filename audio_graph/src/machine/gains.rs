//! Runs a row of gains whose factors are steady in one pass, with the samples held in registers.
//!
//! The factors are applied one by one and in order, so the bits are those of separate passes.

use super::runner::Runner;
use crate::dsp::CHANNEL_LIMIT;
use crate::lanes::{GROUP, OnLanes};
use crate::{Lanes, Mask};

/// The most factors in one pass, over all channels.
const FACTOR_LIMIT: usize = 128;

/// The rows that are held at once: enough to hide the latency of a multiplication.
const HELD: usize = 8;

impl Runner<'_, '_> {
    /// Runs the row that `tasks` starts with, and returns its length. Each must read what the one before wrote.
    #[inline(never)]
    pub fn run_gains(&mut self, tasks: &[u32]) -> usize {
        let program = &**self.program;
        let first = &program.tasks[tasks[0] as usize];
        let channels = first.ops.len().min(CHANNEL_LIMIT);
        let (room, mut factors) = (FACTOR_LIMIT / channels, [0.0; FACTOR_LIMIT]);
        let operands = |op: u32| program.operands(&program.ops[op as usize].operands);

        let mut count = tasks.len().min(room);
        for channel in 0..channels {
            let mut wire = operands(first.ops.start + channel as u32)[0].wire;
            if self.memory.steady[wire as usize] {
                return 0;
            }
            let row = tasks[..count].iter().map(|&task| &program.tasks[task as usize]);
            count = 0;
            for (task, factor) in row.zip(&mut factors[channel * room..]) {
                if !task.scales_in_place || task.ops.len() != channels {
                    break;
                }
                let &[from, by, to] = operands(task.ops.start + channel as u32) else { break };
                if from.wire != wire || !self.memory.steady[by.wire as usize] {
                    break;
                }
                // At once, since a later factor may be this very output. A task that is left out writes it anew.
                self.memory.steady[to.wire as usize] = false;
                (*factor, wire) = (self.memory.arena[by.wire as usize * GROUP], to.wire);
                count += 1;
            }
        }

        let frames = self.turn.frames.clone();
        for channel in (0..channels).filter(|_| count > 0) {
            let buffer = operands(first.ops.start + channel as u32)[0].buffer as usize;
            let samples = &mut self.memory.arena[buffer..][frames.clone()];
            let done = self.memory.isa.run(Scaling { samples, factors: &factors[channel * room..][..count] });
            // The long way finds the node to blame for what is not finite.
            if done < frames.len() {
                for &task in &tasks[..count] {
                    let op = program.tasks[task as usize].ops.start as usize + channel;
                    self.run_passes(&program.ops[op..=op], frames.len(), frames.start + done..frames.end);
                }
            }
        }
        count
    }
}

struct Scaling<'a> {
    samples: &'a mut [f32],
    factors: &'a [f32],
}

impl OnLanes for Scaling<'_> {
    /// How many samples were scaled. It stops before a stretch that would not be finite.
    type Output = usize;

    #[inline(always)]
    fn run<W: Lanes, Q: Lanes>(self) -> usize {
        let (stretches, rest) = self.samples.as_chunks_mut::<{ HELD * GROUP }>();
        let mut done = 0;
        for stretch in stretches {
            if !scale::<W>(stretch, self.factors) {
                return done;
            }
            done += stretch.len();
        }
        if !rest.is_empty() {
            let mut padded = [0.0; HELD * GROUP];
            padded[..rest.len()].copy_from_slice(rest);
            if scale::<W>(&mut padded, self.factors) {
                rest.copy_from_slice(&padded[..rest.len()]);
                done += rest.len();
            }
        }
        done
    }
}

/// Returns whether the products are finite, and writes them only then.
#[inline(always)]
fn scale<W: Lanes>(stretch: &mut [f32; HELD * GROUP], factors: &[f32]) -> bool {
    let mut rows = [W::from(0.0); HELD];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = W::load(&stretch[index * GROUP..]);
    }
    for &factor in factors {
        for row in &mut rows {
            *row *= factor;
        }
    }
    let mut total = W::from(0.0);
    for row in rows {
        total += row * 0.0;
    }
    if (!total.eq(0.0)).any() {
        return false;
    }
    for (index, row) in rows.into_iter().enumerate() {
        row.store(&mut stretch[index * GROUP..]);
    }
    true
}
