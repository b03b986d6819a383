use std::rc::Rc;

use glam::UVec2;
use patchlight_files::suggestion;
use patchlight_graph::{Read, Step};

use super::{Store, Stores};
use crate::gpu::{Attachments, Block, Gpu, Recipe, Target, Uniforms, Uploads};
use crate::target::{BUFFER, PICTURE};
use crate::{Blend, Error, Result};

/// What a pass is made with, whenever the plan or the size has changed.
pub struct Setup<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) uploads: &'a mut Uploads,
    pub(crate) uniforms: &'a mut Uniforms,
    pub(crate) stores: &'a Stores,
    pub(crate) step: Step<'a>,
    pub(crate) attachments: &'a Attachments,
}

/// One entry of a bind group.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Binding<'a> {
    /// What the pass reads under this name.
    Input(&'a str),
    /// A storage texture or a buffer that the pass writes. Its first target is `out`.
    Target(&'a str),
    /// A sampler that blends pixels, and clamps.
    LinearSampler,
    /// A sampler that does not blend them.
    NearestSampler,
    /// Anything of your own.
    Resource(wgpu::BindingResource<'a>),
}

/// A bind group that follows the textures of previous frames as they swap.
#[derive(Clone, Debug)]
pub struct Bindings(pub(crate) [wgpu::BindGroup; 2]);

impl<'a> Setup<'a> {
    /// The device.
    pub fn device(&self) -> &'a wgpu::Device {
        &self.gpu.device
    }

    /// Its queue.
    pub fn queue(&self) -> &'a wgpu::Queue {
        &self.gpu.queue
    }

    /// The size of the pass's pictures in pixels, or zero if it has none.
    pub fn size(&self) -> UVec2 {
        self.step.outputs().map(|value| self.stores.of(value, 0).size()).fold(UVec2::ZERO, UVec2::max)
    }

    /// The formats of the colour attachments, in order.
    pub fn color_formats(&self) -> &'a [wgpu::TextureFormat] {
        &self.attachments.colors
    }

    /// The format of the depth attachment, which is cleared to 1.
    pub fn depth_format(&self) -> Option<wgpu::TextureFormat> {
        self.attachments.depth
    }

    /// Samples in each pixel of the attachments.
    pub fn samples(&self) -> u32 {
        self.attachments.samples()
    }

    /// A pipeline that fits the attachments, from WGSL with the entry points `vertex` and `fragment`. It is cached.
    ///
    /// It draws a list of triangles with no vertex buffers, blends premultiplied colour, and keeps what is nearer.
    /// NaN and infinity in the colours that it returns are replaced, as in a [`Shader`](crate::Shader).
    pub fn pipeline(&self, wgsl: &str) -> Result<wgpu::RenderPipeline> {
        let (label, attachments) = (&self.step.node().to_string(), self.attachments);
        let pipeline: Rc<wgpu::RenderPipeline> =
            self.gpu.cached((wgsl.to_owned(), attachments.clone()), label, |_| {
                Ok(self.gpu.pipeline(&Recipe {
                    blend: Some(Blend::Normal),
                    primitive: Default::default(),
                    depth_compare: wgpu::CompareFunction::LessEqual,
                    depth_write: true,
                    ..Recipe::new(
                        label,
                        attachments,
                        &self.gpu.drawing_module(label, wgsl, "fragment", attachments),
                    )
                }))
            })?;
        Ok(wgpu::RenderPipeline::clone(&pipeline))
    }

    /// Binds the entries in order, from 0.
    pub fn bind(&self, layout: &wgpu::BindGroupLayout, entries: &[Binding<'_>]) -> Result<Bindings> {
        let resources = |side| {
            let resources = entries.iter().map(|entry| {
                Ok(match entry {
                    Binding::Input(name) => self.stores.read(self.read(name)?, side).binding(),
                    Binding::Target(name) => self.written(name, side)?.written(),
                    Binding::LinearSampler => wgpu::BindingResource::Sampler(&self.gpu.linear),
                    Binding::NearestSampler => wgpu::BindingResource::Sampler(&self.gpu.nearest),
                    Binding::Resource(resource) => resource.clone(),
                })
            });
            resources.collect::<Result<Vec<_>>>().map(|resources| self.gpu.bind_group(layout, resources))
        };
        let mut values = self.step.reads().map(Read::value).chain(self.step.outputs());
        let swaps = values.any(|value| matches!(value.place(), patchlight_graph::Place::History(_)));
        let first = resources(0)?;
        Ok(Bindings([first.clone(), if swaps { resources(1)? } else { first }]))
    }

    /// A block of uniforms, to write in [`Prepare`](super::Prepare).
    pub(crate) fn reserve(&mut self, size: usize) -> Block {
        self.uniforms.reserve(self.gpu, size)
    }

    pub(crate) fn block(&self, block: Block) -> Binding<'_> {
        Binding::Resource(self.uniforms.binding(block))
    }

    /// Whether the pass goes onto another's target.
    pub(crate) fn continues(&self) -> bool {
        self.step.outputs().next().is_some_and(|value| value.onto().is_some())
    }

    /// Whether its results come back to it, a frame or a turn later, so that errors of rounding would add up.
    pub(crate) fn rounds(&self) -> bool {
        self.step.is_in_loop() || self.step.node().turn().is_some_and(|(_, turns)| turns > 1)
    }

    /// The first edge at an input.
    pub(crate) fn read(&self, input: &str) -> Result<Read<'a>> {
        let node_type = self.step.node().node_type();
        node_type.input_index(input).and_then(|input| self.step.reads_at(input).next()).ok_or_else(|| {
            let hint = suggestion(input, node_type.inputs().iter().map(|input| input.name()));
            Error::invalid(format!("{} reads nothing as `{input}`{hint}", self.step.node()))
        })
    }

    /// The picture that a read sees, on each side of the histories.
    pub(crate) fn picture(&self, read: Read<'_>) -> Result<[&'a Target; 2]> {
        match [0, 1].map(|side| self.stores.read(read, side).target()) {
            [Some(first), Some(second)] => Ok([first, second]),
            _ => Err(Error::invalid(format!("{} reads a buffer where it needs a picture", self.step.node()))),
        }
    }

    fn written(&self, name: &str, side: usize) -> Result<&'a Store> {
        let node = self.step.node();
        let Some(output) = node.node_type().output_index(name) else {
            let targets = node
                .node_type()
                .outputs()
                .iter()
                .filter(|port| [PICTURE, BUFFER].contains(&port.port_type()));
            let hint = suggestion(name, targets.map(|port| port.name()));
            return Err(Error::invalid(format!("{node} has no target `{name}`{hint}")));
        };
        Ok(self.stores.of(self.step.output(output), side))
    }
}
