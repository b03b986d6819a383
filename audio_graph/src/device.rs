//! Sound devices, as a game sees them on any platform.

pub(crate) mod limiter;
mod settings;

pub use self::settings::DeviceSettings;
use crate::{Error, Result, platform};

/// A sound device that can be [chosen](DeviceSettings::device).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    pub(crate) id: String,
    pub(crate) name: String,
}

impl Device {
    /// The devices that can play sound, with the default one first. One that is listed may still refuse to open.
    pub fn list() -> Result<Vec<Self>> {
        platform::devices().map_err(Error::Device)
    }

    /// What stands for it from one run to the next. Save this in a game's settings.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What to show to a player. Two devices may share one.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// The device that is playing, and how it was opened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Connection {
    /// Which device it is.
    pub device: Device,
    /// Its samples a second. If that is not the engine's rate, the sound is resampled.
    pub rate: u32,
    /// Samples in each frame.
    pub channels: usize,
    /// The type of its samples, such as `f32` or `i16`.
    pub format: String,
}
