//! What stands for `interface.rs` in a build without the feature `ui`, so that the loop is the same in both.

use crate::input::{Event, Input};
use crate::render::{Fonts, Frame};
use crate::{Result, Window};

pub(crate) struct LayerUi;

impl LayerUi {
    pub fn new(_: &mut Frame, _: &Fonts, _: &Window) -> Self {
        Self
    }

    pub fn input(&mut self) -> Option<&mut Input> {
        None
    }

    pub fn anticipate(&mut self, _: &Event) {}

    pub fn react(&mut self) {}

    pub fn open(&mut self, _: &Window, _delta: f32) {}

    pub fn finish(&mut self, _layer: &str, _is_paused: bool, _: &mut Frame) -> Result<()> {
        Ok(())
    }

    pub fn raise(&self, _: &mut Frame) {}
}
