//! What an editor of graphs is built on: one typed [`Change`], and one [`History`] to undo it with.
//!
//! Whatever is [`Editable`] takes a change and gives back its inverse: a graph file, a playing patch, a frame, or
//! something of your own. One history serves any number of them.
//!
//! ```
//! use patchlight_graph::editor::{Change, Editable, History};
//! use patchlight_graph::files::{Error, Result, Value};
//!
//! struct Lamp(Value);
//!
//! impl Editable for Lamp {
//!     fn apply(&mut self, change: &Change) -> Result<Change> {
//!         let Change::Set { node, key, value: Some(value) } = change else { return Err(Error::new("only `Set`")) };
//!         Ok(Change::set(node.clone(), key, std::mem::replace(&mut self.0, value.clone())))
//!     }
//! }
//!
//! let (mut lamp, mut history) = (Lamp(0.5.into()), History::new());
//! history.apply("lamp", &mut lamp, Change::set("bulb", "level", 1.0))?;
//! assert_eq!(history.next_undo(), Some(&"lamp"));
//! history.undo(&mut lamp)?;
//! assert_eq!(lamp.0.number()?, 0.5);
//! # Ok::<(), Error>(())
//! ```
//!
//! The cargo feature `editor` adds `Document`, a graph file whose comments stay, and `Session`, which keeps a
//! [`RunningGraph`] and its file in step.

mod address;
mod change;
#[cfg(feature = "editor")]
mod document;
mod history;
mod references;
mod running;
#[cfg(feature = "editor")]
mod session;

pub use self::address::Address;
pub use self::change::{Change, Editable, Snapshot};
#[cfg(feature = "editor")]
pub use self::document::Document;
pub use self::history::History;
pub use self::running::{Field, LoneNode, RunningGraph};
#[cfg(feature = "editor")]
pub use self::session::Session;
