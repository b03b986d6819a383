//! Layered games on one graph: a window, a frame graph, a synth and input.
//!
//! The smallest game is a closure, which [`run`] calls once a frame.
//!
//! ```no_run
//! use patchlight::prelude::*;
//!
//! fn main() -> Result<()> {
//!     patchlight::run("Orbit", |cx| {
//!         let at = cx.window.size() / 2.0 + 200.0 * Vec2::from_angle(cx.time.seconds());
//!         cx.canvas().circle(at, 20.0, Color::hex(0xff8800));
//!         Ok(())
//!     })
//! }
//! ```
//!
//! A larger one is an [`App`]: the game's own state, and a stack of [`Layer`]s. Each layer has its own frame and its
//! own bindings. The same app runs in a window, or [`Headless`] in a test.
//!
//! ```
//! use patchlight::prelude::*;
//!
//! struct Score(u32);
//! struct Clicker;
//!
//! impl Layer<Score> for Clicker {
//!     fn enter(&mut self, cx: &mut Context<Score>) -> Result<()> {
//!         Ok(cx.input.bind("click", "Space")?)
//!     }
//!
//!     fn tick(&mut self, cx: &mut Context<Score>) -> Result<()> {
//!         cx.game.0 += u32::from(cx.input.pressed("click"));
//!         Ok(())
//!     }
//!
//!     fn draw(&mut self, cx: &mut Context<Score>) -> Result<()> {
//!         let width = 10.0 * cx.game.0 as f32;
//!         cx.canvas().rect([0.0, 0.0], [width, 10.0], Color::WHITE);
//!         Ok(())
//!     }
//! }
//!
//! let app = App::new("Clicker", Score(0)).size(320, 180).layer("clicker", Clicker);
//! let mut test = app.headless()?; // or `app.run()?`
//! test.press(Button::SPACE);
//! test.step(1)?;
//! assert_eq!(test.game().0, 1);
//! assert_eq!(test.picture()?.pixel(5, 5), Some([255; 4]));
//! # Ok::<(), Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | draw, and compose passes | `cx.frame`, and [`render`] |
//! | make sound | [`App::patch`], `cx.audio`, and [`audio`] |
//! | bind chords and sequences | `cx.input`, and [`input`] |
//! | open and close a menu | [`Layers`] |
//! | reload files when they are saved | [`Watcher`] |
//! | test a game | [`Headless`] |
//! | learn what the machine has | [`check_display`], [`check_sound`] |

mod app;
pub mod assets;
pub mod config;
mod context;
mod controls;
mod error;
mod game_loop;
mod headless;
mod layer;
mod layers;
pub mod logs;
pub mod prelude;
mod sound;
mod tasks;
mod time;
mod watch;
mod window;

pub use app::{App, run};
pub use assets::{Asset, Assets};
pub use config::Config;
pub use context::Context;
pub use controls::Controls;
pub use error::{Error, Result};
pub use headless::Headless;
pub use layer::Layer;
pub use layers::Layers;
pub use logs::Logs;
pub use sound::check_sound;
pub use tasks::{Job, Task, Tasks};
pub use time::Time;
pub use watch::Watcher;
pub use window::{Window, check_display};
pub use {
    patchlight_audio as audio, patchlight_files as files, patchlight_graph as graph,
    patchlight_input as input, patchlight_render as render,
};
