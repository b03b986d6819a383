//! The game's sound: on a device, or pulled along by the game's clock.

use std::time::Duration;

use crate::Result;
use crate::audio::{Audio, Engine, Patch};

/// The sample rate of a headless run.
pub(crate) const RATE: u32 = 48_000;
pub(crate) const CHANNELS: usize = 2;

/// Tells whether a sound device can be opened, and if not, why. A game runs without one all the same.
pub fn check_sound() -> Result<()> {
    Audio::start(Patch::new())?.device()?;
    Ok(())
}

pub(crate) struct Sound {
    pub audio: Audio,
    /// In a headless run, it still has to run, or commands would pile up and taps would stand still.
    engine: Option<Engine>,
    latest: Vec<f32>,
}

impl Sound {
    /// Plays on the default device, whenever there is one.
    pub fn open(patch: Patch) -> Result<Self> {
        Ok(Self { audio: Audio::start(patch)?, engine: None, latest: Vec::new() })
    }

    pub fn detached(patch: Patch) -> Result<Self> {
        let (audio, mut engine) = Audio::detached(patch, RATE)?;
        engine.set_channels(CHANNELS);
        Ok(Self { audio, engine: Some(engine), latest: Vec::new() })
    }

    /// Runs a detached engine until it has made `elapsed` of sound.
    pub fn keep_up(&mut self, elapsed: Duration) {
        let Some(engine) = &mut self.engine else { return };
        let due = (elapsed.as_secs_f64() * f64::from(RATE)).round() as u64;
        self.latest.resize(due.saturating_sub(engine.frame()) as usize * CHANNELS, 0.0);
        engine.fill(&mut self.latest);
    }

    /// Prints the faults that no layer has asked for, so that a node does not fall silent unexplained.
    pub fn report_faults(&mut self) {
        self.audio.faults().iter().for_each(|fault| eprintln!("warning: {fault}"));
    }

    /// What the last [`Sound::keep_up`] made.
    pub fn latest(&self) -> &[f32] {
        &self.latest
    }
}
