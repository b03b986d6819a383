//! The TOML form of a graph, which is the same for every domain.

mod keys;
mod loader;
mod references;
mod registry;
mod sharing;
mod survey;

pub use self::keys::Keys;
pub use self::registry::{Recipe, Registry};

/// The newest format of graph files that can be read.
pub const FORMAT: u32 = 1;

/// The most nodes, inputs and parameters that a file may declare, counting every use of an included file.
pub const NODE_LIMIT: usize = 1_000_000;

/// How deep files may include files.
pub const NESTING_LIMIT: usize = 32;

/// The one node type that every domain has.
const SUBGRAPH: &str = "subgraph";
