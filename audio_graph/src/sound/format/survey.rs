//! What a file really holds. Its header may claim any length, and its timestamps may start anywhere or jump.

use super::Demuxer;

pub(super) const GAP: &str = "the sound file is damaged, and a part of it is missing";

/// Timestamps that jump ahead by no more frames than this were rounded by the program that wrote them.
const JITTER: i64 = 2048;

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(in crate::sound) struct Survey {
    pub frames: u64,
    #[serde(skip)]
    pub flaw: Option<&'static str>,
    /// The timestamp of frame 0.
    pub origin: i64,
    /// How many frames from the start can be found by their timestamps. The rest are found by counting packets.
    pub seekable_frames: u64,
    /// A packet of MP3 or Vorbis depends on those before it, so decoding must start this many frames early.
    pub run_up: u64,
}

/// The result of reading every packet.
#[derive(Default)]
pub(super) struct PacketCount {
    pub survey: Survey,
    /// In frames.
    pub longest_packet: u64,
    /// The timestamps jump ahead somewhere.
    pub has_gap: bool,
}

impl PacketCount {
    pub fn of(demuxer: &mut impl Demuxer) -> Self {
        let mut count = Self::default();
        let (mut expected, mut is_regular) = (None, true);
        loop {
            let packet = match demuxer.next_packet() {
                Ok(Some(packet)) => packet,
                ending => {
                    count.survey.flaw = ending.err();
                    break;
                }
            };
            let timestamp = packet.pts.saturating_add(packet.trim_start).get();
            match expected {
                None => count.survey.origin = timestamp,
                Some((codec_changes, expected)) if codec_changes == demuxer.codec_changes() => {
                    is_regular &= timestamp == expected;
                    count.has_gap |= timestamp.saturating_sub(expected) > JITTER;
                }
                Some(_) => is_regular = false,
            }
            expected = Some((demuxer.codec_changes(), timestamp.saturating_add_unsigned(packet.dur.get())));
            count.survey.frames += packet.dur.get();
            count.longest_packet = count.longest_packet.max(packet.dur.get());
        }
        count.survey.seekable_frames = if is_regular { count.survey.frames } else { 0 };
        count
    }
}
