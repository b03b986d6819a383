//! A sound file as frames that can be read from any place, to the sample.
//!
//! A frame's place is the count of the frames before it. Timestamps only shorten the way there, and only in files
//! whose survey found that they agree with that count.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use patchlight_files::{Error, Files, Result};
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::packet::Packet;

use super::LOUDEST;
use super::clip::{check_format, reserve};
use super::format::{self, Demuxer, Opened, Survey};
use crate::replica::{Packer, Portable, Unpacker};

const DAMAGED: &str = "the sound file is damaged, and parts of it are silent";
const UNREADABLE: &str = "it is too damaged to be read";

/// A place that is no further ahead than this many frames is reached sooner by counting packets than by a seek.
const NEAR: u64 = 1 << 15;

type Codec = Box<dyn AudioDecoder>;

/// A file that has been measured, and not yet decoded.
#[derive(Clone)]
pub(crate) struct SoundFile {
    pub(super) files: Files,
    pub(super) path: PathBuf,
    pub(super) channels: usize,
    pub(super) rate: u32,
    pub(super) survey: Survey,
    pub(super) loop_points: Option<Range<u64>>,
    codecs: Codecs,
}

/// The ways from a file to the demuxers and codecs. A game that opens no file has none of those in its program.
#[derive(Clone, Copy)]
struct Codecs {
    open: fn(&Files, &Path) -> Result<Opened>,
    codec_for: fn(&dyn Demuxer) -> Result<Codec, String>,
    pack: fn(&SoundFile, &mut Packer) -> Option<()>,
}

const CODECS: Codecs = Codecs { open, codec_for, pack: SoundFile::pack_whole };

impl SoundFile {
    pub(super) fn open(files: &Files, path: &Path) -> Result<Self> {
        let Opened { mut demuxer, loop_points } = open(files, path)?;
        let (channels, rate) = channels_and_rate(&*demuxer);
        check_format(channels, rate).map_err(|why| Error::in_file(path, why))?;
        let survey = contained(|| demuxer.survey()).ok_or_else(|| Error::in_file(path, UNREADABLE))?;
        Ok(Self {
            files: files.clone(),
            path: path.into(),
            channels,
            rate,
            survey,
            loop_points,
            codecs: CODECS,
        })
    }

    fn demuxer(&self) -> Result<Box<dyn Demuxer>> {
        let demuxer = (self.codecs.open)(&self.files, &self.path)?.demuxer;
        if channels_and_rate(&*demuxer) != (self.channels, self.rate) {
            return Err(Error::in_file(&self.path, "it changed while it was being read"));
        }
        Ok(demuxer)
    }
}

fn open(files: &Files, path: &Path) -> Result<Opened> {
    let file = files.open(path)?;
    contained(|| format::open(path, file))
        .unwrap_or_else(|| Err(UNREADABLE.into()))
        .map_err(|why| Error::in_file(path, why))
}

/// Some damaged files make symphonia panic, most of all in builds that check for overflow. That gives `None`.
fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

fn channels_and_rate(demuxer: &dyn Demuxer) -> (usize, u32) {
    let codec = demuxer.codec();
    (codec.channels.as_ref().map_or(0, |channels| channels.count()), codec.sample_rate.unwrap_or(0))
}

/// The demuxers say what to trim, so the decoder must not.
fn codec_for(demuxer: &dyn Demuxer) -> Result<Codec, String> {
    let options = AudioDecoderOptions::default().gapless(false);
    let codec = contained(|| symphonia::default::get_codecs().make_audio_decoder(demuxer.codec(), &options));
    codec.ok_or(UNREADABLE)?.map_err(|error| format!("cannot decode it: {error}"))
}

pub(super) struct Decoder {
    file: SoundFile,
    demuxer: Box<dyn Demuxer>,
    codec: Codec,
    /// The demuxer's count of them when `codec` was made.
    codec_changes: usize,
    /// What only decoding has shown to be wrong.
    pub flaw: Option<&'static str>,
    /// The latest packet by channel, its first frame, and how many of its frames have been read.
    packet: Vec<Vec<f32>>,
    start: u64,
    taken: usize,
}

impl Decoder {
    pub fn new(file: &SoundFile) -> Result<Self> {
        let demuxer = file.demuxer()?;
        let codec = (file.codecs.codec_for)(&*demuxer).map_err(|why| Error::in_file(&file.path, why))?;
        let packet = vec![Vec::new(); file.channels];
        Ok(Self {
            file: file.clone(),
            demuxer,
            codec,
            codec_changes: 0,
            flaw: None,
            packet,
            start: 0,
            taken: 0,
        })
    }

    /// The next frames by channel. They are fewer only at the end.
    pub fn read(&mut self, frames: usize) -> Result<Vec<Vec<f32>>> {
        let mut samples =
            reserve(self.file.channels, frames).map_err(|why| Error::in_file(&self.file.path, why))?;
        while samples[0].len() < frames && (self.taken < self.packet[0].len() || self.advance(0)) {
            let count = (frames - samples[0].len()).min(self.packet[0].len() - self.taken);
            for (channel, packet) in samples.iter_mut().zip(&self.packet) {
                channel.extend_from_slice(&packet[self.taken..][..count]);
            }
            self.taken += count;
        }
        Ok(samples)
    }

