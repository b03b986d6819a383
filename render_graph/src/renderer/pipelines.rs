//! The pipelines that the renderer brings with it, and the recipe for all of them.

use std::cell::RefCell;
use std::collections::HashMap;

use super::gpu::Gpu;
use crate::Blend;
use crate::renderable::canvas::Quad;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Builtin {
    /// Stretches a texture over the target.
    Stretch(Blend),
    Canvas,
    /// Turns a target into what a screen or a PNG holds.
    Finish,
}

pub(super) struct Pipelines {
    /// A texture and its sampler: group 0 of every built-in pipeline.
    pub picture: wgpu::BindGroupLayout,
    /// One uniform block: group 1, where there is one.
    pub settings: wgpu::BindGroupLayout,
    pub screen: wgpu::ShaderModule,
    canvas: wgpu::ShaderModule,
    made: RefCell<HashMap<(Builtin, wgpu::TextureFormat), wgpu::RenderPipeline>>,
}

pub(super) const TEXTURE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
pub(super) const SAMPLER: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub(super) const UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};

/// A layout with these bindings in order, from 0.
pub(super) fn layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    bindings: impl IntoIterator<Item = wgpu::BindingType>,
) -> wgpu::BindGroupLayout {
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = &(0..).zip(bindings).map(entry).collect::<Vec<_>>();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            picture: layout(device, wgpu::ShaderStages::FRAGMENT, [TEXTURE, SAMPLER]),
            settings: layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, [UNIFORM]),
            screen: device.create_shader_module(wgpu::include_wgsl!("screen.wgsl")),
            canvas: device.create_shader_module(wgpu::include_wgsl!("pass/canvas.wgsl")),
            made: RefCell::default(),
        }
    }
}

/// What tells one pipeline from another.
pub(super) struct Recipe<'a> {
    pub label: &'a str,
    pub groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    pub vertex: &'a wgpu::ShaderModule,
    pub instances: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub fragment: (&'a wgpu::ShaderModule, &'a str),
    pub format: wgpu::TextureFormat,
    /// With none, the target is overwritten.
    pub blend: Option<Blend>,
}

impl Gpu {
    pub fn builtin(&self, which: Builtin, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
        let Pipelines { picture, settings, screen, canvas, made } = &self.pipelines;
        let make = || {
            let attributes = &wgpu::vertex_attr_array![
                0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32, 4 => Uint32
            ];
            let (array_stride, step_mode) = (size_of::<Quad>() as u64, wgpu::VertexStepMode::Instance);
            let quads = [Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })];
            let groups = [Some(picture), Some(settings)];
            let (module, entry, groups, instances, blend) = match which {
                Builtin::Stretch(blend) => (screen, "stretch", &groups[..1], &[][..], Some(blend)),
                Builtin::Canvas => (canvas, "fragment", &groups[..], &quads[..], Some(Blend::Normal)),
                Builtin::Finish if format.has_srgb_suffix() => (screen, "finish", &groups[..], &[][..], None),
                Builtin::Finish => (screen, "finish_and_encode", &groups[..], &[][..], None),
            };
            let (label, fragment) = (&format!("{which:?}"), (module, entry));
            self.pipeline(&Recipe { label, groups, vertex: module, instances, fragment, format, blend })
        };
        made.borrow_mut().entry((which, format)).or_insert_with(make).clone()
    }

    pub fn pipeline(&self, recipe: &Recipe<'_>) -> wgpu::RenderPipeline {
        self.count(|stats| stats.pipelines += 1);
        let layout =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: recipe.groups, ..Default::default() };
        let blend = recipe.blend.map(blend_state);
        let target =
            wgpu::ColorTargetState { format: recipe.format, blend, write_mask: wgpu::ColorWrites::ALL };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(recipe.label),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: recipe.vertex,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: recipe.instances,
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: recipe.fragment.0,
                entry_point: Some(recipe.fragment.1),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn blend_state(blend: Blend) -> wgpu::BlendState {
    let sum = |src_factor| wgpu::BlendComponent {
        src_factor,
        dst_factor: wgpu::BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    };
    match blend {
        Blend::Normal => wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        Blend::Add => {
            wgpu::BlendState { color: sum(wgpu::BlendFactor::One), alpha: sum(wgpu::BlendFactor::Zero) }
        }
    }
}
