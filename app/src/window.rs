//! The window, as layers see it. Only the modules under this one know SDL.

mod desktop;
mod events;

pub(crate) use self::desktop::Desktop;
pub use self::desktop::check_display;
use crate::Result;
use crate::render::Renderer;
use crate::render::glam::{UVec2, Vec2};

/// The window that the game is in, as of this frame.
#[derive(Debug)]
pub struct Window {
    pixels: UVec2,
    scale_factor: f32,
    minimized: bool,
}

impl Window {
    /// What stands for a window in a headless run.
    pub(crate) fn unseen(pixels: UVec2) -> Self {
        Self { pixels, scale_factor: 1.0, minimized: false }
    }

    /// The size in logical pixels, which is what a canvas spans.
    pub fn size(&self) -> Vec2 {
        self.pixels.as_vec2() / self.scale_factor
    }

    /// How many of the screen's pixels make a logical one.
    pub fn scale_factor(&self) -> f32 {
        self.scale_factor
    }

    /// Whether the window is minimised. The game runs on then, and the GPU draws nothing.
    pub fn is_minimized(&self) -> bool {
        self.minimized
    }

    pub(crate) fn fit(&self, renderer: &mut Renderer) -> Result<()> {
        let pixels = if self.minimized { UVec2::ZERO } else { self.pixels };
        renderer.set_scale_factor(self.scale_factor);
        Ok(renderer.resize(pixels.x, pixels.y)?)
    }
}