    /// Goes to a frame, or to the end if there is no such frame.
    pub fn go_to(&mut self, frame: u64) -> Result<()> {
        let (early, flaw) = (frame.saturating_sub(self.file.survey.run_up), self.flaw);
        let landing = early.min(self.file.survey.seekable_frames);
        if frame < self.start || landing > self.end() + NEAR {
            self.rewind()?;
            if landing > 0 && !self.seek(landing) {
                self.rewind()?;
            }
        }
        while self.end() < frame && self.advance(early) {}
        self.taken = frame.saturating_sub(self.start).min(self.packet[0].len() as u64) as usize;
        // The first packets of a run-up may fail for want of those before them.
        self.flaw = flaw;
        Ok(())
    }

    /// The frame after the latest packet.
    fn end(&self) -> u64 {
        self.start + self.packet[0].len() as u64
    }

    fn rewind(&mut self) -> Result<()> {
        self.demuxer = self.file.demuxer()?;
        self.codec.reset();
        self.packet.iter_mut().for_each(Vec::clear);
        self.start = 0;
        Ok(())
    }

    /// Returns whether it has landed on a packet that starts at or before `frame`, and has decoded it.
    fn seek(&mut self, frame: u64) -> bool {
        let origin = self.file.survey.origin;
        if contained(|| self.demuxer.seek(origin.saturating_add_unsigned(frame))) != Some(true) {
            return false;
        }
        let Ok(Some(packet)) = self.demuxer.next_packet() else { return false };
        let start = packet.pts.saturating_add(packet.trim_start).get().saturating_sub(origin);
        let Some(start) = u64::try_from(start).ok().filter(|&start| start <= frame) else { return false };
        self.start = start;
        self.decode(&packet);
        true
    }

    /// Moves on to the next packet that has any frames, and returns whether there was one. Those that end before
    /// `early` are counted and not decoded.
    fn advance(&mut self, early: u64) -> bool {
        self.start = self.end();
        self.taken = 0;
        self.packet.iter_mut().for_each(Vec::clear);
        while self.packet[0].is_empty() && self.start < self.file.survey.frames {
            let Ok(Some(packet)) = self.demuxer.next_packet() else { break };
            if self.start + packet.dur.get() < early {
                self.start += packet.dur.get();
            } else {
                self.decode(&packet);
            }
        }
        !self.packet[0].is_empty()
    }

    /// Gives as many frames as the survey counted for this packet, so that a damaged one keeps the rest in time.
    fn decode(&mut self, packet: &Packet) {
        if self.codec_changes != self.demuxer.codec_changes()
            && let Ok(codec) = (self.file.codecs.codec_for)(&*self.demuxer)
        {
            self.codec = codec;
            self.codec_changes = self.demuxer.codec_changes();
        }
        let has_its_codec = self.codec_changes == self.demuxer.codec_changes();
        let decoded = contained(|| {
            let decoded = self.codec.decode(packet).ok()?;
            let fits = has_its_codec && decoded.num_planes() == self.file.channels;
            fits.then(|| decoded.copy_to_vecs_planar(&mut self.packet))
        });
        if decoded.flatten().is_none() {
            self.flaw = Some(DAMAGED);
        }
        let frames = packet.dur.get().min(self.file.survey.frames.saturating_sub(self.start));
        for channel in &mut self.packet {
            channel.drain(..channel.len().min(packet.trim_start.get() as usize));
            channel.resize(frames as usize, 0.0);
            for sample in
                channel.iter_mut().filter(|sample| !(f32::MIN_POSITIVE..=LOUDEST).contains(&sample.abs()))
            {
                self.flaw = self.flaw.or((!sample.is_finite()).then_some(DAMAGED));
                *sample = if sample.is_normal() { sample.clamp(-LOUDEST, LOUDEST) } else { 0.0 };
            }
        }
    }
}

impl Portable for SoundFile {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        (self.codecs.pack)(self, out)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        input.take_by_reader()
    }
}

impl SoundFile {
    fn pack_whole(&self, out: &mut Packer) -> Option<()> {
        out.put_reader(Self::unpack_whole)?;
        out.put(&(&self.path, self.channels, self.rate, &self.survey, &self.loop_points))?;
        out.put_slice(&self.files.read(&self.path).ok()?)
    }

    fn unpack_whole(input: &mut Unpacker) -> Option<Self> {
        let (path, channels, rate, survey, loop_points): (PathBuf, _, _, _, _) = input.take()?;
        let files = Files::embedded([(&path, input.take_slice::<u8>()?)]);
        Some(Self { files, path, channels, rate, survey, loop_points, codecs: CODECS })
    }
}
