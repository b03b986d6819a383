//! Ogg files of Vorbis or FLAC. A file may be a chain of recordings, each with its own headers.

use std::collections::VecDeque;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_VORBIS};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};
use symphonia::default::formats::OggReader;

use super::codebooks;
use super::loop_tags::loop_points;
use super::survey::{GAP, PacketCount};
use super::window::Window;
use super::{CUT_SHORT, Demuxer, Opened, Survey, audio_codec, not_read};

const MIXED_CHAIN: &str =
    "the sound file joins recordings of different rates, channels or codecs, and ends where they change";

/// How the first packets of other codecs start.
const OTHER_CODECS: [(&[u8], &str); 3] =
    [(b"OpusHead", "Opus"), (b"Speex   ", "Speex"), (b"\x80theora", "Theora video with no Vorbis sound")];

/// The most packets that a page has.
const PAGE_PACKETS: u64 = 255;

/// The most packets that the padding at the end of a recording spans: a long block, in short ones.
const PADDING_PACKETS: usize = 128;

struct Ogg {
    reader: OggReader<'static>,
    track: u32,
    codec: AudioCodecParameters,
    codec_changes: usize,
    /// Packets that were read to learn whether the recording ends with them.
    ahead: VecDeque<Packet>,
    /// What comes after those, if the recording does end.
    ending: Option<Ending>,
    has_other_tracks: bool,
}

enum Ending {
    Complete,
    CutShort,
    NextRecording,
}

pub(super) fn open(mut window: Window) -> Result<Opened, String> {
    let head = window.bytes(0, 512);
    let refuse = |otherwise: String| {
        let found = |signature: &[u8]| head.windows(signature.len()).any(|bytes| bytes == signature);
        OTHER_CODECS
            .iter()
            .find(|(signature, _)| found(signature))
            .map_or(otherwise, |(_, name)| not_read(name))
    };
    let mut reader = OggReader::try_new(window.into_stream(), Default::default())
        .map_err(|error| refuse(format!("cannot read it as Ogg Vorbis: {error}")))?;
    let (track, codec) =
        playable_track(&reader).ok_or_else(|| refuse(not_read("Ogg of an unknown codec")))?;
    codebooks::check_size(&codec)?;
    let loop_points = loop_points(&mut reader, codec.sample_rate.unwrap_or(0));
    let (ahead, ending) = (VecDeque::new(), None);
    let ogg = Ogg { reader, track, codec, codec_changes: 0, ahead, ending, has_other_tracks: false };
    Ok(Opened { demuxer: Box::new(ogg), loop_points })
}

fn playable_track(reader: &OggReader<'_>) -> Option<(u32, AudioCodecParameters)> {
    let mut tracks = reader.tracks().iter().filter_map(|track| Some((track.id, audio_codec(track)?)));
    tracks.find(|(_, codec)| [CODEC_ID_VORBIS, CODEC_ID_FLAC].contains(&codec.codec))
}

impl Ogg {
    /// Reads until it is clear whether the next packet is among the recording's last.
    fn read_ahead(&mut self) {
        while self.ending.is_none()
            && self.ahead.len() <= PADDING_PACKETS
            && self.ahead.back().is_none_or(|packet| packet.trim_end > Duration::ZERO)
        {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => self.has_other_tracks = true,
                Ok(Some(packet)) if packet.data.is_empty() => {}
                Ok(Some(packet)) => self.ahead.push_back(packet),
                Ok(None) => self.ending = Some(Ending::Complete),
                Err(Error::ResetRequired) => self.ending = Some(Ending::NextRecording),
                Err(_) => self.ending = Some(Ending::CutShort),
            }
        }
    }

    fn start_next_recording(&mut self) -> Option<()> {
        let (track, codec) = playable_track(&self.reader)?;
        if (codec.sample_rate, &codec.channels) != (self.codec.sample_rate, &self.codec.channels) {
            return None;
        }
        codebooks::check_size(&codec).ok()?;
        self.track = track;
        self.codec = codec;
        self.codec_changes += 1;
        self.ending = None;
        Some(())
    }
}

impl Demuxer for Ogg {
    fn codec(&self) -> &AudioCodecParameters {
        &self.codec
    }

    fn codec_changes(&self) -> usize {
        self.codec_changes
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, &'static str> {
        loop {
            self.read_ahead();
            match (self.ahead.pop_front(), &self.ending) {
                // symphonia trims any page whose timestamp is early, but only the last page has padding.
                (Some(mut packet), None) => {
                    packet.dur = packet.dur.saturating_add(std::mem::take(&mut packet.trim_end));
                    return Ok(Some(packet));
                }
                (Some(packet), Some(_)) => return Ok(Some(packet)),
                (None, Some(Ending::NextRecording)) => self.start_next_recording().ok_or(MIXED_CHAIN)?,
                (None, Some(Ending::CutShort)) => return Err(CUT_SHORT),
                (None, _) => return Ok(None),
            }
        }
    }

    fn seek(&mut self, timestamp: i64) -> bool {
        self.ahead.clear();
        self.ending = None;
        let to = SeekTo::Timestamp { ts: Timestamp::new(timestamp), track_id: self.track };
        self.reader.seek(SeekMode::Accurate, to).is_ok()
    }

    fn survey(&mut self) -> Survey {
        let PacketCount { survey, longest_packet, has_gap } = PacketCount::of(self);
        // A seek works back from the timestamp at a page's end, which on the last page leaves out the padding. And
        // symphonia's seek never returns once it meets a packet of another track.
        let last_page = if self.has_other_tracks { u64::MAX } else { (PAGE_PACKETS + 1) * longest_packet };
        let seekable_frames = survey.seekable_frames.saturating_sub(last_page);
        let flaw = survey.flaw.or(has_gap.then_some(GAP));
        Survey { seekable_frames, flaw, run_up: 2 * longest_packet, ..survey }
    }
}
