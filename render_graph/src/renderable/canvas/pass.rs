use std::ops::Range;
use std::rc::Rc;

use glam::{UVec2, Vec2};

use super::Quad;
use crate::gpu::{Block, Gpu, Recipe};
use crate::pass::{Pass, Prepare, Recording, Setup};
use crate::target::{Holding, Size};
use crate::{Blend, Canvas, Color, Error, ErrorKind, Result};

const QUAD: usize = size_of::<Quad>();
const FEWEST_QUADS: usize = 1024;

pub(crate) struct CanvasPass {
    pipeline: Rc<wgpu::RenderPipeline>,
    /// The backdrop, and then the canvas's quads. It only ever grows.
    quads: wgpu::Buffer,
    view: (Block, wgpu::BindGroup),
    blank: wgpu::BindGroup,
    size: UVec2,
    follows_frame: bool,
    /// Whether there is a picture under it, so that its clear colour has to be drawn.
    continues: bool,
    // The rest is for one frame.
    clear: Color,
    /// The corner and size of the pixels that the view covers.
    scissor: (UVec2, UVec2),
    batches: Vec<(wgpu::BindGroup, Range<u32>)>,
}

impl CanvasPass {
    pub fn new(cx: &mut Setup<'_>, old: Option<&Self>) -> Result<Self> {
        let (gpu, block) = (cx.gpu, cx.reserve(32));
        let pipeline =
            gpu.cached(("canvas", cx.attachments.clone()), cx.step.node(), |(label, attachments)| {
                let attributes = &wgpu::vertex_attr_array![
                    0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32, 4 => Uint32
                ];
                let (array_stride, step_mode) = (QUAD as u64, wgpu::VertexStepMode::Instance);
                Ok(gpu.pipeline(&Recipe {
                    groups: Some(&[Some(gpu.builtins.picture(true)), Some(&gpu.builtins.settings)]),
                    buffers: &[Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })],
                    blend: Some(Blend::Normal),
                    ..Recipe::new(label, attachments, &gpu.module(label, include_str!("canvas.wgsl")))
                }))
            })?;
        let fresh = || gpu.buffer(FEWEST_QUADS * QUAD, wgpu::BufferUsages::VERTEX);
        let layout = Holding::of(cx.step.output(0).class()).layout();
        Ok(Self {
            pipeline,
            quads: old.map_or_else(fresh, |old| old.quads.clone()),
            view: (block, gpu.bind_group(&gpu.builtins.settings, [cx.uniforms.binding(block)])),
            blank: cx.uploads.blank.group.clone(),
            size: cx.size(),
            follows_frame: layout.is_some_and(|layout| matches!(layout.size, Size::Scaled(_))),
            continues: cx.continues(),
            clear: Color::TRANSPARENT,
            scissor: Default::default(),
            batches: Vec::new(),
        })
    }

    pub fn prepare(&mut self, canvas: &Canvas, cx: &mut Prepare<'_>) -> Result<()> {
        cx.mark_changed();
        let (gpu, moment) = (cx.gpu, cx.moment);
        let size = self.size.as_vec2();
        let (scale, offset) = match canvas.view {
            Some(view) if view.cmpgt(Vec2::ZERO).all() && view.is_finite() => {
                let scale = (size / view).min_element();
                (Vec2::splat(scale), ((size - scale * view) / 2.0).max(Vec2::ZERO))
            }
            Some(_) => (Vec2::ONE, size),
            None if self.follows_frame => (size / moment.logical_size, Vec2::ZERO),
            None => (Vec2::ONE, Vec2::ZERO),
        };
        // A view that starts on a whole pixel keeps its edges, and those of its tiles, sharp.
        let corner = (offset + 0.01).floor();
        cx.write(self.view.0, 0, &[scale, corner, size]);
        let (corner, extent) = (corner.as_uvec2().min(self.size), (size - 2.0 * offset).round().as_uvec2());
        self.scissor = (corner, extent.min(self.size - corner));
        self.clear = canvas.clear;

        self.make_room(gpu, canvas)?;
        if self.has_backdrop() {
            gpu.queue.write_buffer(&self.quads, 0, bytemuck::bytes_of(&Quad::backdrop(self.clear)));
        }
        self.batches.clear();
        if canvas.quads.is_empty() {
            return Ok(());
        }
        gpu.queue.write_buffer(&self.quads, QUAD as u64, bytemuck::cast_slice(&canvas.quads));
        let ends = canvas.batches.iter().skip(1).map(|batch| batch.0).chain([canvas.quads.len()]);
        let mut start = 1;
        for (index, end) in ends.enumerate() {
            let group = match canvas.batches.get(index) {
                Some((_, texture)) => &cx.uploads.get(gpu, texture)?.group,
                None => &self.blank,
            };
            self.batches.push((group.clone(), start..end as u32 + 1));
            start = end as u32 + 1;
        }
        Ok(())
    }

    fn make_room(&mut self, gpu: &Gpu, canvas: &Canvas) -> Result<()> {
        let (name, count) = (&canvas.declaration.name, canvas.quads.len());
        let most = gpu.limits.max_buffer_size.min(u32::MAX.into()) as usize / QUAD;
        if count >= most {
            let message = format!("`{name}` holds {count} things, and this GPU allows {}", most - 1);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        if (count + 1) * QUAD > self.quads.size() as usize {
            let larger = || {
                Ok(gpu.buffer((count + 1).next_power_of_two().min(most) * QUAD, wgpu::BufferUsages::VERTEX))
            };
            self.quads = gpu.guard(format_args!("room for the {count} things on `{name}`"), larger)?;
        }
        Ok(())
    }

    fn has_backdrop(&self) -> bool {
        self.continues && self.clear != Color::TRANSPARENT
    }
}

impl Pass for CanvasPass {
    fn clear(&self) -> Color {
        self.clear
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        let draw = |pass: &mut wgpu::RenderPass<'_>, group, quads| {
            cx.gpu.count(|stats| stats.draws += 1);
            pass.set_bind_group(0, group, &[]);
            pass.draw(0..4, quads);
        };
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, &self.view.1, &[]);
        pass.set_vertex_buffer(0, self.quads.slice(..));
        if self.has_backdrop() {
            draw(pass, &self.blank, 0..1);
        }
        let (corner, extent) = self.scissor;
        if extent.min_element() > 0 {
            pass.set_scissor_rect(corner.x, corner.y, extent.x, extent.y);
            self.batches.iter().for_each(|(group, quads)| draw(pass, group, quads.clone()));
        }
    }
}
