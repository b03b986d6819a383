//! `render`.

use indicatif::{ProgressBar, ProgressStyle};
use patchlight_audio::{Audio, Engine, MidiFile, Patch};
use patchlight_files::Files;
use patchlight_render::Renderer;

use crate::arguments::{PictureOptions, Render, SoundOptions};
use crate::failure::{Failure, Outcome};
use crate::inspect::not_a_graph;
use crate::kind::{Kind, load_frame};

const FRAMES_A_SECOND: f32 = 60.0;

pub fn render(arguments: &Render) -> Outcome {
    let usage = |message: &str| Err(Failure::Usage(format!("{} {message}", arguments.file.display())));
    let ends_in =
        |ending: &str| arguments.output.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending));
    match Kind::of(&arguments.file)? {
        kind @ (Kind::Input | Kind::World(_)) => Err(not_a_graph(kind, &arguments.file)),
        Kind::Audio if !ends_in("wav") => usage("is an audio graph, so the output must end in .wav"),
        Kind::Render if !ends_in("png") => usage("is a render graph, so the output must end in .png"),
        Kind::Audio if arguments.picture != PictureOptions::default() => {
            usage("is an audio graph, which takes neither --size nor --frames")
        }
        Kind::Render if arguments.sound != SoundOptions::default() => {
            usage("is a render graph, which takes none of --seconds, --rate, --block and --midi")
        }
        Kind::Audio => sound(arguments),
        Kind::Render => picture(arguments),
    }
}

fn sound(Render { file, output, sound: options, .. }: &Render) -> Outcome {
    let (patch, rate) = (Patch::load(&Files::new(), file)?, options.rate.unwrap_or(48_000));
    let midi = options.midi.as_ref().map(|path| MidiFile::load(&Files::new(), path)).transpose()?;
    for warning in midi.iter().flat_map(MidiFile::warnings) {
        eprintln!("warning: {warning}");
    }
    let start = || -> Outcome<(Audio, Engine)> {
        let (audio, engine) = Audio::detached(patch.clone(), rate)?;
        midi.as_ref().map(|midi| audio.play_midi(midi)).transpose()?;
        Ok((audio, engine))
    };
    let frames = match options.seconds {
        Some(seconds) => (seconds * f64::from(rate)).round() as u64,
        None => match start()?.1.run_to_end() {
            Some(0) => {
                return Err(Failure::Usage(format!(
                    "{} is silent; give it notes with --midi, or a length with --seconds",
                    file.display()
                )));
            }
            Some(frames) => frames,
            None => {
                return Err(Failure::Usage(format!(
                    "{} never falls silent; give a length with --seconds",
                    file.display()
                )));
            }
        },
    };

    let ((mut audio, mut engine), bar) = (start()?, progress(frames));
    engine.save_wav_with(output, frames, options.block.unwrap_or(512) as usize, |done| {
        bar.set_position(done)
    })?;
    bar.finish_and_clear();
    for fault in audio.take_faults() {
        eprintln!("warning: {fault}");
    }
    Ok(())
}

fn picture(Render { file, output, picture: options, .. }: &Render) -> Outcome {
    let mut frame = load_frame(&Files::new(), file)?;
    let ((width, height), frames) = (options.size.unwrap_or((1280, 720)), options.frames.unwrap_or(1));
    let (mut renderer, bar) = (Renderer::headless(width, height)?, progress(frames.into()));
    for index in 0..frames {
        renderer.draw(&mut frame, index as f32 / FRAMES_A_SECOND)?;
        bar.inc(1);
    }
    let picture = renderer.screenshot()?;
    bar.finish_and_clear();
    Ok(picture.save_png(output)?)
}

/// It shows only on a terminal.
fn progress(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("rendering {wide_bar} {percent}%, {eta} left");
    ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
