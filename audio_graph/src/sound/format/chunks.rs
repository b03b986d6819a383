//! The named chunks of which WAV and AIFF files are made.
//!
//! symphonia's readers of these formats drop their loop points, and refuse many headers that other programs accept.

use std::ops::Range;

use super::window::Window;

/// No more chunks than this are looked at.
const CHUNK_LIMIT: usize = 1024;

/// No more bytes than this are read of a chunk that describes the sound.
const FIELDS_LIMIT: u64 = 1 << 16;

/// A program that writes to a pipe cannot know the size of the sound, and claims none or at least this.
const PIPED_SIZE: u64 = 0x7f00_0000;

pub(super) struct Chunks {
    pub window: Window,
    pub is_big_endian: bool,
    list: Vec<Chunk>,
}

#[derive(Clone)]
pub(super) struct Chunk {
    name: [u8; 4],
    pub body: Range<u64>,
    /// It claims more bytes than the file has.
    pub is_cut_short: bool,
}

/// Bytes that are read as numbers. All beyond their end is zero.
pub(super) struct Fields {
    pub bytes: Vec<u8>,
    pub is_big_endian: bool,
}

impl Fields {
    /// An unsigned number of `width` bytes.
    pub fn number(&self, at: usize, width: usize) -> u64 {
        (0..width).fold(0, |number, index| {
            let index = if self.is_big_endian { index } else { width - 1 - index };
            number << 8 | u64::from(self.bytes.get(at + index).copied().unwrap_or(0))
        })
    }
}

impl Chunks {
    /// Lists the chunks. The size that the file gives for itself is often wrong, and is not used.
    pub fn new(window: Window, is_big_endian: bool) -> Self {
        let mut chunks = Self { window, is_big_endian, list: Vec::new() };
        let mut at = 12;
        while chunks.list.len() < CHUNK_LIMIT {
            let Some(chunk) = chunks.chunk_at(at) else { break };
            at = chunk.body.end;
            // A chunk of an odd size is followed by one more byte, which some writers forget.
            if (at - chunk.body.start) % 2 == 1 && !chunks.starts_at(at) {
                at += 1;
            }
            chunks.list.push(chunk);
        }
        chunks
    }

    pub fn find(&self, name: &[u8; 4]) -> Option<Chunk> {
        self.list.iter().find(|chunk| &chunk.name == name).cloned()
    }

    pub fn fields(&mut self, name: &[u8; 4]) -> Option<Fields> {
        let body = self.find(name)?.body;
        Some(self.fields_at(body.start, (body.end - body.start).min(FIELDS_LIMIT)))
    }

    fn fields_at(&mut self, at: u64, count: u64) -> Fields {
        Fields { bytes: self.window.bytes(at, count), is_big_endian: self.is_big_endian }
    }

    /// A chunk's name, the size that it claims, and the bytes that the file has left for it.
    fn header(&mut self, at: u64) -> Option<([u8; 4], u64, u64)> {
        let (header, room) = (self.fields_at(at, 8), self.window.size().checked_sub(at + 8)?);
        Some((*header.bytes.first_chunk()?, header.number(4, 4), room))
    }

    /// Whether what lies there looks like a whole chunk.
    fn starts_at(&mut self, at: u64) -> bool {
        self.header(at).is_some_and(|(name, size, room)| {
            size <= room && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b' ')
        })
    }

    fn chunk_at(&mut self, at: u64) -> Option<Chunk> {
        let (name, mut size, room) = self.header(at)?;
        if matches!(&name, b"data" | b"SSND") {
            if size == u64::from(u32::MAX) {
                // RF64 keeps the size here, since it may need more than 32 bits.
                size = self.fields(b"ds64").map_or(room, |sizes| sizes.number(8, 8));
            }
            if (size == 0 && !self.starts_at(at + 8)) || size >= PIPED_SIZE.max(room) {
                size = room;
            }
        }
        Some(Chunk { name, body: at + 8..at + 8 + size.min(room), is_cut_short: size > room })
    }
}
