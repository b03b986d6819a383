//! A plan made ready for one GPU at one size. Running it creates nothing.

use std::collections::HashMap;

use glam::UVec2;
use patchlight_graph::Place;

use super::gpu::Gpu;
use super::pass::{Moment, Pass, Setup};
use super::targets::{Target, Targets};
use super::uniforms::Uniforms;
use super::uploads::Uploads;
use crate::frame::{Compiled, Stack};
use crate::renderable::Entry;
use crate::{Image, Result};

pub(super) struct Stage {
    compiled: Compiled,
    size: UVec2,
    targets: Targets,
    uniforms: Uniforms,
    /// By step. A node that keeps its own value has nothing to draw.
    passes: Vec<Option<Pass>>,
}

impl Stage {
    pub fn new(
        gpu: &Gpu,
        uploads: &mut Uploads,
        stack: &Stack<'_, '_>,
        compiled: Compiled,
        size: UVec2,
        old: Option<&Stage>,
    ) -> Result<Self> {
        let plan = &compiled.plan;
        let old = old.map(|old| (old, plan.diff(&old.compiled.plan)));

        let mut images = HashMap::new();
        for step in plan.steps() {
            if let Some(Entry::Image(Image { texture: Some(texture), .. })) = compiled.entry(stack, step) {
                let target =
                    uploads.get(gpu, texture).map_err(|error| error.or_at(step.node().location()))?;
                images.insert(step.output(0).index(), target.clone());
            }
        }
        let before = old.as_ref().map(|(old, diff)| (&old.targets, &old.compiled.plan, diff));
        let targets = Targets::new(gpu, plan, size, (images, uploads.blank.clone()), before)?;

        let blocks = plan.steps().flat_map(|step| Pass::uniform_sizes(compiled.entry(stack, step)));
        let mut uniforms = Uniforms::new(gpu, blocks);
        let mut setup =
            Setup { gpu, uploads, targets: &targets, uniforms: &mut uniforms, shaders: HashMap::new() };
        let mut passes = Vec::with_capacity(plan.len());
        for step in plan.steps() {
            let kept = old.as_ref().and_then(|(old, diff)| old.passes[diff.old_step(step)?.index()].as_ref());
            passes.push(match step.output(0).place() {
                Place::External => None,
                _ => Some(Pass::new(&mut setup, step, compiled.entry(stack, step), kept)?),
            });
            gpu.check(step.node()).map_err(|error| error.or_at(step.node().location()))?;
        }
        drop(old);
        Ok(Self { compiled, size, targets, uniforms, passes })
    }

    pub fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Hands the GPU what has changed since the last frame: parameters, sprites, the time.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        uploads: &mut Uploads,
        stack: &Stack<'_, '_>,
        moment: Moment,
    ) -> Result<()> {
        for (step, pass) in self.compiled.plan.steps().zip(&mut self.passes) {
            let entry = |step| self.compiled.entry(stack, step);
            if let Some(pass) = pass {
                pass.prepare(gpu, uploads, &mut self.uniforms, step, entry, moment)?;
            }
        }
        self.uniforms.upload(gpu);
        Ok(())
    }

    /// Records one frame, and returns the target to show.
    pub fn record(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> &Target {
        for (step, pass) in self.compiled.plan.steps().zip(&self.passes) {
            pass.iter().for_each(|pass| pass.record(gpu, encoder, step, &self.targets));
        }
        self.targets.side ^= 1;
        self.shown()
    }

    /// The output of the last frame.
    pub fn shown(&self) -> &Target {
        self.targets.root(&self.compiled.plan, 1 - self.targets.side)
    }

    pub fn forget(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        self.targets.forget(gpu, encoder);
    }
}
