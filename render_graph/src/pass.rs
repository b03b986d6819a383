//! What a renderable is given in order to do its work on the GPU.

mod overlay;
mod prepare;
mod recording;
mod setup;
mod stores;

use std::any::Any;

pub(crate) use self::overlay::{MOST_LAYERS, Overlay};
pub use self::prepare::Prepare;
pub(crate) use self::prepare::{Moment, Pointer};
pub use self::recording::Recording;
pub use self::setup::{Binding, Bindings, Setup};
pub(crate) use self::stores::{Store, Stores};

/// How a renderable makes its targets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Work {
    /// In a render pass, whose attachments are its pictures.
    Draws,
    /// Through the encoder. Its pictures are storage textures.
    Records,
}

/// The GPU's side of a renderable, for one plan at one size.
///
/// It holds all that it needs to make its targets again, alike, whenever it is asked: a pass whose target has been
/// reused runs with no change, and a frame is replayed for a readback.
pub(crate) trait Pass: Any {
    /// What its first colour target starts as, unless it goes onto another.
    fn clear(&self) -> crate::Color {
        crate::Color::TRANSPARENT
    }

    /// The scissor and the viewport start at the whole target. All else may be left over from another renderable.
    fn draw(&self, _pass: &mut wgpu::RenderPass<'_>, _cx: &Recording<'_>) {}

    /// What [`Overlay::blend_of`] makes of the blends that it now draws with, if those are known.
    fn overlay_blend(&self) -> Option<crate::Blend> {
        None
    }

    /// What lies under all that it draws, if it goes onto no target. Only an [`Overlay`] draws that.
    fn base(&self) -> Option<&dyn Pass> {
        None
    }

    /// Draws a mip level after the first, if it does not leave those to be averaged.
    fn draw_level(&self, _level: usize, _pass: &mut wgpu::RenderPass<'_>, _cx: &Recording<'_>) {}

    fn record(&self, _encoder: &mut wgpu::CommandEncoder, _cx: &Recording<'_>) {}

    /// Whether it may go on into a new plan that changes neither its renderable nor its textures and buffers.
    fn outlives_plan(&self) -> bool {
        true
    }

    /// For a renderable that keeps its own picture.
    fn picture(&self) -> Option<&crate::gpu::Target> {
        None
    }
}

impl Pass for () {}
