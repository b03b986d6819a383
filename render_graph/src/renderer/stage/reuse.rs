//! Which jobs go on into the next stage as they are, with their bind groups and uniforms.

use std::mem;
use std::sync::Arc;

use patchlight_graph::{Diff, Plan, Read, Step, Value};

use super::Stage;
use crate::gpu::{Block, Gpu, Uniforms};
use crate::pass::{Pass, Store, Stores};
use crate::renderable::Entry;
use crate::renderable::shader::Program;
use crate::renderer::job::Job;

/// Uniforms are sent by the page, so they are packed anew when a plan has shrunk to less than half, less this many steps.
const SPARE_STEPS: usize = 16;

/// The stage that a new one is made out of.
pub(super) struct OldStage<'a> {
    pub plan: &'a Plan,
    pub stores: &'a Stores,
    pub diff: Diff<'a>,
    uniforms: &'a mut Uniforms,
    most_steps: usize,
    jobs: &'a mut [Option<Job>],
    origins: &'a mut Vec<Origin>,
    /// By step. They go with the uniforms, and no job can be taken without its own.
    taken_origins: Vec<Origin>,
}

impl<'a> OldStage<'a> {
    pub fn new(stage: &'a mut Stage, new: &'a Plan) -> Self {
        let Stage { compiled, stores, uniforms, most_steps, jobs, origins, .. } = stage;
        let (plan, most_steps) = (&compiled.plan, *most_steps);
        Self {
            plan,
            stores,
            diff: new.diff(plan),
            uniforms,
            most_steps,
            jobs,
            origins,
            taken_origins: Vec::new(),
        }
    }

    /// The uniforms for a plan of so many `steps`, and the most steps that they have served.
    pub fn take_uniforms(&mut self, gpu: &Gpu, steps: usize) -> (Uniforms, usize) {
        if 2 * steps + SPARE_STEPS < self.most_steps {
            return (Uniforms::default(), steps);
        }
        self.taken_origins = mem::take(self.origins);
        let mut uniforms = mem::take(self.uniforms);
        for step in self.diff.removed() {
            if let Some(origin) = self.taken_origins.get_mut(step.index()) {
                uniforms.release(gpu, mem::take(&mut origin.blocks));
            }
        }
        (uniforms, self.most_steps.max(steps))
    }

    /// The old job for a new step, if making another would give the same. If not, its uniforms are released.
    pub fn take_job(
        &mut self,
        gpu: &Gpu,
        step: Step<'_>,
        entry: &Entry,
        stores: &Stores,
        uniforms: &mut Uniforms,
    ) -> Option<(Job, Origin)> {
        let before = self.diff.old_step(step)?;
        let origin = mem::take(self.taken_origins.get_mut(before.index())?);
        let fits = |job: &mut Job| {
            job.pass.outlives_plan()
                && origin.is(entry)
                && is_bound_alike((step, stores), (before, self.stores))
        };
        let Some(mut job) = self.jobs[before.index()].take_if(fits) else {
            uniforms.release(gpu, origin.blocks);
            return None;
        };
        job.joins = false;
        Some((job, origin))
    }

    /// The pass that a new step's node had, unless its job was taken.
    pub fn pass(&self, step: Step<'_>) -> Option<&dyn Pass> {
        Some(&*self.jobs[self.diff.old_step(step)?.index()].as_ref()?.pass)
    }
}

/// What a job was made from, beyond its step and its stores, and the uniforms that it got.
#[derive(Default)]
pub(super) struct Origin {
    edition: u64,
    /// It changes with the types of the parameters that the shader follows, even in one edition.
    program: Option<Arc<Program>>,
    /// That of an image's texture. Two clones of one edition may each have read the file.
    stamp: Option<u64>,
    blocks: Vec<Block>,
}

impl Origin {
    pub fn new(entry: &Entry, blocks: Vec<Block>) -> Self {
        Self {
            edition: entry.declaration().edition,
            program: program(entry).cloned(),
            stamp: stamp(entry),
            blocks,
        }
    }

    fn is(&self, entry: &Entry) -> bool {
        self.edition == entry.declaration().edition
            && self.stamp == stamp(entry)
            && self.program.as_ref().map(Arc::as_ptr) == program(entry).map(Arc::as_ptr)
    }
}

fn stamp(entry: &Entry) -> Option<u64> {
    Some(entry.get::<crate::Image>()?.texture.as_ref()?.stamp)
}

fn program(entry: &Entry) -> Option<&Arc<Program>> {
    entry.0.wgsl()?.program.as_ref()
}

/// Whether a step has the ports of an old one, and the same textures and buffers at each.
fn is_bound_alike((step, stores): (Step<'_>, &Stores), (old, old_stores): (Step<'_>, &Stores)) -> bool {
    let same_read = |(new, old): (Read<'_>, Read<'_>)| {
        (new.input(), new.value().class()) == (old.input(), old.value().class())
            && (0..2).all(|side| is_same(stores.read(new, side), old_stores.read(old, side)))
    };
    // A pass that keeps its own picture has not been asked for it yet.
    let same_output = |(new, old): (Value<'_>, Value<'_>)| {
        new.class() == old.class()
            && (0..2).all(|side| is_same(stores.at(new.place(), side), old_stores.at(old.place(), side)))
    };
    let (node, old_node) = (step.node(), old.node());
    node.node_type() == old_node.node_type()
        && (node.name().is_some() || node.detail() == old_node.detail())
        && (step.is_in_loop(), node.turn()) == (old.is_in_loop(), old_node.turn())
        && step.reads().len() == old.reads().len()
        && step.outputs().zip(old.outputs()).all(same_output)
        && step.reads().zip(old.reads()).all(same_read)
}

fn is_same(new: &Store, old: &Store) -> bool {
    new.view() == old.view() && new.buffer() == old.buffer()
}
