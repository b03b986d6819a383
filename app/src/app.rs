mod start;
mod windowed;

use std::any::Any;
use std::fmt;
use std::path::PathBuf;

pub(crate) use self::start::TICK_RATES;
use crate::files::{Files, SaveSlots};
use crate::game_loop::Cast;
use crate::sound::MixerPatch;
use crate::{Config, Context, Headless, Launch, Layer, Logs, Result, Scene, Services, Tasks};

/// Opens a window, and calls `frame` once a frame until the window is closed. It takes the [flags](Launch) too.
pub fn run(title: &str, frame: impl FnMut(&mut Context) -> Result<()> + 'static) -> Result<()> {
    App::new(title, ()).layer("game", frame).run()
}

/// A game that has not started yet: its state, its first layers and its settings.
#[must_use = "an app does nothing until `run` or `headless` is called"]
pub struct App<Game: 'static = ()> {
    title: String,
    game: Game,
    cast: Cast<Game>,
    /// The game's defaults.
    config: Config,
    config_file: ConfigFile,
    /// The one that no config changes.
    tick_rate: Option<u32>,
    patch: MixerPatch,
    services: Services,
    files: Option<Files>,
    saves: Option<SaveSlots>,
    tasks: Option<Tasks>,
}

enum ConfigFile {
    /// In the platform's folder for a window, and none for a headless run.
    Usual,
    At(PathBuf),
    None,
}

impl<Game> App<Game> {
    /// An app whose layers share `game`, as `cx.game`. The title also names its config's folder.
    pub fn new(title: &str, game: Game) -> Self {
        Self {
            title: title.into(),
            game,
            cast: Cast { scenes: Vec::new(), overlays: Scene::new("overlays") },
            config: Config::new(),
            config_file: ConfigFile::Usual,
            tick_rate: None,
            patch: MixerPatch::default(),
            services: Services::default(),
            files: None,
            saves: None,
            tasks: None,
        }
    }

    /// Puts a layer on top of those so far, in the last scene, or else in one named `main`.
    pub fn layer(mut self, name: &str, layer: impl Layer<Game>) -> Self {
        let scene = self.cast.scenes.pop().unwrap_or_else(|| Scene::new("main"));
        self.scene(scene.layer(name, layer))
    }

    /// Puts a scene on top of those so far. The game starts when it has loaded.
    pub fn scene(mut self, scene: Scene<Game>) -> Self {
        self.cast.scenes.push(scene);
        self
    }

    /// Adds a layer that is above all scenes and outlasts them, such as a frame counter or a jukebox.
    pub fn overlay(mut self, name: &str, layer: impl Layer<Game>) -> Self {
        self.cast.overlays = self.cast.overlays.layer(name, layer);
        self
    }

    /// Adds one of the game's own [services](Services).
    pub fn service<T: Any>(mut self, service: T) -> Self {
        self.services.add(service);
        self
    }

    /// Sets the patch of the [mixer](Context::mixer). It is an empty one otherwise.
    #[cfg(feature = "audio")]
    pub fn patch(self, patch: crate::audio::Patch) -> Self {
        Self { patch, ..self }
    }

    /// Sets the window's first size, in logical pixels, unless the player's config has one. It is 1280 by 720 otherwise.
    pub fn size(self, width: u32, height: u32) -> Self {
        self.defaults(|config| config.window.size = [width, height])
    }

    /// Fixes how many ticks there are in a second, from 1 to 10,000. Otherwise the config says, and by default 60.
    pub fn tick_rate(self, tick_rate: u32) -> Self {
        Self { tick_rate: Some(tick_rate), ..self }.defaults(|config| config.timing.tick_rate = tick_rate)
    }

    /// Changes any of the settings that hold until the player's config says otherwise.
    pub fn defaults(mut self, change: impl FnOnce(&mut Config)) -> Self {
        change(&mut self.config);
        self
    }

