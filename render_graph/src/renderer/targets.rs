//! A texture for every place that a plan names.

use std::collections::HashMap;

use glam::UVec2;
use patchlight_graph::{Class, Diff, Place, Plan, Read, Value};

use super::gpu::{CLEAR, Gpu, texture_format};
use super::pipelines::Builtin;
use crate::target::Layout;
use crate::{Blend, Result};

/// A texture that passes can read. Clones share it.
#[derive(Clone)]
pub(super) struct Target {
    pub view: wgpu::TextureView,
    /// The view and a sampler, as the built-in pipelines take them.
    pub group: wgpu::BindGroup,
    pub size: UVec2,
    pub format: wgpu::TextureFormat,
}

impl Target {
    pub fn wrap(gpu: &Gpu, texture: &wgpu::Texture, sampler: &wgpu::Sampler) -> Self {
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(sampler)];
        let group = gpu.bind_group(&gpu.pipelines.picture, resources);
        Self { view, group, size: UVec2::new(texture.width(), texture.height()), format: texture.format() }
    }

    fn new(gpu: &Gpu, class: Class, frame: UVec2) -> Self {
        let Layout { size, format } = Layout::of(class);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
        Self::wrap(gpu, &gpu.texture(size.in_pixels(frame), format, usage), &gpu.linear)
    }

    fn serves(&self, class: Class, frame: UVec2) -> bool {
        let Layout { size, format } = Layout::of(class);
        self.size == size.in_pixels(frame) && self.format == texture_format(format)
    }
}

pub(super) struct Targets {
    slots: Vec<Target>,
    /// A frame writes the side that `side` names and reads the other, and then they swap.
    histories: Vec<[Target; 2]>,
    /// By value: what a node that keeps its own picture shows.
    external: HashMap<usize, Target>,
    blank: Target,
    pub side: usize,
}

impl Targets {
    /// Takes over from `old` whatever still fits, without changing it.
    pub fn new(
        gpu: &Gpu,
        plan: &Plan,
        frame: UVec2,
        (external, blank): (HashMap<usize, Target>, Target),
        old: Option<(&Targets, &Plan, &Diff<'_>)>,
    ) -> Result<Self> {
        for value in plan.values().filter(|value| value.place() != Place::External) {
            let (node, size) = (value.step().node(), Layout::of(value.class()).size.in_pixels(frame));
            gpu.check_size(format_args!("the target of {node}"), size)
                .map_err(|e| e.or_at(node.location()))?;
        }
        let mut spare = old.map(|(targets, ..)| targets.slots.clone()).unwrap_or_default();
        let slot = |&class: &Class| match spare.iter().position(|target| target.serves(class, frame)) {
            Some(index) => spare.swap_remove(index),
            None => Target::new(gpu, class, frame),
        };
        let slots = plan.slots().iter().map(slot).collect();

        let mut heirlooms = old.map(|(targets, ..)| targets.histories.iter().map(Some).collect::<Vec<_>>());
        let history = |value: Value<'_>| {
            let kept = old.and_then(|(targets, plan, diff)| {
                let sides = heirlooms.as_mut()?[old_history(value, plan, diff)?].take()?;
                Some([&sides[targets.side], &sides[1 - targets.side]])
            });
            match kept {
                Some(sides) if sides[0].serves(value.class(), frame) => sides.map(Target::clone),
                _ => {
                    let sides = [0, 1].map(|_| Target::new(gpu, value.class(), frame));
                    kept.into_iter().for_each(|[_, last]| stretch(gpu, last, &sides[1]));
                    sides
                }
            }
        };
        let histories = plan.histories().map(history).collect();
        gpu.check("the frame's targets")?;
        Ok(Self { slots, histories, external, blank, side: 0 })
    }

    /// Where a value is on a frame that writes `side`.
    pub fn of(&self, value: Value<'_>, side: usize) -> &Target {
        match value.place() {
            Place::Slot(slot) => &self.slots[slot],
            Place::History(history) => &self.histories[history][side],
            Place::External => self.external.get(&value.index()).unwrap_or(&self.blank),
        }
    }

    /// What a read sees on a frame that writes `side`.
    pub fn read(&self, read: Read<'_>, side: usize) -> &Target {
        self.of(read.value(), side ^ usize::from(read.is_delayed()))
    }

    /// What the root of the plan holds after a frame that wrote `side`.
    pub fn root(&self, plan: &Plan, side: usize) -> &Target {
        plan.roots().next().map_or(&self.blank, |root| self.of(root.output(0), side))
    }

    /// Makes every previous frame transparent.
    pub fn forget(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        for sides in &self.histories {
            gpu.begin(encoder, "forgetting a previous frame", &sides[1 - self.side].view, CLEAR);
        }
    }
}

/// The history in the old plan that `value` carries on.
///
/// A shared target is remembered at the end of its chain, which moves when a sharer comes or goes. It is still
/// the same target if the chain starts where it did.
fn old_history(value: Value<'_>, old: &Plan, diff: &Diff<'_>) -> Option<usize> {
    fn chain_start(mut value: Value<'_>) -> Value<'_> {
        while let Some(read) = value.continues() {
            value = read.value();
        }
        value
    }
    if let Some(Place::History(history)) = diff.old_value(value).map(Value::place) {
        return Some(history);
    }
    let start = diff.old_value(chain_start(value))?.index();
    old.histories().position(|end| chain_start(end).index() == start)
}

fn stretch(gpu: &Gpu, from: &Target, to: &Target) {
    let (mut encoder, pipeline) = (gpu.encoder(), gpu.builtin(Builtin::Stretch(Blend::Normal), to.format));
    gpu.cover(
        &mut gpu.begin(&mut encoder, "resizing a previous frame", &to.view, CLEAR),
        &pipeline,
        &from.group,
    );
    gpu.submit(encoder);
}
