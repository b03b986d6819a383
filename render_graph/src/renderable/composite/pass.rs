use std::rc::Rc;

use glam::Vec2;
use patchlight_graph::Read;

use super::feedback::Feedback;
use super::{Composite, Filter, LAYERS, Look, input_name, opacity_name};
use crate::gpu::{Attachments, Block, Builtin, Gpu, Recipe, Target};
use crate::pass::{Bindings, MOST_LAYERS, Overlay, Pass, Prepare, Recording, Setup};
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
    /// Draws the layers that have no draw of their own.
    feedback: Option<Feedback>,
    overlay_blend: Option<Blend>,
}

struct Placed {
    /// The index of its look.
    layer: usize,
    /// The input that brings its opacity.
    follows: Option<usize>,
    /// Where the numbers of its look go.
    uniform: (Block, usize),
    own_draw: Option<LayerDraw>,
    is_seen: bool,
}

struct LayerDraw {
    pipeline: Rc<wgpu::RenderPipeline>,
    picture: Bindings,
    look: wgpu::BindGroup,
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
        let mut layers = Vec::new();
        for (index, run) in composite.runs.iter().enumerate() {
            for (layer, read) in (run.start..).zip(reads(&input_name(index))) {
                let layer = layer.min(run.end - 1);
                if cx.attachments.colors.is_empty() {
                    pass.plain.push(cx, cx.picture(read)?, Blend::Normal)?;
                } else {
                    layers.push((layer, read));
                }
            }
        }
        let looks = Vec::from_iter(layers.iter().map(|&(layer, read)| (composite.looks[layer], read)));
        let (lowest, others) = looks.split_at(Feedback::layer_count(cx, &looks));
        if !lowest.is_empty() {
            pass.feedback = Some(Feedback::new(cx, lowest)?);
        }
        pass.overlay_blend = Overlay::blend_of(others.iter().map(|(look, _)| look.blend));
        for (position, (layer, read)) in layers.into_iter().enumerate() {
            let look = composite.looks[layer];
            let (uniform, own_draw) = match &pass.feedback {
                Some(feedback) if position < lowest.len() => (feedback.look(position), None),
                _ => {
                    let block = cx.reserve(24);
                    ((block, 0), Some(LayerDraw::new(cx, look, read, block)?))
                }
            };
            let follows = look.follows.then(|| input(&opacity_name(layer))).flatten();
            pass.layers.push(Placed { layer, follows, uniform, own_draw, is_seen: false });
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
            let (block, offset) = placed.uniform;
            cx.write(block, offset, &if placed.is_seen { numbers } else { [0.0; 5] });
        }
        if let Some(feedback) = &self.feedback {
            feedback.prepare(cx);
        }
    }
}

fn followed(cx: &Prepare<'_>, input: usize) -> Option<f32> {
    param::followed(cx, cx.step.reads_at(input).next()?)?.as_f32()
}

impl Look {
    /// The one that its filter asks for, if the picture allows that.
    pub(super) fn sampler<'a>(&self, gpu: &'a Gpu, picture: &'a Target) -> &'a wgpu::Sampler {
        match self.filter.filter(|_| picture.is_filterable()) {
            None => &picture.sampler,
            Some(Filter::Linear) => &gpu.linear,
            Some(Filter::Nearest) => &gpu.nearest,
        }
    }
}

impl LayerDraw {
    fn new(cx: &Setup<'_>, look: Look, read: Read<'_>, block: Block) -> Result<Self> {
        let (gpu, sides) = (cx.gpu, cx.picture(read)?);
        let is_filterable = sides[0].is_filterable();
        let key = Key { blend: look.blend, is_filterable, attachments: cx.attachments.clone() };
        let pipeline = gpu.cached(key, cx.step.node(), |key| Ok(pipeline(gpu, key)))?;
        let picture = Bindings(sides.map(|target| {
            let sampler = look.sampler(gpu, target);
            if *sampler == target.sampler {
                return target.group.clone();
            }
            let resources =
                [wgpu::BindingResource::TextureView(&target.view), wgpu::BindingResource::Sampler(sampler)];
            gpu.bind_group(gpu.builtins.picture(true), resources)
        }));
        let look = gpu.bind_group(&gpu.builtins.settings, [cx.uniforms.binding(block)]);
        Ok(Self { pipeline, picture, look })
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
    fn overlay_blend(&self) -> Option<Blend> {
        self.overlay_blend
    }

    fn base(&self) -> Option<&dyn Pass> {
        Some(self.feedback.as_ref().filter(|_| self.layers.len() > MOST_LAYERS)?)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        self.plain.draw(pass, cx);
        if let (Some(feedback), None) = (&self.feedback, self.base()) {
            feedback.draw(pass, cx);
        }
        for layer in self.layers.iter().filter(|placed| placed.is_seen).flat_map(|placed| &placed.own_draw) {
            cx.gpu.count(|stats| stats.draws += 1);
            pass.set_pipeline(&layer.pipeline);
            pass.set_bind_group(0, cx.group(&layer.picture), &[]);
            pass.set_bind_group(1, &layer.look, &[]);
            pass.draw(0..4, 0..1);
        }
    }
}
