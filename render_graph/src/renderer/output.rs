//! The way out, to a surface or to memory. Colour is encoded here and nowhere else.

use std::sync::mpsc;

use glam::UVec2;

use super::gpu::{CLEAR, Gpu};
use super::pipelines::Builtin;
use super::targets::Target;
use crate::{Color, Error, ErrorKind, Picture, Result, TargetFormat};

/// The most bytes that are read back at once. Every GPU allows a buffer this large.
const BAND: usize = 64 << 20;

pub(super) struct Output {
    background: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl Output {
    pub fn new(gpu: &Gpu) -> Self {
        let background = gpu.buffer(size_of::<[f32; 4]>(), wgpu::BufferUsages::UNIFORM);
        Self { group: gpu.bind_group(&gpu.pipelines.settings, [background.as_entire_binding()]), background }
    }

    /// Stretches `shown` over `onto`, as sRGB with straight alpha whether or not its format says sRGB.
    pub fn record(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        shown: &Target,
        onto: &wgpu::Texture,
        background: Color,
    ) {
        gpu.queue.write_buffer(&self.background, 0, bytemuck::bytes_of(&background.to_array()));
        let view = onto.create_view(&wgpu::TextureViewDescriptor::default());
        let mut pass = gpu.begin(encoder, "the output", &view, CLEAR);
        pass.set_bind_group(1, &self.group, &[]);
        gpu.cover(&mut pass, &gpu.builtin(Builtin::Finish, onto.format()), &shown.group);
    }

    pub fn read(&self, gpu: &Gpu, shown: &Target, size: UVec2, background: Color) -> Result<Picture> {
        self.read_through(TargetFormat::Rgba8Unorm, gpu, shown, size, background)
    }

    fn read_through(
        &self,
        format: TargetFormat,
        gpu: &Gpu,
        shown: &Target,
        size: UVec2,
        background: Color,
    ) -> Result<Picture> {
        let texture =
            gpu.texture(size, format, wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC);
        let mut encoder = gpu.encoder();
        self.record(gpu, &mut encoder, shown, &texture, background);
        gpu.submit(encoder);

        let row = 4 * size.x as usize;
        let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let band = (BAND / padded_row).clamp(1, size.y as usize);
        let buffer = gpu.buffer(band * padded_row, wgpu::BufferUsages::MAP_READ);
        let mut rgba = Vec::new();
        for top in (0..size.y).step_by(band) {
            let height = (band as u32).min(size.y - top);
            let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
            let bytes_per_row = Some(padded_row as u32);
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
            let mut encoder = gpu.encoder();
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::Extent3d { height, ..texture.size() },
            );
            gpu.submit(encoder);
            gpu.check("a screenshot")?;
            for padded in map(gpu, &buffer)?.chunks(padded_row).take(height as usize) {
                rgba.extend_from_slice(&padded[..row]);
            }
            buffer.unmap();
        }
        Ok(Picture { size, rgba })
    }
}

/// Waits for the GPU, and opens a buffer for reading.
fn map(gpu: &Gpu, buffer: &wgpu::Buffer) -> Result<wgpu::BufferView> {
    fn failed(why: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::Device, format!("cannot read the picture back from the GPU: {why}"))
    }
    let (done, outcome) = mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |mapped| drop(done.send(mapped)));
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
    outcome.try_recv().map_err(failed)?.map_err(failed)?;
    buffer.get_mapped_range(..).map_err(failed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Renderer, Texture};

    /// Which kind of surface a window offers is up to the platform, so no test with a window covers both.
    #[test]
    fn colour_is_encoded_once_on_srgb_and_plain_surfaces() {
        let Renderer { gpu, uploads, output, .. } = &mut Renderer::headless(1, 1).unwrap();
        let ramp: Vec<u8> = (0..=255).flat_map(|level| [level, 255 - level, 0, 255]).collect();
        let shown = uploads.get(gpu, &Texture::from_pixels(256, 1, &ramp).unwrap()).unwrap();
        for format in [TargetFormat::Rgba8Unorm, TargetFormat::Rgba8UnormSrgb] {
            let picture = output.read_through(format, gpu, shown, shown.size, Color::BLACK).unwrap();
            assert!(
                picture.rgba().iter().zip(&ramp).all(|(got, want)| got.abs_diff(*want) <= 1),
                "{format:?}"
            );
        }
    }
}
