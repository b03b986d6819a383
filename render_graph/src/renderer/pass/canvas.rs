use std::ops::Range;

use glam::{UVec2, Vec2};
use patchlight_graph::Value;

use super::{Moment, Setup};
use crate::renderable::canvas::Quad;
use crate::renderer::gpu::Gpu;
use crate::renderer::pipelines::Builtin;
use crate::renderer::uniforms::{Block, Uniforms};
use crate::renderer::uploads::Uploads;
use crate::target::{Layout, Size};
use crate::{Canvas, Color, Error, ErrorKind, Result};

const QUAD: usize = size_of::<Quad>();
const FEWEST_QUADS: usize = 1024;

pub(super) struct CanvasPass {
    pipeline: wgpu::RenderPipeline,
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
    pub const UNIFORM_SIZE: usize = 32;

    pub fn new(setup: &mut Setup<'_>, value: Value<'_>, kept: Option<&Self>) -> Self {
        let (gpu, target) = (setup.gpu, setup.targets.of(value, 0));
        let block = setup.uniforms.reserve(Self::UNIFORM_SIZE);
        let fresh = || gpu.buffer(FEWEST_QUADS * QUAD, wgpu::BufferUsages::VERTEX);
        Self {
            pipeline: gpu.builtin(Builtin::Canvas, target.format),
            quads: kept.map_or_else(fresh, |kept| kept.quads.clone()),
            view: (block, gpu.bind_group(&gpu.pipelines.settings, [setup.uniforms.binding(block)])),
            blank: setup.uploads.blank.group.clone(),
            size: target.size,
            follows_frame: matches!(Layout::of(value.class()).size, Size::Scaled(_)),
            continues: value.continues().is_some(),
            clear: Color::TRANSPARENT,
            scissor: Default::default(),
            batches: Vec::new(),
        }
    }

    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        uploads: &mut Uploads,
        uniforms: &mut Uniforms,
        canvas: &Canvas,
        moment: Moment,
    ) -> Result<()> {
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
        uniforms.write(self.view.0, 0, &[scale, corner, size]);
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
                Some((_, texture)) => &uploads.get(gpu, texture)?.group,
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
            let larger =
                gpu.buffer((count + 1).next_power_of_two().min(most) * QUAD, wgpu::BufferUsages::VERTEX);
            gpu.check(format_args!("room for the {count} things on `{name}`"))?;
            self.quads = larger;
        }
        Ok(())
    }

    fn has_backdrop(&self) -> bool {
        self.continues && self.clear != Color::TRANSPARENT
    }

    /// What to clear the target to.
    pub fn clear(&self) -> wgpu::Color {
        let color = if self.continues { Color::TRANSPARENT } else { self.clear };
        let [r, g, b, a] = color.to_array().map(|part| if part.is_finite() { part.into() } else { 0.0 });
        wgpu::Color { r, g, b, a }
    }

    pub fn record(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>) {
        let draw = |pass: &mut wgpu::RenderPass<'_>, group, quads| {
            gpu.count(|stats| stats.draws += 1);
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
