//! `play` and `devices`.

use std::thread::sleep;
use std::time::Duration;

use patchlight::Watcher;
use patchlight_audio::{Audio, Connection, Device, DeviceSettings, Error, MidiFile, Patch};
use patchlight_files::Files;

use crate::arguments::Play;
use crate::failure::Outcome;
use crate::inspect::not_a_graph;
use crate::kind::Kind;
use crate::midi::MidiPlayer;
use crate::settings;

/// How often it looks for saves and faults.
const ROUND: Duration = Duration::from_millis(20);

/// Where nobody plays by hand, it can spare some latency for the sake of a machine that is busy.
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
        Kind::Render => return crate::view::view(arguments),
    }
    let (mut watcher, files) = (Watcher::new()?, Files::new());
    let (patch, midi) = load(arguments, &files)?;
    let settings = match arguments.midi_in {
        Some(_) => DeviceSettings::new(),
        None => DeviceSettings::new().callback_frames(CALLBACK_FRAMES),
    };
    let audio = Audio::start_with(patch, &arguments.device.iter().fold(settings, DeviceSettings::device))?;
    if arguments.device.is_some() {
        audio.device()?;
    }
    let mut player = Player { audio, midi_player: MidiPlayer::default(), device: None };
    player.start_midi(arguments, midi)?;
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

fn load(arguments: &Play, files: &Files) -> patchlight::Result<(Patch, Option<MidiFile>)> {
    // Both are read before either may fail, so that both are watched.
    let midi = arguments.midi.load(files);
    let patch = settings::patch(files, &arguments.file, &arguments.set)?;
    arguments.midi.check(&patch)?;
    Ok((patch, midi?))
}

struct Player {
    audio: Audio,
    midi_player: MidiPlayer,
    /// What was last said about the device: `Some(None)` is that there is none.
    device: Option<Option<Connection>>,
}

impl Player {
    fn reload(&mut self, arguments: &Play, files: &Files) -> patchlight::Result<()> {
        let (patch, midi) = load(arguments, files)?;
        while let Err(error) = self.audio.replace(patch.clone()) {
            match error {
                Error::Full => sleep(ROUND),
                error => return Err(error.into()),
            }
        }
        Ok(self.start_midi(arguments, midi)?)
    }

    fn start_midi(&mut self, arguments: &Play, midi: Option<MidiFile>) -> Result<(), Error> {
        self.midi_player.start(&arguments.midi.routed(&self.audio)?, midi, arguments.midi_in.as_deref())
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
