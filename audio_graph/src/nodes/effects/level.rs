//! Arithmetic on levels.

use patchlight_files::Result;

use crate::{Db, Inputs, NodeKeys};

/// Zero for what is 400 dB down, so that nothing decays into the slow subnormal numbers.
#[inline]
pub(super) fn flush(sample: f32) -> f32 {
    if sample.abs() < 1e-20 { 0.0 } else { sample }
}

/// All `dry` at a `mix` of 0, and all `wet` at 1.
#[inline]
pub(super) fn blend(dry: f32, wet: f32, mix: f32) -> f32 {
    let mix = mix.clamp(0.0, 1.0);
    dry * (1.0 - mix) + wet * mix
}

/// The greatest magnitude among the channels of an inlet at one frame.
#[inline]
pub(super) fn peak(inputs: &Inputs<'_>, inlet: usize, frame: usize) -> f32 {
    (0..inputs.channels(inlet)).map(|channel| inputs.get(inlet, channel)[frame].abs()).fold(0.0, f32::max)
}

/// What is left after one sample of something that falls to 1/e in `seconds`.
pub(super) fn retention(seconds: f32, rate: f32) -> f64 {
    (-1.0 / f64::from(seconds * rate).max(1e-3)).exp()
}

/// Counts the frames that a node has slept through, in which its gain would have gone on recovering.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Absence {
    next_frame: Option<u64>,
}

impl Absence {
    /// Call this once for each block.
    pub fn before(&mut self, inputs: &Inputs<'_>) -> f64 {
        let expected = self.next_frame.replace(inputs.start() + inputs.frames() as u64);
        expected.map_or(0.0, |expected| inputs.start().saturating_sub(expected) as f64)
    }
}

/// Refuses a negative number for a linear level: it was surely meant as decibels.
pub(super) fn refuse_decibels(settings: &mut NodeKeys<'_>, key: &'static str) -> Result<()> {
    let Some(value) = settings.get(key).filter(|value| value.is_number()) else { return Ok(()) };
    match value.number()? as f32 {
        level if level < 0.0 => {
            Err(value
                .error(format!("`{key}` is a linear level: for {level} dB write {:.4}", Db(level).gain())))
        }
        _ => Ok(()),
    }
}