    /// Keeps the config in this file, also in a headless run, and not in the platform's folder.
    pub fn config_file(self, path: impl Into<PathBuf>) -> Self {
        Self { config_file: ConfigFile::At(path.into()), ..self }
    }

    /// Reads and writes no config file.
    pub fn without_config_file(self) -> Self {
        Self { config_file: ConfigFile::None, ..self }
    }

    /// Sets where assets and the layers' shaders come from, in place of the [folder](crate::Assets::find_folder) `assets`.
    pub fn assets(self, files: Files) -> Self {
        Self { files: Some(files), ..self }
    }

    /// Gives it other [save slots](Context::saves) than those in the [platform's folder](Config::saves_for), also when it is headless.
    pub fn saves(self, slots: SaveSlots) -> Self {
        Self { saves: Some(slots), ..self }
    }

    /// Sets the thread pool. Otherwise a window has a [usual](Tasks::new) one, and a headless run or a replay has
    /// [none](Tasks::inline), so that it goes the same way each time.
    pub fn tasks(self, tasks: Tasks) -> Self {
        Self { tasks: Some(tasks), ..self }
    }

    /// Runs the game until its window is closed, a layer quits or fails, or no scene is left.
    ///
    /// It obeys the [flags](Launch) on the command line, and lists them for `--help`. Call it from the main thread.
    /// In a browser it never returns: the game goes on in the page, and an error shows there.
    ///
    /// # Errors
    ///
    /// [`Error::NoDisplay`](crate::Error::NoDisplay) comes before any layer has entered. A missing sound device is no error.
    pub fn run(self) -> Result<()> {
        let arguments = crate::arguments();
        if arguments.iter().take_while(|&argument| argument != "--").any(|argument| argument == "--help") {
            println!("{}\n\n{}", self.title, Launch::HELP);
            return Ok(());
        }
        self.run_with(&Launch::from_args(arguments)?).map(drop)
    }

    /// The same for a game that reads its command line by itself. It gives back the game's state.
    pub fn run_with(mut self, launch: &Launch) -> Result<Game> {
        let is_headless = launch.headless || launch.record_video.is_some();
        self.load_config(is_headless, launch);
        Logs::from(&self.config).game(std::any::type_name::<Game>()).install()?;
        self.config.log_problems();
        if is_headless { self.run_headless(launch) } else { self.run_windowed(launch) }
    }

    /// Starts the game with no window and no sound device, to be stepped by hand. It still needs a GPU driver.
    pub fn headless(self) -> Result<Headless<Game>> {
        self.headless_with(&Launch::new())
    }

    /// The same, with the frame rate, the replay and the recording of a launch. Its video is written by [`Headless::finish`].
    pub fn headless_with(mut self, launch: &Launch) -> Result<Headless<Game>> {
        self.load_config(true, launch);
        self.config.log_problems();
        self.start_headless(launch, true)
    }

    fn load_config(&mut self, is_headless: bool, launch: &Launch) {
        let defaults = std::mem::take(&mut self.config);
        self.config = match &self.config_file {
            ConfigFile::At(path) => defaults.load(path),
            // What a replay does in a menu is not the player's doing.
            ConfigFile::Usual if !is_headless && launch.replay.is_some() => {
                defaults.load_for(&self.title).in_memory()
            }
            ConfigFile::Usual if !is_headless => defaults.load_for(&self.title),
            _ => defaults.in_memory(),
        };
        let saves = self.saves.take().or_else(|| (!is_headless).then(|| Config::saves_for(&self.title)));
        self.saves = saves.map(|saves| if launch.replay.is_some() { saves.read_only() } else { saves });
        self.config.timing.tick_rate = self.tick_rate.unwrap_or(self.config.timing.tick_rate);
    }
}

impl<Game> fmt::Debug for App<Game> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App")
            .field("title", &self.title)
            .field("scenes", &self.cast.scenes)
            .finish_non_exhaustive()
    }
}
