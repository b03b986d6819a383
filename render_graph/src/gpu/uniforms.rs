//! The uniforms of all passes, in a few buffers that are written at most once a frame.

use std::num::NonZero;

use bytemuck::Pod;
use foldhash::HashMap;

use super::Gpu;

const PAGE: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Uniforms {
    pages: Vec<Page>,
    /// The blocks that were released, by the room that each takes up.
    free: HashMap<usize, Vec<Block>>,
    /// The blocks that were handed out since [`Uniforms::take_reserved`].
    reserved: Vec<Block>,
}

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
        let room = room(gpu, size);
        let block = match self.free.get_mut(&room).and_then(Vec::pop) {
            Some(released) => Block { size, ..released },
            None => self.append(gpu, size, room),
        };
        let page = &mut self.pages[block.page];
        page.bytes[block.start..][..size].fill(0);
        page.is_stale = true;
        *self.reserved.push_mut(block)
    }

    fn append(&mut self, gpu: &Gpu, size: usize, room: usize) -> Block {
        if self.pages.last().is_none_or(|page| page.bytes.len() + room > PAGE) {
            let buffer = gpu.buffer(room.max(PAGE), wgpu::BufferUsages::UNIFORM);
            self.pages.push(Page { buffer, bytes: Vec::new(), is_stale: false });
        }
        let page = self.pages.len() - 1;
        let start = self.pages[page].bytes.len();
        self.pages[page].bytes.resize(start + room, 0);
        Block { page, start, size }
    }

    /// The blocks that were reserved since the last call, to [release](Self::release) when their pass is gone.
    pub fn take_reserved(&mut self) -> Vec<Block> {
        std::mem::take(&mut self.reserved)
    }

    pub fn release(&mut self, gpu: &Gpu, blocks: impl IntoIterator<Item = Block>) {
        for block in blocks {
            self.free.entry(room(gpu, block.size)).or_default().push(block);
        }
    }

    pub fn binding(&self, Block { page, start, size }: Block) -> wgpu::BindingResource<'_> {
        let (buffer, offset, size) = (&self.pages[page].buffer, start as u64, NonZero::new(size as u64));
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
    }

    /// Returns whether the block held something else.
    pub fn write<T: Pod>(&mut self, block: Block, offset: usize, values: &[T]) -> bool {
        let (page, new) = (&mut self.pages[block.page], bytemuck::cast_slice(values));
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
        for page in self.pages.iter_mut().filter(|page| page.is_stale) {
            gpu.queue.write_buffer(&page.buffer, 0, &page.bytes);
            page.is_stale = false;
        }
    }
}

/// The bytes from the start of a block to that of the next.
fn room(gpu: &Gpu, size: usize) -> usize {
    size.next_multiple_of((gpu.limits.min_uniform_buffer_offset_alignment as usize).max(16))
}
