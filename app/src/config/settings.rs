use std::path::PathBuf;
use std::time::Duration;

use crate::logs::LogLevel;

/// How the window opens.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowSettings {
    /// The width and height in logical pixels, each from 1 to 16,384. By default 1280 by 720.
    pub size: [u32; 2],
    /// Whether it covers the display. By default not.
    pub fullscreen: bool,
    /// Whether frames wait for the display. By default they do.
    pub vsync: bool,
    /// The most frames a second, up to 10,000. By default none, which the file writes as 0.
    pub frame_cap: Option<u32>,
    /// Whether the player can resize it. By default they can.
    pub resizable: bool,
    /// Whether it uses every pixel of a dense display. By default it does.
    pub high_dpi: bool,
}

/// How the loop keeps time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoopSettings {
    /// Ticks a second, from 1 to 10,000. By default 60.
    pub tick_rate: u32,
    /// The most that one frame moves the clock: `catch_up_ms`, from 1 to 60,000. By default 250 ms.
    pub catch_up: Duration,
}

/// Where and how sound plays.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AudioSettings {
    /// A device's id or name. By default the system's choice, which the file writes as `""`.
    pub device: Option<String>,
    /// Samples a second, from 4,000 to 768,000. By default the device's own, which the file writes as 0.
    pub rate: Option<u32>,
    /// Frames in a callback, from 16 to 65,536. By default 512.
    pub callback_frames: u32,
    /// The gain of all sound, from 0 to 1. By default 1.
    pub volume: f32,
}

/// What is logged, and where: see [`Logs`](crate::Logs).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LogSettings {
    /// How much the game and Patchlight say.
    pub level: LogLevel,
    /// Levels for single crates or modules, as in `wgpu_core=debug,orbit::ai=trace`.
    pub filter: String,
    /// A file to log to as well, relative to the config. By default none, which the file writes as `""`.
    pub file: Option<PathBuf>,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self {
            size: [1280, 720],
            fullscreen: false,
            vsync: true,
            frame_cap: None,
            resizable: true,
            high_dpi: true,
        }
    }
}

impl Default for LoopSettings {
    fn default() -> Self {
        Self { tick_rate: 60, catch_up: Duration::from_millis(250) }
    }
}

impl Default for AudioSettings {
    fn default() -> Self {
        Self { device: None, rate: None, callback_frames: 512, volume: 1.0 }
    }
}
