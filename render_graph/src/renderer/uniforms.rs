//! The uniforms of all passes, in one buffer that is written once a frame.

use std::num::NonZero;

use bytemuck::Pod;

use super::gpu::Gpu;

pub(super) struct Uniforms {
    buffer: wgpu::Buffer,
    bytes: Vec<u8>,
    alignment: usize,
}

/// The part of the buffer that one binding sees.
#[derive(Clone, Copy)]
pub(super) struct Block {
    start: usize,
    size: usize,
}

impl Uniforms {
    /// Room for blocks of at most these sizes.
    pub fn new(gpu: &Gpu, sizes: impl Iterator<Item = usize>) -> Self {
        let alignment = (gpu.limits.min_uniform_buffer_offset_alignment as usize).max(16);
        let capacity = sizes.map(|size| size.max(1).next_multiple_of(alignment)).sum();
        Self { buffer: gpu.buffer(capacity, wgpu::BufferUsages::UNIFORM), bytes: Vec::new(), alignment }
    }

    pub fn reserve(&mut self, size: usize) -> Block {
        let start = self.bytes.len().next_multiple_of(self.alignment);
        let size = size.max(1).next_multiple_of(16);
        self.bytes.resize(start + size, 0);
        Block { start, size }
    }

    pub fn binding(&self, Block { start, size }: Block) -> wgpu::BindingResource<'_> {
        let (offset, size) = (start as u64, NonZero::new(size as u64));
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffer, offset, size })
    }

    pub fn write<T: Pod>(&mut self, block: Block, offset: usize, values: &[T]) {
        let place = self.bytes[block.start..][..block.size].get_mut(offset..offset + size_of_val(values));
        place.into_iter().for_each(|place| place.copy_from_slice(bytemuck::cast_slice(values)));
    }

    pub fn upload(&self, gpu: &Gpu) {
        if !self.bytes.is_empty() {
            gpu.queue.write_buffer(&self.buffer, 0, &self.bytes);
        }
    }
}
