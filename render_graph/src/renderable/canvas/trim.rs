//! What a few marks need beyond their quad. It goes to the table, so that the others do not pay for it.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

/// Three texels of the table, as `vertex.wgsl` reads them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Trim {
    /// Clockwise from the top left. For a polygon, the first is the index of the point that counts its corners.
    pub radii: Vec4,
    /// The colour that a shape's gradient ends in. The corner and the size of a sprite's area.
    pub paint: Vec4,
    /// A shape's direction of gradient, its kind of gradient, and its blur. The corner and the size of a sprite's region.
    pub rest: Vec4,
}

impl Trim {
    pub const LINEAR: f32 = 1.0;
    pub const RADIAL: f32 = 2.0;
}

/// A length that the shader can work with, whatever was given.
pub(super) fn length(given: f32) -> f32 {
    if given > 0.0 { given.min(1e6) } else { 0.0 }
}
