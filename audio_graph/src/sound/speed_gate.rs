//! Silences a sound that stands still. It would otherwise hold its last sample, as a constant offset.

use std::ops::Range;

use super::DECLICK;
use crate::machine::Samples;

/// Below this speed, even 20 kHz comes out under 20 Hz, so all that is left is a slowly moving offset.
const STANDSTILL: f32 = 1e-3;

pub(crate) struct SpeedGate {
    /// The length of a fade, in frames.
    fade: u32,
    /// From 0 at a standstill to `fade`. It is unknown before the first frame, which does not fade.
    level: Option<u32>,
}

impl SpeedGate {
    pub fn new(rate: u32) -> Self {
        Self { fade: (DECLICK * rate as f32).ceil() as u32, level: None }
    }

    pub fn reset(&mut self) {
        self.level = None;
    }

    /// Fades these frames of each channel. The channels lie one after another, `stride` apart.
    pub fn apply(&mut self, out: &mut [f32], stride: usize, frames: Range<usize>, speed: Samples<'_>) {
        let keeps_moving = match speed {
            Samples::Steady(speed) => speed >= STANDSTILL,
            Samples::Moving(speeds) => {
                speeds[frames.clone()].iter().fold(true, |all, &speed| all & (speed >= STANDSTILL))
            }
        };
        if keeps_moving && !frames.is_empty() && self.level.is_none_or(|level| level == self.fade) {
            self.level = Some(self.fade);
            return;
        }
        for frame in frames {
            let level = match (self.level, speed.get(frame) >= STANDSTILL) {
                (None, true) => self.fade,
                (None, false) => 0,
                (Some(level), true) => self.fade.min(level + 1),
                (Some(level), false) => level.saturating_sub(1),
            };
            self.level = Some(level);
            let gain = level as f32 / self.fade as f32;
            for sample in out[frame..].iter_mut().step_by(stride) {
                *sample *= gain;
            }
        }
    }
}
