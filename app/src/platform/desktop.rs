//! Linux, Windows and macOS. Only the modules under this one know SDL.

mod events;
mod keyboard;
mod pace;
mod pads;
mod text;
mod watch;
mod window;

use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, io};

use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;
use tracing_subscriber::fmt::{MakeWriter, TestWriter};

pub use self::watch::Watcher;
pub(crate) use self::window::SystemWindow;
pub use self::window::check_display;
use super::Session;
use crate::config::WindowSettings;
use crate::render::Renderer;
use crate::{Error, Result};

pub(crate) const MOST_THREADS: usize = usize::MAX;

/// Opens a window, and runs the session that `start` makes for it until that ends.
pub(crate) fn run<S: Session + 'static>(
    title: &str,
    settings: &WindowSettings,
    start: impl FnOnce(&SystemWindow, Renderer) -> Result<S> + 'static,
) -> Result<S::Game> {
    let mut system = SystemWindow::open(title, settings)?;
    let mut session = start(&system, system.renderer()?)?;
    system.start_clock();
    let mut outcome = Ok(());
    while outcome.is_ok() && session.is_running() {
        session.obey(&mut system);
        let now = system.await_frame(session.window());
        outcome = session.frame(&mut system, now);
    }
    outcome.and(session.finish())
}

/// The arguments after the program's name. In a browser, they are those that the game was packed with.
pub fn arguments() -> Vec<OsString> {
    env::args_os().skip(1).collect()
}

/// The file name of the program, without its extension.
pub(crate) fn program_name() -> Option<String> {
    Some(env::current_exe().ok()?.file_stem()?.to_string_lossy().into())
}

/// Where each game has a folder for its settings, or for its data.
pub(crate) fn home_of_games(is_for_data: bool) -> Result<PathBuf> {
    let places = choose_native_strategy()
        .map_err(|error| Error::Invalid(format!("there is no folder for the config and saves: {error}")))?;
    // On macOS, `Preferences` is for the system's own property lists.
    Ok(if is_for_data || cfg!(target_os = "macos") { places.data_dir() } else { places.config_dir() })
}

pub(crate) fn console() -> impl for<'a> MakeWriter<'a> + Send + Sync {
    io::stderr
}

/// The same, in the way that a test's harness can capture.
pub(crate) fn early_console() -> impl for<'a> MakeWriter<'a> + Send + Sync {
    TestWriter::with_stderr
}

/// Rust itself prints the error that `main` ends with.
pub(crate) fn note_possible_last_error(_: &Error) {}
