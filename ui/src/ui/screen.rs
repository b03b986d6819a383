//! How a UI lies in its window, or in a target of its own.

use patchlight_render::glam::{UVec2, Vec2};

use super::Ui;
use crate::layout::Screen;
use crate::sizing::length;

pub(super) struct Framing {
    window: Vec2,
    scale_factor: f32,
    zoom: f32,
    pub fixed_size: Option<UVec2>,
    map: Option<Box<dyn Fn(Vec2) -> Option<Vec2>>>,
}

impl Ui {
    /// The size of its screen, in its own logical pixels.
    pub fn size(&self) -> Vec2 {
        self.framing.screen().size
    }

    /// Where the pointer is on it, also while an element is being dragged.
    pub fn pointer(&self) -> Option<Vec2> {
        self.hand.pointer
    }

    /// Makes all of it this many times as large, from 0.1 to 16, as for a setting, or to fit a window.
    pub fn set_zoom(&mut self, zoom: f32) {
        self.framing.zoom = factor(zoom);
    }

    /// Gives its target this many pixels, whatever the window has, or with `None` the window's again.
    pub fn set_fixed_size(&mut self, pixels: Option<[u32; 2]>) {
        self.framing.fixed_size = pixels.map(|pixels| UVec2::from(pixels).max(UVec2::ONE));
    }

    /// Says where the pointer is on a UI that a pass bends or puts into the world.
    ///
    /// `map` takes a point of the window, in logical pixels, and gives the point of the UI's target in shares of its size,
    /// or `None` for a miss. Set it again when the view has moved.
    pub fn map_pointer(&mut self, map: impl Fn(Vec2) -> Option<Vec2> + 'static) {
        self.framing.map = Some(Box::new(map));
    }

    /// Undoes [`Ui::map_pointer`].
    pub fn unmap_pointer(&mut self) {
        self.framing.map = None;
    }
}

impl Framing {
    pub fn set_window(&mut self, size: Vec2, scale_factor: f32) {
        (self.window, self.scale_factor) = (size.map(length).max(Vec2::ONE), factor(scale_factor));
    }

    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    pub fn screen(&self) -> Screen {
        match self.fixed_size {
            Some(pixels) => Screen { size: pixels.as_vec2() / self.zoom, scale: self.zoom },
            None => Screen { size: self.window / self.zoom, scale: self.scale_factor * self.zoom },
        }
    }

    pub fn to_screen(&self, point: Vec2) -> Option<Vec2> {
        let point = match &self.map {
            Some(map) => map(point)? * self.screen().size,
            None => point * (self.screen().size / self.window),
        };
        point.is_finite().then_some(point)
    }

    /// A map has no way back.
    pub fn to_window(&self, point: Vec2) -> Option<Vec2> {
        self.map.is_none().then(|| point * (self.window / self.screen().size))
    }
}

impl Default for Framing {
    fn default() -> Self {
        Self { window: Vec2::ONE, scale_factor: 1.0, zoom: 1.0, fixed_size: None, map: None }
    }
}

fn factor(factor: f32) -> f32 {
    if factor.is_nan() { 1.0 } else { factor.clamp(0.1, 16.0) }
}
