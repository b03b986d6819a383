//! Where signals and state lie while a program runs.

use std::ops::Range;

use crate::lanes::{GROUP, Isa};

/// One channel of a value.
///
/// While it is *steady* it is one row of [`GROUP`] numbers, at `wire * GROUP` in the arena. Otherwise it has a row
/// for each frame (for a group of voices) or a number for each frame, from `buffer` on.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Operand {
    pub buffer: u32,
    pub wire: u32,
    /// A delayed edge reads this buffer, so it must always be written in full.
    pub remembered: bool,
    /// It is read one frame back.
    pub delayed: bool,
}

/// Which lanes are at work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Width {
    /// Outside any voice, or in an instrument's only one.
    Single,
    /// Four voices of a group, from this lane on.
    Quad(usize),
    Group,
}

/// All that a kernel works on.
pub(crate) struct Memory<'a> {
    pub arena: &'a mut [f32],
    /// By wire.
    pub steady: &'a mut [bool],
    pub state: &'a mut [f32],
    /// How far apart the words of state lie.
    pub word_stride: usize,
    pub seeds: &'a [f32; GROUP],
    /// Positions in the buffers.
    pub frames: Range<usize>,
    pub width: Width,
    pub rate: f32,
    pub isa: Isa,
    /// Whether these frames end a block, when tiny state is flushed.
    pub flush: bool,
}

impl Width {
    /// How many numbers each frame of a buffer takes up.
    #[inline]
    pub fn stride(self) -> usize {
        if self == Self::Single { 1 } else { GROUP }
    }

    pub fn lanes(self) -> Range<usize> {
        match self {
            Self::Single => 0..1,
            Self::Quad(first) => first..first + 4,
            Self::Group => 0..GROUP,
        }
    }
}

impl Memory<'_> {
    /// Where an operand's first lane is at `frame`, and how far on it is at the next.
    #[inline(always)]
    pub fn locate(&self, operand: Operand, frame: usize) -> (usize, usize) {
        match self.steady[operand.wire as usize] {
            true => (operand.wire as usize * GROUP, 0),
            false => {
                let stride = self.width.stride();
                (operand.buffer as usize + frame * stride - usize::from(operand.delayed) * stride, stride)
            }
        }
    }

    /// The part of an operand's buffer that holds the current frames. The operand is no longer steady.
    pub fn overwrite(&mut self, operand: Operand) -> &mut [f32] {
        self.steady[operand.wire as usize] = false;
        let stride = self.width.stride();
        &mut self.arena[operand.buffer as usize..][self.frames.start * stride..self.frames.end * stride]
    }

    /// Gives an operand one row for all the current frames.
    #[inline]
    pub fn hold(&mut self, operand: Operand, row: &[f32; GROUP]) {
        if operand.remembered {
            let stride = self.width.stride();
            self.overwrite(operand)
                .chunks_exact_mut(stride)
                .for_each(|frame| frame.copy_from_slice(&row[..stride]));
        } else {
            self.steady[operand.wire as usize] = true;
            self.arena[operand.wire as usize * GROUP..][..GROUP].copy_from_slice(row);
        }
    }
}
