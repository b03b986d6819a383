//! The draw calls of one pass over a scene.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::Scene3d;
use super::pipelines::{Layouts, Purpose, Style};
use super::scene::{Group, Instance, Item, Roster};
use super::screens::Screens;
use super::stock::{Buffers, buffer_limit, check_buffer};
use crate::gpu::{Attachments, Gpu};
use crate::pass::{Prepare, Recording, Setup};
use crate::{Error, Result};

/// The input at which a pass takes its scene.
pub(super) const SCENE_INPUT: &str = "scene";

const FEWEST_INSTANCES: usize = 64;

/// The scene that a pass reads.
pub(super) fn scene<'a>(cx: &Prepare<'a>) -> Result<(&'a Scene3d, &'a Roster)> {
    let node = cx.step.node();
    let read = node.node_type().input_index(SCENE_INPUT).and_then(|input| cx.step.reads_at(input).next());
    read.and_then(|read| cx.peer(read)).ok_or_else(|| Error::invalid(format!("{node} reads no `Scene3d`")))
}

#[derive(PartialEq)]
struct Draw {
    pipeline: Rc<wgpu::RenderPipeline>,
    buffers: Buffers,
    /// On each side of the histories.
    maps: [wgpu::BindGroup; 2],
    instances: Range<u32>,
}

pub(super) struct Draws {
    pub layouts: Rc<Layouts>,
    pub screens: Screens,
    attachments: Attachments,
    pipelines: HashMap<(Style, Purpose), Rc<wgpu::RenderPipeline>>,
    buffer: wgpu::Buffer,
    /// What the buffer holds, and room to gather what it should hold next.
    sent: Vec<Instance>,
    next: Vec<Instance>,
    draws: Vec<Draw>,
}

impl Draws {
    pub fn new(cx: &Setup<'_>, old: Option<&Self>) -> Result<Self> {
        let fresh = || cx.gpu.buffer(FEWEST_INSTANCES * size_of::<Instance>(), wgpu::BufferUsages::VERTEX);
        Ok(Self {
            layouts: Layouts::shared(cx.gpu)?,
            screens: Screens::default(),
            attachments: cx.attachments.clone(),
            pipelines: HashMap::default(),
            buffer: old.map_or_else(fresh, |old| old.buffer.clone()),
            sent: Vec::new(),
            next: Vec::new(),
            draws: Vec::new(),
        })
    }

    /// Takes what to draw, in order, and marks a change if that differs from last time. Neighbours share a call.
    pub fn set<'a>(
        &mut self,
        cx: &mut Prepare<'_>,
        purpose: Purpose,
        chosen: impl Iterator<Item = (&'a Group, &'a Item)>,
    ) -> Result<()> {
        let (mut runs, next) = (Vec::<(&Group, Range<u32>)>::new(), &mut self.next);
        next.clear();
        chosen.for_each(|(group, item)| {
            let index = next.len() as u32;
            match runs.last_mut() {
                Some((last, run)) if std::ptr::eq(*last, group) => run.end += 1,
                _ => runs.push((group, index..index + 1)),
            }
            next.push(item.instance);
        });
        let draws = runs.into_iter().map(|(group, instances)| {
            let pipeline = self.pipeline(cx.gpu, group.style, purpose)?;
            let maps = match group.screen.as_ref().and_then(|screen| self.screens.get(screen)) {
                Some(bindings) => bindings.0.clone(),
                None => [group.maps.clone(), group.maps.clone()],
            };
            Ok(Draw { pipeline, buffers: group.buffers.clone(), maps, instances })
        });
        let draws = draws.collect::<Result<Vec<_>>>()?;
        let bytes: &[u8] = bytemuck::cast_slice(&self.next);
        if cx.afresh || bytes != bytemuck::cast_slice::<_, u8>(&self.sent) {
            if bytes.len() as u64 > self.buffer.size() {
                let what = format!("the list of {} objects for {}", self.next.len(), cx.step.node());
                check_buffer(cx.gpu, &what, bytes.len())?;
                let size = bytes.len().next_power_of_two().min(buffer_limit(cx.gpu));
                self.buffer = cx.gpu.guard(what, || Ok(cx.gpu.buffer(size, wgpu::BufferUsages::VERTEX)))?;
            }
            cx.gpu.queue.write_buffer(&self.buffer, 0, bytes);
            std::mem::swap(&mut self.sent, &mut self.next);
            cx.mark_changed();
        }
        if draws != self.draws {
            self.draws = draws;
            cx.mark_changed();
        }
        Ok(())
    }

    fn pipeline(&mut self, gpu: &Gpu, style: Style, purpose: Purpose) -> Result<Rc<wgpu::RenderPipeline>> {
        if let Some(pipeline) = self.pipelines.get(&(style, purpose)) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.layouts.pipeline(gpu, style, purpose, &self.attachments)?;
        self.pipelines.insert((style, purpose), pipeline.clone());
        Ok(pipeline)
    }

    /// `own` is the pass's bind group.
    pub fn record(&self, cx: &Recording<'_>, pass: &mut wgpu::RenderPass<'_>, own: &wgpu::BindGroup) {
        cx.gpu.count(|stats| stats.draws += self.draws.len() as u64);
        pass.set_bind_group(0, own, &[]);
        pass.set_vertex_buffer(1, self.buffer.slice(..));
        for Draw { pipeline, buffers, maps, instances } in &self.draws {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(1, &maps[cx.side], &[]);
            pass.set_vertex_buffer(0, buffers.vertices.slice(..));
            pass.set_index_buffer(buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..buffers.count, 0, instances.clone());
        }
    }
}
