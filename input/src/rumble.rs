use std::time::Duration;

use crate::event::bounded;

/// A shake of a pad's two motors. It replaces the one before, so [`Rumble::STOP`] ends it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rumble {
    low: f32,
    high: f32,
    duration: Duration,
}

impl Rumble {
    /// No shake.
    pub const STOP: Self = Self { low: 0.0, high: 0.0, duration: Duration::ZERO };

    /// Runs the heavy motor at `low` and the light one at `high`, each from 0 to 1.
    pub fn new(low: f32, high: f32, duration: Duration) -> Self {
        Self { low: bounded(low, 0.0, 1.0), high: bounded(high, 0.0, 1.0), duration }
    }

    /// The strength of the heavy, low-frequency motor, from 0 to 1.
    pub fn low(&self) -> f32 {
        self.low
    }

    /// The strength of the light, high-frequency motor, from 0 to 1.
    pub fn high(&self) -> f32 {
        self.high
    }

    /// How long it lasts.
    pub fn duration(&self) -> Duration {
        self.duration
    }
}
