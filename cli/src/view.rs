//! `play` for a render graph, with the patches that it holds.

use patchlight::audio::{DeviceSettings, MidiFile};
use patchlight::prelude::*;
use patchlight::{Launch, Watcher, show};

use crate::arguments::Play;
use crate::failure::{Failure, Outcome};
use crate::midi::{MidiOptions, MidiPlayer};
use crate::settings;

/// It returns when the window is closed.
pub fn view(arguments: &Play) -> Outcome {
    let (mut watcher, files, file) = (Watcher::new()?, Files::new(), arguments.file.display());
    let piece = Piece::load(arguments, &files)?;
    let wants_sound =
        arguments.midi != MidiOptions::default() || arguments.midi_in.is_some() || arguments.device.is_some();
    if wants_sound && !piece.has_sound {
        return Err(Failure::Usage(format!(
            "MIDI and `--device` are for sound, and {file} has no `patch` node"
        )));
    }
    if let Some(device) = &arguments.device {
        // An app would go on with the default one.
        Audio::start_with(Patch::new(), &DeviceSettings::new().device(device))?.device()?;
    }
    watcher.watch(&files)?;
    eprintln!("{file}: showing; each save reloads it, and R starts it afresh");
    let viewing = Viewing { arguments: arguments.clone(), watcher, piece, last_good: None, trouble: None };
    let app = App::new(&file.to_string(), viewing).without_config_file();
    let app = app.defaults(|config| config.audio.device.clone_from(&arguments.device));
    Ok(app.scene(scene()).overlay("error", show_error).run_with(&Launch::new()).map(drop)?)
}

/// A new scene has a new clock, no previous frames, and new sound.
fn scene() -> Scene<Viewing> {
    Scene::new("main").layer("picture", Viewer::default())
}

/// The files, as they were at one save.
struct Piece {
    frame: Frame,
    has_sound: bool,
    midi: Option<MidiFile>,
}

impl Piece {
    fn load(arguments: &Play, files: &Files) -> Result<Self> {
        // Both are read before either may fail, so that both are watched.
        let midi = arguments.midi.load(files);
        let mut frame = settings::frame(files, &arguments.file, &arguments.set)?;
        let patch = show::patch_of(&mut frame)?;
        patch.iter().try_for_each(|patch| arguments.midi.check(patch))?;
        Ok(Self { has_sound: patch.is_some(), frame, midi: midi? })
    }
}

struct Viewing {
    arguments: Play,
    watcher: Watcher,
    piece: Piece,
    /// What to go back to, if the GPU or the synth refuses the piece that came after it.
    last_good: Option<Piece>,
    /// What is wrong with the latest save.
    trouble: Option<String>,
}

#[derive(Default)]
struct Viewer {
    midi_player: MidiPlayer,
}

impl Viewer {
    fn show(&mut self, cx: &mut Context<Viewing>) -> Result<()> {
        *cx.frame = cx.game.piece.frame.clone();
        if cx.game.piece.has_sound {
            let (arguments, midi) = (cx.game.arguments.clone(), cx.game.piece.midi.clone());
            let keys = arguments.midi.routed(cx.frame_audio()?)?;
            self.midi_player.start(&keys, midi, arguments.midi_in.as_deref())?;
        }
        Ok(())
    }

    fn go_back(&mut self, error: Error, cx: &mut Context<Viewing>) -> Result<()> {
        let Some(last_good) = cx.game.last_good.take() else { return Err(error) };
        cx.game.piece = last_good;
        complain(&error, cx.game);
        self.midi_player.rewind();
        self.show(cx)
    }
}

fn complain(error: &Error, viewing: &mut Viewing) {
    eprintln!("error: {error}\n{}: the last good picture stays up", viewing.arguments.file.display());
    viewing.trouble = Some(error.to_string());
}

impl Layer<Viewing> for Viewer {
    fn enter(&mut self, cx: &mut Context<Viewing>) -> Result<()> {
        cx.input.bind("afresh", "R")?;
        self.show(cx)
    }

    fn update(&mut self, cx: &mut Context<Viewing>) -> Result<()> {
        if cx.input.pressed("afresh") {
            cx.scenes.replace(scene());
        }
        if !cx.game.watcher.changed() {
            return Ok(());
        }
        let files = Files::new();
        let loaded = Piece::load(&cx.game.arguments, &files);
        if let Err(error) = cx.game.watcher.watch(&files) {
            eprintln!("warning: {error}");
        }
        match loaded {
            Ok(piece) => {
                cx.game.last_good = Some(std::mem::replace(&mut cx.game.piece, piece));
                cx.game.trouble = None;
                eprintln!("{}: reloaded", cx.game.arguments.file.display());
                self.show(cx).or_else(|error| self.go_back(error, cx))?;
            }
            Err(error) => complain(&error, cx.game),
        }
        Ok(())
    }

    fn draw_failed(&mut self, error: Error, cx: &mut Context<Viewing>) -> Result<()> {
        self.go_back(error, cx)
    }
}

fn show_error(cx: &mut Context<Viewing>) -> Result<()> {
    const MARGIN: f32 = 16.0;
    let (Some(message), width) = (&cx.game.trouble, cx.window.size().x) else { return Ok(()) };
    let (canvas, style) = (&mut *cx.canvas, TextStyle::new(18.0).wrap(width - 2.0 * MARGIN));
    let height = canvas.measure(message, style).y + 2.0 * MARGIN;
    canvas.rect([0.0, 0.0], [width, height], Color::hex(0x400810));
    canvas.text(message, [MARGIN; 2], style, Color::WHITE);
    Ok(())
}
