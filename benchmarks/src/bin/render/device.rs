//! A device that both sides share, and the wgpu that the floors have in common.

use patchlight_render::raw::{self, Import};
use patchlight_render::{Frame, Picture, Renderer, Result};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub size: [u32; 2],
}

impl Gpu {
    pub fn real(size: [u32; 2]) -> Result<Self> {
        let owner = Renderer::headless(1, 1)?;
        Ok(Self { device: raw::device(&owner).clone(), queue: raw::queue(&owner).clone(), size })
    }

    pub fn noop() -> Self {
        let (device, queue) = wgpu::Device::noop(&Default::default());
        Self { device, queue, size: [1280, 720] }
    }

    pub fn renderer(&self) -> Result<Renderer> {
        raw::renderer(&self.device, &self.queue, self.size[0], self.size[1])
    }

    pub fn texture(&self, [width, height]: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
        use wgpu::TextureUsages as Uses;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Uses::RENDER_ATTACHMENT | Uses::TEXTURE_BINDING | Uses::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        texture.create_view(&Default::default())
    }

    pub fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let (size, usage) = (size as u64, usage | wgpu::BufferUsages::COPY_DST);
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn sampler(&self) -> wgpu::Sampler {
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        self.device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() })
    }

    /// A triangle strip, with its layout read off the shader.
    pub fn pipeline(
        &self,
        wgsl: &str,
        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
        blend: Option<wgpu::BlendState>,
    ) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let targets = &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    pub fn group<const N: usize>(
        &self,
        pipeline: &wgpu::RenderPipeline,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let entries =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let (layout, entries) = (&pipeline.get_bind_group_layout(0), &entries.collect::<Vec<_>>());
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    /// What a floor has drawn.
    pub fn picture(&self, view: &wgpu::TextureView) -> Result<Picture> {
        let (mut frame, mut renderer) = (Frame::new(), self.renderer()?);
        frame.add(Import::new("floor", view.texture()));
        frame.output("floor");
        renderer.draw(&mut frame, 0.0)?;
        renderer.screenshot()
    }
}

/// Clears a target to black, and starts drawing on it.
pub fn begin<'e>(encoder: &'e mut wgpu::CommandEncoder, view: &wgpu::TextureView) -> wgpu::RenderPass<'e> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let color_attachments =
        &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
}

/// Both are RGBA bytes. They may differ by rounding, and at a pixel in 100 along the edges of things.
pub fn assert_same_picture(ours: &[u8], theirs: &[u8]) {
    let pixels = || ours.chunks(4).zip(theirs.chunks(4));
    let lit = pixels().filter(|(ours, _)| ours[..3] != [0; 3]).count();
    let strays =
        pixels().filter(|(ours, theirs)| (0..3).any(|part| ours[part].abs_diff(theirs[part]) > 2)).count();
    assert!(ours.len() == theirs.len() && 100 * strays < lit, "{strays} of {lit} lit pixels differ");
}
