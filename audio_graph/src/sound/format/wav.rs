//! WAV files, with their big-endian (RIFX) and 64-bit (RF64, BW64) forms.

use std::ops::Range;

use symphonia::core::codecs::audio::well_known::{CODEC_ID_PCM_ALAW, CODEC_ID_PCM_MULAW, CODEC_ID_PCM_U8};

use super::blocks::{Blocks, Encoding};
use super::chunks::{Chunks, Fields};
use super::window::Window;
use super::{Opened, mp3, not_read};

/// A format tag that says that the true tag comes later, at the start of a GUID.
const EXTENSIBLE: u64 = 0xfffe;

pub(super) fn open(mut window: Window) -> Result<Opened, String> {
    let is_big_endian = window.bytes(0, 4) == b"RIFX";
    let mut chunks = Chunks::new(window, is_big_endian);
    let format = chunks.fields(b"fmt ").ok_or("it is a WAV file with no `fmt` chunk")?;
    let data = chunks.find(b"data").ok_or("it is a WAV file with no `data` chunk")?;
    let loop_points = chunks.fields(b"smpl").and_then(|sampler| first_loop(&sampler));

    let (channels, rate) = (format.number(2, 2), format.number(4, 4) as u32);
    let (block_size, bits) = (format.number(12, 2), format.number(14, 2));
    let tag = format.number(if format.number(0, 2) == EXTENSIBLE { 24 } else { 0 }, 2);
    let encoding = match tag {
        0x01 if (1..=8).contains(&bits) => Encoding::OneByte(CODEC_ID_PCM_U8),
        0x01 => Encoding::Integer { bits, is_big_endian },
        0x02 => Encoding::MicrosoftAdpcm { block_size },
        0x03 => Encoding::Float { bits, is_big_endian },
        0x06 => Encoding::OneByte(CODEC_ID_PCM_ALAW),
        0x07 => Encoding::OneByte(CODEC_ID_PCM_MULAW),
        0x11 if bits == 4 => Encoding::ImaAdpcm { block_size },
        0x55 => {
            chunks.window.narrow(data.body);
            let opened =
                mp3::open(chunks.window).ok_or("it is a WAV file that claims to hold MP3, and does not")?;
            return Ok(Opened { loop_points, ..opened? });
        }
        _ => return Err(not_read(&format!("{} in a WAV file", codec_name(tag, bits)))),
    };
    Ok(Opened { demuxer: Box::new(Blocks::new(chunks.window, data, encoding, channels, rate)?), loop_points })
}

/// A `smpl` chunk gives the first and the last frame of each loop. Editors write the same for both to mean none.
fn first_loop(sampler: &Fields) -> Option<Range<u64>> {
    let (count, first, last) = (sampler.number(28, 4), sampler.number(44, 4), sampler.number(48, 4));
    (count > 0 && first != last).then_some(first..last + 1)
}

fn codec_name(tag: u64, bits: u64) -> String {
    let name = match tag {
        0x11 => return format!("{bits}-bit IMA ADPCM"),
        0x20 => "Yamaha ADPCM",
        0x22 => "TrueSpeech",
        0x31 => "GSM",
        0x40 | 0x45 | 0x64 => "G.726",
        0x50 => "MP2",
        0xff | 0x1600..=0x1610 | 0x706d => "AAC",
        0x160..=0x163 => "WMA",
        0x165 | 0x166 => "XMA",
        0x270 => "ATRAC3",
        0x28f => "G.722",
        0x2000 => "AC-3",
        0x2001 => "DTS",
        0x566f | 0x674f..=0x6771 => "Vorbis",
        0xf1ac => "FLAC",
        _ => return format!("the codec {tag:#06x}"),
    };
    name.into()
}
