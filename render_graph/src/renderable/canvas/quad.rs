use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::Color;

/// One instance, as `vertex.wgsl` reads it. One of all zeros is a backdrop, which covers its whole view.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Quad {
    /// For a glyph, its origin.
    pub center: Vec2,
    /// For a segment, its width and nothing.
    pub size: Vec2,
    pub color: [f32; 4],
    /// - A sprite: the corner and the size of its region, with 16 bits for each number.
    /// - A box: the bits of its corners' radius and of its outline's width.
    /// - A polygon: the index of the point that counts those after it, and the bits of its outline's width.
    /// - A segment: the index of the first of four points, of which it joins the middle two.
    pub detail: [u32; 2],
    pub rotation: f32,
    /// The kind, the flags, and above them the slot of a sprite or a glyph.
    pub flags: u32,
}

/// What a quad has in the table beside its slot. It is in a second buffer, so that a canvas with none does not pay.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Lookup {
    /// Counted from 1, with 0 for none.
    pub clip: u32,
    /// The first texel of its material's values.
    pub values: u32,
}

impl Quad {
    pub const SPRITE: u32 = 1;
    pub const GLYPH: u32 = 2;
    pub const BOX: u32 = 3;
    pub const POLYGON: u32 = 4;
    pub const SEGMENT: u32 = 5;
    pub const KIND: u32 = 7;

    pub const ADDS: u32 = 1 << 3;
    /// It changes the light of what is under it, and leaves further targets alone.
    pub const SHEER: u32 = 1 << 4;
    pub const OUTLINED: u32 = 1 << 5;
    pub const PIXELATED: u32 = 1 << 6;
    /// Its picture is not in the atlas of small ones. It is in that of large ones, or is bound by itself.
    pub const UNPACKED: u32 = 1 << 7;
    pub const FLIP_X: u32 = 1 << 8;
    pub const FLIP_Y: u32 = 1 << 9;
    /// The first of its `detail` is the index of a [`Trim`](super::trim::Trim), which holds what that would.
    pub const TRIMMED: u32 = 1 << 10;

    /// The `detail` of a sprite with no region. A region is cut to its picture, so the largest one is the whole.
    pub const WHOLE: [u32; 2] = [0, u32::MAX];

    pub const SLOT_SHIFT: u32 = 11;
    pub const MOST_SLOTS: usize = 1 << (32 - Self::SLOT_SHIFT);

    #[inline]
    pub fn new(flags: u32, center: Vec2, size: Vec2, color: Color) -> Self {
        Self { center, size, color: color.to_array(), detail: [0; 2], rotation: 0.0, flags }
    }

    #[inline]
    pub fn set(&mut self, flag: u32, is_set: bool) {
        self.flags = self.flags & !flag | (flag * u32::from(is_set));
    }

    #[inline]
    pub fn slot(&self) -> u32 {
        self.flags >> Self::SLOT_SHIFT
    }

    pub fn set_slot(&mut self, slot: u32) {
        self.flags = self.flags & ((1 << Self::SLOT_SHIFT) - 1) | slot << Self::SLOT_SHIFT;
    }
}
