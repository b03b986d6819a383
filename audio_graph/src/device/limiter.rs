//! Keeps a device's samples within full scale.

/// How long the gain stays down after a peak, in seconds: more than a cycle of the lowest note.
const HOLD: f32 = 0.05;

/// The time in which the gain then recovers by a factor of e.
const RELEASE: f32 = 0.1;

/// Louder samples are clipped, so that one spike cannot mute the sound for long.
const LOUDEST: f32 = 1000.0;

/// Turns all channels down together, at once and with no delay. It changes no sound that stays within full scale.
pub(crate) struct Limiter {
    /// What the samples are divided by: at least 1.
    level: f32,
    held: u32,
    hold: u32,
    release: f32,
}

impl Limiter {
    pub fn new(rate: u32) -> Self {
        let rate = rate as f32;
        Self { level: 1.0, held: 0, hold: (HOLD * rate) as u32, release: (-1.0 / (RELEASE * rate)).exp() }
    }

    pub fn limit(&mut self, frame: &mut [f32]) {
        tame(frame);
        let peak = frame.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        if peak > (0.99 * self.level).max(1.0) {
            self.held = self.hold;
        } else if self.held > 0 {
            self.held -= 1;
        } else {
            self.level *= self.release;
        }
        self.level = self.level.max(peak).max(1.0);
        frame.iter_mut().for_each(|sample| *sample /= self.level);
    }
}

/// Leaves only numbers that are safe to filter.
pub(crate) fn tame(samples: &mut [f32]) {
    for sample in samples {
        *sample = if sample.is_finite() { sample.clamp(-LOUDEST, LOUDEST) } else { 0.0 };
    }
}
