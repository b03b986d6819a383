//! The game's sound: a mixer on a device or on the game's clock, and a nest in it for each layer.

use std::path::Path;
use std::time::Duration;

use crate::audio::{self, Audio, Device, DeviceSettings, Engine, Nest, Patch};
use crate::render::Frame;
use crate::show::Soundtrack;
use crate::{Config, Error, LayerSettings, Result};

/// The sample rate of a run with no device.
const RATE: u32 = 48_000;
const CHANNELS: usize = 2;

/// The rate and the channels of such a run.
pub(crate) const TAPE_FORMAT: Option<(u32, usize)> = Some((RATE, CHANNELS));

/// What plays from the start.
pub(crate) type MixerPatch = Patch;

/// Tells whether a sound device can be opened, and if not, why. A game runs without one all the same.
pub fn check_sound() -> Result<()> {
    Audio::start(Patch::new())?.device()?;
    Ok(())
}

pub(crate) struct Mixer {
    pub audio: Audio,
    /// With no device, it still has to run, or commands would pile up and taps would stand still.
    engine: Option<Engine>,
    /// All that the engine has made, or only the latest if that is not wanted.
    pub tape: Vec<f32>,
    keeps_tape: bool,
    volume: f32,
}

impl Mixer {
    /// Plays on a device, whenever there is one.
    pub fn open(patch: Patch, config: &Config) -> Result<Self> {
        let wanted = &config.audio;
        let settings = DeviceSettings::new().callback_frames(wanted.callback_frames);
        let is_there = |name: &&String| {
            let found =
                Device::list().is_ok_and(|all| all.iter().any(|it| it.id() == *name || it.name() == *name));
            if !found {
                crate::logs::warn!("there is no sound device `{name}`; using the default one");
            }
            found
        };
        let settings = wanted.device.iter().filter(is_there).fold(settings, DeviceSettings::device);
        let settings = wanted.rate.into_iter().fold(settings, DeviceSettings::rate);
        let audio = Audio::start_with(patch, &settings)?;
        if let Err(why) = audio.device() {
            crate::logs::warn!("playing in silence: {why}");
        }
        Ok(Self { audio, engine: None, tape: Vec::new(), keeps_tape: false, volume: 1.0 })
    }

    pub fn detached(patch: Patch, keeps_tape: bool) -> Result<Self> {
        let (audio, mut engine) = Audio::detached(patch, RATE)?;
        engine.set_channels(CHANNELS);
        Ok(Self { audio, engine: Some(engine), tape: Vec::new(), keeps_tape, volume: 1.0 })
    }

    /// Runs a detached engine until it has made `elapsed` of sound.
    pub fn keep_up(&mut self, elapsed: Duration) {
        let Some(engine) = &mut self.engine else { return };
        let due = (elapsed.as_secs_f64() * f64::from(RATE)).round() as u64;
        let start = if self.keeps_tape { self.tape.len() } else { 0 };
        self.tape.resize(start + due.saturating_sub(engine.frame()) as usize * CHANNELS, 0.0);
        // An empty pull would take in commands, and so let the frame rate decide how they are grouped.
        if self.tape.len() > start {
            engine.fill(&mut self.tape[start..]);
        }
    }

    pub fn follow(&mut self, config: &Config) -> Result<()> {
        if std::mem::replace(&mut self.volume, config.audio.volume) != config.audio.volume {
            self.audio.set_master_volume(self.volume)?;
        }
        self.audio.take_faults().iter().for_each(|fault| crate::logs::warn!("in the mixer: {fault}"));
        Ok(())
    }

    pub fn save_wav(&self, path: &Path) -> Result<()> {
        Ok(audio::save_wav(path, &self.tape, CHANNELS, RATE)?)
    }

    pub fn add_layer(&self) -> Result<LayerSound> {
        let (audio, nest) = self.audio.nest(Patch::new())?;
        Ok(LayerSound {
            soundtrack: Soundtrack::new(&audio),
            audio,
            nest,
            is_paused: false,
            speed: 1.0,
            volume: 1.0,
            bus: None,
        })
    }
}

/// A layer's sound, and what its nest was last told.
pub(crate) struct LayerSound {
    pub audio: Audio,
    /// That of its frame, which is nested in its own.
    pub soundtrack: Soundtrack,
    nest: Nest,
    is_paused: bool,
    speed: f32,
    volume: f32,
    bus: Option<String>,
}

impl LayerSound {
    pub fn follow(&mut self, settings: &LayerSettings) -> Result<()> {
        let blame = |error| Error::Invalid(format!("the sound of the layer `{}`: {error}", settings.name()));
        self.tell(settings).map_err(blame)
    }

    /// Logs the faults that the layer has not asked for, so that a node does not fall silent unexplained.
    pub fn report_faults(&mut self, layer: &str) {
        for fault in self.soundtrack.audio().into_iter().chain([&mut self.audio]).flat_map(Audio::take_faults)
        {
            crate::logs::warn!("in the layer `{layer}`: {fault}");
        }
    }

    pub fn follow_frame(&mut self, frame: &mut Frame) -> Result<()> {
        match self.soundtrack.follow(frame) {
            // As with a broken shader, a wrong save must not end the game.
            Err(error) if self.soundtrack.audio().is_some() && !frame.files().list().is_empty() => {
                crate::logs::error!("{error}\n  the frame's last good sound plays on");
                Ok(())
            }
            outcome => Ok(outcome?),
        }
    }

    pub fn fade_out(self, time: Duration) -> Result<()> {
        self.soundtrack.play_on()?;
        Ok(self.nest.fade_out(time).map(drop)?)
    }

    fn tell(&mut self, settings: &LayerSettings) -> audio::Result<()> {
        let speed = settings.time_scale();
        let is_paused = settings.is_paused() || speed == 0.0;
        if is_paused != self.is_paused {
            self.nest.set_paused(is_paused)?;
        }
        if speed != self.speed && speed != 0.0 {
            self.nest.set_speed(speed)?;
            self.speed = speed;
        }
        if settings.volume != self.volume {
            self.nest.set_gain(settings.volume)?;
        }
        if settings.bus != self.bus {
            settings.bus().map_or_else(|| self.nest.unset_bus(), |bus| self.nest.set_bus(bus))?;
            self.bus.clone_from(&settings.bus);
        }
        (self.is_paused, self.volume) = (is_paused, settings.volume);
        Ok(())
    }
}
