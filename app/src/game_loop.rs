//! One frame of a game. It knows no window library and reads no clock, so a window and a test drive the same code.

mod changes;
mod delivery;
mod drawing;
mod feed;
#[cfg(feature = "inspector")]
mod inspecting;
mod reloading;
mod running;
mod shared;
mod stage;
mod ticks;

use std::time::Duration;

pub(crate) use self::feed::{Feed, Mark};
use self::reloading::Reloader;
pub(crate) use self::shared::Shared;
use self::stage::Stage;
use crate::config::WindowSettings;
use crate::input::Span;
use crate::render::{Color, Renderer};
use crate::transition::Passage;
use crate::window::Shape;
use crate::{Result, Scene, logs};

pub(crate) struct GameLoop<Game: 'static> {
    stage: Stage<Game>,
    passage: Option<Passage>,
    pub shared: Shared<Game>,
    pub feed: Feed,
    reloader: Reloader,
    /// The config's, as they were when the window last followed them.
    followed: WindowSettings,
    is_running: bool,
    pub renderer: Renderer,
}

/// The layers that a game starts with.
pub(crate) struct Cast<Game: 'static> {
    pub scenes: Vec<Scene<Game>>,
    pub overlays: Scene<Game>,
}

impl<Game> GameLoop<Game> {
    /// Enters the first layers.
    pub fn start(cast: Cast<Game>, shared: Shared<Game>, feed: Feed, mut renderer: Renderer) -> Result<Self> {
        renderer.set_background(Color::BLACK);
        renderer.set_idling(true);
        let (reloader, followed) = (Reloader::new(&shared), shared.config.window.clone());
        let mut this = Self {
            stage: Stage::new(),
            passage: None,
            shared,
            feed,
            reloader,
            followed,
            is_running: true,
            renderer,
        };
        let entered = this.open_first(cast);
        this.conclude(entered).map(|()| this)
    }

    /// Once it is not, every layer has exited.
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// Runs the game up to `end`, with the events in the feed, and draws it.
    ///
    /// `screen` is the real window, if there is one. In a replay, it may differ from what the layers are told.
    pub fn frame(&mut self, end: Duration, screen: Option<Shape>) -> Result<()> {
        let outcome = self.try_frame(end, screen);
        logs::frame_mark();
        self.conclude(outcome)
    }

    /// Exits every layer from the top down, even if one fails.
    pub fn stop(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.is_running) {
            return Ok(());
        }
        let exits = self.stage.close_all(&mut self.shared);
        exits.and(self.feed.finish(self.shared.clock.now()))
    }

    fn try_frame(&mut self, end: Duration, screen: Option<Shape>) -> Result<()> {
        self.shared.clock.begin_frame(end);
        self.shared.assets.poll();
        self.reloader.reload(&mut self.stage);
        self.run_ticks(end)?;
        self.shared.span = Span::Frame;
        #[cfg(feature = "inspector")]
        self.inspect();
        if !self.is_over() {
            self.update()?;
        }
        if !self.is_over() {
            self.draw(screen)?;
            self.settle()?;
            self.follow_config()?;
        }
        Ok(())
    }

    /// Layers that enter or resume on the way get their update too, so that their first picture is whole.
    fn update(&mut self) -> Result<()> {
        const ROUNDS: usize = 8;
        let _span = tracing::debug_span!("update").entered();
        self.shared.is_drawing_up = true;
        for _ in 0..ROUNDS {
            let mut is_done = true;
            for scene in self.stage.scenes.iter_mut().rev() {
                for index in (0..scene.running.len()).rev() {
                    if !scene.layers.settings[index].is_paused
                        && !std::mem::replace(&mut scene.running[index].has_updated, true)
                    {
                        is_done = false;
                        self.shared.run(scene, index, |layer, cx| layer.update(cx))?;
                    }
                }
            }
            self.settle()?;
            if is_done || self.is_over() {
                break;
            }
        }
        Ok(())
    }

    /// The UIs of the layers that are drawn, from the top down, each with its layer's name.
    #[cfg(feature = "ui")]
    pub fn uis(&mut self) -> impl Iterator<Item = (&str, &mut crate::ui::Ui)> {
        let scenes = self.stage.scenes.iter_mut().rev();
        let layers = scenes.flat_map(|scene| scene.running.iter_mut().zip(&scene.layers.settings).rev());
        let shown = layers
            .filter(|layer| layer.0.is_shown)
            .map(|(running, settings)| (settings.name(), &mut running.ui.ui));
        self.shared.inspector.ui().map(|own| ("inspector", &mut own.ui)).into_iter().chain(shown)
    }

    /// The config follows the window too, so that a menu shows what is, and a save keeps what the player did.
    fn reshape(&mut self, shape: Shape) {
        let before = std::mem::replace(&mut self.shared.window.shape, shape);
        let is_resized =
            shape.logical_size() != before.logical_size() && !shape.is_fullscreen && !shape.is_minimized;
        for settings in [&mut self.followed, &mut self.shared.config.window] {
            if shape.is_fullscreen != before.is_fullscreen {
                settings.fullscreen = shape.is_fullscreen;
            }
            if is_resized && crate::platform::REMEMBERS_SIZE {
                settings.size =
                    shape.logical_size().round().as_uvec2().to_array().map(|side| side.clamp(1, 16_384));
            }
        }
    }

    fn follow_config(&mut self) -> Result<()> {
        let Shared { config, window, mixer, .. } = &mut self.shared;
        // A sum of steps can end a hair outside the range that the file takes.
        config.audio.volume = config.audio.volume.clamp(0.0, 1.0);
        window.follow(&std::mem::replace(&mut self.followed, config.window.clone()), &config.window)?;
        mixer.follow(config)
    }

    fn is_over(&self) -> bool {
        self.shared.scenes.is_quitting
            || self.shared.scenes.names.is_empty() && self.shared.scenes.changes.is_empty()
    }

    /// Stops after an error or a wish to quit. The first error is the one that is kept.
    fn conclude(&mut self, outcome: Result<()>) -> Result<()> {
        if outcome.is_err() || self.is_over() { outcome.and(self.stop()) } else { outcome }
    }
}
