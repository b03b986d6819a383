//! What stands for `inspector.rs` in a build without the feature `inspector`, so that the loop is the same in both.

use crate::Result;
use crate::input::Input;
use crate::interface::LayerUi;
use crate::render::FrameLayer;

pub(crate) struct Inspector;

impl Inspector {
    pub fn new() -> Result<Self> {
        Ok(Self)
    }

    pub fn inputs(&mut self) -> impl Iterator<Item = &mut Input> {
        std::iter::empty()
    }

    pub fn ui(&mut self) -> Option<&mut LayerUi> {
        None
    }

    pub fn finish(&mut self) -> Result<Option<FrameLayer<'_>>> {
        Ok(None)
    }
}
