//! Linux, Windows and macOS. Only the modules under this one know SDL.

mod alert;
mod events;
mod keyboard;
mod live_resize;
mod pace;
mod pads;
mod placement;
mod text;
mod video;
mod watch;
mod window;

use std::cell::RefCell;
use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io};

use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;
use tracing_subscriber::fmt::{MakeWriter, TestWriter};

pub use self::video::Video;
pub use self::watch::Watcher;
pub(crate) use self::window::SystemWindow;
pub use self::window::check_display;
use super::Session;
use crate::config::WindowSettings;
use crate::render::Renderer;
use crate::{Error, Result};

pub(crate) const HAS_THREADS: bool = true;

/// Whether the size that the player gives the window goes into the config.
pub(crate) const REMEMBERS_SIZE: bool = true;

/// While a window is dragged, the system offers a frame about this often. One that is due later waits for the next offer.
const LIVE_RESIZE_PERIOD: Duration = Duration::from_millis(16);

/// Opens a window, and runs the session that `start` makes for it until that ends.
pub(crate) fn run<S: Session + 'static>(
    title: &str,
    settings: &WindowSettings,
    start: impl FnOnce(&SystemWindow, Renderer) -> Result<S> + 'static,
) -> Result<S::Game> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| play(title, settings, start)));
    let outcome = outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        alert::show_if_unseen(title, &format!("The game has panicked: {}", text.unwrap_or_default()));
        panic::resume_unwind(panic)
    });
    outcome.inspect_err(|error| alert::show_if_unseen(title, &error.to_string()))
}

fn play<S: Session>(
    title: &str,
    settings: &WindowSettings,
    start: impl FnOnce(&SystemWindow, Renderer) -> Result<S>,
) -> Result<S::Game> {
    let (mut system, mut pump) = SystemWindow::open(title, settings)?;
    let session = start(&system, system.renderer()?)?;
    system.start_clock();
    // It is not borrowed while SDL waits for events, since that is when SDL calls back.
    let running = RefCell::new(Running { session, system, outcome: Ok(()) });
    let frame_while_dragged = || {
        if let Ok(mut running) = running.try_borrow_mut() {
            running.frame_while_dragged();
        }
    };
    live_resize::with_callback(&frame_while_dragged, |callback| {
        while running.borrow().goes_on() {
            running.borrow_mut().obey();
            // Waiting on the queue, and not sleeping, gives events true times where SDL stamps them on arrival.
            loop {
                let time_left = running.borrow().system.time_left();
                let event = text::wait_for_event(&mut pump, time_left);
                callback.resume_panic();
                let Some(event) = event else { break };
                running.borrow_mut().system.take(event);
            }
            running.borrow_mut().frame();
        }
    });
    let running = running.into_inner();
    running.outcome.and(running.session.finish())
}

struct Running<S> {
    session: S,
    system: SystemWindow,
    outcome: Result<()>,
}

impl<S: Session> Running<S> {
    fn goes_on(&self) -> bool {
        self.outcome.is_ok() && self.session.is_running()
    }

    fn obey(&mut self) {
        self.session.obey(&mut self.system);
    }

    fn frame(&mut self) {
        if self.goes_on() {
            let now = self.system.begin_frame(self.session.window());
            self.outcome = self.session.frame(&mut self.system, now);
        }
    }

    /// What the game asks of the window meanwhile waits until the player lets go of it.
    fn frame_while_dragged(&mut self) {
        if self.system.time_left() < LIVE_RESIZE_PERIOD {
            while let Some(event) = text::queued_event() {
                self.system.take(event);
            }
            self.frame();
        }
    }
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
