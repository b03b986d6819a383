//! A page that `patchlight pack` has made.

mod events;
mod keyboard;
mod video;
mod watch;
mod window;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use tracing_subscriber::fmt::MakeWriter;

pub use self::video::Video;
pub use self::watch::Watcher;
pub(crate) use self::window::SystemWindow;
use super::Session;
use crate::config::WindowSettings;
use crate::render::Renderer;
use crate::{Error, Result};

pub(crate) const HAS_THREADS: bool = false;

/// The size of a page is no setting of the game's.
pub(crate) const REMEMBERS_SIZE: bool = false;

/// What the page's loader offers.
mod host {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(thread_local_v2, js_namespace = patchlight, js_name = name)]
        pub static NAME: String;
        #[wasm_bindgen(js_namespace = patchlight, js_name = getArguments)]
        pub fn arguments() -> Vec<String>;
        #[wasm_bindgen(js_namespace = patchlight)]
        pub fn fail(message: &str);
        #[wasm_bindgen(js_namespace = patchlight)]
        pub fn end();
        #[wasm_bindgen(js_namespace = patchlight, js_name = noteError)]
        pub fn note_error(message: &str);
        /// Throws.
        #[wasm_bindgen(js_namespace = patchlight, js_name = leaveMain)]
        pub fn leave_main();
        #[wasm_bindgen(js_namespace = patchlight)]
        pub fn log(line: &str);
    }

    /// The loader calls this before `main`.
    #[wasm_bindgen(js_name = showPanics)]
    pub fn show_panics() {
        std::panic::set_hook(Box::new(|panic| fail(&format!("The game has {panic}"))));
    }
}

/// Has the page run the session that `start` makes, and never returns.
///
/// It leaves `main` by a JavaScript exception, which runs no destructor. So what `main` holds lasts while the game
/// runs, as on a desktop.
pub(crate) fn run<S: Session + 'static>(
    title: &str,
    settings: &WindowSettings,
    start: impl FnOnce(&SystemWindow, Renderer) -> Result<S> + 'static,
) -> Result<S::Game> {
    let system = SystemWindow::open(title, settings);
    wasm_bindgen_futures::spawn_local(async {
        match play(system, start).await {
            Ok(_) => host::end(),
            Err(error) => host::fail(&error.to_string()),
        }
    });
    host::leave_main();
    Err(Error::Window("the page has not taken the game over".into()))
}

async fn play<S: Session>(
    mut system: SystemWindow,
    start: impl FnOnce(&SystemWindow, Renderer) -> Result<S>,
) -> Result<S::Game> {
    let mut session = start(&system, system.renderer().await?)?;
    system.start_clock();
    let mut outcome = Ok(());
    while outcome.is_ok() && session.is_running() {
        session.obey(&mut system);
        let Some(now) = system.await_frame(session.window()).await else { break };
        outcome = session.frame(&mut system, now);
    }
    outcome.and(session.finish())
}

/// Tells whether there is a display to open a window on. A page is one.
pub fn check_display() -> Result<()> {
    Ok(())
}

/// The arguments that the game was packed with.
pub fn arguments() -> Vec<OsString> {
    host::arguments().into_iter().map(OsString::from).collect()
}

pub(crate) fn program_name() -> Option<String> {
    Some(host::NAME.with(String::clone))
}

pub(crate) fn home_of_games(is_for_data: bool) -> Result<PathBuf> {
    Ok(if is_for_data { "/data" } else { "/config" }.into())
}

/// Takes one whole entry in each write, as the formatter gives them.
struct Console;

impl Write for Console {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        host::log(String::from_utf8_lossy(entry).trim());
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn console() -> impl for<'a> MakeWriter<'a> + Send + Sync {
    || Console
}

pub(crate) use console as early_console;

/// Rust prints the error that `main` ends with, by its `Debug`, to where a page cannot see it. If `main` does fail,
/// the page shows the last error that was printed so.
pub(crate) fn note_possible_last_error(error: &Error) {
    host::note_error(&error.to_string());
}
