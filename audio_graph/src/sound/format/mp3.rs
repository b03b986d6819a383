//! MP3 files. Here, as everywhere, a frame is one sample of each channel; MPEG's frames are called packets.

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::formats::FormatReader;
use symphonia::core::packet::Packet;
use symphonia::default::formats::MpaReader;

use super::chunks::Fields;
use super::survey::PacketCount;
use super::window::Window;
use super::{CUT_SHORT, Demuxer, Opened, Survey, audio_codec};

/// How many bytes are searched for the first packet: a few, which nearly always do, and then more.
const SEARCHES: [u64; 2] = [1 << 13, 1 << 20];

/// MP3 has no signature, so it is known by this many packets in a row.
const RUN: usize = 4;

/// The frames by which every decoder is late, beyond what the encoder has added.
const DECODER_DELAY: u64 = 529;

/// A packet's sound may start this many bytes back, in room that the packets before it had to spare.
const RESERVOIR: usize = 511;

struct Mp3 {
    reader: MpaReader<'static>,
    codec: AudioCodecParameters,
    packet_frames: u64,
    info: Info,
    /// The fewest bytes that any packet so far has had for sound.
    least_room: usize,
}

/// There is none if the file is not MP3.
pub(super) fn open(mut window: Window) -> Option<Result<Opened, String>> {
    window.skip_trailing_tags();
    let (start, header) = SEARCHES.into_iter().find_map(|count| first_packet(&window.bytes(0, count)))?;
    let info = Info::read(window.bytes(start, header.size as u64), &header);
    window.narrow(start + if info.is_some() { header.size as u64 } else { 0 }..u64::MAX);
    let reader = match MpaReader::try_new(window.into_stream(), Default::default()) {
        Ok(reader) => reader,
        Err(error) => return Some(Err(format!("cannot read it as MP3: {error}"))),
    };
    let codec = reader.tracks().iter().find_map(audio_codec)?;
    let mp3 = Mp3 {
        reader,
        codec,
        packet_frames: header.frames,
        info: info.unwrap_or_default(),
        least_room: RESERVOIR,
    };
    Some(Ok(Opened { demuxer: Box::new(mp3), loop_points: None }))
}

/// Whether these bytes start with a header that states no bit rate, but is otherwise right.
pub(super) fn is_free_format(bytes: &[u8]) -> bool {
    matches!(bytes, &[sync, kind, rates @ ..0x10, mode, ..] if Header::read(&[sync, kind, rates | 0x10, mode]).is_some())
}

fn first_packet(bytes: &[u8]) -> Option<(u64, Header)> {
    (0..bytes.len()).find_map(|start| {
        let (first, mut at) = (Header::read(&bytes[start..])?, start);
        for _ in 0..RUN {
            at += Header::read(bytes.get(at..)?).filter(|header| header.rate == first.rate)?.size;
            // A very short file has fewer packets, and nothing else.
            if start == 0 && at == bytes.len() {
                break;
            }
        }
        Some((start as u64, first))
    })
}

/// What the four bytes at the start of a packet say.
struct Header {
    rate: usize,
    frames: u64,
    /// Of the whole packet, in bytes.
    size: usize,
    /// Where its side information ends, and a Xing tag would start.
    tag_at: usize,
}

impl Header {
    fn read(bytes: &[u8]) -> Option<Self> {
        let &[0xff, kind, rates, mode] = bytes.first_chunk()? else { return None };
        // MPEG 1, 2 and 2.5, each with layer 3.
        let rate_divisor = match kind & 0xfe {
            0xfa => 1,
            0xf2 => 2,
            0xe2 => 4,
            _ => return None,
        };
        let (frames, side_sizes, kilobits) = match rate_divisor {
            1 => (1152, [32, 17], [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320]),
            _ => (576, [17, 9], [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160]),
        };
        let rate = [44_100, 48_000, 32_000].get(usize::from((rates >> 2) & 3))? / rate_divisor;
        let bits_a_second = 1000 * kilobits.get(usize::from(rates >> 4).checked_sub(1)?)?;
        let size = frames / 8 * bits_a_second / rate + usize::from((rates >> 1) & 1);
        let is_mono = mode >> 6 == 3;
        Some(Self { rate, frames: frames as u64, size, tag_at: 4 + side_sizes[usize::from(is_mono)] })
    }
}

/// What an encoder says in a first packet that holds no sound. symphonia plays that packet, or forgets the delay, if
/// a spare byte or a checksum in it is not as LAME writes it.
#[derive(Default)]
struct Info {
    packets: Option<u64>,
    /// The decoded frames before and after the sound.
    delay: u64,
    padding: u64,
}

impl Info {
    fn read(packet: Vec<u8>, header: &Header) -> Option<Self> {
        let packet = Fields { bytes: packet, is_big_endian: true };
        let word = |at: usize| packet.bytes.get(at..at + 4).unwrap_or_default();
        if word(36) == b"VBRI" {
            return Some(Self::default());
        }
        if !matches!(word(header.tag_at), b"Xing" | b"Info") {
            return None;
        }
        // Each flag stands for a field: the packets, the bytes, a seek table and the quality.
        let flags = packet.number(header.tag_at + 4, 4);
        let fields = [4, 4, 100, 4].into_iter().enumerate().filter(|(bit, _)| (flags >> bit) & 1 == 1);
        let encoder_at = header.tag_at + 8 + fields.map(|(_, size)| size).sum::<usize>();
        let packets = Some(packet.number(header.tag_at + 8, 4)).filter(|&count| flags & 1 == 1 && count > 0);
        if !matches!(word(encoder_at), b"LAME" | b"Lavf" | b"Lavc") {
            return Some(Self { packets, ..Self::default() });
        }
        let gaps = packet.number(encoder_at + 21, 3);
        let (delay, padding) = ((gaps >> 12) + DECODER_DELAY, (gaps & 0xfff).saturating_sub(DECODER_DELAY));
        Some(Self { packets, delay, padding })
    }
}

impl Demuxer for Mp3 {
    fn codec(&self) -> &AudioCodecParameters {
        &self.codec
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, &'static str> {
        let Some(mut packet) = self.reader.next_packet().map_err(|_| CUT_SHORT)? else { return Ok(None) };
        let early = self.info.delay.saturating_sub(packet.pts.get().max(0) as u64).min(self.packet_frames);
        if let Some(header) = Header::read(&packet.data) {
            // Two bytes may be a checksum.
            self.least_room = self.least_room.min(header.size.saturating_sub(header.tag_at + 2).max(1));
        }
        packet.trim_start = early.into();
        packet.dur = (self.packet_frames - early).into();
        Ok(Some(packet))
    }

    /// Packets have no timestamps of their own, so only counting them finds a place.
    fn seek(&mut self, _: i64) -> bool {
        false
    }

    fn survey(&mut self) -> Survey {
        let mut survey = Survey { seekable_frames: 0, ..PacketCount::of(self).survey };
        // Once the reservoir is full, the filters take two more packets to settle.
        survey.run_up = (RESERVOIR.div_ceil(self.least_room) as u64 + 3) * self.packet_frames;
        let Info { packets: Some(packets), delay, padding } = self.info else { return survey };
        // Encoders differ in whether they count the packet of the tag. More than that is another file, joined on.
        let claimed = (packets * self.packet_frames).saturating_sub(delay);
        if survey.frames + self.packet_frames < claimed {
            survey.flaw = Some(CUT_SHORT);
        } else if survey.frames <= claimed + self.packet_frames {
            survey.frames = survey.frames.min(claimed.saturating_sub(padding));
        }
        survey
    }
}
