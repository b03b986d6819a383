//! Output through cpal.
//!
//! A supervisor thread keeps the engine running: on a line to a device while that calls back, and
//! on a silent clock otherwise.

mod callback;
mod choice;
mod converter;
mod host;
mod line;
mod priority;
pub(crate) mod quiet;
mod silent_clock;
mod stage;
mod supervisor;
mod trouble;
mod underruns;

use cpal::traits::{DeviceTrait, HostTrait};

pub(crate) use self::supervisor::Output;
use crate::{Connection, Device, DeviceSettings};

pub(crate) const HAS_THREADS: bool = true;

pub(crate) fn devices() -> Result<Vec<Device>, String> {
    quiet::apart(|| outputs().map(|all| all.into_iter().map(|output| output.0).collect()))
}

impl Device {
    fn of(device: &cpal::Device) -> Option<Self> {
        Some(Self { id: device.id().ok()?.id().into(), name: device.description().ok()?.name().into() })
    }
}

fn outputs() -> Result<Vec<(Device, cpal::Device)>, String> {
    let host = host::host();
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
