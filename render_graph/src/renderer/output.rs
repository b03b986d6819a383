//! The way out, to a surface or to memory. Colour is encoded here and nowhere else.

use std::cell::Cell;

use crate::gpu::{Attachments, Builtin, Gpu, Target};
use crate::{Color, Result};

pub(super) struct Output {
    background: wgpu::Buffer,
    group: wgpu::BindGroup,
    written: Cell<Color>,
}

impl Output {
    pub fn new(gpu: &Gpu) -> Self {
        let background = gpu.buffer(size_of::<[f32; 4]>(), wgpu::BufferUsages::UNIFORM);
        let group = gpu.bind_group(&gpu.builtins.settings, [background.as_entire_binding()]);
        Self { background, group, written: Cell::default() }
    }

    /// Stretches `shown` over `onto`, as sRGB with straight alpha whether or not its format says sRGB.
    pub fn record(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        shown: &Target,
        onto: &wgpu::Texture,
        background: Color,
    ) -> Result<()> {
        if self.written.replace(background) != background {
            gpu.queue.write_buffer(&self.background, 0, bytemuck::bytes_of(&background.to_array()));
        }
        let pipeline = gpu.builtin(Builtin::Finish, shown, &Attachments::only(onto))?;
        let mut pass =
            gpu.begin(encoder, "the output", &onto.create_view(&wgpu::TextureViewDescriptor::default()));
        pass.set_bind_group(1, &self.group, &[]);
        gpu.cover(&mut pass, &pipeline, &shown.group);
        Ok(())
    }
}
