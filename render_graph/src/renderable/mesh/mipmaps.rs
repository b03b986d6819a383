//! A map on the GPU, with each level the mean of the one before.

use glam::UVec3;

use super::map::Raster;
use crate::TargetFormat;
use crate::gpu::Gpu;
use crate::texture::{Texels, premultiply};

/// How a material reads a map's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    Data,
    /// sRGB, whose alpha is ignored.
    Color,
    /// sRGB that is uploaded premultiplied, so that the colour of unseen pixels leaves no fringe.
    Cutout,
}

/// The size must have been checked.
pub(super) fn upload(gpu: &Gpu, raster: &Raster, meaning: Meaning) -> wgpu::TextureView {
    let format =
        if meaning == Meaning::Data { TargetFormat::Rgba8Unorm } else { TargetFormat::Rgba8UnormSrgb };
    let mut texels = Texels { label: String::new(), size: raster.size, format, bytes: raster.rgba.clone() };
    if meaning == Meaning::Cutout {
        premultiply(&mut texels.bytes);
    }
    let (smaller, usage) =
        (texels.smaller_levels(), wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST);
    let texture = gpu.texture_with(raster.size, format.to_wgpu(), usage, |own| {
        own.mip_level_count += smaller.len() as u32
    });
    for (level, (size, bytes)) in (0..).zip([(texels.size, texels.bytes)].into_iter().chain(smaller)) {
        gpu.write_pixels(&texture, level, UVec3::ZERO, size, &bytes);
    }
    texture.create_view(&Default::default())
}
