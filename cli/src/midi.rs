//! `--midi`, `--midi-in` and `--controller`.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use patchlight_audio::{MidiFile, MidiPort, MidiRoutes, Patch, Result, Sender, Ticket};
use patchlight_files::Files;

#[derive(Args, Clone, Default, PartialEq)]
pub struct MidiOptions {
    /// A MIDI file to play on every poly
    #[arg(long = "midi", id = "midi", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Has a MIDI controller move a parameter of the patch, or one that it shares with its frame, as in 74=cutoff:200..8000
    #[arg(long, value_name = "N=NAME:LOW..HIGH")]
    pub controller: Vec<Controller>,
}

impl MidiOptions {
    pub fn load(&self, files: &Files) -> Result<Option<MidiFile>> {
        let file = self.file.as_ref().map(|path| MidiFile::load(files, path)).transpose()?;
        for warning in file.iter().flat_map(MidiFile::warnings) {
            eprintln!("warning: {warning}");
        }
        Ok(file)
    }

    /// Refuses a patch that lacks a controller's parameter, before it takes the place of one that plays.
    pub fn check(&self, patch: &Patch) -> Result<()> {
        let trial = patch.clone();
        self.controller.iter().try_for_each(|controller| trial.set_param(&controller.param, 0.0))
    }

    /// A sender whose MIDI moves the controllers' parameters.
    pub fn routed(&self, audio: &Sender) -> Result<Sender> {
        let route = |routes: MidiRoutes, Controller { number, param, range }: &Controller| {
            routes.controller(*number, param, range.clone())
        };
        audio.routed(&self.controller.iter().fold(MidiRoutes::new(), route))
    }
}

#[derive(Clone, PartialEq)]
pub struct Controller {
    number: u8,
    param: String,
    range: RangeInclusive<f32>,
}

impl FromStr for Controller {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (number, rest) = text.split_once('=')?;
            let (param, range) = rest.rsplit_once(':')?;
            let (low, high) = range.split_once("..")?;
            Some(Self {
                number: number.parse().ok()?,
                param: param.into(),
                range: low.parse().ok()?..=high.parse().ok()?,
            })
        };
        read().ok_or("expected a controller's number, a parameter and its range, such as 74=cutoff:200..8000")
    }
}

/// The MIDI that is playing one running sound.
#[derive(Default)]
pub struct MidiPlayer {
    song: Option<Song>,
    port: Option<MidiPort>,
}

struct Song {
    file: MidiFile,
    ticket: Ticket,
    /// In the engine's seconds.
    ends: f64,
}

impl MidiPlayer {
    /// Has the file begin again at the next start, since an edit has taken its notes away.
    pub fn rewind(&mut self) {
        self.song.iter_mut().for_each(|song| song.ends = 0.0);
    }

    /// Opens the port unless it is open, and starts the file unless that very one is still playing.
    pub fn start(&mut self, keys: &Sender, file: Option<MidiFile>, port: Option<&str>) -> Result<()> {
        if let (None, Some(name)) = (&self.port, port) {
            self.port = Some(MidiPort::connect(name, keys)?);
        }
        let now = keys.frame() as f64 / f64::from(keys.rate());
        let is_playing =
            |file: &MidiFile| self.song.as_ref().is_some_and(|song| song.file == *file && now < song.ends);
        let Some(file) = file.filter(|file| !is_playing(file)) else { return Ok(()) };
        if let Some(song) = self.song.take() {
            keys.cancel(song.ticket)?;
        }
        let (ticket, ends) = (keys.play_midi(&file)?, now + file.duration().as_secs_f64());
        self.song = Some(Song { file, ticket, ends });
        Ok(())
    }
}
