//! `play` and `devices`.

use std::thread::sleep;
use std::time::Duration;

use patchlight::Watcher;
use patchlight_audio::{Audio, Connection, Device, DeviceSettings, Error, MidiFile, Patch, Ticket};
use patchlight_files::Files;

use crate::arguments::Play;
use crate::failure::{Failure, Outcome};
use crate::inspect::not_a_graph;
use crate::kind::Kind;

/// How often it looks for saves and faults.
const ROUND: Duration = Duration::from_millis(20);

/// Nobody plays this by hand, so it can spare some latency for the sake of a machine that is busy.
const CALLBACK_FRAMES: u32 = 2048;

pub fn devices() -> Outcome<String> {
    let devices = Device::list()?;
    let width = devices.iter().map(|device| device.id().len()).max().unwrap_or(0);
    Ok(devices.iter().map(|device| format!("{:width$}  {}\n", device.id(), device.name())).collect())
}

/// For sound, it returns only if it cannot start.
pub fn play(arguments: &Play) -> Outcome {
    let file = arguments.file.display();
    match Kind::of(&arguments.file)? {
        Kind::Audio => {}
        kind @ (Kind::Input | Kind::World(_)) => return Err(not_a_graph(kind, &arguments.file)),
        Kind::Render if arguments.midi.is_some() || arguments.device.is_some() => {
            return Err(Failure::Usage(format!(
                "`--midi` and `--device` are for sound, and {file} is a render graph"
            )));
        }
        Kind::Render => return Ok(crate::view::view(&arguments.file)?),
    }
    let (mut watcher, files) = (Watcher::new()?, Files::new());
    let (patch, midi) = load(arguments, &files)?;
    let settings = DeviceSettings::new().callback_frames(CALLBACK_FRAMES);
    let audio = Audio::start_with(patch, &arguments.device.iter().fold(settings, DeviceSettings::device))?;
    if arguments.device.is_some() {
        audio.device()?;
    }
    let mut player = Player { audio, song: None, device: None };
    player.cue(midi)?;
    watcher.watch(&files)?;
    eprintln!("{file}: playing; each save reloads it, and Ctrl+C stops");

    loop {
        player.report();
        sleep(ROUND);
        if watcher.changed() {
            let files = Files::new();
            let outcome = player.reload(arguments, &files);
            if let Err(error) = watcher.watch(&files) {
                eprintln!("warning: {error}");
            }
            match outcome {
                Ok(()) => eprintln!("{file}: reloaded"),
                Err(error) => eprintln!("error: {error}\n{file}: the last good patch plays on"),
            }
        }
    }
}

fn load(arguments: &Play, files: &Files) -> Result<(Patch, Option<MidiFile>), Error> {
    // Both are read before either may fail, so that both are watched.
    let midi = arguments.midi.as_ref().map(|path| MidiFile::load(files, path)).transpose();
    Ok((Patch::load(files, &arguments.file)?, midi?))
}

struct Player {
    audio: Audio,
    song: Option<Song>,
    /// What was last said about the device: `Some(None)` is that there is none.
    device: Option<Option<Connection>>,
}

struct Song {
    file: MidiFile,
    ticket: Ticket,
    /// In the engine's seconds.
    ends: f64,
}

impl Player {
    fn reload(&mut self, arguments: &Play, files: &Files) -> Result<(), Error> {
        let (patch, midi) = load(arguments, files)?;
        while let Err(error) = self.audio.replace(patch.clone()) {
            match error {
                Error::Full => sleep(ROUND),
                error => return Err(error),
            }
        }
        self.cue(midi)
    }

    /// Starts a MIDI file, unless that very one is still playing.
    fn cue(&mut self, midi: Option<MidiFile>) -> Result<(), Error> {
        let now = self.audio.frame() as f64 / f64::from(self.audio.rate());
        let is_playing =
            |file: &MidiFile| self.song.as_ref().is_some_and(|song| song.file == *file && now < song.ends);
        let Some(file) = midi.filter(|file| !is_playing(file)) else { return Ok(()) };
        for warning in file.warnings() {
            eprintln!("warning: {warning}");
        }
        if let Some(song) = self.song.take() {
            self.audio.cancel(song.ticket)?;
        }
        let (ticket, ends) = (self.audio.play_midi(&file)?, now + file.duration().as_secs_f64());
        self.song = Some(Song { file, ticket, ends });
        Ok(())
    }

    fn report(&mut self) {
        for fault in self.audio.take_faults() {
            eprintln!("warning: {fault}");
        }
        let device = self.audio.device();
        if self.device.replace(device.clone().ok()) != self.device {
            match device {
                Ok(open) => {
                    eprintln!("on {}: {} Hz, {} channels", open.device.name(), open.rate, open.channels)
                }
                Err(error) => eprintln!("warning: {error}; waiting for one"),
            }
        }
    }
}
