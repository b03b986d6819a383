//! A task whose tail has ended sleeps until the very sample at which sound comes again.

use std::ops::Range;

use super::runner::Runner;
use crate::dsp::Operand;
use crate::program::{BLOCK, Sleeper, Task};

/// Output below this counts as silence: 140 dB under full scale.
const INAUDIBLE: f32 = 1e-7;

#[derive(Clone, Copy, Default)]
pub(super) struct Nap {
    pub asleep: bool,
    /// The frame after the last one with sound going in or coming out. It is unknown before the first run.
    quiet_since: Option<u64>,
}

impl Runner<'_, '_> {
    pub fn run_or_sleep(&mut self, task: &Task, sleeper: &Sleeper, nap: &mut Nap) {
        let (inputs, outputs) =
            (self.program.operands(&sleeper.inputs), self.program.operands(&sleeper.outputs));
        let mut frames = self.turn.frames.clone();
        let block_start = self.surroundings.moment.frame - frames.start as u64;
        let slept_from = frames.start;
        if nap.asleep {
            let onset = inputs.iter().filter_map(|&input| self.loud(input, &frames, 0.0).next()).min();
            frames.start = onset.unwrap_or(frames.end);
            self.silence(task, slept_from..frames.start);
            if onset.is_none() {
                return;
            }
        }

        // Inputs are looked at first, because the outputs may take their place.
        let last_in = inputs.iter().filter_map(|&input| self.loud(input, &frames, 0.0).next_back()).max();
        self.run_task(task, frames.clone());
        let last_out = outputs.iter().filter_map(|&out| self.loud(out, &frames, INAUDIBLE).next_back()).max();
        for out in outputs {
            self.memory.arena[out.buffer as usize..][slept_from..frames.start].fill(0.0);
        }

        let quiet_since =
            last_in.max(last_out).map(|frame| block_start + frame as u64 + 1).or(nap.quiet_since);
        let quiet_since = quiet_since.unwrap_or(block_start + slept_from as u64);
        let asleep = frames.end == BLOCK && block_start + BLOCK as u64 - quiet_since > sleeper.tail;
        *nap = Nap { asleep, quiet_since: Some(quiet_since) };
    }

    /// The positions at which an operand is above a level.
    fn loud(
        &self,
        operand: Operand,
        frames: &Range<usize>,
        level: f32,
    ) -> impl DoubleEndedIterator<Item = usize> {
        let (start, step) = self.memory.locate(operand, 0);
        let silent = step == 0 && self.memory.arena[start].abs() <= level;
        let frames = if silent { 0..0 } else { frames.clone() };
        frames.filter(move |frame| self.memory.arena[start + frame * step].abs() > level)
    }
}
