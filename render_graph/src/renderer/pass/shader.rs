use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;
use patchlight_graph::{Place, Read, Step};

use super::{Moment, Setup, own_reads};
use crate::renderable::Entry;
use crate::renderable::shader::Program;
use crate::renderer::gpu::Gpu;
use crate::renderer::pipelines::{self, Recipe, SAMPLER, TEXTURE, UNIFORM};
use crate::renderer::uniforms::{Block, Uniforms};
use crate::target::{NUMBERS, PICTURE};
use crate::{Blend, Result, Shader};

/// The size of the prelude's `frame`.
const FRAME_SIZE: usize = 16;

/// All that a shader's pipeline is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::renderer) struct ShaderKey {
    program: Arc<Program>,
    format: wgpu::TextureFormat,
    blend: Option<Blend>,
}

pub(in crate::renderer) struct ShaderPipeline {
    key: ShaderKey,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
}

pub(super) struct ShaderPass {
    pipeline: Rc<ShaderPipeline>,
    /// For each side of the histories.
    groups: [wgpu::BindGroup; 2],
    size: Vec2,
    frame: Block,
    params: Block,
    offsets: Vec<usize>,
}

impl ShaderPipeline {
    fn new(gpu: &Gpu, label: &str, key: ShaderKey) -> Self {
        let source = wgpu::ShaderSource::Wgsl(key.program.wgsl.as_str().into());
        let module =
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source });
        // In the order in which the prelude binds them.
        let inputs = key.program.interface.inputs.iter().map(|_| TEXTURE);
        let bindings = [UNIFORM, UNIFORM, SAMPLER, SAMPLER].into_iter().chain(inputs);
        let layout = pipelines::layout(&gpu.device, wgpu::ShaderStages::FRAGMENT, bindings);
        let pipeline = gpu.pipeline(&Recipe {
            label,
            groups: &[Some(&layout)],
            vertex: &gpu.pipelines.screen,
            instances: &[],
            fragment: (&module, "main"),
            format: key.format,
            blend: key.blend,
        });
        Self { key, layout, pipeline }
    }
}

impl ShaderPass {
    pub fn uniform_sizes(shader: &Shader) -> [usize; 2] {
        [FRAME_SIZE, shader.program.as_ref().map_or(0, |program| program.interface.param_offsets().1)]
    }

    pub fn new(setup: &mut Setup<'_>, step: Step<'_>, shader: &Shader, kept: Option<&Self>) -> Result<Self> {
        let Setup { gpu, targets, uniforms, shaders, .. } = setup;
        let (value, target) = (step.output(0), targets.of(step.output(0), 0));
        let program =
            shader.program.clone().ok_or_else(|| shader.declaration.error("an input is not fed"))?;
        let (offsets, params_size) = program.interface.param_offsets();

        let key =
            ShaderKey { program, format: target.format, blend: value.continues().map(|_| shader.blend) };
        let pipeline = shaders.entry(key).or_insert_with_key(|key| match kept {
            Some(kept) if kept.pipeline.key == *key => kept.pipeline.clone(),
            _ => Rc::new(ShaderPipeline::new(gpu, &shader.declaration.name, key.clone())),
        });

        let (frame, params) = (uniforms.reserve(FRAME_SIZE), uniforms.reserve(params_size));
        let pictures = own_reads(step).filter(|&read| port_type(step, read) == PICTURE);
        let group = |side| {
            let samplers = [&gpu.linear, &gpu.nearest].map(wgpu::BindingResource::Sampler);
            let views = pictures.clone().map(|read| &targets.read(read, side).view);
            let blocks = [frame, params].map(|block| uniforms.binding(block)).into_iter();
            gpu.bind_group(
                &pipeline.layout,
                blocks.chain(samplers).chain(views.map(wgpu::BindingResource::TextureView)),
            )
        };
        let first = group(0);
        let alternates = pictures.clone().any(|read| matches!(read.value().place(), Place::History(_)));
        let second = if alternates { group(1) } else { first.clone() };
        let (pipeline, size) = (pipeline.clone(), target.size.as_vec2());
        Ok(Self { pipeline, groups: [first, second], size, frame, params, offsets })
    }

    pub fn prepare<'p, 'e>(
        &self,
        uniforms: &mut Uniforms,
        step: Step<'p>,
        shader: &Shader,
        entry: impl Fn(Step<'p>) -> Option<&'e Entry>,
        moment: Moment,
    ) {
        uniforms.write(self.frame, 0, &[self.size.x, self.size.y, moment.time]);
        uniforms.write(self.frame, 12, &[moment.index]);
        // The parameters that follow an edge have their ports in the same order.
        let mut edges = step.reads().filter(|&read| port_type(step, read) == NUMBERS);
        let mut follow = || match entry(edges.next()?.value().step())? {
            Entry::Param(param) => Some(param.value),
            _ => None,
        };
        for ((_, own), &offset) in shader.params.iter().zip(&self.offsets) {
            if let Some(value) = own.or_else(&mut follow) {
                uniforms.write(self.params, offset, value.numbers());
            }
        }
    }

    pub fn record(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>, side: usize) {
        gpu.cover(pass, &self.pipeline.pipeline, &self.groups[side]);
    }
}

fn port_type(step: Step<'_>, read: Read<'_>) -> patchlight_graph::PortType {
    step.node().node_type().inputs()[read.input()].port_type()
}
