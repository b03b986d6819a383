//! AIFF and AIFF-C files.

use std::ops::Range;

use symphonia::core::codecs::audio::well_known::{CODEC_ID_PCM_ALAW, CODEC_ID_PCM_MULAW, CODEC_ID_PCM_U8};

use super::blocks::{Blocks, Encoding};
use super::chunks::{Chunks, Fields};
use super::window::Window;
use super::{Opened, not_read};

pub(super) fn open(mut window: Window) -> Result<Opened, String> {
    let names_its_codec = window.bytes(8, 4) == b"AIFC";
    let mut chunks = Chunks::new(window, true);
    let common = chunks.fields(b"COMM").ok_or("it is an AIFF file with no `COMM` chunk")?;
    let (mut data, header) =
        chunks.find(b"SSND").zip(chunks.fields(b"SSND")).ok_or("it is an AIFF file with no `SSND` chunk")?;
    data.body.start += 8 + header.number(0, 4);
    let loop_points = first_loop(&mut chunks);

    let (channels, bits) = (common.number(0, 2), common.number(6, 2));
    // The rate is an 80-bit float: an exponent with a bias of 16,383, and a fraction with 63 bits after its point.
    let rate = common.number(10, 8) as f64 * 2_f64.powi(common.number(8, 2) as i32 - 16_383 - 63);
    let codec = common.bytes.get(18..22).filter(|_| names_its_codec).unwrap_or(b"none");
    let encoding = match &codec.to_ascii_lowercase()[..] {
        b"none" | b"twos" => Encoding::Integer { bits, is_big_endian: true },
        b"sowt" => Encoding::Integer { bits, is_big_endian: false },
        b"in24" => Encoding::Integer { bits: 24, is_big_endian: true },
        b"in32" => Encoding::Integer { bits: 32, is_big_endian: true },
        b"23ni" => Encoding::Integer { bits: 32, is_big_endian: false },
        b"fl32" => Encoding::Float { bits: 32, is_big_endian: true },
        b"fl64" => Encoding::Float { bits: 64, is_big_endian: true },
        b"raw " => Encoding::OneByte(CODEC_ID_PCM_U8),
        b"alaw" => Encoding::OneByte(CODEC_ID_PCM_ALAW),
        b"ulaw" => Encoding::OneByte(CODEC_ID_PCM_MULAW),
        b"ima4" => Encoding::AppleAdpcm,
        _ => return Err(not_read(&format!("the codec `{}` in an AIFF file", codec.escape_ascii()))),
    };
    let blocks = Blocks::new(chunks.window, data, encoding, channels, rate.round() as u32)?;
    Ok(Opened { demuxer: Box::new(blocks), loop_points })
}

/// The instrument's sustain loop, or else its release loop. Each is a mode, which is 0 for none, and two markers.
fn first_loop(chunks: &mut Chunks) -> Option<Range<u64>> {
    let (instrument, markers) = (chunks.fields(b"INST")?, chunks.fields(b"MARK")?);
    let at = [8, 14].into_iter().find(|&at| instrument.number(at, 2) != 0)?;
    Some(marker(&markers, instrument.number(at + 2, 2))?..marker(&markers, instrument.number(at + 4, 2))?)
}

/// The frame of a marker. Each is an id, a frame, and a name that starts with its length and is padded to be even.
fn marker(markers: &Fields, id: u64) -> Option<u64> {
    let next = |&at: &usize| Some(at + 6 + (1 + markers.number(at + 6, 1) as usize).next_multiple_of(2));
    let mut places = std::iter::successors(Some(2), next).take(markers.number(0, 2) as usize);
    places.find(|&at| markers.number(at, 2) == id).map(|at| markers.number(at + 2, 4))
}
