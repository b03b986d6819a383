//! Keys, pads, pointer and text to actions and axes, with no window library.
//!
//! Bind actions to [`Chord`]s and [`Axis`]es in an [`Input`], feed it [`Event`]s in the order that they happened,
//! and poll.
//!
//! ```
//! use std::time::Duration;
//! use patchlight_input::{Button, Event, Input};
//!
//! #[derive(Debug)]
//! enum Action { Save, Back, Cheat, Walk }
//!
//! let mut input = Input::new();
//! input.bind(Action::Save, "Ctrl+S")?;
//! input.bind(Action::Back, "S")?;
//! input.bind(Action::Cheat, "Up Up Down Down Left Right Left Right B A")?;
//! input.bind_axis(Action::Walk, "LeftStick")?;
//!
//! input.handle(&Event::down(Duration::from_millis(10), Button::LEFT_CTRL));
//! input.handle(&Event::down(Duration::from_millis(20), Button::S));
//! assert!(input.pressed(Action::Save) && !input.pressed(Action::Back));
//!
//! input.clear_all(); // the frame is over
//! assert!(input.held(Action::Save) && !input.pressed(Action::Save));
//! # Ok::<(), patchlight_input::Error>(())
//! ```
//!
//! - [`Controls`] has the methods that bind, poll and rebind. An `Input` derefs to it.
//! - [`Devices`] routes events through a stack of `Input`s, and knows the pads and the [`Player`]s.
//! - [`Bindings`] are a TOML file, and a [`Trace`] is a recording of events in a text file.

mod action;
mod axis;
mod bindings;
mod button;
mod capture_settings;
mod chord;
mod conflict;
mod controls;
mod devices;
mod edge;
mod event;
mod input;
mod layout;
mod matcher;
mod notice;
mod pad;
mod player;
mod press;
mod rumble;
mod span;
mod text;
mod touch;
mod trace;

pub use action::Action;
pub use axis::{Axis, IntoAxis};
pub use bindings::{Bindings, Changes};
pub use button::Button;
pub use capture_settings::{CaptureSettings, DeviceKind};
pub use chord::{Chord, IntoChord};
pub use conflict::Conflict;
pub use controls::{Capture, Controls};
pub use devices::Devices;
pub use edge::{Edge, EdgeKind};
pub use event::{Event, EventKind};
pub use glam::Vec2;
pub use input::{Consume, Input};
pub use notice::Notice;
pub use pad::{Pad, PadAxis, PadId};
pub use patchlight_files as files;
pub use patchlight_files::{Error, Result};
pub use player::Player;
pub use rumble::Rumble;
pub use span::Span;
pub use text::{Caret, Composition, EditKey, TextEvent};
pub use touch::{Touch, TouchPhase};
pub use trace::{Redactor, Trace};
