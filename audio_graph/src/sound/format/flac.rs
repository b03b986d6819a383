//! FLAC files.

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo};
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;
use symphonia::default::formats::FlacReader;

use super::loop_tags::loop_points;
use super::survey::{GAP, PacketCount};
use super::window::Window;
use super::{CUT_SHORT, Demuxer, Opened, Survey, audio_codec};

/// Kinds of metadata block.
const STREAM_INFO: u8 = 0;
const PADDING: u8 = 1;
const COMMENTS: u8 = 4;

/// The bit of a block's kind that says that the sound comes next.
const LAST: u8 = 0x80;

/// No more metadata blocks than this are looked at.
const BLOCK_LIMIT: usize = 256;

/// Where the stream info has the least and the most frames of a packet.
const BLOCK_SIZES_AT: u64 = 8;

struct Flac {
    reader: FlacReader<'static>,
    codec: AudioCodecParameters,
}

pub(super) fn open(mut window: Window) -> Result<Opened, String> {
    window.skip_trailing_tags();
    if let Some(first_packet) = hide_unused_metadata(&mut window) {
        correct_block_sizes(&mut window, first_packet);
    }
    let mut reader = FlacReader::try_new(window.into_stream(), Default::default())
        .map_err(|error| format!("cannot read it as FLAC: {error}"))?;
    let codec = reader.tracks().iter().find_map(audio_codec).ok_or("it has no sound in it")?;
    let loop_points = loop_points(&mut reader, codec.sample_rate.unwrap_or(0));
    Ok(Opened { demuxer: Box::new(Flac { reader, codec }), loop_points })
}

/// A broken picture or a stale seek table must not spoil the sound. Returns where the first packet is.
fn hide_unused_metadata(window: &mut Window) -> Option<u64> {
    let mut at = 4;
    for _ in 0..BLOCK_LIMIT {
        let [kind, high, middle, low] = window.bytes(at, 4)[..] else { break };
        if !matches!(kind & !LAST, STREAM_INFO | COMMENTS) {
            window.correct(at, &[(kind & LAST) | PADDING]);
        }
        at += 4 + u64::from(u32::from_be_bytes([0, high, middle, low]));
        if kind & LAST != 0 {
            return Some(at);
        }
    }
    None
}

/// A bit in each packet says whether packets vary in length, and symphonia skips those where the stream info seems
/// to disagree. It does in files from before that bit, and where an encoder counted the short last packet.
fn correct_block_sizes(window: &mut Window, first_packet: u64) {
    let [_, _, high, low] = window.bytes(BLOCK_SIZES_AT, 4)[..] else { return };
    let most = Some(u16::from_be_bytes([high, low])).filter(|&most| most >= 16).unwrap_or(u16::MAX);
    let sizes = match window.bytes(first_packet, 2)[..] {
        [0xff, 0xf8] => [most, most],
        [0xff, 0xf9] => [16, u16::MAX],
        _ => return,
    };
    window.correct(BLOCK_SIZES_AT, sizes.map(u16::to_be_bytes).as_flattened());
}

impl Demuxer for Flac {
    fn codec(&self) -> &AudioCodecParameters {
        &self.codec
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, &'static str> {
        self.reader.next_packet().map_err(|_| CUT_SHORT)
    }

    fn seek(&mut self, timestamp: i64) -> bool {
        let to = SeekTo::Timestamp { ts: Timestamp::new(timestamp), track_id: 0 };
        self.reader.seek(SeekMode::Accurate, to).is_ok()
    }

    fn survey(&mut self) -> Survey {
        let claimed = self.reader.tracks().iter().find_map(|track| track.num_frames).unwrap_or(0);
        let PacketCount { survey, has_gap, .. } = PacketCount::of(self);
        // A file whose start was cut off still claims its old length.
        let is_short = survey.frames.saturating_add_signed(survey.origin) < claimed;
        let flaw = survey.flaw.or(is_short.then_some(if has_gap { GAP } else { CUT_SHORT }));
        Survey { flaw, ..survey }
    }
}
