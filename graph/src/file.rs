//! The TOML form of a graph, which is the same for every domain.

mod catalog;
mod description;
mod keys;
mod loader;
mod references;
mod registry;
mod repeat;
mod schema;
mod sharing;
mod survey;

pub use self::catalog::Catalog;
pub use self::description::{Description, Key, KeyKind};
pub use self::keys::{Loading, NodeKeys};
pub use self::registry::{Recipe, Registry};

/// The newest format of graph files that can be read.
pub const FORMAT: u32 = 1;

/// The most nodes, inputs and parameters that a file may declare, counting every use of an included file.
pub const NODE_LIMIT: usize = 1_000_000;

/// The most numbers, references and other values that a file may hold, counted likewise. It bounds the edges.
const VALUE_LIMIT: usize = 5_000_000;

/// The most bytes in all texts and keys, and in the names of nodes, which grow with each level of subgraphs.
const NAMES_LIMIT: usize = 256 << 20;

/// Of each of those three limits, the part that may come from using files many times is one in this many. What is
/// written out has paid for its memory with the size of its file.
const REPEATED_SHARE: usize = 5;

/// How deep files may include files.
pub const NESTING_LIMIT: usize = 32;

/// The one node type that every domain has.
const SUBGRAPH: &str = "subgraph";

/// What may stand at the top of a file.
const FILE_KEYS: [&str; 7] = ["format", "kind", "output", "outputs", "inputs", "params", "nodes"];

/// Where a range of numbers above 0 starts.
const LEAST_POSITIVE: f32 = f32::from_bits(1);
