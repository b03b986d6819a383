//! A plan made ready for one GPU at one size. Running it creates nothing.

mod reuse;

use std::any::Any;

use glam::UVec2;
use patchlight_graph::{Group, Place, Step, Value};

use self::reuse::{OldStage, Origin};
use super::job::{Job, attached, has_work};
use super::skipping::Skipping;
use super::timer::Timer;
use crate::frame::{Compiled, Stack};
use crate::gpu::{Attachments, Gpu, Target, Uniforms, Uploads};
use crate::pass::{Moment, Overlay, Prepare, Recording, Setup, Store, Stores, Work};
use crate::{Error, ErrorKind, Result};

pub(super) struct Stage {
    pub compiled: Compiled,
    pub size: UVec2,
    pub stores: Stores,
    pub skipping: Skipping,
    uniforms: Uniforms,
    /// In any of the plans that the uniforms have served.
    most_steps: usize,
    /// By step. A node that the frame added for its own bookkeeping has none.
    jobs: Vec<Option<Job>>,
    /// By step.
    origins: Vec<Origin>,
    /// By value: something looks at it after its pass.
    wanted: Vec<bool>,
    /// By layer: its loops stand still.
    held: Vec<bool>,
    /// The passes have to send all their data again.
    pub afresh: bool,
}

/// How to record one frame.
pub(super) struct Take<'a> {
    pub side: usize,
    /// Runs every step in a pass of its own, and keeps all that it draws.
    pub plainly: bool,
    pub timer: Option<&'a mut Timer>,
    /// Called after each step of a plain take.
    pub after: &'a mut dyn FnMut(Step<'_>, &mut wgpu::CommandEncoder),
}

impl Stage {
    /// Takes the uniforms of `old`, and those of its jobs that still fit. That leaves it with its pictures, but
    /// [unable to run](Self::can_run).
    pub fn new(
        gpu: &Gpu,
        uploads: &mut Uploads,
        stack: &Stack<'_, '_>,
        compiled: Compiled,
        size: UVec2,
        old: Option<&mut Stage>,
    ) -> Result<Self> {
        gpu.count_plan();
        let plan = &compiled.plan;
        Stores::check(gpu, plan, size)?;
        compiled.check_memory(stack, size)?;
        let mut old = old.map(|old| OldStage::new(old, plan));
        let before = old.as_ref().map(|old| (old.stores, old.plan, &old.diff));
        let mut stores =
            gpu.guard("the frame's targets", || Stores::new(gpu, plan, size, &uploads.blank, before))?;
        let (mut uniforms, most_steps) = match &mut old {
            Some(old) => old.take_uniforms(gpu, plan.len()),
            None => (Uniforms::default(), plan.len()),
        };
        let (mut jobs, mut origins) = (Vec::with_capacity(plan.len()), Vec::with_capacity(plan.len()));
        for step in plan.steps() {
            let Some(entry) = compiled.entry(stack, step) else {
                jobs.push(None);
                origins.push(Origin::default());
                continue;
            };
            let kept = old.as_mut().and_then(|old| old.take_job(gpu, step, entry, &stores, &mut uniforms));
            let (job, origin) = match kept {
                Some(kept) => kept,
                None => {
                    let old_pass = old.as_ref().and_then(|old| old.pass(step));
                    let job = gpu.guard(step.node(), || {
                        let (work, uniforms) = (entry.declaration().work, &mut uniforms);
                        let attachments = &attachments(gpu, &stores, step, work)?;
                        let mut cx = Setup { gpu, uploads, uniforms, stores: &stores, step, attachments };
                        let mut job =
                            Job::new(gpu, &stores, step, work, entry.0.make_pass(&mut cx, old_pass)?)?;
                        if job.has_attachments() {
                            job.overlay = Overlay::new(&mut cx, &*job.pass)?;
                        }
                        Ok(job)
                    });
                    let job = job.map_err(|error| error.or_at(step.node().location()))?;
                    (job, Origin::new(entry, uniforms.take_reserved()))
                }
            };
            if let Some(overlay) = &job.overlay {
                gpu.guard(step.node(), || {
                    stores.add_scratch(gpu, overlay.class, size, old.as_ref().map(|old| old.stores));
                    Ok(())
                })?;
            }
            if let Some(own) = job.pass.picture() {
                stores.external.insert(step.output(0).index(), Store::Picture(own.clone()));
            }
            jobs.push(Some(job));
            origins.push(origin);
        }
        drop(old);

        let mut wanted = vec![false; plan.values().len()];
        let read = plan.steps().flat_map(Step::reads).map(|read| read.value());
        read.chain(compiled.shown()).for_each(|value| wanted[value.index()] = true);
        let skipping = Skipping::new(&compiled);
        let mut stage = Self {
            compiled,
            size,
            stores,
            skipping,
            uniforms,
            most_steps,
            jobs,
            origins,
            wanted,
            held: Vec::new(),
            afresh: true,
        };
        stage.merge();
        Ok(stage)
    }

