//! A sound file's bytes, with the mistakes mended that WAV and AIFF headers often have.

use std::io::{self, Read, Seek, SeekFrom};

use patchlight_files::OpenFile;
use symphonia::core::io::MediaSource;

/// The sound is never further into a file than this many chunks.
const CHUNK_LIMIT: usize = 256;

pub(super) struct Container {
    file: Box<dyn OpenFile>,
    pub size: u64,
    /// It had less sound than its header said, which the decoder will not learn.
    pub was_cut_short: bool,
    /// Four bytes each, and where they stand in for the file's.
    mends: Vec<(u64, [u8; 4])>,
    position: u64,
}

impl Container {
    /// The error says why the file cannot be sound.
    pub fn open(mut file: Box<dyn OpenFile>) -> Result<Self, String> {
        let unreadable = |error: io::Error| format!("cannot read it: {error}");
        let size = file.seek(SeekFrom::End(0)).map_err(unreadable)?;
        let mut this = Self { file, size, was_cut_short: false, mends: Vec::new(), position: 0 };
        match this.header(0) {
            _ if size == 0 => return Err("it is empty".into()),
            Some(([b'R', b'I', b'F', b'F'], claim)) => this.mend_wav(u32::from_le_bytes(claim)),
            Some(([b'F', b'O', b'R', b'M'], _)) => this.mend_aiff(),
            Some(([b'R', b'F', b'6', b'4'] | [b'R', b'I', b'F', b'X'], _)) => {
                return Err("it is an RF64 or big-endian WAV file; save it as plain WAV or as FLAC".into());
            }
            Some(([b'v', b'e', b'r', b's'], [b'i', b'o', b'n', b' '])) => {
                return Err("it is a Git LFS pointer, not the sound; run `git lfs pull`".into());
            }
            _ => {}
        }
        this.file.rewind().map_err(unreadable)?;
        Ok(this)
    }

    /// The name of a chunk, and the bytes of its size.
    fn header(&mut self, at: u64) -> Option<([u8; 4], [u8; 4])> {
        let mut header = [[0; 4]; 2];
        self.file
            .seek(SeekFrom::Start(at))
            .and_then(|_| self.file.read_exact(header.as_flattened_mut()))
            .ok()?;
        Some(header.into())
    }

    /// The place, name and size of each chunk.
    fn chunks(&mut self, number: fn([u8; 4]) -> u32) -> Vec<(u64, [u8; 4], u64)> {
        let mut at = 12;
        let next = || {
            let (name, size) = self.header(at)?;
            let chunk = (at, name, u64::from(number(size)));
            at += 8 + chunk.2.next_multiple_of(2);
            Some(chunk)
        };
        std::iter::from_fn(next).take(CHUNK_LIMIT).collect()
    }

    /// The bytes after the header of the chunk at `at`.
    fn room(&self, at: u64) -> u32 {
        (self.size - at - 8).try_into().unwrap_or(u32::MAX)
    }

    fn mend_wav(&mut self, claim: u32) {
        self.mends.push((4, claim.max(self.room(0)).to_le_bytes()));
        for (at, name, size) in self.chunks(u32::from_le_bytes) {
            if &name == b"LIST" && size < 4 {
                self.mends.push((at, *b"JUNK"));
            }
        }
    }

    fn mend_aiff(&mut self) {
        for (at, name, size) in self.chunks(u32::from_be_bytes) {
            if &name == b"SSND" && size > self.room(at).into() {
                self.mends.extend([0, at].map(|at| (at + 4, (self.room(at) & !1).to_be_bytes())));
                self.was_cut_short = true;
            }
        }
    }
}

impl Read for Container {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        for (at, byte) in self.mends.iter().flat_map(|&(at, bytes)| (at..).zip(bytes)) {
            if let Some(offset) = at.checked_sub(self.position).filter(|&offset| offset < count as u64) {
                buffer[offset as usize] = byte;
            }
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Container {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(to)?;
        Ok(self.position)
    }
}

impl MediaSource for Container {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.size)
    }
}
