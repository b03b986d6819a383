//! Which device to open, and in which of the ways that it offers.

use std::cmp::Reverse;

use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{
    BufferSize, SampleFormat, StreamConfig, SupportedBufferSize, SupportedStreamConfig,
    SupportedStreamConfigRange,
};
use patchlight_files::suggestion;

use super::host::{QUIRKS, Quirks, host};
use super::{Device, DeviceSettings, outputs};

pub(super) fn device(settings: &DeviceSettings) -> Result<(Device, cpal::Device), String> {
    let Some(wanted) = &settings.device else {
        let handle = host().default_output_device();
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

/// `rate` is the engine's, if it has one yet.
pub(super) fn config(
    device: &cpal::Device,
    settings: &DeviceSettings,
    rate: Option<u32>,
) -> Result<(StreamConfig, SampleFormat), cpal::Error> {
    let usual = device.default_output_config()?;
    let offers = device.supported_output_configs().into_iter().flatten();
    Ok(best_config(usual, offers, settings, rate, QUIRKS))
}

/// The channels count first, then the rate, and then the finest samples.
fn best_config(
    usual: SupportedStreamConfig,
    offers: impl Iterator<Item = SupportedStreamConfigRange>,
    settings: &DeviceSettings,
    rate: Option<u32>,
    quirks: Quirks,
) -> (StreamConfig, SampleFormat) {
    let channels = settings.channels.unwrap_or(usual.channels().into());
    let rate = rate.filter(|_| !quirks.retunes_card).unwrap_or(usual.sample_rate());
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
    let offers = offers.filter(|offer| !quirks.retunes_card || offer.contains_rate(rate));
    let best = offers.filter(|offer| !offer.sample_format().is_dsd()).max_by_key(merit).map(|offer| {
        let rate = [rate, usual.sample_rate()].into_iter().find(|&rate| offer.contains_rate(rate));
        offer.with_sample_rate(rate.unwrap_or(offer.max_sample_rate()))
    });
    let best = best.unwrap_or(usual);
    let mut config = best.config();
    if let SupportedBufferSize::Range { min, max } = *best.buffer_size() {
        let max = if quirks.takes_longer_buffers && min == max { u32::MAX } else { max };
        config.buffer_size = BufferSize::Fixed(settings.callback_frames.max(min).min(max));
    }
    (config, best.sample_format())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NONE: Quirks = Quirks { retunes_card: false, takes_longer_buffers: false, hides_underruns: false };

    /// What is asked of a card that runs at 44.1 kHz and can do more, and offers only callbacks of 441 frames.
    fn asked(settings: &DeviceSettings, quirks: Quirks) -> StreamConfig {
        let frames = SupportedBufferSize::Range { min: 441, max: 441 };
        let offer = |rate| SupportedStreamConfigRange::new(2, rate, rate, frames, SampleFormat::F32);
        let usual = offer(44_100).with_max_sample_rate();
        best_config(usual, [44_100, 48_000, 96_000].map(offer).into_iter(), settings, Some(48_000), quirks).0
    }

    #[test]
    fn a_card_that_other_programs_share_keeps_its_rate() {
        let rate = |retunes_card| asked(&DeviceSettings::new(), Quirks { retunes_card, ..NONE }).sample_rate;
        assert_eq!([rate(false), rate(true)], [48_000, 44_100]);
    }

    #[test]
    fn a_longer_buffer_than_is_offered_is_asked_for_only_where_that_works() {
        let size = |frames, takes_longer_buffers| {
            asked(&DeviceSettings::new().callback_frames(frames), Quirks { takes_longer_buffers, ..NONE })
                .buffer_size
        };
        assert_eq!(
            [size(4096, false), size(4096, true), size(64, true)],
            [441, 4096, 441].map(BufferSize::Fixed)
        );
    }
}
