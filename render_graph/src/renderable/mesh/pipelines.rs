//! One pipeline for each style of surface, so that a plain one pays for no maps.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use glam::UVec2;

use super::Object;
use super::geometry::PackedVertex;
use super::material::{Coverage, Slot};
use super::scene::Instance;
use super::stock::Stock;
use crate::gpu::{Attachments, Gpu, Recipe, SAMPLER, UNIFORM, layout, sampled};
use crate::{Blend, Result};

/// What a pipeline has to know about an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    /// A bit for each slot that has a map, for each map that takes the second `uvs`, and for each that is a target.
    maps: u8,
    second_uvs: u8,
    targets: u8,
    coverage: Coverage,
    double_sided: bool,
    mirrored: bool,
    unlit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Lit { shadowed: bool },
    Shadow,
}

impl Style {
    pub(super) fn of(object: &Object) -> Self {
        let (material, mut maps, mut second_uvs, mut targets) = (&object.material, 0, 0, 0);
        for (slot, map) in material.maps.iter().flat_map(|maps| maps.iter().enumerate()) {
            targets |= u8::from(map.as_ref().is_some_and(|map| map.target_name().is_some())) << slot;
            maps |= u8::from(map.is_some()) << slot;
            second_uvs |= u8::from(map.as_ref().is_some_and(|map| map.sampling.second_uvs)) << slot;
        }
        let (coverage, mirrored) = (material.coverage(), object.is_mirrored());
        Self {
            maps,
            second_uvs,
            targets,
            coverage,
            double_sided: material.double_sided,
            mirrored,
            unlit: material.unlit,
        }
    }

    pub(super) fn is_blended(self) -> bool {
        self.coverage == Coverage::Blended
    }

    pub(super) fn shows_target(self) -> bool {
        self.targets != 0
    }

    /// Both sides block light, and only the holes matter.
    fn as_shadow(self) -> Self {
        let kept = (u8::from(self.coverage == Coverage::Masked) << Slot::Color as u8) & !self.targets;
        let (maps, second_uvs) = (self.maps & kept, self.second_uvs & kept);
        Self { maps, second_uvs, targets: 0, double_sided: true, mirrored: false, unlit: true, ..self }
    }

    fn wgsl(self, purpose: Purpose) -> String {
        let constants = [
            ("MASKED", self.coverage == Coverage::Masked),
            ("BLENDED", self.is_blended()),
            ("DOUBLE_SIDED", self.double_sided),
            ("MIRRORED", self.mirrored),
            ("UNLIT", self.unlit),
            ("SHADOWED", purpose == Purpose::Lit { shadowed: true }),
        ];
        let constants = constants.map(|(name, value)| format!("const {name} = {value};\n")).concat();
        let (maps, second_uvs, lights) = (self.maps, self.second_uvs, super::Light::LIMIT);
        let stages =
            if purpose == Purpose::Shadow { include_str!("shadow.wgsl") } else { include_str!("lit.wgsl") };
        format!(
            "{constants}const MAPS = {maps}u;\nconst SECOND_UVS = {second_uvs}u;\nconst LIGHTS = {lights};\n{}{stages}",
            include_str!("surface.wgsl")
        )
    }
}

/// What all mesh passes on one GPU have in common.
pub(super) struct Layouts {
    pub view: wgpu::BindGroupLayout,
    pub maps: wgpu::BindGroupLayout,
    pub comparison: wgpu::Sampler,
    /// These two fill bindings that the shader does not read.
    pub no_map: wgpu::TextureView,
    pub no_shadow: wgpu::TextureView,
    pub stock: RefCell<Weak<Stock>>,
}

impl Layouts {
    pub fn shared(gpu: &Gpu) -> Result<Rc<Self>> {
        gpu.cached((), "the layouts for meshes", |()| {
            let depth = wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Depth,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            };
            let comparison = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
            let blank = |format| {
                let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
                gpu.texture(UVec2::ONE, format, usage).create_view(&Default::default())
            };
            Ok(Self {
                view: layout(&gpu.device, wgpu::ShaderStages::VERTEX_FRAGMENT, [UNIFORM, depth, comparison]),
                maps: layout(&gpu.device, wgpu::ShaderStages::FRAGMENT, [sampled(true), SAMPLER].repeat(5)),
                comparison: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                    mag_filter: wgpu::FilterMode::Linear,
                    min_filter: wgpu::FilterMode::Linear,
                    compare: Some(wgpu::CompareFunction::LessEqual),
                    ..Default::default()
                }),
                no_map: blank(wgpu::TextureFormat::Rgba8Unorm),
                no_shadow: blank(wgpu::TextureFormat::Depth32Float),
                stock: RefCell::default(),
            })
        })
    }

    pub fn pipeline(
        &self,
        gpu: &Gpu,
        style: Style,
        purpose: Purpose,
        attachments: &Attachments,
    ) -> Result<Rc<wgpu::RenderPipeline>> {
        const LABEL: &str = "a pipeline for meshes";
        let is_shadow = purpose == Purpose::Shadow;
        let style = if is_shadow { style.as_shadow() } else { style };
        gpu.cached((style, purpose, attachments.clone()), LABEL, |_| {
            let module = &gpu.drawing_module(LABEL, &style.wgsl(purpose), "fragment", attachments);
            let vertex = wgpu::VertexBufferLayout {
                array_stride: size_of::<PackedVertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4
                ],
            };
            let instance = wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![
                    5 => Float32x4, 6 => Float32x4, 7 => Float32x4,
                    8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4
                ],
            };
            let own = if is_shadow { &gpu.builtins.settings } else { &self.view };
            Ok(gpu.pipeline(&Recipe {
                groups: Some(&[Some(own), Some(&self.maps)]),
                buffers: &[Some(vertex), Some(instance)],
                fragment: (!is_shadow || style.coverage == Coverage::Masked).then_some((module, "fragment")),
                blend: style.is_blended().then_some(Blend::Normal),
                primitive: wgpu::PrimitiveState {
                    front_face: if style.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                    cull_mode: (!style.double_sided).then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_compare: wgpu::CompareFunction::LessEqual,
                depth_write: !style.is_blended(),
                // The lit pass steps out along the smooth normal, which is not enough on a facet that leans away.
                depth_bias: wgpu::DepthBiasState { slope_scale: f32::from(is_shadow), ..Default::default() },
                ..Recipe::new(LABEL, attachments, module)
            }))
        })
    }
}
