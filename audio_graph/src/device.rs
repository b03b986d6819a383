//! Output through cpal.
//!
//! A supervisor thread keeps the engine running: on a line to a device while that calls back, and
//! on a silent clock otherwise.

mod callback;
mod choice;
mod converter;
mod limiter;
mod line;
pub(crate) mod quiet;
mod settings;
mod silent_clock;
mod stage;
mod supervisor;
mod trouble;

use cpal::traits::{DeviceTrait, HostTrait};

pub use self::settings::DeviceSettings;
pub(crate) use self::supervisor::Output;
use crate::{Error, Result};

/// A sound device that can be [chosen](DeviceSettings::device).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    id: String,
    name: String,
}

impl Device {
    /// The devices that can play sound, with the default one first. One that is listed may still refuse to open.
    pub fn list() -> Result<Vec<Self>> {
        let found = quiet::apart(|| outputs().map(|all| all.into_iter().map(|output| output.0).collect()));
        found.map_err(Error::Device)
    }

    /// What stands for it from one run to the next. Save this in a game's settings.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What to show to a player. Two devices may share one.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn of(device: &cpal::Device) -> Option<Self> {
        Some(Self { id: device.id().ok()?.id().into(), name: device.description().ok()?.name().into() })
    }
}

fn outputs() -> Result<Vec<(Device, cpal::Device)>, String> {
    let host = cpal::default_host();
    let others = host.output_devices().map_err(|error| error.to_string())?;
    let mut found: Vec<(Device, cpal::Device)> = Vec::new();
    for handle in host.default_output_device().into_iter().chain(others) {
        // ALSA's `null` has no clock: it would run the engine as fast as it can go.
        let is_wanted =
            |device: &Device| device.id != "null" && found.iter().all(|known| known.0.id != device.id);
        if let Some(device) = Device::of(&handle).filter(is_wanted) {
            found.push((device, handle));
        }
    }
    Ok(found)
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
