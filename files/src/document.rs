//! TOML in which every key and value knows its place.

mod budget;
#[cfg(feature = "serde")]
mod deserialize;
#[cfg(feature = "edit")]
mod draft;
mod lookalikes;
mod table;
mod value;
mod written;

#[cfg(feature = "edit")]
pub use draft::Draft;
pub use table::{Entry, Table};
pub use value::Value;
