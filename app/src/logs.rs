//! Logs and profiling, through `tracing`. Its macros are here, so a game needs no dependency for them.
//!
//! ```no_run
//! use patchlight::logs::{Logs, info};
//!
//! Logs::new().file("orbit.log").install()?;
//! info!(level = 3, "the boss wakes");
//! # Ok::<(), patchlight::Error>(())
//! ```

mod early;
mod file;
mod filter;
mod level;
#[cfg(feature = "inspector")]
mod recent;
mod tracy;
mod uptime;

use std::env;
use std::path::{Path, PathBuf};

#[doc(hidden)]
pub use tracing as __tracing;
pub use tracing::{debug, debug_span, info, info_span, trace, trace_span};
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

#[doc(hidden)]
pub use self::early::__console_if_unheard;
pub(crate) use self::filter::parse_filter;
pub use self::level::LogLevel;
#[cfg(feature = "inspector")]
pub(crate) use self::recent::recent;
pub use self::tracy::frame_mark;
use self::uptime::Uptime;
/// As `tracing::error`, but with no logger installed yet it goes to standard error.
#[doc(inline)]
pub use crate::__log_error as error;
/// As `tracing::warn`, but with no logger installed yet it goes to standard error.
#[doc(inline)]
pub use crate::__log_warn as warn;
use crate::{Config, Error, Result, files, platform};

/// Where logs go, and which. By default: to standard error, warnings from all, and info from the game and Patchlight.
#[derive(Clone, Debug)]
#[must_use]
pub struct Logs {
    level: LogLevel,
    filter: String,
    /// The crates that `level` is for.
    games: Vec<String>,
    file: Option<PathBuf>,
    console: bool,
    tracy: bool,
}

impl Logs {
    /// The defaults. The game is the crate that the executable is named after.
    pub fn new() -> Self {
        let game = platform::program_name().map(|name| name.replace('-', "_"));
        let games = game.into_iter().chain(["patchlight".into()]).collect();
        Self {
            level: LogLevel::default(),
            filter: String::new(),
            games,
            file: None,
            console: true,
            tracy: false,
        }
    }

    /// Sets how much the game and Patchlight say. Other crates give warnings at most.
    pub fn level(self, level: LogLevel) -> Self {
        Self { level, ..self }
    }

    /// Sets the levels of single crates or modules: `wgpu_core=debug,orbit::ai=trace`. `RUST_LOG` replaces both settings.
    pub fn filter(self, filter: &str) -> Self {
        Self { filter: filter.into(), ..self }
    }

    /// Counts one more crate as the game's, by its name or any path in it, such as `module_path!()`.
    pub fn game(mut self, path: &str) -> Self {
        let name = path.split("::").next().filter(|name| !name.is_empty());
        self.games.extend(name.map(|name| name.replace('-', "_")));
        self
    }

    /// Logs to this file too. The log of the run before is kept, with `.old` added to its name.
    pub fn file(self, path: impl Into<PathBuf>) -> Self {
        Self { file: Some(path.into()), ..self }
    }

    /// Sets whether logs go to standard error.
    pub fn console(self, console: bool) -> Self {
        Self { console, ..self }
    }

    /// Lets the Tracy profiler connect from this machine, as `PATCHLIGHT_TRACY=1` does. It needs the feature `tracy`.
    pub fn tracy(self, tracy: bool) -> Self {
        Self { tracy, ..self }
    }

    /// Becomes the process's `tracing` subscriber. If there is one already, it does nothing and returns `false`.
    ///
    /// A bad [filter](Self::filter) is an error. A bad `RUST_LOG`, or a file that cannot be made, is only logged.
    pub fn install(self) -> Result<bool> {
        if !early::is_unheard() {
            return Ok(false);
        }
        let mut troubles = Vec::new();
        let own = filter::combine(&self.games, self.level, &self.filter).map_err(Error::Invalid)?;
        let asked = env::var("RUST_LOG").ok().filter(|text| !text.trim().is_empty());
        let asked =
            asked.map(|text| parse_filter(&text).map_err(|why| format!("RUST_LOG is ignored: {why}")));
        let filter = asked.and_then(|filter| filter.map_err(|why| troubles.push(why)).ok()).unwrap_or(own);
        let file =
            self.file.as_deref().and_then(|path| file::create(path).map_err(|why| troubles.push(why)).ok());
        let has_console = self.console || self.file.is_some() && file.is_none();
        let wants_tracy = self.tracy || env::var_os("PATCHLIGHT_TRACY").is_some_and(|value| value == "1");
        if wants_tracy && !cfg!(feature = "tracy") {
            troubles.push("Tracy was asked for, and Patchlight was built without the feature `tracy`".into());
        }

        let console =
            has_console.then(|| fmt::layer().with_timer(Uptime::new()).with_writer(platform::console()));
        let file = file.map(|file| fmt::layer().with_writer(file));
        let mut layers = Vec::from_iter(console.map(|layer| layer.with_filter(filter.clone()).boxed()));
        #[cfg(feature = "inspector")]
        layers.push(
            fmt::layer()
                .with_timer(Uptime::new())
                .with_writer(|| recent::Keeper)
                .with_filter(filter.clone())
                .boxed(),
        );
        layers.extend(file.map(|layer| layer.with_filter(filter).boxed()));
        layers.extend(wants_tracy.then(tracy::layer).flatten());
        // This also fails if only the `log` crate has a logger already, and then ours is in place all the same.
        tracing_subscriber::registry().with(layers).try_init().ok();
        troubles.iter().for_each(|trouble| tracing::warn!("{trouble}"));
        Ok(true)
    }
}

/// What the table `[log]` says.
impl From<&Config> for Logs {
    fn from(config: &Config) -> Self {
        let holder = config.path().unwrap_or(Path::new(""));
        let file = config.log.file.as_ref().map(|file| files::resolve(holder, file));
        Self { file, ..Self::new().level(config.log.level).filter(&config.log.filter) }
    }
}

impl Default for Logs {
    fn default() -> Self {
        Self::new()
    }
}
