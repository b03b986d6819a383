use std::path::PathBuf;
use std::time::Duration;

use crate::files::Files;
use crate::render::glam::Vec2;
use crate::render::raw::Import;
use crate::render::{Color, Frame, Renderer, Shader};
use crate::{Error, Result};

/// The way from the last picture of one scene to the next scene, for [`SceneChange::with`](crate::SceneChange::with).
///
/// The old scene exits or is paused at the start, and the sound of one that exits fades out meanwhile.
#[derive(Clone, Debug)]
pub struct Transition {
    seconds: f32,
    /// The share of the time for which the new scene cannot be seen, and so waits.
    unseen: f32,
    shader: Shader,
}

impl Transition {
    /// Fades to black, and from there to the new scene, which starts to run halfway.
    pub fn fade(seconds: f32) -> Self {
        Self::fade_through(seconds, Color::BLACK)
    }

    /// The same through another colour.
    pub fn fade_through(seconds: f32, color: Color) -> Self {
        let shader = Shader::from_source(NAME, include_str!("transition/fade.wgsl")).param("color", color);
        Self { seconds, unseen: 0.5, shader }
    }

    /// Lets the new scene show more and more through the old.
    pub fn crossfade(seconds: f32) -> Self {
        Self {
            seconds,
            unseen: 0.0,
            shader: Shader::from_source(NAME, include_str!("transition/crossfade.wgsl")),
        }
    }

    /// Lets the new scene push the old out of the window, in a direction such as `[-1.0, 0.0]` for left.
    pub fn slide(seconds: f32, direction: impl Into<Vec2>) -> Self {
        let direction = direction.into();
        let way = if direction.x.abs() >= direction.y.abs() { Vec2::X } else { Vec2::Y } * direction.signum();
        let shader = Shader::from_source(NAME, include_str!("transition/slide.wgsl")).param("way", way);
        Self { seconds, unseen: 0.0, shader }
    }

    /// Runs a fragment shader from the assets' folder, which has the textures `before` and `after`, and
    /// `params.progress`, from 0 to 1.
    pub fn shader(seconds: f32, path: impl Into<PathBuf>) -> Self {
        Self { seconds, unseen: 0.0, shader: Shader::new(NAME, path) }
    }

    pub(crate) fn begin(self, now: Duration, renderer: &Renderer, files: &Files) -> Result<Passage> {
        let Some(length) =
            Duration::try_from_secs_f32(self.seconds).ok().filter(|time| time.as_secs() < 3600)
        else {
            return Err(Error::Invalid(format!(
                "a transition takes from 0 s to an hour, not {} s",
                self.seconds
            )));
        };
        // Before the first frame there is no picture to leave.
        let frame = Import::still("before", renderer).ok().and_then(|before| {
            let mut frame = Frame::with_files(files);
            frame.add(before);
            frame.param("progress", 0.0);
            frame.add(self.shader.reads("before").input("after", "below").param_from("progress", "progress"));
            frame.output(NAME);
            let checked = frame
                .check()
                .inspect_err(|error| crate::logs::error!("{error}\n  the scenes change with no transition"));
            checked.is_ok().then_some(frame)
        });
        Ok(Passage {
            start: now,
            length,
            wake: Some(now + length.mul_f32(self.unseen)).filter(|&wake| wake > now),
            frame,
        })
    }
}

const NAME: &str = "transition";

/// A transition that is under way.
pub(crate) struct Passage {
    start: Duration,
    pub length: Duration,
    /// Until this time, the new scene waits.
    pub wake: Option<Duration>,
    pub frame: Option<Frame>,
}

impl Passage {
    /// Called at each tick, so that the frame rate decides nothing. Returns whether it is over.
    pub fn tick(&mut self, now: Duration) -> bool {
        // Seconds come as an `f32`, which may be a little above the tick that was meant.
        let now = now + Duration::from_micros(1);
        self.wake.take_if(|wake| *wake <= now);
        now >= self.start + self.length
    }

    pub fn frame_at(&mut self, now: Duration) -> Result<Option<&mut Frame>> {
        let progress = (now - self.start).div_duration_f32(self.length).min(1.0);
        self.frame.iter_mut().try_for_each(|frame| frame.set("progress", progress))?;
        Ok(self.frame.as_mut())
    }
}
