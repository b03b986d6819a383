//! A game's settings: its defaults in code, and the player's changes in a TOML file.
//!
//! ```no_run
//! # use patchlight::*;
//! #[derive(Default, serde::Serialize, serde::Deserialize)]
//! struct Options {
//!     subtitles: bool,
//! }
//!
//! let mut defaults = Config::new();
//! defaults.window.size = [960, 540];
//! let mut config = defaults.load_for("Orbit");
//!
//! let options: Options = config.game();
//! config.set_game(&Options { subtitles: !options.subtitles })?;
//! config.audio.volume = 0.5;
//! config.save()?;
//! # Ok::<(), Error>(())
//! ```

mod edit;
mod folder;
mod game;
mod read;
mod save;
mod sections;
mod settings;

use std::path::{Path, PathBuf};

use self::sections::Sections;
pub use self::settings::{AudioSettings, LogSettings, LoopSettings, WindowSettings};
use crate::files::{self, Text};

/// The settings of the window, the loop, the sound, the logs and the game itself. Change the fields, and [save](Self::save).
#[derive(Clone, Debug)]
pub struct Config {
    /// The table `[window]`.
    pub window: WindowSettings,
    /// The table `[loop]`.
    pub timing: LoopSettings,
    /// The table `[audio]`.
    pub audio: AudioSettings,
    /// The table `[log]`.
    pub log: LogSettings,
    defaults: Sections,
    path: Option<PathBuf>,
    /// The file as it was last read or written, if there was one.
    on_disk: Option<Vec<u8>>,
    /// The file's text with the changes to `[game]`. It is always valid TOML.
    draft: Text,
    problem: Option<files::Error>,
    warnings: Vec<files::Error>,
}

impl Config {
    /// Patchlight's defaults, with no file. Set the game's own defaults in it, and then [load](Self::load) over them.
    pub fn new() -> Self {
        Self::over(Sections::default(), None)
    }

    /// Takes the present settings as the defaults, and reads the file over them. It need not exist.
    ///
    /// A broken file leaves the defaults, and a [problem](Self::problem).
    #[must_use]
    pub fn load(self, path: impl Into<PathBuf>) -> Self {
        let mut config = Self::over(self.sections(), Some(path.into()));
        config.reload();
        config
    }

    /// [Loads](Self::load) `config.toml` from the [folder for this game](Self::folder_for).
    #[must_use]
    pub fn load_for(self, game: &str) -> Self {
        match Self::folder_for(game) {
            Ok(folder) => self.load(folder.join("config.toml")),
            Err(error) => Self { problem: Some(files::Error::new(error.to_string())), ..self.in_memory() },
        }
    }

    /// Takes the present settings as the defaults, with no file: saving succeeds and writes nothing.
    #[must_use]
    pub fn in_memory(self) -> Self {
        Self { draft: self.draft.clone(), ..Self::over(self.sections(), None) }
    }

    /// The file.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The file's folder, for the player's other files, such as bindings. It may not exist before the first save.
    pub fn folder(&self) -> Option<&Path> {
        self.path()?.parent()
    }

    /// What is wrong with the file. While there is a problem, saving is refused.
    pub fn problem(&self) -> Option<&files::Error> {
        self.problem.as_ref()
    }

    /// One for each unknown key. Those are ignored, and kept in the file.
    pub fn warnings(&self) -> &[files::Error] {
        &self.warnings
    }

    /// Logs the problem and the warnings. Loading cannot, since the config says where logs go.
    pub fn log_problems(&self) {
        self.problem.iter().for_each(report);
        self.warnings.iter().for_each(|warning| crate::logs::warn!("{warning}"));
    }

    /// Goes back to the game's defaults, in all but the table `[game]`.
    pub fn reset(&mut self) {
        self.set_sections(self.defaults.clone());
    }

    fn over(defaults: Sections, path: Option<PathBuf>) -> Self {
        let Sections { window, timing, audio, log } = defaults.clone();
        let draft = Text::new(path.as_deref().unwrap_or(Path::new("<config>")), "");
        let (on_disk, problem, warnings) = Default::default();
        Self { window, timing, audio, log, defaults, path, on_disk, draft, problem, warnings }
    }

    fn sections(&self) -> Sections {
        let Self { window, timing, audio, log, .. } = self;
        Sections { window: window.clone(), timing: timing.clone(), audio: audio.clone(), log: log.clone() }
    }

    fn set_sections(&mut self, sections: Sections) {
        Sections { window: self.window, timing: self.timing, audio: self.audio, log: self.log } = sections;
    }
}

fn report(problem: &files::Error) {
    crate::logs::error!(
        "{problem}\n  the defaults are used, and the config is not saved until this is mended"
    );
}

impl Default for Config {
    fn default() -> Self {
        Self::new()
    }
}
