//! `render`.

mod numbering;
mod picture;
mod sound;

use indicatif::{ProgressBar, ProgressStyle};
use patchlight::{Video, show};
use patchlight_files::Files;

use self::sound::SoundJob;
use crate::arguments::{PictureOptions, Render, SoundOptions};
use crate::failure::{Failure, Outcome};
use crate::inspect::not_a_graph;
use crate::kind::Kind;
use crate::settings;

pub fn render(arguments: &Render) -> Outcome {
    let Render { file, output, set, .. } = arguments;
    let usage = |message: &str| Err(Failure::Usage(format!("{} {message}", file.display())));
    let ends_in = |ending: &str| output.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending));
    let has_picture_options = arguments.picture != PictureOptions::default();
    match Kind::of(file)? {
        kind @ (Kind::Input | Kind::World(_)) => Err(not_a_graph(kind, file)),
        Kind::Audio if !ends_in("wav") => usage("is an audio graph, so the output must end in .wav"),
        Kind::Audio if has_picture_options => {
            usage("is an audio graph, which takes none of --size, --frames and --frame-rate")
        }
        Kind::Audio => SoundJob::new(settings::patch(&Files::new(), file, set)?, arguments)?.save(),
        Kind::Render if !(ends_in("png") || ends_in("wav") || Video::is_video_path(output)) => usage(
            "is a render graph, so the output must end in .png, .mp4, .webm or .mkv, or in .wav for its sound",
        ),
        Kind::Render => {
            let mut frame = settings::frame(&Files::new(), file, set)?;
            match show::patch_of(&mut frame)?.map(|patch| SoundJob::new(patch, arguments)).transpose()? {
                Some(job) if ends_in("wav") => job.save(),
                None if ends_in("wav") => {
                    usage("has no `patch` node, so the output must end in .png or as a video")
                }
                None if arguments.sound != SoundOptions::default() => {
                    usage("has no `patch` node, so it takes none of --rate, --block, --midi and --controller")
                }
                job => picture::render(frame, job.as_ref(), arguments),
            }
        }
    }
}

/// It shows only on a terminal.
fn progress(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("rendering {wide_bar} {percent}%, {eta} left");
    ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

impl PictureOptions {
    fn frame_rate(&self) -> u32 {
        self.frame_rate.unwrap_or(60)
    }

    /// The first sample of a frame. Counting from the start leaves no error to build up where the rates do not divide.
    fn first_sample(&self, frame: u32, rate: u32) -> u64 {
        (u64::from(frame) * u64::from(rate)).div_ceil(self.frame_rate().into())
    }
}
