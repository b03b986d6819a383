//! One step of a plan as the GPU runs it: what to clear or copy first, and what to attach.

use std::rc::Rc;

use patchlight_graph::{Place, Read, Step, Value};

use crate::gpu::{Attachments, Builtin, Gpu, Target, is_filterable};
use crate::pass::{Overlay, Pass, Recording, Store, Stores, Work};
use crate::renderable::declaration::{SAMPLES_OF, is_multisampled};
use crate::target::{Holding, PICTURE, SAMPLES, TESTED};
use crate::{Color, Result};

pub(super) struct Job {
    /// What a graphics debugger calls the pass.
    pub label: String,
    pub work: Work,
    pub pass: Box<dyn Pass>,
    /// Draws the pass, if that goes onto a loop.
    pub overlay: Option<Overlay>,
    /// The outputs that are made ready before the pass.
    chores: Vec<(usize, Start)>,
    /// With one attachment, what lies under it is drawn inside the pass.
    underlay: Option<Start>,
    attachments: Vec<Attachment>,
    /// How the first target gets its smaller mip levels, if it has any.
    levels: Option<Levels>,
    /// Whether it can go on in the render pass of the job before it.
    pub joins: bool,
}

/// What an output holds when its pass begins.
enum Start {
    Cleared,
    /// What arrives at this input, copied by a pipeline if it is a picture.
    Copied(usize, Option<Rc<wgpu::RenderPipeline>>),
}

enum Levels {
    Averaged(Rc<wgpu::RenderPipeline>),
    DrawnByThePass,
}

struct Attachment {
    output: usize,
    resolved: Option<usize>,
    is_depth: bool,
    loads: bool,
}

/// Whether a step has anything for the GPU to do.
pub(super) fn has_work(step: Step<'_>) -> bool {
    step.outputs().any(|value| value.place() != Place::External)
}

