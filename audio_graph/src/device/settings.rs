use std::ops::RangeInclusive;

use crate::{Error, RATES, Result};

/// What to ask of a sound device. A device that cannot do it gets the nearest that it can.
///
/// ```no_run
/// # use patchlight_audio::*;
/// let settings = DeviceSettings::new().device(Device::list()?[0].id()).rate(48_000).callback_frames(256);
/// let audio = Audio::start_with(Patch::new(), &settings)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct DeviceSettings {
    pub(crate) device: Option<String>,
    pub(crate) rate: Option<u32>,
    pub(crate) channels: Option<usize>,
    pub(crate) callback_frames: u32,
}

impl DeviceSettings {
    /// The default device, with its own rate and channels.
    pub fn new() -> Self {
        Self { device: None, rate: None, channels: None, callback_frames: 512 }
    }

    /// Chooses a [`Device`](crate::Device) by its id or its name. While it is missing, there is silence.
    pub fn device(self, id_or_name: impl Into<String>) -> Self {
        Self { device: Some(id_or_name.into()), ..self }
    }

    /// Sets the engine's rate, within [`RATES`]. Otherwise it is the device's, or 48 kHz if there is none at the start.
    pub fn rate(self, rate: u32) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// Asks for 1 to 64 channels. The patch's output is mixed up or down to them.
    pub fn channels(self, channels: usize) -> Self {
        Self { channels: Some(channels), ..self }
    }

    /// Asks for callbacks of 16 to 65,536 frames, in place of 512. Fewer are heard sooner, and underrun more easily.
    pub fn callback_frames(self, callback_frames: u32) -> Self {
        Self { callback_frames, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let within = |what: &str, number: Option<u64>, range: RangeInclusive<u32>| match number {
            Some(number) if !u32::try_from(number).is_ok_and(|number| range.contains(&number)) => Err(
                Error::Invalid(format!("{what} is from {} to {}, not {number}", range.start(), range.end())),
            ),
            _ => Ok(()),
        };
        within("a sample rate", self.rate.map(u64::from), RATES)?;
        within("a device's number of channels", self.channels.map(|channels| channels as u64), 1..=64)?;
        within("a callback's number of frames", Some(self.callback_frames.into()), 16..=65_536)
    }
}

impl Default for DeviceSettings {
    fn default() -> Self {
        Self::new()
    }
}
