//! One step of a plan, as the GPU runs it.

mod canvas;
mod shader;

use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec2;
use patchlight_graph::{Read, Step};

use self::canvas::CanvasPass;
use self::shader::{ShaderKey, ShaderPass, ShaderPipeline};
use super::gpu::{CLEAR, Gpu};
use super::pipelines::Builtin;
use super::targets::{Target, Targets};
use super::uniforms::Uniforms;
use super::uploads::Uploads;
use crate::renderable::{Entry, ONTO};
use crate::{Blend, Image, Result};

/// What is the same for every pass of one frame.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub time: f32,
    pub index: u32,
    pub logical_size: Vec2,
}

/// What passes are made with.
pub(super) struct Setup<'a> {
    pub gpu: &'a Gpu,
    pub uploads: &'a mut Uploads,
    pub targets: &'a Targets,
    pub uniforms: &'a mut Uniforms,
    /// The pipelines of the shaders so far, for others with the same text to share.
    pub shaders: HashMap<ShaderKey, Rc<ShaderPipeline>>,
}

pub(super) struct Pass {
    label: String,
    /// Drawn first, in order: the continued target if it lies elsewhere, and then any layers.
    stretches: Vec<Stretch>,
    work: Work,
}

enum Work {
    None,
    Shader(ShaderPass),
    Canvas(CanvasPass),
}

struct Stretch {
    pipeline: wgpu::RenderPipeline,
    /// For each side of the histories.
    groups: [wgpu::BindGroup; 2],
}

impl Pass {
    /// Bounds on the uniform blocks that the pass for `entry` reserves.
    pub fn uniform_sizes(entry: Option<&Entry>) -> impl Iterator<Item = usize> + use<> {
        let sizes = match entry {
            Some(Entry::Shader(shader)) => ShaderPass::uniform_sizes(shader).map(Some),
            Some(Entry::Canvas(_)) => [Some(CanvasPass::UNIFORM_SIZE), None],
            _ => [None, None],
        };
        sizes.into_iter().flatten()
    }

    /// `kept` is the pass that the same node had in the last plan. A node that the frame added has no `entry`.
    pub fn new(
        setup: &mut Setup<'_>,
        step: Step<'_>,
        entry: Option<&Entry>,
        kept: Option<&Pass>,
    ) -> Result<Self> {
        let (gpu, targets, value) = (setup.gpu, setup.targets, step.output(0));
        let format = targets.of(value, 0).format;
        let stretch = |sides: [&Target; 2], blend| Stretch {
            pipeline: gpu.builtin(Builtin::Stretch(blend), format),
            groups: sides.map(|target| target.group.clone()),
        };
        let layer = |read, blend| stretch([0, 1].map(|side| targets.read(read, side)), blend);

        let elsewhere = value.continues().filter(|_| !value.is_in_place());
        let mut stretches: Vec<_> = elsewhere.map(|read| layer(read, Blend::Normal)).into_iter().collect();
        let mut work = Work::None;
        match (entry, kept.map(|pass| &pass.work)) {
            (Some(Entry::Shader(shader)), kept) => {
                let kept = if let Some(Work::Shader(kept)) = kept { Some(kept) } else { None };
                work = Work::Shader(ShaderPass::new(setup, step, shader, kept)?);
            }
            (Some(Entry::Canvas(_)), kept) => {
                let kept = if let Some(Work::Canvas(kept)) = kept { Some(kept) } else { None };
                work = Work::Canvas(CanvasPass::new(setup, value, kept));
            }
            (Some(Entry::Image(Image { texture: Some(texture), blend, .. })), _) => {
                let blend = if value.continues().is_some() { *blend } else { Blend::Normal };
                stretches.push(stretch([setup.uploads.get(gpu, texture)?; 2], blend));
            }
            _ => {
                let blends = if let Some(Entry::Composite(it)) = entry { it.blends.as_slice() } else { &[] };
                let first = usize::from(value.continues().is_some());
                let blend = |read: Read<'_>| blends.get(read.input() - first).copied().unwrap_or_default();
                stretches.extend(own_reads(step).map(|read| layer(read, blend(read))));
            }
        }
        Ok(Self { label: step.node().to_string(), stretches, work })
    }

    /// `entry` finds what a step runs.
    pub fn prepare<'p, 'e>(
        &mut self,
        gpu: &Gpu,
        uploads: &mut Uploads,
        uniforms: &mut Uniforms,
        step: Step<'p>,
        entry: impl Fn(Step<'p>) -> Option<&'e Entry>,
        moment: Moment,
    ) -> Result<()> {
        match (&mut self.work, entry(step)) {
            (Work::Shader(pass), Some(Entry::Shader(shader))) => {
                pass.prepare(uniforms, step, shader, entry, moment)
            }
            (Work::Canvas(pass), Some(Entry::Canvas(canvas))) => {
                pass.prepare(gpu, uploads, uniforms, canvas, moment)?;
            }
            _ => {}
        }
        Ok(())
    }

    pub fn record(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, step: Step<'_>, targets: &Targets) {
        let (value, side) = (step.output(0), targets.side);
        let load = match &self.work {
            _ if value.is_in_place() => wgpu::LoadOp::Load,
            Work::Canvas(canvas) => wgpu::LoadOp::Clear(canvas.clear()),
            _ => CLEAR,
        };
        let mut pass = gpu.begin(encoder, &self.label, &targets.of(value, side).view, load);
        for Stretch { pipeline, groups } in &self.stretches {
            gpu.cover(&mut pass, pipeline, &groups[side]);
        }
        match &self.work {
            Work::None => {}
            Work::Shader(shader) => shader.record(gpu, &mut pass, side),
            Work::Canvas(canvas) => canvas.record(gpu, &mut pass),
        }
    }
}

/// What a step reads, beyond the target that it draws onto.
fn own_reads(step: Step<'_>) -> impl Iterator<Item = Read<'_>> + Clone {
    let onto = step.node().node_type().input_index(ONTO);
    step.reads().filter(move |read| Some(read.input()) != onto)
}
