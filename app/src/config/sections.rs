//! The keys of the file: what each may hold, and how each is written.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::{AudioSettings, LogSettings, LoopSettings, WindowSettings};
use crate::files::{Result, Value};
use crate::logs::{self, LogLevel};

/// All the settings but the game's own.
#[derive(Clone, Debug, Default)]
pub(super) struct Sections {
    pub window: WindowSettings,
    pub timing: LoopSettings,
    pub audio: AudioSettings,
    pub log: LogSettings,
}

impl Sections {
    /// Takes one key of the file. Returns whether it is known.
    pub fn set(&mut self, section: &str, key: &str, value: &Value) -> Result<bool> {
        let Self { window, timing, audio, log } = self;
        match (section, key) {
            ("window", "size") => window.size = size(value)?,
            ("window", "fullscreen") => window.fullscreen = value.flag()?,
            ("window", "vsync") => window.vsync = value.flag()?,
            ("window", "frame_cap") => window.frame_cap = whole_or_none(value, 1..=10_000)?,
            ("window", "resizable") => window.resizable = value.flag()?,
            ("window", "high_dpi") => window.high_dpi = value.flag()?,
            ("loop", "tick_rate") => timing.tick_rate = whole(value, 1..=10_000)?,
            ("loop", "catch_up_ms") => {
                timing.catch_up = Duration::from_millis(whole(value, 1..=60_000)?.into())
            }
            ("audio", "device") => {
                audio.device = Some(value.text()?.to_owned()).filter(|name| !name.is_empty())
            }
            ("audio", "rate") => audio.rate = whole_or_none(value, 4_000..=768_000)?,
            ("audio", "callback_frames") => audio.callback_frames = whole(value, 16..=65_536)?,
            ("audio", "volume") => match value.number()? {
                volume @ 0.0..=1.0 => audio.volume = volume as f32,
                volume => return Err(value.error(format!("expected a number from 0 to 1, found {volume}"))),
            },
            ("log", "level") => log.level = value.choice(&LogLevel::NAMES)?,
            ("log", "filter") => {
                logs::parse_filter(value.text()?).map_err(|message| value.error(message))?;
                log.filter = value.text()?.into();
            }
            ("log", "file") => match value.text()? {
                "" => log.file = None,
                written => log.file = value.path().map(|_| Some(written.into()))?,
            },
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Every key, as the file would have it.
    pub fn to_table(&self) -> toml::Table {
        let Self { window, timing, audio, log } = self.clone();
        let (size, frame_cap) = (window.size.to_vec(), window.frame_cap.unwrap_or(0));
        let catch_up = i64::try_from(timing.catch_up.as_millis()).unwrap_or(i64::MAX);
        // By way of text, so that 0.1 is not written as 0.10000000149.
        let volume: f64 = audio.volume.to_string().parse().unwrap_or(f64::NAN);
        let file = log.file.unwrap_or_default().to_string_lossy().into_owned();
        toml::toml! {
            [window]
            size = size
            fullscreen = (window.fullscreen)
            vsync = (window.vsync)
            frame_cap = frame_cap
            resizable = (window.resizable)
            high_dpi = (window.high_dpi)

            [loop]
            tick_rate = (timing.tick_rate)
            catch_up_ms = catch_up

            [audio]
            device = (audio.device.unwrap_or_default())
            rate = (audio.rate.unwrap_or(0))
            callback_frames = (audio.callback_frames)
            volume = volume

            [log]
            level = (log.level.name())
            filter = (log.filter)
            file = file
        }
    }
}

fn whole(value: &Value, range: RangeInclusive<i64>) -> Result<u32> {
    Ok(value.whole(range)? as u32)
}

fn whole_or_none(value: &Value, range: RangeInclusive<i64>) -> Result<Option<u32>> {
    if value.number()? == 0.0 { Ok(None) } else { whole(value, range).map(Some) }
}

fn size(value: &Value) -> Result<[u32; 2]> {
    match value.items() {
        [width, height] => Ok([whole(width, 1..=16_384)?, whole(height, 1..=16_384)?]),
        _ => Err(value.error("expected a width and a height, as in `[1280, 720]`")),
    }
}
