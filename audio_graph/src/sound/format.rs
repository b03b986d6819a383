//! The formats of sound files. Each one yields packets for symphonia's decoders.

mod aiff;
mod blocks;
mod chunks;
mod codebooks;
mod flac;
mod loop_tags;
mod mp3;
mod ogg;
mod survey;
mod wav;
mod window;

use std::ops::Range;
use std::path::Path;

use patchlight_files::{Medium, OpenFile};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::formats::Track;
use symphonia::core::packet::Packet;

pub(super) use self::survey::Survey;
use self::window::Window;

const CUT_SHORT: &str = "the sound file is cut short, and plays as far as it goes";

/// Splits a file into packets.
pub(super) trait Demuxer: Send {
    /// How to decode the latest packet.
    fn codec(&self) -> &AudioCodecParameters;

    /// Goes up whenever [`Demuxer::codec`] changes.
    fn codec_changes(&self) -> usize {
        0
    }

    /// The frames to play are the `dur` that follow the packet's first `trim_start`. The error says why the sound
    /// ends early.
    fn next_packet(&mut self) -> Result<Option<Packet>, &'static str>;

    /// Goes to a packet at or before this timestamp. After `false`, its place is unknown.
    fn seek(&mut self, timestamp: i64) -> bool;

    /// Measures a file that has just been opened, and decodes none of it. Afterwards its place is unknown.
    fn survey(&mut self) -> Survey;
}

pub(super) struct Opened {
    pub demuxer: Box<dyn Demuxer>,
    /// In frames, as the file gives them. They may be out of order, or lie beyond its end.
    pub loop_points: Option<Range<u64>>,
}

/// Tells the format by the file's content, whatever its name. The error says why it cannot be played.
pub(super) fn open(path: &Path, file: Box<dyn OpenFile>) -> Result<Opened, String> {
    let mut window = Window::new(file)?;
    window.skip_leading_tags();
    let head = window.bytes(0, 4096);
    match (head.get(..4), head.get(8..12)) {
        (Some(b"RIFF" | b"RIFX" | b"RF64" | b"BW64"), Some(b"WAVE")) => wav::open(window),
        (Some(b"FORM"), Some(b"AIFF" | b"AIFC")) => aiff::open(window),
        (Some(b"OggS"), _) => ogg::open(window),
        (Some(b"fLaC"), _) => flac::open(window),
        _ => mp3::open(window).unwrap_or_else(|| Err(not_a_sound(path, &head))),
    }
}

fn audio_codec(track: &Track) -> Option<AudioCodecParameters> {
    track.codec_params.as_ref()?.audio().cloned()
}

/// Why a file that starts with these bytes is refused, given that it is in none of our formats.
fn not_a_sound(path: &Path, head: &[u8]) -> String {
    match Medium::Sound.refusal(path, head) {
        _ if head.is_empty() => "it is empty".into(),
        Some(refusal) => refusal.message().into(),
        None if head.starts_with(b"caff") => not_read("CAF"),
        None if head.starts_with(b"riff\x2e\x91\xcf\x11") => not_read("Wave64 (W64)"),
        None if mp3::is_free_format(head) => not_read("free-format MP3"),
        None => "it is not WAV, AIFF, FLAC, Ogg Vorbis or MP3".into(),
    }
}

/// The refusal of a format or a codec whose name is known.
fn not_read(name: &str) -> String {
    format!("it is {name}, which Patchlight does not read; export it as Ogg Vorbis, FLAC or PCM WAV")
}
