//! Sound that comes into a patch from outside its plan.

use super::Samples;
use crate::dsp::{Memory, Operand};
use crate::program::BLOCK;

/// The sum of the sounds that the game plays on one bus, for the frames of one run.
pub(crate) struct Inflow {
    /// One channel after another, a block apart.
    samples: Vec<f32>,
    channels: usize,
    is_open: bool,
}

impl Inflow {
    pub fn new(channels: usize) -> Self {
        Self { samples: vec![0.0; channels * BLOCK], channels, is_open: false }
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Empties it for the next run. It cannot have more channels than it was made with.
    pub fn reset(&mut self, channels: usize) {
        (self.channels, self.is_open) = (channels, false);
    }

    /// The channels, to add to.
    pub fn open(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let samples = &mut self.samples[..self.channels * BLOCK];
        if !std::mem::replace(&mut self.is_open, true) {
            samples.fill(0.0);
        }
        samples.chunks_exact_mut(BLOCK)
    }

    /// There are no channels if nothing was added.
    pub fn signal(&self, frames: usize) -> impl ExactSizeIterator<Item = Samples<'_>> + Clone {
        self.filled().map(move |channel| Samples::Moving(&channel[..frames]))
    }

    /// Adds it to a bus, from this frame of the run on.
    pub(super) fn pour(&self, memory: &mut Memory<'_>, bus: &[Operand], offset: usize) {
        for (&operand, samples) in bus.iter().zip(self.filled()) {
            let (at, step) = memory.locate(operand, memory.frames.start);
            let (first, out) = (memory.arena[at], memory.overwrite(operand));
            if step == 0 {
                out.fill(first);
            }
            out.iter_mut().zip(&samples[offset..]).for_each(|(out, sample)| *out += sample);
        }
    }

    fn filled(&self) -> std::slice::ChunksExact<'_, f32> {
        self.samples[..usize::from(self.is_open) * self.channels * BLOCK].chunks_exact(BLOCK)
    }
}
