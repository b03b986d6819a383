//! Reading users' files, with errors that name the place, and saving them without risk.
//!
//! ```
//! use patchlight_files::Files;
//!
//! let files = Files::embedded([("tone.toml", "kind = 'audio'\nfreq = 'high'")]);
//! let document = files.read_toml("tone.toml")?;
//! let error = document.require("freq")?.number().unwrap_err();
//! assert_eq!(error.to_string(), "tone.toml:2:8: expected a number, found text");
//! # Ok::<(), patchlight_files::Error>(())
//! ```

mod document;
mod error;
mod format;
mod logging;
mod metadata;
mod nearest;
mod paths;
mod platform;
mod reader;
mod save;
mod slots;
mod text;

#[cfg(feature = "edit")]
pub use document::Draft;
pub use document::{Entry, Table, Value};
pub use error::{Error, Result};
pub use format::Medium;
#[doc(hidden)]
pub use logging::__print_error;
pub use nearest::{nearest, suggestion};
pub use paths::resolve;
pub use reader::{Files, OpenFile};
pub use save::{Saving, make_folder, save};
pub use slots::{SaveSlot, SaveSlots};
pub use text::{Location, Text};
