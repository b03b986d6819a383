//! A sound file as frames that can be read from any place, to the sample.

use std::path::{Path, PathBuf};

use patchlight_files::{Error, Files, Result};
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_MP3, FORMAT_ID_WAVE};
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::units::Timestamp;

use super::clip::check_format;
use super::container::Container;

const CUT_SHORT: &str = "the sound file is cut short, and plays as far as it goes";
const DAMAGED: &str = "the sound file is damaged, and parts of it are silent";
const CHAINED: &str = "the sound file holds several recordings, and only the first plays";

/// A packet of MP3 or Vorbis depends on those before it, so a seek lands this many frames early.
const RUN_UP: u64 = 16_384;

/// A program that writes a WAV file to a pipe cannot know its size, and claims at least this many bytes.
const PIPED_SIZE: u64 = 0x7fff_0000;

pub(super) struct Decoder {
    files: Files,
    path: PathBuf,
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    pub channels: usize,
    pub rate: u32,
    pub flaw: Option<&'static str>,
    /// How many frames the file claims to have.
    claimed: Option<u64>,
    /// The timestamp of frame 0.
    origin: i64,
    /// The latest packet by channel, its first frame, and how many of its frames have been read.
    packet: Vec<Vec<f32>>,
    start: u64,
    taken: usize,
    /// After a seek, the next packet tells where it is.
    lost: bool,
    ended: bool,
}

impl Decoder {
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        let refuse = |message: String| Error::in_file(path, message);
        let container = Container::open(files.open(path)?).map_err(refuse)?;
        let (size, flaw) = (container.size, container.was_cut_short.then_some(CUT_SHORT));
        let source = MediaSourceStream::new(Box::new(container), Default::default());
        let format = symphonia::default::get_probe()
            .probe(&Hint::new(), source, Default::default(), Default::default())
            .map_err(|error| match error {
                Failure::Unsupported(why) if why.contains("probe") => {
                    refuse("it is not WAV, AIFF, FLAC, Ogg Vorbis or MP3".into())
                }
                _ => refuse(format!("cannot read it as WAV, AIFF, FLAC, Ogg Vorbis or MP3: {error}")),
            })?;
        let (track, codec) = (format.default_track(TrackType::Audio))
            .and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
            .ok_or_else(|| refuse("it has no sound in it".into()))?;
        let channels = codec.channels.as_ref().map_or(0, |channels| channels.count());
        let rate = codec.sample_rate.unwrap_or(0);
        check_format(channels, rate).map_err(refuse)?;

