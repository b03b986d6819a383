use std::rc::Rc;

use glam::Vec2;
use patchlight_graph::Read;

use super::{Composite, Filter, LAYERS, input_name, opacity_name};
use crate::gpu::{Attachments, Block, Builtin, Gpu, Recipe, Target};
use crate::pass::{Bindings, Pass, Prepare, Recording, Setup};
use crate::renderable::param;
use crate::target::Size;
use crate::{Blend, Result};

/// Pictures that each cover the target.
#[derive(Default)]
pub(crate) struct Stretches(Vec<(Rc<wgpu::RenderPipeline>, Bindings)>);

impl Stretches {
    pub fn push(&mut self, cx: &Setup<'_>, sides: [&Target; 2], blend: Blend) -> Result<()> {
        let pipeline = cx.gpu.builtin(Builtin::Stretch(Some(blend)), sides[0], cx.attachments)?;
        self.0.push((pipeline, Bindings(sides.map(|target| target.group.clone()))));
        Ok(())
    }

    pub fn rebind(&mut self, picture: &Target) {
        self.0.iter_mut().for_each(|(_, bindings)| bindings.0.fill(picture.group.clone()));
    }
}

impl Pass for Stretches {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        self.0.iter().for_each(|(pipeline, bindings)| cx.gpu.cover(pass, pipeline, cx.group(bindings)));
    }
}

#[derive(Default)]
pub(crate) struct CompositePass {
    /// For the frame's own composites, and for depth, where layers have no looks.
    plain: Stretches,
    layers: Vec<Placed>,
}

struct Placed {
    /// The index of its look.
    layer: usize,
    /// The input that brings its opacity.
    follows: Option<usize>,
    pipeline: Rc<wgpu::RenderPipeline>,
    picture: Bindings,
    block: Block,
    look: wgpu::BindGroup,
    is_seen: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    blend: Blend,
    is_filterable: bool,
    attachments: Attachments,
}

impl CompositePass {
    pub fn new(cx: &mut Setup<'_>, composite: &Composite) -> Result<Self> {
        let (step, mut pass) = (cx.step, Self::default());
        let input = |name: &str| step.node().node_type().input_index(name);
        let reads = |name: &str| input(name).into_iter().flat_map(move |input| step.reads_at(input));
        if composite.runs.is_empty() {
            reads(LAYERS).try_for_each(|read| pass.plain.push(cx, cx.picture(read)?, Blend::Normal))?;
        }
        for (index, run) in composite.runs.iter().enumerate() {
            for (layer, read) in (run.start..).zip(reads(&input_name(index))) {
                let layer = layer.min(run.end - 1);
                if cx.attachments.colors.is_empty() {
                    pass.plain.push(cx, cx.picture(read)?, Blend::Normal)?;
                } else {
                    pass.layers.push(Placed::new(cx, composite, layer, read)?);
                }
            }
        }
        Ok(pass)
    }

    pub fn prepare(&mut self, composite: &Composite, cx: &mut Prepare<'_>) {
        let span = match composite.declaration.size {
            Some(Size::Fixed(size)) => size.as_vec2(),
            _ => cx.moment.logical_size,
        };
        for placed in &mut self.layers {
            let Some(look) = composite.looks.get(placed.layer) else { continue };
            let opacity = placed.follows.and_then(|input| followed(cx, input)).unwrap_or(look.opacity);
            let unit = if look.is_logical { span } else { Vec2::ONE };
            let (corner, size) = (look.corner / unit, look.size / unit);
            placed.is_seen = opacity > 0.0 && corner.is_finite() && size.is_finite();
            let numbers = [corner.x, corner.y, size.x, size.y, opacity.min(1.0)];
            cx.write(placed.block, 0, &if placed.is_seen { numbers } else { [0.0; 5] });
        }
    }
}

fn followed(cx: &Prepare<'_>, input: usize) -> Option<f32> {
    param::followed(cx, cx.step.reads_at(input).next()?)?.as_f32()
}

impl Placed {
    fn new(cx: &mut Setup<'_>, composite: &Composite, layer: usize, read: Read<'_>) -> Result<Self> {
        let (gpu, look, sides) = (cx.gpu, composite.looks[layer], cx.picture(read)?);
        let is_filterable = sides[0].is_filterable();
        let key = Key { blend: look.blend, is_filterable, attachments: cx.attachments.clone() };
        let pipeline = gpu.cached(key, cx.step.node(), |key| Ok(pipeline(gpu, key)))?;
        let picture = Bindings(sides.map(|target| {
            let sampler = match look.filter.filter(|_| is_filterable) {
                None => return target.group.clone(),
                Some(Filter::Linear) => &gpu.linear,
                Some(Filter::Nearest) => &gpu.nearest,
            };
            let resources =
                [wgpu::BindingResource::TextureView(&target.view), wgpu::BindingResource::Sampler(sampler)];
            gpu.bind_group(gpu.builtins.picture(true), resources)
        }));
        let follows =
            look.follows.then(|| cx.step.node().node_type().input_index(&opacity_name(layer))).flatten();
        let block = cx.reserve(24);
        let look = gpu.bind_group(&gpu.builtins.settings, [cx.uniforms.binding(block)]);
        Ok(Self { layer, follows, pipeline, picture, block, look, is_seen: false })
    }
}

fn pipeline(gpu: &Gpu, key: &Key) -> wgpu::RenderPipeline {
    const LABEL: &str = "a composite's layer";
    let module = gpu.drawing_module(LABEL, include_str!("layer.wgsl"), "fragment", &key.attachments);
    gpu.pipeline(&Recipe {
        groups: Some(&[Some(gpu.builtins.picture(key.is_filterable)), Some(&gpu.builtins.settings)]),
        blend: Some(key.blend),
        written: 1,
        ..Recipe::new(LABEL, &key.attachments, &module)
    })
}

impl Pass for CompositePass {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        self.plain.draw(pass, cx);
        for placed in self.layers.iter().filter(|placed| placed.is_seen) {
            cx.gpu.count(|stats| stats.draws += 1);
            pass.set_pipeline(&placed.pipeline);
            pass.set_bind_group(0, cx.group(&placed.picture), &[]);
            pass.set_bind_group(1, &placed.look, &[]);
            pass.draw(0..4, 0..1);
        }
    }
}
