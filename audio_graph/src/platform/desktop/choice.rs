//! Which device to open, and in which of the ways that it offers.

use std::cmp::Reverse;

use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{BufferSize, SampleFormat, StreamConfig, SupportedBufferSize, SupportedStreamConfigRange};
use patchlight_files::suggestion;

use super::{Device, DeviceSettings, outputs};

pub(super) fn device(settings: &DeviceSettings) -> Result<(Device, cpal::Device), String> {
    let Some(wanted) = &settings.device else {
        let handle = cpal::default_host().default_output_device();
        return handle.and_then(|handle| Some((Device::of(&handle)?, handle))).ok_or("there is none".into());
    };
    let mut all = outputs()?;
    let by_id = all.iter().position(|output| output.0.id == *wanted);
    match by_id.or_else(|| all.iter().position(|output| output.0.name.eq_ignore_ascii_case(wanted))) {
        Some(index) => Ok(all.swap_remove(index)),
        None => {
            let hint = suggestion(wanted, all.iter().map(|output| &output.0.id));
            Err(format!("none is named `{wanted}`{hint}"))
        }
    }
}

/// The channels count first, then the engine's `rate` if it has one yet, and then the finest samples.
pub(super) fn config(
    device: &cpal::Device,
    settings: &DeviceSettings,
    rate: Option<u32>,
) -> Result<(StreamConfig, SampleFormat), cpal::Error> {
    let usual = device.default_output_config()?;
    let channels = settings.channels.unwrap_or(usual.channels().into());
    let rate = rate.unwrap_or(usual.sample_rate());
    let merit = |offer: &SupportedStreamConfigRange| {
        let format = offer.sample_format();
        (
            Reverse(usize::from(offer.channels()).abs_diff(channels)),
            offer.contains_rate(rate),
            offer.contains_rate(usual.sample_rate()),
            format == SampleFormat::F32,
            format.bits_per_sample(),
        )
    };
    let offers = device.supported_output_configs().into_iter().flatten();
    let best = offers.filter(|offer| !offer.sample_format().is_dsd()).max_by_key(merit).map(|offer| {
        let rate = [rate, usual.sample_rate()].into_iter().find(|&rate| offer.contains_rate(rate));
        offer.with_sample_rate(rate.unwrap_or(offer.max_sample_rate()))
    });
    let best = best.unwrap_or(usual);
    let mut config = best.config();
    if let SupportedBufferSize::Range { min, max } = *best.buffer_size() {
        config.buffer_size = BufferSize::Fixed(settings.callback_frames.max(min).min(max));
    }
    Ok((config, best.sample_format()))
}