    /// Keeps a later stage from taking any of its jobs.
    pub fn retire(&mut self) {
        self.origins.clear();
        self.uniforms = Uniforms::default();
    }

    /// Whether it is not retired, and no later stage has taken its jobs.
    pub fn can_run(&self) -> bool {
        self.origins.len() == self.compiled.plan.len()
    }

    /// Finds the jobs that go on in the render pass before them.
    fn merge(&mut self) {
        let steps: Vec<Step<'_>> = self.compiled.plan.steps().filter(|&step| has_work(step)).collect();
        for &[earlier, step] in steps.array_windows() {
            if let Ok([Some(before), Some(job)]) = self.jobs.get_disjoint_mut([earlier.index(), step.index()])
            {
                job.joins = job.can_join(step, before, earlier);
            }
        }
    }

    /// Hands the GPU what has changed since the last frame: parameters, sprites, the time.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        uploads: &mut Uploads,
        stack: &Stack<'_, '_>,
        moment: Moment,
    ) -> Result<()> {
        self.held.clear();
        self.held.extend(stack.0.iter().map(|layer| layer.is_held));
        let Self { compiled, uniforms, jobs, skipping, .. } = self;
        for step in compiled.plan.steps() {
            let (before, rest) = jobs.split_at_mut(step.index());
            let Some((job, entry)) = rest[0].as_mut().zip(compiled.entry(stack, step)) else { continue };
            let peers = &|index: usize| {
                let pass: &dyn Any = &*before.get(index)?.as_ref()?.pass;
                Some((compiled.entry(stack, compiled.plan.step(index))?.as_any(), pass))
            };
            let moment = compiled.layer(step).map_or(moment, |layer| stack.0[layer].moment(moment));
            let mut cx =
                Prepare { gpu, uploads, uniforms, step, moment, afresh: self.afresh, changed: false, peers };
            entry
                .0
                .prepare_pass(&mut *job.pass, &mut cx)
                .map_err(|error| error.or_at(step.node().location()))?;
            job.overlay.iter().for_each(|overlay| overlay.prepare(&*job.pass, &mut cx));
            skipping.changed[step.index()] |= cx.changed || self.afresh;
        }
        uniforms.upload(gpu);
        self.afresh = false;
        Ok(())
    }

    /// Records the steps that [`Skipping::choose`] picked, or all of them.
    pub fn record(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, mut take: Take<'_>) {
        let (side, plainly, merges) = (take.side, take.plainly, !take.plainly && take.timer.is_none());
        let chosen = self.compiled.plan.steps().zip(&self.jobs).filter_map(|(step, job)| {
            let cx = Recording { gpu, stores: &self.stores, step, side };
            job.as_ref()
                .filter(|_| (plainly || self.skipping.runs(step)) && has_work(step))
                .map(|job| (job, cx))
        });
        let mut chosen = chosen.peekable();
        while let Some((job, cx)) = chosen.next() {
            let _span = tracing::debug_span!("pass", name = job.label).entered();
            let timestamps = take.timer.as_mut().and_then(|timer| {
                if job.is_one_pass() {
                    return timer.time_pass(cx.step);
                }
                timer.start(encoder, cx.step);
                None
            });
            job.do_chores(encoder, &cx);
            if job.work == Work::Records {
                job.pass.record(encoder, &cx);
            } else if job.has_attachments() && !job.draw_overlaid(encoder, &cx) {
                // One that joins reads what the job before it leaves in place, so neither is ever skipped alone.
                let joiners = chosen.clone().take_while(|(next, _)| merges && next.joins);
                let (last, step) = joiners.last().map_or((job, cx.step), |(last, cx)| (last, cx.step));
                let is_wanted = |index| plainly || self.wanted[step.output(last.attachment(index)).index()];
                let mut pass = job.begin(encoder, &cx, is_wanted, timestamps, None);
                job.pass.draw(&mut pass, &cx);
                while let Some((next, cx)) = chosen.next_if(|(next, _)| merges && next.joins) {
                    let size = self.stores.of(cx.step.output(next.attachment(0)), side).size();
                    pass.set_scissor_rect(0, 0, size.x, size.y);
                    pass.set_viewport(0.0, 0.0, size.x as f32, size.y as f32, 0.0, 1.0);
                    next.pass.draw(&mut pass, &cx);
                }
            }
            job.finish(encoder, &cx);
            take.timer.iter_mut().for_each(|timer| timer.stop(encoder));
            (take.after)(cx.step, encoder);
        }
        self.hold(encoder, side);
    }

    /// Puts back the previous frames of the layers that are held, so that the next frame starts from the same ones.
    ///
    /// Only those in loops: the others come to rest by themselves.
    fn hold(&self, encoder: &mut wgpu::CommandEncoder, side: usize) {
        let is_held = |&step: &Step<'_>| self.compiled.layer(step).is_some_and(|layer| self.held[layer]);
        let loops = self.compiled.plan.groups().filter(|group| group.stride().is_some());
        let values = loops.flat_map(Group::steps).filter(is_held).flat_map(Step::outputs);
        for value in values.filter(|value| matches!(value.place(), Place::History(_))) {
            self.stores.of(value, 1 - side).copy_to(encoder, self.stores.of(value, side));
        }
    }

    /// After the GPU has refused a frame: records each step on its own, to learn which one it was. Nothing is run.
    pub fn blame(&self, gpu: &Gpu) -> Result<()> {
        for (step, job) in self.compiled.plan.steps().zip(&self.jobs).filter(|&(step, _)| has_work(step)) {
            let (Some(job), cx) =
                (job, &Recording { gpu, stores: &self.stores, step, side: self.stores.side })
            else {
                continue;
            };
            let alone = || {
                let mut encoder = gpu.encoder();
                job.do_chores(&mut encoder, cx);
                match job.work {
                    Work::Records => job.pass.record(&mut encoder, cx),
                    Work::Draws if job.has_attachments() && !job.draw_overlaid(&mut encoder, cx) => {
                        job.pass.draw(&mut job.begin(&mut encoder, cx, |_| true, None, None), cx)
                    }
                    Work::Draws => {}
                }
                Ok(encoder.finish())
            };
            gpu.guard(step.node(), alone).map_err(|error| error.or_at(step.node().location()))?;
        }
        Ok(())
    }

    /// Where a value was left by the last frame.
    pub fn last(&self, value: Value<'_>) -> &Store {
        self.stores.of(value, 1 - self.stores.side)
    }

    /// The picture to show, after a frame that wrote `side`.
    pub fn shown(&self, side: usize) -> Option<&Target> {
        self.stores.of(self.compiled.shown()?, side).target()
    }
}

fn attachments(gpu: &Gpu, stores: &Stores, step: Step<'_>, work: Work) -> Result<Attachments> {
    let mut attachments = Attachments::default();
    attached(step, work)
        .filter_map(|value| stores.of(value, 0).view())
        .for_each(|view| attachments.add(view.texture()));
    let (count, limit) = (attachments.colors.len(), gpu.limits.max_color_attachments as usize);
    if count > limit {
        let message = format!("{} has {count} colour targets, and this GPU allows {limit}", step.node());
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(attachments)
}
