use crate::dsp::{Memory, Operand};
use crate::lanes::GROUP;
use crate::program::DialPlan;

/// A number that can glide in a straight line. Its value follows from the sample count alone, so every voice can
/// read it and nothing has to step it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dial {
    target: f32,
    /// The distance from the target for each frame that is left.
    slope: f32,
    /// The first frame at the target.
    arrival: u64,
    /// The frames of the whole glide.
    length: u32,
    /// The newest edit that had been sent when the game last set it. Older edits must not override that.
    pub edition: u64,
    /// A glide of up to this many frames is taken as a jump.
    jumps_within: u32,
}

impl Dial {
    pub fn at(value: f32) -> Self {
        Self { target: value, slope: 0.0, arrival: 0, length: 0, edition: 0, jumps_within: 0 }
    }

    pub fn planned(plan: &DialPlan) -> Self {
        Self { jumps_within: plan.jumps_within, ..Self::at(plan.value) }
    }

    /// Goes on from where `old` is. Whether it jumps depends on what it feeds now.
    pub fn take_over(&mut self, old: &Self) {
        *self = Self { jumps_within: self.jumps_within, ..*old };
    }

    pub fn value(&self, frame: u64) -> f32 {
        self.target + self.slope * self.left(frame) as i32 as f32
    }

    /// The value, if it has stopped moving by `frame`.
    pub fn resting(&self, frame: u64) -> Option<f32> {
        (frame >= self.arrival).then_some(self.target)
    }

    /// Glides from where it is at `now`, and arrives `frames` later.
    pub fn glide(&mut self, now: u64, target: f32, frames: u64) {
        let frames = if frames <= self.jumps_within.into() { 0 } else { frames.min(i32::MAX as u64) };
        let slope = (f64::from(self.value(now)) - f64::from(target)) / frames.max(1) as f64;
        *self = Self { target, slope: slope as f32, arrival: now + frames, length: frames as u32, ..*self };
    }

    /// The dial as it would be if it took a glide of up to `frames` as a jump.
    pub fn jumping_within(&self, frames: u32) -> Self {
        if self.length <= frames { Self::at(self.target) } else { *self }
    }

    /// Writes the values from `start` on.
    pub fn fill(&self, start: u64, values: &mut [f32]) {
        let left = self.left(start) as i32;
        for (frame, value) in (0..).zip(values) {
            *value = self.target + self.slope * (left - frame).max(0) as f32;
        }
    }

    #[inline]
    pub(super) fn run(&self, memory: &mut Memory<'_>, out: Operand, start: u64) {
        match (self.resting(start), memory.width.stride()) {
            (Some(value), _) => memory.hold(out, &[value; GROUP]),
            (None, 1) => self.fill(start, memory.overwrite(out)),
            (None, _) => {
                let rows = memory.overwrite(out).as_chunks_mut::<GROUP>().0;
                (start..).zip(rows).for_each(|(frame, row)| row.fill(self.value(frame)));
            }
        }
    }

    /// How many frames it has still to go.
    pub fn left(&self, frame: u64) -> u64 {
        self.arrival.saturating_sub(frame).min(i32::MAX as u64)
    }
}
