use std::{fmt, mem};

use crate::audio::Patch;
use crate::game_loop::GameLoop;
use crate::render::Renderer;
use crate::render::glam::UVec2;
use crate::sound::Sound;
use crate::window::Desktop;
use crate::{Context, Error, Headless, Layer, Layers, Result, Window};

/// Opens a window, and calls `frame` once a frame until the window is closed.
pub fn run(title: &str, frame: impl FnMut(&mut Context) -> Result<()> + 'static) -> Result<()> {
    App::new(title, ()).layer("game", frame).run()
}

/// A game that has not started yet: its state, its first layers and its settings.
#[must_use = "an app does nothing until `run` or `headless` is called"]
pub struct App<Game = ()> {
    title: String,
    size: UVec2,
    patch: Patch,
    pub(crate) tick_rate: u32,
    pub(crate) game: Game,
    pub(crate) layers: Layers<Game>,
}

impl<Game> App<Game> {
    /// An app whose layers share `game`, as `cx.game`.
    pub fn new(title: &str, game: Game) -> Self {
        let (size, patch) = (UVec2::new(1280, 720), Patch::new());
        Self { title: title.into(), size, patch, tick_rate: 60, game, layers: Layers::new() }
    }

    /// Sets the window's first size, in logical pixels. It is 1280 by 720 otherwise.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), ..self }
    }

    /// Sets the patch that plays from the start. It is a silent one otherwise.
    pub fn patch(self, patch: Patch) -> Self {
        Self { patch, ..self }
    }

    /// Sets how many ticks there are in a second, from 1 to 10,000. There are 60 otherwise.
    pub fn tick_rate(self, tick_rate: u32) -> Self {
        Self { tick_rate, ..self }
    }

    /// Puts a layer on top of those so far, as [`Layers::push`] does.
    pub fn layer(mut self, name: &str, layer: impl Layer<Game> + 'static) -> Self {
        self.layers.push(name, layer);
        self
    }

    /// Runs the game in a window, until that is closed, a layer quits or fails, or no layer is left.
    ///
    /// Call it from the main thread.
    ///
    /// # Errors
    ///
    /// [`Error::NoDisplay`] comes before any layer has entered. A missing sound device is no error.
    pub fn run(mut self) -> Result<()> {
        self.check()?;
        let mut desktop = Desktop::open(&self.title, self.size)?;
        let sound = Sound::open(mem::take(&mut self.patch))?;
        let mut game_loop = GameLoop::start(self, desktop.renderer()?, sound, desktop.window())?;
        desktop.start_clock();
        while game_loop.is_running() {
            let Some(now) = desktop.await_frame() else { return game_loop.stop() };
            game_loop.shared.window = desktop.window();
            game_loop.frame(now, desktop.events())?;
        }
        Ok(())
    }

    /// Starts the game with no window and no sound device, to be stepped by hand. It still needs a GPU driver.
    pub fn headless(mut self) -> Result<Headless<Game>> {
        self.check()?;
        let (renderer, window) = (Renderer::headless(self.size.x, self.size.y)?, Window::unseen(self.size));
        let sound = Sound::detached(mem::take(&mut self.patch))?;
        GameLoop::start(self, renderer, sound, window).map(Headless::new)
    }

    fn check(&self) -> Result<()> {
        let Self { size, tick_rate, .. } = self;
        let complaint = if size.min_element() == 0 {
            format!("a window of {}x{} has no pixels", size.x, size.y)
        } else if !(1..=10_000).contains(tick_rate) {
            format!("a tick rate is from 1 to 10000 a second, not {tick_rate}")
        } else if self.layers.changes.is_empty() {
            "the app has no layer; add one with `App::layer`".into()
        } else {
            return Ok(());
        };
        Err(Error::Invalid(complaint))
    }
}

impl<Game> fmt::Debug for App<Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").field("title", &self.title).field("size", &self.size).finish_non_exhaustive()
    }
}
