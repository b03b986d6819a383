//! The sound of a WAV or AIFF file: blocks of one size, so that any place is found by multiplying.

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters};
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::chunks::Chunk;
use super::window::Window;
use super::{CUT_SHORT, Demuxer, Survey, not_read};
use crate::sound::clip::check_format;

/// Small blocks are gathered into packets of about this many frames.
const PACKET_FRAMES: u64 = 2048;

pub(super) enum Encoding {
    /// Samples of fewer bits than their bytes hold lie in the upper bits.
    Integer {
        bits: u64,
        is_big_endian: bool,
    },
    Float {
        bits: u64,
        is_big_endian: bool,
    },
    /// Unsigned, A-law or µ-law.
    OneByte(AudioCodecId),
    MicrosoftAdpcm {
        block_size: u64,
    },
    ImaAdpcm {
        block_size: u64,
    },
    AppleAdpcm,
}

impl Encoding {
    /// The codec, and the bytes and frames of a block.
    fn block(self, channels: u64) -> Result<(AudioCodecId, u64, u64), String> {
        // An ADPCM block has a header for each channel, which holds its first frames, and then four bits a sample.
        let adpcm = |codec, size: u64, header: u64, first_frames: u64| {
            let rest = size.checked_sub(header * channels).ok_or("its ADPCM blocks are too small")?;
            Ok((codec, size, first_frames + 2 * rest / channels))
        };
        let pcm = |codecs: [AudioCodecId; 2], is_big_endian: bool, bits: u64| {
            Ok((codecs[usize::from(is_big_endian)], bits.div_ceil(8) * channels, 1))
        };
        match self {
            Self::Integer { bits, is_big_endian } => match bits {
                1..=8 => Ok((CODEC_ID_PCM_S8, channels, 1)),
                9..=16 => pcm([CODEC_ID_PCM_S16LE, CODEC_ID_PCM_S16BE], is_big_endian, bits),
                17..=24 => pcm([CODEC_ID_PCM_S24LE, CODEC_ID_PCM_S24BE], is_big_endian, bits),
                25..=32 => pcm([CODEC_ID_PCM_S32LE, CODEC_ID_PCM_S32BE], is_big_endian, bits),
                _ => Err(not_read(&format!("{bits}-bit integer PCM"))),
            },
            Self::Float { bits, is_big_endian } => match bits {
                32 => pcm([CODEC_ID_PCM_F32LE, CODEC_ID_PCM_F32BE], is_big_endian, bits),
                64 => pcm([CODEC_ID_PCM_F64LE, CODEC_ID_PCM_F64BE], is_big_endian, bits),
                _ => Err(not_read(&format!("{bits}-bit floating-point PCM"))),
            },
            Self::OneByte(codec) => Ok((codec, channels, 1)),
            _ if channels > 2 => Err(not_read("ADPCM of more than two channels")),
            Self::MicrosoftAdpcm { block_size } => adpcm(CODEC_ID_ADPCM_MS, block_size, 7, 2),
            Self::ImaAdpcm { block_size } => adpcm(CODEC_ID_ADPCM_IMA_WAV, block_size, 4, 1),
            Self::AppleAdpcm => adpcm(CODEC_ID_ADPCM_IMA_QT, 34 * channels, 2, 0),
        }
    }
}

pub(super) struct Blocks {
    window: Window,
    codec: AudioCodecParameters,
    channels: u64,
    block_size: u64,
    block_frames: u64,
    packet_blocks: u64,
    next_block: u64,
    is_cut_short: bool,
}

impl Blocks {
    pub fn new(
        mut window: Window,
        data: Chunk,
        encoding: Encoding,
        channels: u64,
        rate: u32,
    ) -> Result<Self, String> {
        check_format(channels as usize, rate)?;
        let (id, block_size, block_frames) = encoding.block(channels)?;
        let packet_blocks = (PACKET_FRAMES / block_frames).max(1);
        let mut codec = AudioCodecParameters::new();
        codec.for_codec(id).with_sample_rate(rate).with_channels(Channels::Discrete(channels as u16));
        codec.with_frames_per_block(block_frames).with_max_frames_per_packet(packet_blocks * block_frames);
        window.narrow(data.body);
        let is_cut_short = data.is_cut_short;
        Ok(Self {
            window,
            codec,
            channels,
            block_size,
            block_frames,
            packet_blocks,
            next_block: 0,
            is_cut_short,
        })
    }
}

impl Demuxer for Blocks {
    fn codec(&self) -> &AudioCodecParameters {
        &self.codec
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, &'static str> {
        let mut bytes =
            self.window.bytes(self.next_block * self.block_size, self.packet_blocks * self.block_size);
        let blocks = (bytes.len() as u64).div_ceil(self.block_size);
        bytes.resize((blocks * self.block_size) as usize, 0);
        let start = Timestamp::new((self.next_block * self.block_frames) as i64);
        self.next_block += blocks;
        Ok((blocks > 0).then(|| Packet::new(0, start, (blocks * self.block_frames).into(), bytes)))
    }

    fn seek(&mut self, timestamp: i64) -> bool {
        self.next_block = timestamp.max(0) as u64 / self.block_frames;
        true
    }

    fn survey(&mut self) -> Survey {
        // The last block of ADPCM may be short, and lacks two samples for each byte that it lacks.
        let lacking = self.block_size - self.window.size() % self.block_size;
        let rest = self.block_frames.saturating_sub((2 * lacking).div_ceil(self.channels));
        let frames = self.window.size() / self.block_size * self.block_frames + rest;
        let flaw = self.is_cut_short.then_some(CUT_SHORT);
        Survey { frames, flaw, seekable_frames: frames, ..Survey::default() }
    }
}
