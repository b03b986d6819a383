//! What stands for `inspector.rs` in a build without the feature `inspector`, so that the loop is the same in both.

use crate::input::{Event, Input};
use crate::interface::LayerUi;
use crate::render::FrameLayer;
use crate::{Error, Result};

/// Does nothing, since the cargo feature `inspector` is off.
#[derive(Debug)]
#[non_exhaustive]
pub struct Inspector;

impl Inspector {
    /// It never is.
    pub fn is_open(&self) -> bool {
        false
    }

    /// It stays closed.
    pub fn set_open(&mut self, _is_open: bool) {}

    /// `show` never runs.
    #[cfg(feature = "ui")]
    pub fn panel(&mut self, _title: &str, _show: impl FnOnce(&mut crate::ui::Ui)) {}

    /// The client is not looked at.
    #[cfg(feature = "net")]
    pub fn network<P: crate::net::Protocol>(&mut self, _client: &crate::net::Client<P>) {}

    pub(crate) fn new() -> Self {
        Self
    }

    pub(crate) fn take_blame(&mut self, error: Error) -> Result<()> {
        Err(error)
    }

    pub(crate) fn watch(&mut self, _: &Event) {}

    pub(crate) fn inputs(&mut self) -> impl Iterator<Item = &mut Input> {
        std::iter::empty()
    }

    pub(crate) fn ui(&mut self) -> Option<&mut LayerUi> {
        None
    }

    pub(crate) fn finish(&mut self) -> Option<FrameLayer<'_>> {
        None
    }
}
