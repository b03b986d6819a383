//! Sound files made byte by byte, from the formats' specifications.

/// A chunk of a WAV file, padded to an even size.
pub fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

pub fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[&b"WAVE"[..], &chunks.concat()].concat())
}

/// The `fmt` chunk of one channel at 8 kHz.
pub fn wav_format(tag: u16, block_size: u16, bits: u16, extension: &[u8]) -> Vec<u8> {
    let fields = [tag, 1, 8000, 0, 8000 * block_size.min(8), 0, block_size, bits].map(u16::to_le_bytes);
    chunk(b"fmt ", &[fields.as_flattened(), extension].concat())
}

/// Adds a `smpl` chunk with one loop, from its first frame to its last.
pub fn with_wav_loop(wav: Vec<u8>, first: usize, last: usize) -> Vec<u8> {
    let fields = [0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, first as u32, last as u32, 0, 0].map(u32::to_le_bytes);
    riff(&[wav[12..].to_vec(), chunk(b"smpl", fields.as_flattened())])
}

/// A check of `width` bits that starts at zero and takes the highest bit first, as those of FLAC and Ogg do.
fn crc(bytes: &[u8], width: u32, polynomial: u64) -> u64 {
    let step =
        |crc: u64, _| (crc << 1) ^ if (crc >> (width - 1)) & 1 == 1 { polynomial | 1 << width } else { 0 };
    bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ (u64::from(byte) << (width - 8)), step))
}

/// A 16-bit mono FLAC file at 48 kHz, each of whose packets holds one value.
#[derive(Clone)]
pub struct Flac {
    pub values: Vec<i16>,
    pub packet_frames: u16,
    /// The number of the first packet.
    pub first_number: u32,
    pub claimed_frames: u64,
    pub comments: Vec<String>,
}

impl Flac {
    pub fn new(values: impl IntoIterator<Item = i16>, packet_frames: u16) -> Self {
        let values: Vec<i16> = values.into_iter().collect();
        let claimed_frames = values.len() as u64 * u64::from(packet_frames);
        Self { values, packet_frames, first_number: 0, claimed_frames, comments: Vec::new() }
    }

    pub fn samples(&self) -> Vec<f32> {
        self.values
            .iter()
            .flat_map(|&value| vec![f32::from(value) / 32768.0; self.packet_frames.into()])
            .collect()
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (size, format) =
            (self.packet_frames.to_be_bytes(), 48_000 << 44 | 15 << 36 | self.claimed_frames);
        let mut file =
            [&b"fLaC\0\0\0\x22"[..], &size, &size, &[0; 6], &format.to_be_bytes(), &[0; 16]].concat();
        let mut comments = [0, self.comments.len() as u32].map(u32::to_le_bytes).concat();
        for comment in &self.comments {
            comments.extend((comment.len() as u32).to_le_bytes().into_iter().chain(comment.bytes()));
        }
        file.extend((0x84 << 24 | comments.len() as u32).to_be_bytes().into_iter().chain(comments));
        for (number, value) in (self.first_number..).zip(&self.values) {
            // Packets are numbered in UTF-8.
            let number = char::from_u32(number).expect("there are few packets").to_string();
            let length = (self.packet_frames - 1).to_be_bytes();
            let mut packet = [&[0xff, 0xf8, 0x7a, 0x08], number.as_bytes(), &length].concat();
            packet.extend([crc(&packet, 8, 0x07) as u8, 0].into_iter().chain(value.to_be_bytes()));
            packet.extend((crc(&packet, 16, 0x8005) as u16).to_be_bytes());
            file.extend(packet);
        }
        file
    }
}

pub fn ogg_pages(mut file: &[u8]) -> Vec<Vec<u8>> {
    let mut pages = Vec::new();
    while !file.is_empty() {
        let sizes = &file[27..][..file[26].into()];
        let (page, rest) =
            file.split_at(27 + sizes.len() + sizes.iter().map(|&size| usize::from(size)).sum::<usize>());
        pages.push(page.to_vec());
        file = rest;
    }
    pages
}

/// Joins pages that may have been changed, each with a checksum that is right again.
pub fn ogg(mut pages: Vec<Vec<u8>>) -> Vec<u8> {
    for page in &mut pages {
        page[22..26].fill(0);
        let check = crc(page, 32, 0x04c1_1db7) as u32;
        page[22..26].copy_from_slice(&check.to_le_bytes());
    }
    pages.concat()
}

/// Moves the timestamp of an Ogg page.
pub fn delay_page(page: &mut [u8], frames: i64) {
    let timestamp = page[6..].first_chunk_mut().expect("it is a whole page");
    *timestamp = (i64::from_le_bytes(*timestamp) + frames).to_le_bytes();
}
