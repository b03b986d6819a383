use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;

use super::{Program, Shader, input_port};
use crate::gpu::{Attachments, Block, Gpu, Recipe, SAMPLER, UNIFORM, layout, sampled};
use crate::pass::{Binding, Bindings, Pass, Prepare, Recording, Setup};
use crate::renderable::Param;
use crate::target::NUMBERS;
use crate::{Blend, Result};

/// The size of the prelude's `frame`.
const FRAME_SIZE: usize = 16;

/// All that a shader's pipeline is made from.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    program: Arc<Program>,
    /// By input.
    filterable: Vec<bool>,
    attachments: Attachments,
    blend: Option<Blend>,
}

struct Pipeline {
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
}

pub(crate) struct ShaderPass {
    pipeline: Rc<Pipeline>,
    bindings: Bindings,
    size: Vec2,
    is_timeless: bool,
    frame: Block,
    params: Block,
    offsets: Vec<usize>,
}

impl Pipeline {
    fn new(gpu: &Gpu, label: &str, key: &Key) -> Self {
        let module = gpu.module(label, &key.program.wgsl);
        // In the order in which the prelude binds them.
        let nearest = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering);
        let bindings = [UNIFORM, UNIFORM, SAMPLER, nearest]
            .into_iter()
            .chain(key.filterable.iter().copied().map(sampled));
        let layout = layout(&gpu.device, wgpu::ShaderStages::FRAGMENT, bindings);
        let pipeline = gpu.pipeline(&Recipe {
            groups: Some(&[Some(&layout)]),
            fragment: Some((&module, "main")),
            blend: key.blend,
            ..Recipe::new(label, &key.attachments, &gpu.builtins.screen)
        });
        Self { layout, pipeline }
    }
}

impl ShaderPass {
    pub fn new(cx: &mut Setup<'_>, shader: &Shader) -> Result<Self> {
        let program =
            shader.program.clone().ok_or_else(|| shader.declaration.error("an input is not fed"))?;
        let ((offsets, params_size), is_timeless) = (program.interface.param_offsets(), program.is_timeless);
        let ports: Vec<String> = shader.inputs.iter().map(|name| input_port(name)).collect();
        let filterable = ports.iter().map(|port| Ok(cx.picture(cx.read(port)?)?[0].is_filterable()));
        let key = Key {
            program,
            filterable: filterable.collect::<Result<_>>()?,
            attachments: cx.attachments.clone(),
            blend: cx.continues().then_some(shader.blend),
        };
        let pipeline = cx
            .gpu
            .cached(key, cx.step.node(), |key| Ok(Pipeline::new(cx.gpu, &shader.declaration.name, key)))?;

        let (frame, params) = (cx.reserve(FRAME_SIZE), cx.reserve(params_size));
        let mut entries =
            vec![cx.block(frame), cx.block(params), Binding::LinearSampler, Binding::NearestSampler];
        entries.extend(ports.iter().map(|port| Binding::Input(port)));
        let bindings = cx.bind(&pipeline.layout, &entries)?;
        Ok(Self { pipeline, bindings, size: cx.size().as_vec2(), is_timeless, frame, params, offsets })
    }

    pub fn prepare(&self, shader: &Shader, cx: &mut Prepare<'_>) {
        if cx.afresh {
            cx.write(self.frame, 0, &[self.size]);
        }
        if !self.is_timeless {
            cx.write(self.frame, 8, &[cx.time().to_bits(), cx.index()]);
        }
        // The parameters that follow an edge have their ports in the same order.
        let step = cx.step;
        let mut edges =
            step.reads().filter(|read| step.node().node_type().inputs()[read.input()].port_type() == NUMBERS);
        for ((_, own), &offset) in shader.params.iter().zip(&self.offsets) {
            if let Some(value) = own.or_else(|| Some(cx.peer::<Param, ()>(edges.next()?)?.0.value)) {
                cx.write(self.params, offset, value.numbers());
            }
        }
    }
}

impl Pass for ShaderPass {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        cx.gpu.cover(pass, &self.pipeline.pipeline, cx.group(&self.bindings));
    }
}
