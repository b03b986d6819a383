//! From a valid program to a pipeline that fits the plan's pictures.

use std::rc::Rc;
use std::sync::Arc;

use wgpu::{BindingType, ShaderStages};

use super::{Program, Role};
use crate::gpu::{Attachments, Gpu, Recipe, SAMPLER, UNIFORM, layout};
use crate::wgsl::{Guard, ROUNDING, guard_fragment, guard_stores};
use crate::{Blend, Result};

const COARSE: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering);

/// All that a pipeline is made from.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub program: Arc<Program>,
    /// For the inputs, and then the targets.
    pub bindings: Vec<BindingType>,
    pub attachments: Attachments,
    pub blend: Option<Blend>,
    pub is_solid: bool,
    /// Whether it rounds half floats itself.
    pub rounds: bool,
}

pub(super) struct Pipeline {
    pub layout: wgpu::BindGroupLayout,
    /// That of the second group, if there are arrays.
    pub arrays: Option<wgpu::BindGroupLayout>,
    pub runs: Runs,
}

pub(super) enum Runs {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

pub(super) const fn storage(read_only: bool) -> BindingType {
    let ty = wgpu::BufferBindingType::Storage { read_only };
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(super) fn written(format: wgpu::TextureFormat) -> BindingType {
    let (access, view_dimension) = (wgpu::StorageTextureAccess::WriteOnly, wgpu::TextureViewDimension::D2);
    BindingType::StorageTexture { access, format, view_dimension }
}

/// The linear and the nearest one.
pub(super) fn repeat_samplers(gpu: &Gpu) -> Result<Rc<[wgpu::Sampler; 2]>> {
    use wgpu::{FilterMode, MipmapFilterMode};
    gpu.cached("repeat", "samplers that repeat", |_| {
        let filters = [
            (FilterMode::Linear, MipmapFilterMode::Linear),
            (FilterMode::Nearest, MipmapFilterMode::Nearest),
        ];
        Ok(filters.map(|(filter, mipmap_filter)| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mag_filter: filter,
                min_filter: filter,
                mipmap_filter,
                ..Default::default()
            })
        }))
    })
}

impl Pipeline {
    pub fn new(gpu: &Gpu, label: &str, key: &Key) -> Self {
        let Program { text, interface, entries, .. } = &*key.program;
        let formats = key.bindings.iter().filter_map(|binding| match binding {
            BindingType::StorageTexture { format, .. } => Some(*format),
            _ => None,
        });
        let formats = formats.collect::<Vec<_>>();
        let wgsl = interface.complete(text, &formats) + if key.rounds { ROUNDING } else { "" };
        let guard_at = |location| key.attachments.guard(location, key.rounds);
        let guarded = match interface.role {
            Role::Pixels => guard_fragment(&wgsl, "main", guard_at),
            Role::Quads => guard_fragment(&wgsl, "fragment", guard_at),
            Role::Compute => {
                let pictures = || interface.targets.iter().filter(|target| target.1.is_none()).zip(&formats);
                // A function's argument can be any of the targets, so it gets what suits them all.
                let guards = formats.iter().map(|&format| Guard::of(format, key.rounds));
                let for_all = guards.min().flatten();
                guard_stores(&wgsl, |name| match pictures().find(|(target, _)| target.0 == name) {
                    Some((_, &format)) => Guard::of(format, key.rounds),
                    None => for_all,
                })
            }
        };
        let module = &gpu.module(label, &guarded);
        let stages = match interface.role {
            Role::Pixels => ShaderStages::FRAGMENT,
            Role::Compute => ShaderStages::COMPUTE,
            Role::Quads => ShaderStages::VERTEX_FRAGMENT,
        };
        // In the order in which the prelude binds them.
        let fixed =
            &[UNIFORM, UNIFORM, SAMPLER, COARSE, SAMPLER, COARSE][..if interface.repeats { 6 } else { 4 }];
        let first = layout(&gpu.device, stages, fixed.iter().chain(&key.bindings).copied());
        let arrays = (!interface.arrays.is_empty())
            .then(|| layout(&gpu.device, stages, interface.arrays.iter().map(|_| storage(true))));
        let groups = &[Some(&first), arrays.as_ref()][..1 + usize::from(arrays.is_some())];

        let recipe = Recipe {
            groups: Some(groups),
            blend: key.blend,
            written: entries.colors,
            depth_write: entries.returns_depth || key.is_solid,
            ..Recipe::new(label, &key.attachments, module)
        };
        let runs = match interface.role {
            Role::Pixels => Runs::Render(gpu.pipeline(&Recipe {
                vertex: (&gpu.builtins.screen, "vertex"),
                fragment: Some((module, "main")),
                ..recipe
            })),
            Role::Quads => Runs::Render(
                gpu.pipeline(&Recipe { depth_compare: wgpu::CompareFunction::LessEqual, ..recipe }),
            ),
            Role::Compute => {
                gpu.count(|stats| stats.pipelines += 1);
                let layout =
                    wgpu::PipelineLayoutDescriptor { bind_group_layouts: groups, ..Default::default() };
                Runs::Compute(gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(label),
                    layout: Some(&gpu.device.create_pipeline_layout(&layout)),
                    module,
                    entry_point: Some("main"),
                    compilation_options: Default::default(),
                    cache: None,
                }))
            }
        };
        Self { layout: first, arrays, runs }
    }
}
