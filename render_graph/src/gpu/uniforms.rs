//! The uniforms of all passes, in a few buffers that are written at most once a frame.

use std::num::NonZero;

use bytemuck::Pod;

use super::Gpu;

const PAGE: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Uniforms(Vec<Page>);

struct Page {
    buffer: wgpu::Buffer,
    bytes: Vec<u8>,
    is_stale: bool,
}

/// The part of a buffer that one binding sees.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    page: usize,
    start: usize,
    size: usize,
}

impl Uniforms {
    /// A block of zeros.
    pub fn reserve(&mut self, gpu: &Gpu, size: usize) -> Block {
        let size = size.max(1).next_multiple_of(16);
        let alignment = (gpu.limits.min_uniform_buffer_offset_alignment as usize).max(16);
        let start = self.0.last().map(|page| page.bytes.len().next_multiple_of(alignment));
        let start = start.filter(|start| start + size <= PAGE).unwrap_or_else(|| {
            let buffer = gpu.buffer(size.max(PAGE), wgpu::BufferUsages::UNIFORM);
            self.0.push(Page { buffer, bytes: Vec::new(), is_stale: false });
            0
        });
        let page = self.0.len() - 1;
        self.0[page].bytes.resize(start + size, 0);
        Block { page, start, size }
    }

    pub fn binding(&self, Block { page, start, size }: Block) -> wgpu::BindingResource<'_> {
        let (buffer, offset, size) = (&self.0[page].buffer, start as u64, NonZero::new(size as u64));
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
    }

    /// Returns whether the block held something else.
    pub fn write<T: Pod>(&mut self, block: Block, offset: usize, values: &[T]) -> bool {
        let (page, new) = (&mut self.0[block.page], bytemuck::cast_slice(values));
        match page.bytes[block.start..][..block.size].get_mut(offset..offset + new.len()) {
            Some(old) if old != new => {
                old.copy_from_slice(new);
                page.is_stale = true;
                true
            }
            _ => false,
        }
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        for page in self.0.iter_mut().filter(|page| page.is_stale) {
            gpu.queue.write_buffer(&page.buffer, 0, &page.bytes);
            page.is_stale = false;
        }
    }
}
