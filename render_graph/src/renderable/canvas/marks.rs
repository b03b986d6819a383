//! The things on a canvas. Each is one quad, which the caller can adjust right after drawing it.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::{Blend, Color};

/// One instance, as `canvas.wgsl` reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    center: Vec2,
    size: Vec2,
    color: [f32; 4],
    /// For a sprite, the corner and size of its region. For a shape, its corners' radius and outline's width.
    detail: [f32; 4],
    rotation: f32,
    flags: u32,
}

impl Quad {
    const SPRITE: u32 = 1;
    const ADDS: u32 = 2;
    const BACKDROP: u32 = 4;
    const OUTLINED: u32 = 8;

    pub(super) fn shape(center: Vec2, size: Vec2, color: Color) -> Self {
        Self { center, size, color: color.to_array(), ..Self::zeroed() }
    }

    pub(super) fn sprite(center: Vec2, size: Vec2) -> Self {
        let detail = [0.0, 0.0, size.x, size.y];
        Self { detail, flags: Self::SPRITE, ..Self::shape(center, size, Color::WHITE) }
    }

    /// Covers the whole target, whatever the view.
    pub fn backdrop(color: Color) -> Self {
        Self { flags: Self::BACKDROP, ..Self::shape(Vec2::ZERO, Vec2::ZERO, color) }
    }

    fn set_blend(&mut self, blend: Blend) {
        self.flags = match blend {
            Blend::Add => self.flags | Self::ADDS,
            _ => self.flags & !Self::ADDS,
        };
    }
}

/// A sprite that was just drawn.
#[derive(Debug)]
pub struct Sprite<'a> {
    quad: &'a mut Quad,
    /// Until then, the size follows the region.
    sized: bool,
}

impl<'a> Sprite<'a> {
    pub(super) fn new(quad: &'a mut Quad) -> Self {
        Self { quad, sized: false }
    }

    /// Stretches it to a size in logical pixels. A negative side flips it.
    pub fn size(self, size: impl Into<Vec2>) -> Self {
        self.quad.size = size.into();
        Self { sized: true, ..self }
    }

    /// Shows only a part of the texture, given in its pixels. Nothing bleeds in from around that part.
    pub fn region(self, corner: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let (corner, size) = (corner.into(), size.into());
        self.quad.detail = [corner.x, corner.y, size.x, size.y];
        if !self.sized {
            self.quad.size = size.abs();
        }
        self
    }

    /// Turns it clockwise around its centre.
    pub fn rotation(self, radians: f32) -> Self {
        self.quad.rotation = radians;
        self
    }

    /// Multiplies its colour and opacity.
    pub fn tint(self, color: Color) -> Self {
        self.quad.color = color.to_array();
        self
    }

    /// Sets how it blends with what is under it.
    pub fn blend(self, blend: Blend) -> Self {
        self.quad.set_blend(blend);
        self
    }
}

/// A rectangle, circle or line that was just drawn.
#[derive(Debug)]
pub struct Shape<'a> {
    quad: &'a mut Quad,
}

impl<'a> Shape<'a> {
    pub(super) fn new(quad: &'a mut Quad) -> Self {
        Self { quad }
    }

    /// Rounds its corners, by at most half of its shorter side.
    pub fn rounded(self, radius: f32) -> Self {
        self.quad.detail[0] = radius.max(0.0);
        self
    }

    /// Keeps only a band of this width, inside its edge.
    pub fn outline(self, width: f32) -> Self {
        self.quad.detail[1] = width.max(0.0);
        self.quad.flags |= Quad::OUTLINED;
        self
    }

    /// Turns it clockwise around its centre.
    pub fn rotation(self, radians: f32) -> Self {
        self.quad.rotation += radians;
        self
    }

    /// Sets how it blends with what is under it.
    pub fn blend(self, blend: Blend) -> Self {
        self.quad.set_blend(blend);
        self
    }
}
