//! Buttons to actions: chords and timed sequences, with no window library.
//!
//! Bind actions to [`Chord`]s, feed in [`Event`]s in the order that they happened, and poll.
//!
//! ```
//! use std::time::Duration;
//! use patchlight_input::{Button, Event, Input};
//!
//! #[derive(Clone, PartialEq, Eq, Hash)]
//! enum Action { Save, Back, Cheat }
//!
//! let mut input = Input::new();
//! input.bind(Action::Save, "Ctrl+S")?;
//! input.bind(Action::Back, "S")?;
//! input.bind(Action::Cheat, "Up Up Down Down Left Right Left Right B A")?;
//!
//! input.handle(&Event::down(Duration::from_millis(10), Button::LEFT_CTRL));
//! input.handle(&Event::down(Duration::from_millis(20), Button::S));
//! assert!(input.pressed(Action::Save) && !input.pressed(Action::Back));
//!
//! input.clear_edges(); // the frame is over
//! assert!(input.held(Action::Save) && !input.pressed(Action::Save));
//! # Ok::<(), patchlight_input::Error>(())
//! ```
//!
//! [`Bindings`] come from a TOML file, and a [`Trace`] is a list of events in a text file.

mod action;
mod bindings;
mod button;
mod chord;
mod edge;
mod event;
mod input;
mod matcher;
mod trace;

pub use action::AsAction;
pub use bindings::Bindings;
pub use button::Button;
pub use chord::{Chord, IntoChord};
pub use edge::{Edge, EdgeKind};
pub use event::{Event, EventKind};
pub use input::Input;
pub use patchlight_files::{Error, Result};
pub use trace::Trace;
