//! All that an app asks of its platform: a window with its events and its pace, places for files, a console and a watcher.
//!
//! Each platform answers in its own module, with the same names.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

use std::time::Duration;

#[cfg(target_family = "wasm")]
pub use self::browser::*;
#[cfg(not(target_family = "wasm"))]
pub use self::desktop::*;
use crate::{Result, Window};

/// A game that runs in a window. The platform owns the loop, since a browser only lends its thread a frame at a time.
pub(crate) trait Session {
    /// What is left at the end.
    type Game;

    fn is_running(&self) -> bool;

    /// The window as the game wants it, which says when the next frame is due.
    fn window(&self) -> &Window;

    /// Passes on what the layers have asked for.
    fn obey(&mut self, system: &mut SystemWindow);

    /// Runs the game up to `now`, with the events that the window has gathered, and draws it.
    fn frame(&mut self, system: &mut SystemWindow, now: Duration) -> Result<()>;

    fn finish(self) -> Result<Self::Game>;
}
