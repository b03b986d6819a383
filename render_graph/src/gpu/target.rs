use glam::UVec2;

use super::Gpu;

/// A texture that passes can read. Clones share it.
#[derive(Clone)]
pub(crate) struct Target {
    pub view: wgpu::TextureView,
    /// The view and a sampler, as the built-in pipelines take them.
    pub group: wgpu::BindGroup,
    pub size: UVec2,
    pub format: wgpu::TextureFormat,
}

impl Target {
    /// A format that cannot be filtered gets the nearest sampler, whichever is given.
    pub fn wrap(gpu: &Gpu, texture: &wgpu::Texture, sampler: &wgpu::Sampler) -> Self {
        let (view, format) = (texture.create_view(&wgpu::TextureViewDescriptor::default()), texture.format());
        let sampler = if is_filterable(format) { sampler } else { &gpu.nearest };
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(sampler)];
        let group = gpu.bind_group(gpu.builtins.picture(is_filterable(format)), resources);
        Self { view, group, size: UVec2::new(texture.width(), texture.height()), format }
    }

    pub fn is_filterable(&self) -> bool {
        is_filterable(self.format)
    }
}

/// Such a format can also be blended.
pub(crate) fn is_filterable(format: wgpu::TextureFormat) -> bool {
    format.sample_type(None, None) == Some(wgpu::TextureSampleType::Float { filterable: true })
}