        // The length of an MP3 file with no encoder's tag is a guess, and nothing must be trimmed to fit it.
        let kind = format.format_info().format;
        let is_guess = kind == FORMAT_ID_MP3 && track.delay.is_none();
        let frame_size = channels as u64 * u64::from(codec.bits_per_sample.unwrap_or(0) / 8);
        let is_piped =
            |frames: u64| kind == FORMAT_ID_WAVE && frames.saturating_mul(frame_size) >= PIPED_SIZE.max(size);
        Ok(Self {
            codec: symphonia::default::get_codecs()
                .make_audio_decoder(codec, &AudioDecoderOptions::default().gapless(!is_guess))
                .map_err(|error| refuse(format!("cannot decode it: {error}")))?,
            claimed: track.num_frames.filter(|&frames| !is_guess && !is_piped(frames)),
            origin: track.start_ts.get().max(0),
            track: track.id,
            files: files.clone(),
            path: path.into(),
            format,
            channels,
            rate,
            flaw,
            packet: vec![Vec::new(); channels],
            start: 0,
            taken: 0,
            lost: false,
            ended: false,
        })
    }

    /// The frame that is read next.
    pub fn position(&self) -> u64 {
        self.start + self.taken as u64
    }

    /// The next frames by channel. They are fewer only at the end.
    pub fn read(&mut self, frames: usize) -> Vec<Vec<f32>> {
        let mut samples = vec![Vec::new(); self.channels];
        while samples[0].len() < frames && (self.taken < self.packet[0].len() || self.advance()) {
            let count = (frames - samples[0].len()).min(self.packet[0].len() - self.taken);
            for (channel, packet) in samples.iter_mut().zip(&self.packet) {
                channel.extend_from_slice(&packet[self.taken..][..count]);
            }
            self.taken += count;
        }
        samples
    }

    /// Goes to a frame, or to the end if there is no such frame.
    pub fn go_to(&mut self, frame: u64) -> Result<()> {
        if !(self.position()..self.position() + 2 * RUN_UP).contains(&frame) && !self.leap(frame) {
            *self = Self { flaw: self.flaw, ..Self::open(&self.files, &self.path)? };
        }
        while self.start + (self.packet[0].len() as u64) < frame && self.advance() {}
        self.taken = frame.saturating_sub(self.start).min(self.packet[0].len() as u64) as usize;
        Ok(())
    }

    /// Finds where the file truly ends, whatever it claims.
    pub fn go_to_end(&mut self) -> Result<()> {
        self.go_to(self.claimed.unwrap_or(0).max(self.position()))?;
        while self.advance() {}
        Ok(())
    }

    /// Returns whether it has landed well before `frame`. If not, only opening the file again finds the place.
    fn leap(&mut self, frame: u64) -> bool {
        let Some(early) = frame.checked_sub(RUN_UP).filter(|&early| early > RUN_UP) else { return false };
        let ts = Timestamp::new(self.origin.saturating_add_unsigned(early));
        if self.format.seek(SeekMode::Accurate, SeekTo::Timestamp { ts, track_id: self.track }).is_err() {
            return false;
        }
        self.codec.reset();
        (self.lost, self.ended) = (true, false);
        self.advance() && self.start + RUN_UP / 2 <= frame
    }

    /// Decodes the next packet that has any frames. Returns whether there was one.
    fn advance(&mut self) -> bool {
        (self.start, self.taken) = (self.start + self.packet[0].len() as u64, 0);
        self.packet.iter_mut().for_each(Vec::clear);
        while !self.ended && self.packet[0].is_empty() {
            let packet = match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => packet,
                Ok(Some(_)) => continue,
                outcome => {
                    self.end(outcome.err());
                    break;
                }
            };
            match self.codec.decode(&packet) {
                Ok(decoded) if decoded.num_planes() > 0 => decoded.copy_to_vecs_planar(&mut self.packet),
                _ if self.lost => {}
                // Silence of the same length keeps the rest in time.
                _ => {
                    self.packet[0].resize(packet.dur.get().min(1 << 16) as usize, 0.0);
                    self.flaw = Some(DAMAGED);
                }
            }
            self.packet.resize(self.channels, self.packet[0].clone());
            if self.lost && !self.packet[0].is_empty() {
                (self.start, self.lost) = (packet.pts.get().saturating_sub(self.origin).max(0) as u64, false);
            }
        }
        for sample in self.packet.iter_mut().flatten().filter(|sample| !sample.is_normal()) {
            self.flaw = self.flaw.or((!sample.is_finite()).then_some(DAMAGED));
            *sample = 0.0;
        }
        !self.ended
    }

    fn end(&mut self, failure: Option<Failure>) {
        // A WAV file from a pipe ends with the same failure as one that is cut short.
        let is_open_ended = self.claimed.is_none() && self.format.format_info().format == FORMAT_ID_WAVE;
        self.ended = true;
        match (failure, self.claimed) {
            _ if self.lost => {}
            (Some(Failure::ResetRequired), _) => self.flaw = Some(CHAINED),
            (_, Some(claimed)) if self.start < claimed => self.flaw = Some(CUT_SHORT),
            (Some(_), None) if !is_open_ended => self.flaw = Some(CUT_SHORT),
            _ => {}
        }
    }
}
