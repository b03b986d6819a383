//! A page cannot start `ffmpeg`.

use std::path::Path;

use crate::render::Picture;
use crate::{Error, Result};

/// A video file, which a browser cannot write.
#[derive(Debug)]
pub enum Video {}

impl Video {
    /// Always refuses.
    pub fn create(path: impl AsRef<Path>, _frame_rate: u32) -> Result<Self> {
        Err(Error::Invalid(format!("a browser cannot write the video {}", path.as_ref().display())))
    }

    /// There is none to call this on.
    pub fn with_sound(self, _rate: u32, _channels: usize) -> Result<Self> {
        match self {}
    }

    /// There is none to call this on.
    pub fn push(&mut self, _: &Picture, _: &[f32]) -> Result<()> {
        match *self {}
    }

    /// There is none to call this on.
    pub fn finish(self) -> Result<()> {
        match self {}
    }
}
