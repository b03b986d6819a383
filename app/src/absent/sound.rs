//! What stands for `sound.rs` in a build without the feature `audio`, so that the loop is the same in both.

use std::path::Path;
use std::time::Duration;

use crate::render::Frame;
use crate::{Config, Error, LayerSettings, Result};

#[derive(Default)]
pub(crate) struct MixerPatch(());

pub(crate) const TAPE_FORMAT: Option<(u32, usize)> = None;

#[derive(Default)]
pub(crate) struct Mixer {
    pub tape: Vec<f32>,
}

pub(crate) struct LayerSound;

impl Mixer {
    pub fn open(_: MixerPatch, _: &Config) -> Result<Self> {
        Ok(Self::default())
    }

    pub fn detached(_: MixerPatch, _keeps_tape: bool) -> Result<Self> {
        Ok(Self::default())
    }

    pub fn keep_up(&mut self, _: Duration) {}

    pub fn follow(&mut self, _: &Config) -> Result<()> {
        Ok(())
    }

    pub fn save_wav(&self, path: &Path) -> Result<()> {
        Err(Error::Invalid(format!("cannot write {}: the game was built without `audio`", path.display())))
    }

    pub fn add_layer(&self) -> Result<LayerSound> {
        Ok(LayerSound)
    }
}

impl LayerSound {
    pub fn follow(&mut self, _: &LayerSettings) -> Result<()> {
        Ok(())
    }

    pub fn report_faults(&mut self, _layer: &str) {}

    pub fn follow_frame(&mut self, _: &mut Frame) -> Result<()> {
        Ok(())
    }

    pub fn fade_out(self, _: Duration) -> Result<()> {
        Ok(())
    }
}
