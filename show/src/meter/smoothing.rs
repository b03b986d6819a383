//! How quickly a meter follows the sound.

use patchlight_render::{LiveNode, Result};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Smoothing {
    pub attack: f32,
    pub release: f32,
}

impl Smoothing {
    pub fn check(self, node: &LiveNode) -> Result<()> {
        match [self.attack, self.release].into_iter().find(|time| !(0.0..f32::INFINITY).contains(time)) {
            Some(time) => {
                Err(node.error(format!("`attack` and `release` are seconds from 0 up, not {time}")))
            }
            None => Ok(()),
        }
    }

    /// Moves a reading towards what has just been measured, over `delta` seconds.
    pub fn follow(self, reading: &mut f32, measured: f32, delta: f32) {
        let time = if measured > *reading { self.attack } else { self.release };
        let gap = (*reading - measured) * if time > 0.0 { (-delta / time).exp() } else { 0.0 };
        // It has to come to rest, or its readers would never be skipped again.
        *reading = if gap.abs() > 1e-5 { measured + gap } else { measured };
    }
}

/// The builder methods of a meter with a field `smoothing`.
macro_rules! smoothing_settings {
    () => {
        /// The seconds in which it covers 63% of a rise. The default is 0: at once.
        #[must_use]
        pub fn attack(mut self, seconds: f32) -> Self {
            self.smoothing.attack = seconds;
            self
        }

        /// The same for a fall.
        #[must_use]
        pub fn release(mut self, seconds: f32) -> Self {
            self.smoothing.release = seconds;
            self
        }

        /// Changes its [attack](Self::attack) and its [release](Self::release), with no new plan.
        pub fn set_smoothing(&mut self, attack: f32, release: f32) {
            self.smoothing = Smoothing { attack, release };
        }
    };
}

pub(super) use smoothing_settings;
