//! The pipelines that the frame graph itself needs, and the recipe for all of them.

use std::rc::Rc;

use super::{Gpu, Target, is_filterable};
use crate::wgsl::{FINITE, Guard, HALF};
use crate::{Blend, Result};

/// What a pass draws on, as far as a pipeline has to know.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Attachments {
    pub colors: Vec<wgpu::TextureFormat>,
    pub depth: Option<wgpu::TextureFormat>,
    pub multisampled: bool,
}

impl Attachments {
    pub const SAMPLES: u32 = crate::target::Layout::SAMPLES;

    pub fn only(texture: &wgpu::Texture) -> Self {
        let mut attachments = Self::default();
        attachments.add(texture);
        attachments
    }

    pub fn add(&mut self, texture: &wgpu::Texture) {
        self.multisampled = texture.sample_count() > 1;
        match texture.format() {
            depth if depth.has_depth_aspect() => self.depth = Some(depth),
            color => self.colors.push(color),
        }
    }

    /// That of the colour at a location.
    pub fn guard(&self, location: u32, rounds: bool) -> Option<Guard> {
        Guard::of(*self.colors.get(location as usize)?, rounds)
    }

    pub fn samples(&self) -> u32 {
        if self.multisampled { Self::SAMPLES } else { 1 }
    }
}

/// A pipeline that covers its target with one picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Builtin {
    Stretch(Option<Blend>),
    /// Pixel for pixel, onto colour or depth.
    Copy,
    /// The same onto `Rgba32Uint`, which holds the bits of any format's numbers, and which every GPU can draw on.
    Bits,
    /// From one mip level to the next.
    Average,
    /// Turns a target into what a screen or a PNG holds.
    Finish,
}

pub(crate) struct Builtins {
    /// By whether the texture can be filtered.
    pictures: [wgpu::BindGroupLayout; 2],
    /// One uniform block, for both stages.
    pub settings: wgpu::BindGroupLayout,
    /// Its `vertex` makes the triangle that [`Gpu::cover`] draws.
    pub screen: wgpu::ShaderModule,
}

pub(crate) const SAMPLER: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub(crate) const UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};

/// A `texture_2d<f32>`. Depth binds as one that cannot be filtered.
pub(crate) const fn sampled(filterable: bool) -> wgpu::BindingType {
    let (sample_type, view_dimension) =
        (wgpu::TextureSampleType::Float { filterable }, wgpu::TextureViewDimension::D2);
    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// A picture and its sampler.
pub(crate) const fn picture_bindings(filterable: bool) -> [wgpu::BindingType; 2] {
    let coarse = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering);
    [sampled(filterable), if filterable { SAMPLER } else { coarse }]
}

/// A layout with these bindings in order, from 0.
pub(crate) fn layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    bindings: impl IntoIterator<Item = wgpu::BindingType>,
) -> wgpu::BindGroupLayout {
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = &(0..).zip(bindings).map(entry).collect::<Vec<_>>();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

impl Builtins {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            pictures: [false, true]
                .map(|filterable| layout(device, wgpu::ShaderStages::FRAGMENT, picture_bindings(filterable))),
            settings: layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, [UNIFORM]),
            screen: device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("screen.wgsl"),
                source: wgpu::ShaderSource::Wgsl([include_str!("screen.wgsl"), FINITE, HALF].concat().into()),
            }),
        }
    }

    /// The layout of a [`Target`]'s group.
    pub fn picture(&self, filterable: bool) -> &wgpu::BindGroupLayout {
        &self.pictures[usize::from(filterable)]
    }
}

/// What tells one pipeline from another.
pub(crate) struct Recipe<'a> {
    pub label: &'a str,
    pub attachments: &'a Attachments,
    /// With none, they are read off the shader.
    pub groups: Option<&'a [Option<&'a wgpu::BindGroupLayout>]>,
    pub vertex: (&'a wgpu::ShaderModule, &'a str),
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub fragment: Option<(&'a wgpu::ShaderModule, &'a str)>,
    /// With none, or on a format that cannot blend, the target is overwritten.
    pub blend: Option<Blend>,
    /// How many of the colour targets the fragment stage writes.
    pub written: usize,
    pub primitive: wgpu::PrimitiveState,
    /// Where there is depth.
    pub depth_compare: wgpu::CompareFunction,
    pub depth_write: bool,
    pub depth_bias: wgpu::DepthBiasState,
}

