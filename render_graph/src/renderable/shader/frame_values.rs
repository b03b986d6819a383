//! Fills the uniform that WGSL knows as `frame`. The offsets follow its struct in the prelude.

use glam::UVec2;

use super::Program;
use crate::gpu::Block;
use crate::pass::{Prepare, Setup};

const SIZE: usize = 56;

/// The `frame` of one mip level.
pub(super) struct FrameValues {
    pub block: Block,
    size: UVec2,
    level: u32,
}

impl FrameValues {
    pub fn new(cx: &mut Setup<'_>, size: UVec2, level: u32) -> Self {
        Self { block: cx.reserve(SIZE), size, level }
    }

    /// Writes only what the program reads, since a change makes the pass run.
    pub fn prepare(&self, program: &Program, rounds: bool, cx: &mut Prepare<'_>) {
        let block = self.block;
        if cx.afresh {
            cx.write(block, 0, &[self.size.as_vec2()]);
            cx.write(block, 48, &[self.level]);
        }
        if program.reads_time {
            cx.write(block, 8, &[cx.time()]);
        }
        if program.reads_index {
            cx.write(block, 12, &[cx.index()]);
        }
        if program.reads_logical_size {
            cx.write(block, 16, &[cx.moment.logical_size]);
        }
        if program.reads_pointer {
            cx.write(block, 24, &[cx.moment.pointer.place]);
            cx.write(block, 32, &[f32::from(cx.moment.pointer.is_pressed)]);
        }
        if program.reads_delta {
            cx.write(block, 36, &[cx.delta()]);
        }
        if program.reads_turn {
            let (turn, turns) = cx.turn();
            cx.write(block, 40, &[turn, turns]);
        }
        if rounds {
            cx.write(block, 52, &[cx.threshold()]);
        }
    }
}
