//! TOML in which every key and value knows its place.

mod lookalikes;
mod table;
mod value;

pub use table::{Entry, Table};
pub use value::Value;
