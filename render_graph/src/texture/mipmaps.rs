//! Ever smaller copies of a texture, averaged as linear, premultiplied light.

use std::sync::LazyLock;

use glam::{UVec2, Vec4};
use half::f16;

use super::Texels;
use crate::TargetFormat;
use crate::color::{decode, encode};

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| decode(byte as f32 / 255.0)));

impl Texels {
    /// One pixel, as a shader reads it.
    pub fn light(&self, index: usize) -> Vec4 {
        Vec4::from_array(std::array::from_fn(|part| match (self.format, 4 * index + part) {
            (TargetFormat::Rgba16Float, at) => {
                f16::from_le_bytes([self.bytes[2 * at], self.bytes[2 * at + 1]]).to_f32()
            }
            (TargetFormat::Rgba32Float, at) => f32::from_le_bytes(self.bytes.as_chunks().0[at]),
            (TargetFormat::Rgba8UnormSrgb, at) if part < 3 => LINEAR[usize::from(self.bytes[at])],
            (_, at) => f32::from(self.bytes[at]) / 255.0,
        }))
    }

    /// The size and the bytes of each level after the first, down to one pixel.
    pub fn smaller_levels(&self) -> Vec<(UVec2, Vec<u8>)> {
        let is_srgb = self.format == TargetFormat::Rgba8UnormSrgb;
        let first = |index| self.light(index);
        let (mut levels, mut size, mut light) = (Vec::new(), self.size, Vec::new());
        while size != UVec2::ONE {
            // Each level comes from the unrounded one before it.
            (size, light) = if light.is_empty() { halve(size, first) } else { halve(size, |at| light[at]) };
            let parts = light.iter().flat_map(Vec4::to_array);
            let byte = |(at, part): (usize, f32)| {
                (255.0 * if is_srgb && at % 4 < 3 { encode(part) } else { part }).round() as u8
            };
            let bytes = match self.format {
                TargetFormat::Rgba16Float => {
                    parts.flat_map(|part| f16::from_f32(part).to_le_bytes()).collect()
                }
                TargetFormat::Rgba32Float => parts.flat_map(f32::to_le_bytes).collect(),
                _ => parts.enumerate().map(byte).collect(),
            };
            levels.push((size, bytes));
        }
        levels
    }
}

fn halve(size: UVec2, pixel: impl Fn(usize) -> Vec4) -> (UVec2, Vec<Vec4>) {
    let half = (size / 2).max(UVec2::ONE);
    let mean = |at: u32| {
        let row = |y: u32| -> Vec4 {
            shares(at % half.x, size.x).map(|(x, share)| share * pixel((y * size.x + x) as usize)).sum()
        };
        shares(at / half.x, size.y).map(|(y, share)| share * row(y)).sum::<Vec4>()
    };
    (half, (0..half.element_product()).map(mean).collect())
}

/// The pixels of a side that one pixel of its half covers. On an odd side that is three, so that none is lost.
fn shares(at: u32, side: u32) -> impl Iterator<Item = (u32, f32)> {
    let shares = match side {
        1 => [1.0, 0.0, 0.0],
        _ if side.is_multiple_of(2) => [0.5, 0.5, 0.0],
        _ => [side / 2 - at, side / 2, at + 1].map(|share| share as f32 / side as f32),
    };
    (2 * at..).zip(shares).filter(|&(_, share)| share > 0.0)
}
