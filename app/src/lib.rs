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
//!         cx.canvas.circle(at, 20.0, Color::hex(0xff8800));
//!         Ok(())
//!     })
//! }
//! ```
//!
//! A larger one is an [`App`]: the game's own state, and [`Scene`]s of [`Layer`]s. Each layer has its own frame,
//! bindings, sound and clock. The same app runs in a window, or [`Headless`] in a test.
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
//!         cx.canvas.rect([0.0, 0.0], [10.0 * cx.game.0 as f32, 10.0], Color::WHITE);
//!         Ok(())
//!     }
//! }
//!
//! let app = App::new("Clicker", Score(0)).size(320, 180).layer("clicker", Clicker);
//! let mut test = app.headless()?; // or `app.run()?`
//! test.press(Button::SPACE);
//! test.step(1)?;
//! assert_eq!(test.game().0, 1);
//! assert_eq!(test.screenshot()?.pixel(5, 5), Some([255; 4]));
//! # Ok::<(), Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | draw, and compose passes | `cx.canvas`, `cx.frame`, and [`render`] |
//! | make sound | `cx.audio`, `cx.mixer`, and [`audio`] |
//! | let sound drive shaders | [`show`] |
//! | bind chords, sequences and axes | `cx.input`, `cx.devices`, and [`input`] |
//! | show widgets | `cx.ui`, and [`ui`] |
//! | play online | `net`, with the feature of that name |
//! | open a menu, pause, or slow time down | [`Layers`], [`LayerSettings`] |
//! | go to another level | [`Scenes`], [`Transition`] |
//! | let layers talk to each other | [`Events`], [`Services`] |
//! | load files, and reload them when they are saved | [`assets`], [`Watcher`] |
//! | work on other threads | [`Tasks`] |
//! | keep the player's settings | [`config`] |
//! | log and profile | [`logs`] |
//! | test a game | [`Headless`], [`Launch`] |
//! | learn what the machine has | [`check_display`], [`check_sound`] |

mod app;
pub mod assets;
mod camera;
mod clock;
pub mod config;
mod context;
mod error;
mod events;
mod game_loop;
mod headless;
#[cfg_attr(not(feature = "inspector"), path = "absent/inspector.rs")]
mod inspector;
#[cfg_attr(not(feature = "ui"), path = "absent/interface.rs")]
mod interface;
mod launch;
mod layer;
mod layers;
pub mod logs;
mod platform;
mod player_bindings;
pub mod prelude;
mod readbacks;
mod scene;
mod scenes;
mod services;
#[cfg_attr(not(feature = "audio"), path = "absent/sound.rs")]
mod sound;
mod tasks;
mod time;
mod transition;
mod window;

pub use app::{App, run};
pub use assets::{Asset, Assets};
pub use camera::LayerCamera;
pub use config::Config;
pub use context::Context;
pub use error::{Error, Result};
pub use events::{Events, NamedEvent, Sent, Subscribed, Subscription};
pub use headless::Headless;
pub use inspector::Inspector;
pub use launch::Launch;
pub use layer::Layer;
pub use layers::{LayerSettings, LayerState, Layers};
pub use logs::Logs;
#[cfg(feature = "net")]
pub use patchlight_net as net;
#[cfg(feature = "ui")]
pub use patchlight_ui as ui;
pub use platform::{Video, Watcher, arguments, check_display};
pub use player_bindings::PlayerBindings;
pub use scene::Scene;
pub use scenes::{SceneChange, Scenes};
pub use services::Services;
pub use tasks::{Job, Task, Tasks};
pub use time::Time;
pub use transition::Transition;
pub use window::{Cursor, Window};
#[cfg(feature = "audio")]
pub use {patchlight_audio as audio, patchlight_show as show, sound::check_sound};
pub use {
    patchlight_files as files, patchlight_graph as graph, patchlight_input as input,
    patchlight_render as render,
};