/// What a step that draws has as attachments: its samples if it has any, and else its pictures.
pub(super) fn attached(step: Step<'_>, work: Work) -> impl Iterator<Item = Value<'_>> + Clone {
    let wanted = if is_multisampled(step.node().node_type()) { SAMPLES } else { PICTURE };
    step.outputs().filter(move |value| {
        work == Work::Draws
            && [wanted, TESTED].contains(&value.port().port_type())
            && value.place() != Place::External
    })
}

/// The name of the target that an output is, or holds the samples of.
fn target_name(value: Value<'_>) -> &str {
    value.port().name().strip_prefix(SAMPLES_OF).unwrap_or(value.port().name())
}

fn read_under(value: Value<'_>) -> Option<Read<'_>> {
    let step = value.step();
    step.output(step.node().node_type().output_index(target_name(value))?).onto()
}

impl Job {
    pub fn new(gpu: &Gpu, stores: &Stores, step: Step<'_>, work: Work, pass: Box<dyn Pass>) -> Result<Self> {
        let label = step.node().to_string();
        let mut job = Self {
            label,
            work,
            pass,
            overlay: None,
            chores: Vec::new(),
            underlay: None,
            attachments: Vec::new(),
            levels: levels(gpu, stores, step)?,
            joins: false,
        };
        let start = |value: Value<'_>| -> Result<Option<Start>> {
            let Some(read) = read_under(value) else { return Ok(Some(Start::Cleared)) };
            if value.is_in_place() {
                return Ok(None);
            }
            let pictures = stores.read(read, 0).target().zip(stores.of(value, 0).view());
            let pipeline =
                pictures.map(|(from, to)| gpu.builtin(Builtin::Copy, from, &Attachments::only(to.texture())));
            Ok(Some(Start::Copied(read.input(), pipeline.transpose()?)))
        };

        let attached = attached(step, work);
        for value in attached.clone() {
            let (output, start) = (value.output(), start(value)?);
            let is_inline = attached.clone().count() == 1;
            let loads = start.as_ref().is_none_or(|start| matches!(start, Start::Copied(..)) && !is_inline);
            match start {
                Some(start @ Start::Copied(..)) if is_inline => job.underlay = Some(start),
                Some(start @ Start::Copied(..)) => job.chores.push((output, start)),
                _ => {}
            }
            let resolved =
                step.node().node_type().output_index(target_name(value)).filter(|&other| other != output);
            let is_depth =
                stores.of(value, 0).view().is_some_and(|view| view.texture().format().has_depth_aspect());
            job.attachments.push(Attachment { output, resolved, is_depth, loads });
        }
        for value in step.outputs().filter(|value| value.place() != Place::External) {
            if work == Work::Records || stores.of(value, 0).buffer().is_some() {
                job.chores.extend(start(value)?.map(|start| (value.output(), start)));
            }
        }
        Ok(job)
    }

    /// Whether this job draws on just what `before` does, with nothing to do in between.
    pub fn can_join(&self, step: Step<'_>, before: &Job, earlier: Step<'_>) -> bool {
        let continues = |(ours, theirs): (&Attachment, &Attachment)| {
            let (ours, theirs) = (step.output(ours.output), earlier.output(theirs.output));
            ours.is_in_place() && ours.continues().is_some_and(|read| read.value().index() == theirs.index())
        };
        // A buffer cannot be written and then read in one render pass.
        let shares_more = earlier.outputs().len() != before.attachments.len();
        (self.overlay.is_none() && before.overlay.is_none())
            && (self.chores.is_empty() && !shares_more && !self.attachments.is_empty())
            && self.attachments.len() == before.attachments.len()
            && self.attachments.iter().zip(&before.attachments).all(continues)
    }

    pub fn do_chores(&self, encoder: &mut wgpu::CommandEncoder, cx: &Recording<'_>) {
        for (output, start) in &self.chores {
            let store = cx.stores.of(cx.step.output(*output), cx.side);
            match (start, store.view(), source(start, cx).and_then(Store::buffer).zip(store.buffer())) {
                (Start::Copied(..), Some(view), _) => {
                    lay(start, &mut cx.gpu.begin(encoder, &self.label, view), cx)
                }
                (.., Some((from, to))) => {
                    encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size().min(to.size()))
                }
                _ => store.clear(cx.gpu, encoder, &self.label),
            }
        }
    }

    /// Draws the pass through its overlay. Returns false if it has none to use in this frame.
    pub fn draw_overlaid(&self, encoder: &mut wgpu::CommandEncoder, cx: &Recording<'_>) -> bool {
        self.overlay.as_ref().is_some_and(|overlay| {
            overlay.record(&*self.pass, encoder, cx, |encoder, scratch| {
                self.pass.draw(&mut self.begin(encoder, cx, |_| true, None, Some(scratch)), cx)
            })
        })
    }

    /// `is_wanted` is asked, by attachment, whether what the render pass leaves there will be read.
    ///
    /// `scratch` stands in for the first target, and starts transparent.
    pub fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        cx: &Recording<'_>,
        is_wanted: impl Fn(usize) -> bool,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
        scratch: Option<&Target>,
    ) -> wgpu::RenderPass<'e> {
        const MOST: usize = 8;
        let view = |output: usize| match scratch {
            Some(scratch) if output == 0 => Some(&scratch.view),
            _ => cx.stores.of(cx.step.output(output), cx.side).view(),
        };
        let (mut colors, mut count, mut depth) = ([const { None }; MOST], 0, None);
        for (index, &Attachment { output, resolved, is_depth, loads }) in self.attachments.iter().enumerate()
        {
            let Some(own) = view(output) else { continue };
            let store = if is_wanted(index) { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard };
            if is_depth {
                let load = if loads { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(1.0) };
                let depth_ops = Some(wgpu::Operations { load, store });
                depth =
                    Some(wgpu::RenderPassDepthStencilAttachment { view: own, depth_ops, stencil_ops: None });
            } else if count < MOST {
                let is_scratch = count == 0 && scratch.is_some();
                let (is_own, loads) =
                    (count == 0 && self.underlay.is_none() && !is_scratch, loads && !is_scratch);
                let color = if is_own { self.pass.clear() } else { Color::TRANSPARENT };
                let is_data = !is_filterable(own.texture().format());
                let [r, g, b, a] = if is_data { color } else { color.finite() }.to_array().map(f64::from);
                let load =
                    if loads { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }) };
                let (ops, resolve_target) = (wgpu::Operations { load, store }, resolved.and_then(view));
                colors[count] = Some(wgpu::RenderPassColorAttachment {
                    view: own,
                    depth_slice: None,
                    resolve_target,
                    ops,
                });
                count += 1;
            }
        }
        cx.gpu.count(|stats| stats.passes += 1);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(&self.label),
            color_attachments: &colors[..count],
            depth_stencil_attachment: depth,
            timestamp_writes,
            ..Default::default()
        });
        self.underlay.iter().filter(|_| scratch.is_none()).for_each(|start| lay(start, &mut pass, cx));
        pass
    }

    /// Makes the smaller mip levels, once its pass has ended. That serves the jobs that joined it too.
    pub fn finish(&self, encoder: &mut wgpu::CommandEncoder, cx: &Recording<'_>) {
        let Some(way) = &self.levels else { return };
        let Some(target) = cx.stores.of(cx.step.output(0), cx.side).target() else { return };
        for (level, [finer, own]) in (1..).zip(target.levels.array_windows()) {
            let mut pass = cx.gpu.begin(encoder, &self.label, &own.view);
            match way {
                Levels::Averaged(pipeline) => cx.gpu.cover(&mut pass, pipeline, &finer.group),
                Levels::DrawnByThePass => self.pass.draw_level(level, &mut pass, cx),
            }
        }
    }

    /// The output behind an attachment.
    pub fn attachment(&self, index: usize) -> usize {
        self.attachments[index].output
    }

    /// Whether all that it does is in the render pass that [`begin`](Self::begin) gives.
    pub fn is_one_pass(&self) -> bool {
        self.chores.is_empty() && self.has_attachments() && self.levels.is_none() && self.overlay.is_none()
    }

    pub fn has_attachments(&self) -> bool {
        !self.attachments.is_empty()
    }
}

fn levels(gpu: &Gpu, stores: &Stores, step: Step<'_>) -> Result<Option<Levels>> {
    let Some(value) = step.outputs().next() else { return Ok(None) };
    let Some(first) = stores.of(value, 0).target().and_then(|target| target.levels.first()) else {
        return Ok(None);
    };
    if Holding::of(value.class()).layout().is_some_and(|layout| layout.is_reduced) {
        return Ok(Some(Levels::DrawnByThePass));
    }
    let pipeline = gpu.builtin(Builtin::Average, first, &Attachments::only(first.view.texture()))?;
    Ok(Some(Levels::Averaged(pipeline)))
}

fn source<'a>(start: &Start, cx: &Recording<'a>) -> Option<&'a Store> {
    let Start::Copied(input, _) = start else { return None };
    Some(cx.stores.read(cx.step.reads_at(*input).next()?, cx.side))
}

fn lay(start: &Start, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
    if let (Start::Copied(_, Some(pipeline)), Some(Store::Picture(from))) = (start, source(start, cx)) {
        cx.gpu.cover(pass, pipeline, &from.group);
    }
}
