use patchlight_graph::Step;

use super::{Bindings, Store, Stores};
use crate::gpu::Gpu;

/// What a pass gets while its commands are recorded.
#[derive(Clone)]
pub struct Recording<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) stores: &'a Stores,
    pub(crate) step: Step<'a>,
    /// Of the histories: the one that this frame writes.
    pub(crate) side: usize,
}

impl<'a> Recording<'a> {
    /// The bind group for this frame.
    pub fn group<'b>(&self, bindings: &'b Bindings) -> &'b wgpu::BindGroup {
        &bindings.0[self.side]
    }

    /// The texture of an input, or else of a target, with this name. The first target is `out`.
    pub fn texture(&self, name: &str) -> Option<&'a wgpu::Texture> {
        Some(self.store(name)?.view()?.texture())
    }

    /// The same for a buffer, as for vertices or an indirect draw.
    pub fn buffer(&self, name: &str) -> Option<&'a wgpu::Buffer> {
        self.store(name)?.buffer()
    }

    fn store(&self, name: &str) -> Option<&'a Store> {
        let node_type = self.step.node().node_type();
        Some(match node_type.input_index(name) {
            Some(input) => self.stores.read(self.step.reads_at(input).next()?, self.side),
            None => self.stores.of(self.step.output(node_type.output_index(name)?), self.side),
        })
    }
}