impl<'a> Recipe<'a> {
    /// A triangle strip from `vertex` to `fragment` of one module, which overwrites all colour and ignores depth.
    pub fn new(label: &'a str, attachments: &'a Attachments, module: &'a wgpu::ShaderModule) -> Self {
        Self {
            label,
            attachments,
            groups: None,
            vertex: (module, "vertex"),
            buffers: &[],
            fragment: Some((module, "fragment")),
            blend: None,
            written: usize::MAX,
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_compare: wgpu::CompareFunction::Always,
            depth_write: false,
            depth_bias: Default::default(),
        }
    }
}

impl Gpu {
    /// It reads `source`'s group, or that of any target which is as filterable.
    pub fn builtin(
        &self,
        which: Builtin,
        source: &Target,
        onto: &Attachments,
    ) -> Result<Rc<wgpu::RenderPipeline>> {
        self.cached((which, source.is_filterable(), onto.clone()), "a built-in pipeline", |_| {
            let Builtins { settings, screen, .. } = &self.builtins;
            let groups = [Some(self.builtins.picture(source.is_filterable())), Some(settings)];
            let (entry, groups, blend) = match (which, onto.colors.first()) {
                (Builtin::Finish, Some(format)) if format.has_srgb_suffix() => ("finish", &groups[..], None),
                (Builtin::Finish, _) => ("finish_and_encode", &groups[..], None),
                (_, None) => ("stretch_depth", &groups[..1], None),
                (Builtin::Stretch(blend), Some(&format)) if is_filterable(format) => {
                    ("stretch_color", &groups[..1], blend)
                }
                (Builtin::Copy, Some(&format)) if is_filterable(format) => ("copy_color", &groups[..1], None),
                (Builtin::Stretch(blend), _) => ("stretch", &groups[..1], blend),
                (Builtin::Average, _) if onto.guard(0, true) == Some(Guard::Rounded) => {
                    ("average_to_half", &groups[..1], None)
                }
                (Builtin::Average, _) => ("average", &groups[..1], None),
                (Builtin::Bits, _) => ("bits", &groups[..1], None),
                (Builtin::Copy, _) => ("copy", &groups[..1], None),
            };
            Ok(self.pipeline(&Recipe {
                groups: Some(groups),
                fragment: Some((screen, entry)),
                blend,
                written: 1,
                depth_write: onto.colors.is_empty(),
                ..Recipe::new(entry, onto, screen)
            }))
        })
    }

    pub fn pipeline(&self, recipe: &Recipe<'_>) -> wgpu::RenderPipeline {
        self.count(|stats| stats.pipelines += 1);
        let layout = recipe.groups.map(|bind_group_layouts| {
            self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts,
                ..Default::default()
            })
        });
        let target = |(index, &format)| {
            let blend =
                recipe.blend.filter(|_| index < recipe.written && is_filterable(format)).map(blend_state);
            let write_mask =
                if index < recipe.written { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() };
            Some(wgpu::ColorTargetState { format, blend, write_mask })
        };
        let targets = &recipe.attachments.colors.iter().enumerate().map(target).collect::<Vec<_>>();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(recipe.label),
            layout: layout.as_ref(),
            vertex: wgpu::VertexState {
                module: recipe.vertex.0,
                entry_point: Some(recipe.vertex.1),
                compilation_options: Default::default(),
                buffers: recipe.buffers,
            },
            primitive: recipe.primitive,
            depth_stencil: recipe.attachments.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(recipe.depth_write),
                depth_compare: Some(recipe.depth_compare),
                stencil: Default::default(),
                bias: recipe.depth_bias,
            }),
            multisample: wgpu::MultisampleState { count: recipe.attachments.samples(), ..Default::default() },
            fragment: recipe.fragment.map(|(module, entry)| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn blend_state(blend: Blend) -> wgpu::BlendState {
    use wgpu::BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha, Zero};
    let sum = |src_factor, dst_factor| wgpu::BlendComponent {
        src_factor,
        dst_factor,
        operation: wgpu::BlendOperation::Add,
    };
    let (color, alpha) = match blend {
        Blend::Normal => (sum(One, OneMinusSrcAlpha), sum(One, OneMinusSrcAlpha)),
        Blend::Add => (sum(One, One), sum(Zero, One)),
        Blend::Multiply => (sum(Dst, OneMinusSrcAlpha), sum(Zero, One)),
        Blend::Screen => (sum(One, OneMinusSrc), sum(One, OneMinusSrcAlpha)),
    };
    wgpu::BlendState { color, alpha }
}
