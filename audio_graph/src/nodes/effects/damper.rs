use std::f64::consts::PI;

use super::level::flush;

/// The one-pole low-pass filter that takes the highs out of a string or a room, a little on each round.
///
/// It divides the power at a frequency by `1 + strength * bend(angle)`. Angles are in radians a sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct Damper {
    pole: f32,
}

impl Damper {
    pub fn new(strength: f64) -> Self {
        Self { pole: (2.0 * strength / (2.0 * strength + 1.0 + (4.0 * strength + 1.0).sqrt())) as f32 }
    }

    /// Near enough the square of a small angle. It keeps growing past half the rate, where a damper then fades out.
    pub fn bend(angle: f64) -> f64 {
        (2.0 * (0.5 * angle.min(PI)).sin() * (angle / PI).max(1.0)).powi(2)
    }

    /// By how many samples a sine is held up.
    pub fn delay(self, angle: f64) -> f64 {
        let pole = f64::from(self.pole);
        (pole * angle.sin()).atan2(1.0 - pole * angle.cos()) / angle
    }

    #[inline]
    pub fn tick(self, input: f32, state: &mut f32) -> f32 {
        *state = flush(input + self.pole * (*state - input));
        *state
    }
}
