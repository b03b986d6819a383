//! The part of a file that a demuxer sees, with the mistakes in its header corrected.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use patchlight_files::OpenFile;
use symphonia::core::io::{MediaSource, MediaSourceStream};

/// All places count from the start of the window.
pub(super) struct Window {
    file: Box<dyn OpenFile>,
    /// In the file.
    range: Range<u64>,
    /// Bytes that stand in for the file's, by their place in it.
    corrections: Vec<(u64, u8)>,
    position: u64,
}

impl Window {
    pub fn new(mut file: Box<dyn OpenFile>) -> Result<Self, String> {
        let size = file.seek(SeekFrom::End(0)).map_err(|error| format!("cannot read it: {error}"))?;
        Ok(Self { file, range: 0..size, corrections: Vec::new(), position: 0 })
    }

    pub fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Keeps only this part, or as much of it as there is.
    pub fn narrow(&mut self, part: Range<u64>) {
        let end = part.end.min(self.size());
        self.range = self.range.start + part.start.min(end)..self.range.start + end;
    }

    pub fn correct(&mut self, at: u64, bytes: &[u8]) {
        self.corrections.extend((self.range.start + at..).zip(bytes.iter().copied()));
    }

    /// They are fewer where the window ends, or the file can no longer be read.
    pub fn bytes(&mut self, at: u64, count: u64) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(count.min(self.size().saturating_sub(at)) as usize);
        self.position = at;
        self.take(count).read_to_end(&mut bytes).ok();
        bytes
    }

    /// Leaves out ID3v2 tags, which taggers put before files of any format.
    pub fn skip_leading_tags(&mut self) {
        while let [b'I', b'D', b'3', _, _, flags, ref size @ ..] = self.bytes(0, 10)[..] {
            let size = size.iter().fold(0, |size, &byte| size << 7 | u64::from(byte & 0x7f));
            let footer = if flags & 0x10 == 0 { 0 } else { 10 };
            self.narrow(10 + size + footer..u64::MAX);
        }
    }

    /// Leaves out an ID3v1 tag and an APE tag, which would be taken for a part of the last packet.
    pub fn skip_trailing_tags(&mut self) {
        if let Some(at) = self.size().checked_sub(128).filter(|&at| self.bytes(at, 3) == b"TAG") {
            self.narrow(0..at);
        }
        let footer = self.bytes(self.size().saturating_sub(32), 32);
        if footer.len() == 32 && footer.starts_with(b"APETAGEX") {
            let size = u32::from_le_bytes([footer[12], footer[13], footer[14], footer[15]]);
            let header = if footer[23] & 0x80 == 0 { 0 } else { 32 };
            self.narrow(0..self.size().saturating_sub(u64::from(size) + header));
        }
    }

    pub fn into_stream(mut self) -> MediaSourceStream<'static> {
        self.position = 0;
        MediaSourceStream::new(Box::new(self), Default::default())
    }
}

impl Read for Window {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.size().saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let start = self.file.seek(SeekFrom::Start(self.range.start + self.position))?;
        let count = self.file.read(&mut buffer[..wanted])?;
        for &(at, byte) in &self.corrections {
            if (start..start + count as u64).contains(&at) {
                buffer[(at - start) as usize] = byte;
            }
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Window {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.size().checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl MediaSource for Window {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.size())
    }
}
