//! A composite that reads its own results, and so has to [round](crate::wgsl::ROUNDING) them itself.
//!
//! The GPU's blending would round after each layer, and a faint one would be lost. So one shader blends them all.

use std::fmt::Write;
use std::rc::Rc;

use patchlight_graph::Read;

use super::Look;
use crate::gpu::{Attachments, Block, Gpu, Recipe, UNIFORM, layout, picture_bindings};
use crate::pass::{Bindings, MOST_LAYERS, Overlay, Pass, Prepare, Recording, Setup};
use crate::wgsl::{Guard, ROUNDING, guard_fragment};
use crate::{Blend, Result};

/// The uniform has the threshold, and then a `Look` for each layer.
const FIRST_LOOK: usize = 16;
const LOOK_SIZE: usize = 32;

pub(super) struct Feedback {
    pipeline: Rc<(wgpu::RenderPipeline, wgpu::BindGroupLayout)>,
    bindings: Bindings,
    block: Block,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// Each with whether its picture can be filtered.
    layers: Vec<(Blend, bool)>,
    attachments: Attachments,
}

impl Feedback {
    /// How many of a composite's layers, from the lowest, are drawn in this way. An [`Overlay`] draws any others.
    pub fn layer_count(cx: &Setup<'_>, layers: &[(Look, Read<'_>)]) -> usize {
        let (own, others) = layers.split_at(layers.len().min(MOST_LAYERS));
        let has_overlay = || {
            Overlay::class(cx.step).is_some()
                && Overlay::blend_of(others.iter().map(|(look, _)| look.blend)).is_some()
        };
        // A shader cannot read the target that it goes onto.
        let rounds = cx.attachments.guard(0, cx.rounds()) == Some(Guard::Rounded) && !cx.continues();
        if rounds && (others.is_empty() || has_overlay()) { own.len() } else { 0 }
    }

    pub fn new(cx: &mut Setup<'_>, layers: &[(Look, Read<'_>)]) -> Result<Self> {
        let block = cx.reserve(FIRST_LOOK + LOOK_SIZE * layers.len());
        let (gpu, mut key) = (cx.gpu, Key { layers: Vec::new(), attachments: cx.attachments.clone() });
        let mut sides = [0, 1].map(|_| vec![cx.uniforms.binding(block)]);
        for &(look, read) in layers {
            let pictures = cx.picture(read)?;
            key.layers.push((look.blend, pictures[0].is_filterable()));
            for (resources, picture) in sides.iter_mut().zip(pictures) {
                resources.push(wgpu::BindingResource::TextureView(&picture.view));
                resources.push(wgpu::BindingResource::Sampler(look.sampler(gpu, picture)));
            }
        }
        let pipeline = gpu.cached(key, cx.step.node(), |key| Ok(pipeline(gpu, key)))?;
        let bindings = Bindings(sides.map(|resources| gpu.bind_group(&pipeline.1, resources)));
        Ok(Self { pipeline, bindings, block })
    }

    /// Where the numbers of a layer's look go.
    pub fn look(&self, position: usize) -> (Block, usize) {
        (self.block, FIRST_LOOK + LOOK_SIZE * position)
    }

    pub fn prepare(&self, cx: &mut Prepare<'_>) {
        cx.write(self.block, 0, &[cx.threshold()]);
    }
}

impl Pass for Feedback {
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cx: &Recording<'_>) {
        cx.gpu.cover(pass, &self.pipeline.0, cx.group(&self.bindings));
    }
}

fn pipeline(gpu: &Gpu, key: &Key) -> (wgpu::RenderPipeline, wgpu::BindGroupLayout) {
    const LABEL: &str = "a composite in a loop";
    let (mut wgsl, mut blends) = ([include_str!("feedback.wgsl"), ROUNDING].concat(), String::new());
    // Writing to a string cannot fail.
    for (index, (blend, _)) in key.layers.iter().enumerate() {
        _ = writeln!(wgsl, "@group(0) @binding({}) var picture{index}: texture_2d<f32>;", 2 * index + 1);
        _ = writeln!(wgsl, "@group(0) @binding({}) var sampler{index}: sampler;", 2 * index + 2);
        let top = format!("layer(picture{index}, sampler{index}, frame.looks[{index}], pixel.uv)");
        _ = writeln!(blends, "sum = blend_{}({top}, sum);", format!("{blend:?}").to_lowercase());
    }
    _ = writeln!(
        wgsl,
        "struct Frame {{ patchlight_threshold: u32, @align(16) looks: array<Look, {}> }}
        @group(0) @binding(0) var<uniform> frame: Frame;
        @fragment fn fragment(pixel: Pixel) -> @location(0) vec4f {{ var sum = vec4f(0.0); {blends} return sum; }}",
        key.layers.len()
    );
    let module = gpu.module(LABEL, &guard_fragment(&wgsl, "fragment", |_| Some(Guard::Rounded)));
    let pictures = key.layers.iter().flat_map(|&(_, is_filterable)| picture_bindings(is_filterable));
    let group = layout(&gpu.device, wgpu::ShaderStages::FRAGMENT, [UNIFORM].into_iter().chain(pictures));
    let pipeline = gpu.pipeline(&Recipe {
        groups: Some(&[Some(&group)]),
        vertex: (&gpu.builtins.screen, "vertex"),
        ..Recipe::new(LABEL, &key.attachments, &module)
    });
    (pipeline, group)
}
