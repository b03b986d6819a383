use glam::UVec2;

use super::Gpu;
use crate::target::level_size;

const FILTERED: wgpu::TextureSampleType = wgpu::TextureSampleType::Float { filterable: true };

/// A texture that passes can read. Clones share it.
#[derive(Clone)]
pub(crate) struct Target {
    pub view: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    /// The view and the sampler, as the built-in pipelines take them.
    pub group: wgpu::BindGroup,
    pub size: UVec2,
    pub format: wgpu::TextureFormat,
    /// Each mip level on its own, if it is a frame's target and has several.
    pub levels: Vec<Target>,
    is_filterable: bool,
}

impl Target {
    /// A format for data gets the nearest sampler, whichever is given, since filtering would spread a NaN.
    pub fn wrap(gpu: &Gpu, texture: &wgpu::Texture, sampler: &wgpu::Sampler) -> Self {
        Self::of_view(gpu, texture.create_view(&wgpu::TextureViewDescriptor::default()), 0, sampler)
    }

    /// A target that is drawn on level by level, and read as a whole.
    pub fn with_levels(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let level = |base_mip_level| {
            let one = wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            };
            Self::of_view(gpu, texture.create_view(&one), base_mip_level, &gpu.linear)
        };
        let count = texture.mip_level_count();
        let levels = if count > 1 { (0..count).map(level).collect() } else { Vec::new() };
        Self { levels, ..Self::wrap(gpu, texture, &gpu.linear) }
    }

    fn of_view(gpu: &Gpu, view: wgpu::TextureView, level: u32, sampler: &wgpu::Sampler) -> Self {
        let texture = view.texture();
        let (size, format) =
            (level_size(UVec2::new(texture.width(), texture.height()), level), texture.format());
        let sampler = if is_filterable(format) { sampler } else { &gpu.nearest };
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(sampler)];
        let is_filterable = format.sample_type(None, Some(gpu.device.features())) == Some(FILTERED);
        let group = gpu.bind_group(gpu.builtins.picture(is_filterable), resources);
        Self { view, sampler: sampler.clone(), group, size, format, levels: Vec::new(), is_filterable }
    }

    /// What can be drawn on, from the full size down.
    pub fn each_level(&self) -> &[Target] {
        if self.levels.is_empty() { std::slice::from_ref(self) } else { &self.levels }
    }

    /// On this device, which may also filter 32-bit floats.
    pub fn is_filterable(&self) -> bool {
        self.is_filterable
    }
}

/// On every device. Such a format is for colour, and can also be blended.
pub(crate) fn is_filterable(format: wgpu::TextureFormat) -> bool {
    format.sample_type(None, None) == Some(FILTERED)
}
