use std::fmt;

#[cfg(feature = "audio")]
use crate::audio::Audio;
use crate::files::SaveSlots;
use crate::input::{Devices, Input};
use crate::player_bindings::PlayerBindings;
use crate::render::glam::Vec2;
use crate::render::{Canvas, Frame};
use crate::{Assets, Config, Events, LayerCamera, Layers, Scenes, Services, Tasks, Time, Window};

/// All that a [`Layer`](crate::Layer) can reach. The parts are fields, so that they can be borrowed at once.
#[non_exhaustive]
pub struct Context<'a, Game: 'static = ()> {
    /// The game's own state, which all layers share.
    pub game: &'a mut Game,

    /// This layer's clock.
    pub time: Time,
    /// This layer's bindings, and what has happened in this tick or frame.
    pub input: &'a mut Input,
    /// This layer's canvas. It shows over the output of its frame, unless a pass there reads it, as `canvas`.
    ///
    /// Each frame empties it, but for what `tick` has drawn, which stays until the next tick.
    pub canvas: &'a mut Canvas,
    /// The camera of that canvas.
    pub camera: &'a mut LayerCamera,
    /// This layer's widgets, to declare in `update` or `draw`. They show over its canvas, unless a pass reads them, as `ui`.
    #[cfg(feature = "ui")]
    pub ui: &'a mut crate::ui::Ui,
    /// This layer's passes. Their output goes over the layers under it, which they can read as `below`.
    pub frame: &'a mut Frame,
    /// This layer's sound: its own patch, sounds and beat, which pause, slow down and end with it.
    #[cfg(feature = "audio")]
    pub audio: &'a mut Audio,

    /// The game's own [patch](crate::App::patch), on the device. Every layer's sound flows into it, and it never pauses.
    #[cfg(feature = "audio")]
    pub mixer: &'a mut Audio,
    /// The layers of this layer's scene.
    pub layers: &'a mut Layers<Game>,
    /// The stack of scenes, and the way to quit.
    pub scenes: &'a mut Scenes<Game>,
    /// The event bus.
    pub events: &'a mut Events<Game>,
    /// The game's own services.
    pub services: &'a mut Services,
    /// Gamepads, players and rumble.
    pub devices: &'a mut Devices,
    /// Textures, sounds and other files, which load in the background and reload when they are saved.
    pub assets: &'a Assets,
    /// The threads that load them, for the game's own work too.
    pub tasks: &'a Tasks,
    /// The player's settings. Changes to the window's, and to the volume, take effect at the end of the frame.
    pub config: &'a mut Config,
    /// The player's saved games, by name. In a headless run and in a replay, what is written is kept only in memory.
    pub saves: &'a SaveSlots,
    /// The window, or what stands for it in a headless run.
    pub window: &'a mut Window,
    /// The inspector, to add panels to.
    pub inspector: &'a mut crate::Inspector,
    /// The bindings that the player has chosen, which every layer follows.
    pub bindings: &'a mut PlayerBindings,

    #[cfg(feature = "audio")]
    pub(crate) soundtrack: &'a mut crate::show::Soundtrack,
    pub(crate) readbacks: &'a mut Vec<crate::readbacks::Request>,
}

impl<Game> Context<'_, Game> {
    /// Where the pointer is in this layer's world, by its canvas and its camera, if it is over the window.
    ///
    /// Over the bars beside a canvas's view, it lies outside that view.
    pub fn pointer(&self) -> Option<Vec2> {
        self.input.pointer().map(|point| self.window_to_world(point))
    }

    /// The same for any point of the window, such as a finger's or that [of a click](crate::input::Edge::pointer).
    pub fn window_to_world(&self, point: impl Into<Vec2>) -> Vec2 {
        let (size, scale_factor) = (self.window.size(), self.window.scale_factor());
        let on_screen = self.canvas.window_to_screen(point, size, scale_factor);
        let cameras = if self.camera.is_untouched() { self.canvas.cameras() } else { &[] };
        let under = cameras.iter().rev().find(|camera| camera.contains(on_screen)).or(cameras.first());
        under.unwrap_or(&self.camera.to_camera2d()).screen_to_world(on_screen)
    }

    /// The sound of the [patches](crate::show::PatchNode) that this layer's frame holds, for notes, MIDI and the tempo.
    ///
    /// It is a part of the layer's sound, with a beat of its own. The instrument `lead` of the node `song` is `song/lead`.
    #[cfg(feature = "audio")]
    pub fn frame_audio(&mut self) -> crate::Result<&mut Audio> {
        self.soundtrack.follow(self.frame)?;
        match self.soundtrack.audio() {
            Some(audio) => Ok(audio),
            None => {
                self.frame.check()?;
                Err(crate::Error::Invalid(
                    "the layer's frame holds no patch; its own sound is `cx.audio`".into(),
                ))
            }
        }
    }
}

impl<Game> fmt::Debug for Context<'_, Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("time", &self.time)
            .field("layers", self.layers)
            .finish_non_exhaustive()
    }
}
