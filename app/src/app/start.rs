//! From an app to a running loop, with a window or without.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::App;
use crate::clock::Clock;
use crate::files::{Files, SaveSlots};
use crate::game_loop::{Feed, GameLoop, Mark, Shared};
use crate::headless::VideoRecorder;
use crate::input::{Devices, Span, Trace};
use crate::player_bindings::PlayerBindings;
use crate::render::Renderer;
use crate::sound::Mixer;
use crate::window::Shape;
use crate::{Assets, Error, Events, Headless, Launch, Result, Scenes, Tasks, Window};

pub(crate) const TICK_RATES: RangeInclusive<u32> = 1..=10_000;

impl<Game> App<Game> {
    pub(super) fn run_headless(self, launch: &Launch) -> Result<Game> {
        let mut run = self.start_headless(launch, launch.record_audio.is_some())?;
        let outcome = match (launch.frames, run.game_loop.feed.replay_end()) {
            (Some(frames), _) => run.step(frames),
            (None, Some(end)) if run.game_loop.feed.is_replaying_a_recording() => run.run_to(end),
            // An event counts from the tick that ends after it.
            (None, Some(end)) => run.run_until(end + Duration::from_nanos(1)),
            (None, None) => run.run_until(Duration::from_secs(1)),
        };
        // What led up to an error is worth seeing too.
        let recorded = run.recorder.map_or(Ok(()), VideoRecorder::finish);
        let finished = finish(run.game_loop, launch);
        outcome.and(recorded).and(finished)
    }

    pub(super) fn start_headless(mut self, launch: &Launch, keeps_sound: bool) -> Result<Headless<Game>> {
        let shape = self.check()?;
        let (feed, renderer) = (open_feed(launch)?, Renderer::headless(shape.pixels.x, shape.pixels.y)?);
        let recorder = VideoRecorder::start(launch, keeps_sound)?;
        let mixer = Mixer::detached(std::mem::take(&mut self.patch), keeps_sound || recorder.is_some())?;
        let window = Window::new(shape, &self.config.window);
        self.tasks.get_or_insert_with(Tasks::inline);
        let mut run = Headless::new(self.start(feed, window, mixer, renderer)?, recorder);
        launch.frame_rate.map(|rate| run.set_frame_rate(rate)).transpose()?;
        Ok(run)
    }

    /// Returns the window that the settings ask for.
    pub(super) fn check(&self) -> Result<Shape> {
        let ([width, height], timing) = (self.config.window.size, &self.config.timing);
        let complaint = if !TICK_RATES.contains(&timing.tick_rate) {
            format!("a tick rate is from 1 to 10000 a second, not {}", timing.tick_rate)
        } else if timing.catch_up.is_zero() {
            "with a catch-up limit of 0, no time would pass".into()
        } else if self.cast.scenes.is_empty() {
            "the app has no layer; add one with `App::layer`".into()
        } else {
            return Shape::check_size(width, height).map(Shape::plain);
        };
        Err(Error::Invalid(complaint))
    }

    pub(super) fn start(
        self,
        mut feed: Feed,
        mut window: Window,
        mixer: Mixer,
        renderer: Renderer,
    ) -> Result<GameLoop<Game>> {
        let mut rate = self.config.timing.tick_rate;
        let mut bindings = if feed.is_replaying_a_recording() {
            PlayerBindings::default()
        } else {
            PlayerBindings::load(&self.config)
        };
        for mark in feed.opening_marks()? {
            match mark {
                Mark::Rate(recorded) => rate = recorded,
                Mark::Window(shape) => window.shape = shape,
                Mark::Bindings(text) => bindings = PlayerBindings::recorded(&text)?,
                _ => {}
            }
        }
        feed.begin(rate, window.shape, bindings.text.take())?;
        let tasks = self.tasks.unwrap_or_default();
        let shared = Shared {
            inspector: crate::inspector::Inspector::new(),
            game: self.game,
            events: Events::new(),
            scenes: Scenes::new(&tasks),
            services: self.services,
            devices: Devices::new(),
            bindings,
            assets: Assets::new(self.files.unwrap_or_else(|| Assets::find_folder("assets")), &tasks),
            tasks,
            config: self.config,
            saves: self.saves.unwrap_or_else(SaveSlots::in_memory),
            mixer,
            window,
            clock: Clock::new(rate),
            span: Span::Tick,
            is_drawing_up: false,
        };
        GameLoop::start(self.cast, shared, feed, renderer)
    }
}

/// The replay is read first, since it may be the file that is recorded to.
pub(super) fn open_feed(launch: &Launch) -> Result<Feed> {
    let mut feed = Feed::default();
    if let Some(path) = &launch.replay {
        feed.replay(&Trace::load(&Files::new(), path)?);
        feed.check()?;
    }
    launch.record.as_deref().map(|path| feed.record_to(path)).transpose()?;
    Ok(feed)
}

/// Exits the layers, and saves what the launch asks for, each even if another fails or the game has.
pub(super) fn finish<Game>(mut game_loop: GameLoop<Game>, launch: &Launch) -> Result<Game> {
    let stopped = game_loop.stop();
    let picture = launch.screenshot.as_ref().map(|path| game_loop.renderer.screenshot()?.save_png(path));
    let sound = launch.record_audio.as_ref().map(|path| game_loop.shared.mixer.save_wav(path));
    stopped?;
    picture.transpose()?;
    sound.transpose()?;
    Ok(game_loop.shared.game)
}
