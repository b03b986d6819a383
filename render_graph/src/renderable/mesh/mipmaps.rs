//! A map on the GPU, with each level the mean of the one before.

use std::borrow::Cow;

use glam::{UVec2, Vec4};

use super::map::Raster;
use crate::color::decode;
use crate::gpu::Gpu;

/// How a material reads a map's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    Data,
    /// sRGB, whose alpha is ignored.
    Color,
    /// sRGB that is uploaded premultiplied, so that the colour of unseen pixels leaves no fringe.
    Cutout,
}

impl Meaning {
    /// What each byte stands for, in red, green and blue.
    fn table(self) -> [f32; 256] {
        let share = |byte| byte as f32 / 255.0;
        std::array::from_fn(|byte| if self == Self::Data { share(byte) } else { decode(share(byte)) })
    }

    pub fn reader(self) -> impl Fn([u8; 4]) -> Vec4 {
        let table = self.table();
        move |pixel| {
            Vec4::from(pixel.map(|byte| table[usize::from(byte)])).with_w(f32::from(pixel[3]) / 255.0)
        }
    }

    pub fn writer(self) -> impl Fn(Vec4) -> [u8; 4] {
        let table = self.table();
        let borders: [f32; 255] = std::array::from_fn(|byte| table[byte].midpoint(table[byte + 1]));
        move |pixel| {
            let byte = |part: f32| borders.partition_point(|&border| border < part) as u8;
            [byte(pixel.x), byte(pixel.y), byte(pixel.z), (255.0 * pixel.w + 0.5) as u8]
        }
    }
}

/// The size must have been checked.
pub(super) fn upload(gpu: &Gpu, raster: &Raster, meaning: Meaning) -> wgpu::TextureView {
    let format = match meaning {
        Meaning::Data => wgpu::TextureFormat::Rgba8Unorm,
        Meaning::Color | Meaning::Cutout => wgpu::TextureFormat::Rgba8UnormSrgb,
    };
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let levels = raster.size.max_element().ilog2() + 1;
    let texture = gpu.texture_with(raster.size, format, usage, |texture| texture.mip_level_count = levels);
    let (read, write) = (meaning.reader(), meaning.writer());
    let (mut size, mut pixels) = (raster.size, Cow::Borrowed(raster.rgba.as_chunks::<4>().0));
    if meaning == Meaning::Cutout {
        for pixel in pixels.to_mut().iter_mut().filter(|pixel| pixel[3] < 255) {
            let straight = read(*pixel);
            *pixel = write(straight.with_w(1.0) * straight.w);
        }
    }
    for mip_level in 0..levels {
        if mip_level > 0 {
            let smaller = (size / 2).max(UVec2::ONE);
            let means = shrink(size, smaller, |index| read(pixels[index])).map(&write).collect();
            (size, pixels) = (smaller, Cow::Owned(means));
        }
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            pixels.as_flattened(),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * size.x), rows_per_image: None },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
    }
    texture.create_view(&Default::default())
}

/// Along an odd side, one pixel stands for three, so that none is left out.
fn shrink(from: UVec2, to: UVec2, pixel: impl Fn(usize) -> Vec4) -> impl Iterator<Item = Vec4> {
    let (from, to) = (from.as_usizevec2(), to.as_usizevec2());
    (0..to.element_product()).map(move |index| {
        let span = |at: usize, from: usize, to: usize| at * from / to..(at + 1) * from / to;
        let (columns, rows) = (span(index % to.x, from.x, to.x), span(index / to.x, from.y, to.y));
        let count = (columns.len() * rows.len()) as f32;
        rows.flat_map(|y| columns.clone().map(move |x| y * from.x + x)).map(&pixel).sum::<Vec4>() / count
    })
}
