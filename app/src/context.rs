use std::fmt;

use crate::audio::Audio;
use crate::render::{Canvas, Frame};
use crate::{Controls, Layers, Time, Window};

/// The name of the canvas that [`Context::canvas`] gives.
const CANVAS: &str = "canvas";

/// All that a [`Layer`](crate::Layer) can reach. The parts are fields, so that they can be borrowed at once.
#[non_exhaustive]
pub struct Context<'a, Game = ()> {
    /// The game's own state, which all layers share.
    pub game: &'a mut Game,
    /// This layer's frame. Its output goes over the layers under it, which it can read as `below`.
    pub frame: &'a mut Frame,
    /// This layer's bindings, and the state of its actions.
    pub input: &'a mut Controls,
    /// The patch that is playing, which all layers share.
    pub audio: &'a mut Audio,
    /// The clock of this tick or frame.
    pub time: Time,
    /// The stack, to push and pop.
    pub layers: &'a mut Layers<Game>,
    /// The window, or what stands for it in a headless run.
    pub window: &'a mut Window,
    pub(crate) quitting: &'a mut bool,
}

impl<Game> Context<'_, Game> {
    /// The canvas named `canvas` in this layer's frame.
    ///
    /// If the frame has none, one is added as its [overlay](Frame::overlay): it shows over the frame's output, or
    /// alone if there is none.
    pub fn canvas(&mut self) -> &mut Canvas {
        let canvas = self.frame.find(CANVAS).unwrap_or_else(|_| {
            self.frame.overlay(CANVAS);
            self.frame.add(Canvas::new(CANVAS))
        });
        &mut self.frame[canvas]
    }

    /// Ends the game at the end of this frame.
    pub fn quit(&mut self) {
        *self.quitting = true;
    }

    /// Whether a device plays the sound now. Without one, `audio` works all the same, and nothing is heard.
    pub fn has_sound_device(&self) -> bool {
        self.audio.device().is_ok()
    }
}

impl<Game> fmt::Debug for Context<'_, Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("time", &self.time)
            .field("window", &self.window)
            .finish_non_exhaustive()
    }
}
