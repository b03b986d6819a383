//! The frames of a render graph, each drawn after the sound that it shows.

use std::path::Path;

use patchlight::Video;
use patchlight::show::Soundtrack;
use patchlight_render::{Color, Frame, FrameLayer, Picture, Readback, Renderer};

use super::numbering::Numbering;
use super::progress;
use super::sound::{SoundJob, report_faults};
use crate::arguments::Render;
use crate::failure::{Failure, Outcome};

enum Destination<'a> {
    Last(&'a Path),
    Numbered(Numbering),
    Video(Box<Video>),
}

/// A frame whose picture is still on its way, while the next is drawn.
struct PendingFrame {
    index: u32,
    picture: Readback<Picture>,
    sound: Vec<f32>,
}

pub fn render(mut frame: Frame, job: Option<&SoundJob<'_>>, arguments: &Render) -> Outcome {
    let Render { output, picture: options, .. } = arguments;
    let (numbering, is_video) = (Numbering::of(output), Video::is_video_path(output));
    let (count, frame_rate) = (count(arguments, job, is_video || numbering.is_some())?, options.frame_rate());
    let mut playing = job.map(|job| Soundtrack::detached(&mut frame, job.rate)).transpose()?;
    if let Some((job, audio)) = job.zip(playing.as_mut().and_then(|(soundtrack, _)| soundtrack.audio())) {
        job.play_midi(audio)?;
    }

    let (width, height) = options.size.unwrap_or((1280, 720));
    let mut renderer = Renderer::headless(width, height)?;
    let mut destination = match numbering {
        _ if is_video => {
            renderer.set_background(Color::BLACK);
            let mut video = Video::create(output, frame_rate)?;
            if let Some((_, engine)) = &mut playing {
                engine.set_channels(engine.channels().min(2));
                video = video.with_sound(engine.rate(), engine.channels())?;
            }
            Destination::Video(Box::new(video))
        }
        Some(numbering) => Destination::Numbered(numbering),
        None => Destination::Last(output),
    };

    let (bar, mut pending) = (progress(count.into()), None);
    for index in 0..count {
        let mut sound = Vec::new();
        if let Some((soundtrack, engine)) = &mut playing {
            let span = options.first_sample(index + 1, engine.rate()) - engine.frame();
            sound = engine.render(span as usize);
            soundtrack.follow(&mut frame)?;
            if let Some(most) = soundtrack.longest_frame().filter(|&most| span > most) {
                let why = format!(
                    "a frame has {span} samples, and its meters keep {most}; raise --frame-rate or lower --rate"
                );
                return Err(Failure::Usage(why));
            }
        }
        let layer = FrameLayer::alone(&mut frame).delta(1.0 / frame_rate as f32);
        renderer.draw_layers([layer], (f64::from(index) / f64::from(frame_rate)) as f32)?;
        if index + 1 == count || !matches!(destination, Destination::Last(_)) {
            let pending_frame = PendingFrame { index, picture: renderer.start_screenshot()?, sound };
            pending.replace(pending_frame).map(|earlier| destination.write(earlier)).transpose()?;
        }
        bar.inc(1);
    }
    pending.map(|last| destination.write(last)).transpose()?;
    match destination {
        Destination::Video(video) => video.finish()?,
        Destination::Numbered(numbering) if numbering.path(count).exists() => {
            eprintln!("warning: {} is left from a longer run", numbering.path(count).display());
        }
        _ => {}
    }
    bar.finish_and_clear();
    playing.iter_mut().filter_map(|(soundtrack, _)| soundtrack.audio()).for_each(report_faults);
    Ok(())
}

/// How many frames to run.
fn count(arguments: &Render, job: Option<&SoundJob<'_>>, writes_all: bool) -> Outcome<u32> {
    let frame_rate = f64::from(arguments.picture.frame_rate());
    let usage = |message: &str| Failure::Usage(format!("{} {message}", arguments.file.display()));
    let frames = match (arguments.picture.frames, arguments.seconds, job) {
        (Some(frames), ..) => return Ok(frames),
        (None, Some(seconds), _) => (seconds * frame_rate).round().max(1.0),
        _ if !writes_all => return Ok(1),
        (None, None, Some(job)) => (job.own_length()? as f64 * frame_rate / f64::from(job.rate)).ceil(),
        (None, None, None) => {
            return Err(usage("has no sound to end with; give a length with --seconds or --frames"));
        }
    };
    (frames < u32::MAX.into())
        .then_some(frames as u32)
        .ok_or_else(|| usage("would have more than 4 billion frames"))
}

impl Destination<'_> {
    fn write(&mut self, pending_frame: PendingFrame) -> Outcome {
        let picture = pending_frame.picture.wait()?;
        match self {
            Self::Last(path) => picture.save_png(path)?,
            Self::Numbered(numbering) => {
                if pending_frame.index == 0 {
                    patchlight_files::make_folder(numbering.folder())?;
                }
                picture.save_png(numbering.path(pending_frame.index))?;
            }
            Self::Video(video) => video.push(&picture, &pending_frame.sound)?,
        }
        Ok(())
    }
}
