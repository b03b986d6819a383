//! A graph that knows no domain, and compiles into a plan that does a domain's chores.
//!
//! A [`Graph`] holds nodes with named, typed ports and a payload of your own. It changes only through an
//! [`Edit`], which takes effect whole or not at all. [`Graph::compile`] turns it into an immutable [`Plan`]:
//! which nodes to run, in what order, and where each value lives.
//!
//! ```
//! use patchlight_graph::{Graph, Input, Node, NodeType, Output, Place, PortType, Request};
//!
//! const NUMBER: PortType = PortType::new("number");
//! let terms = Input::new("terms", NUMBER).many().optional();
//! let sum = NodeType::new("sum", [terms], [Output::new("total", NUMBER)]);
//!
//! // Each node adds its payload to its terms.
//! let mut graph = Graph::new();
//! let total = graph.edit(|edit| {
//!     let price = edit.add(Node::new(&sum, 40).named("price"))?;
//!     let total = edit.add(Node::new(&sum, 2).named("total"))?;
//!     edit.add(Node::new(&sum, 7).named("spare"))?;
//!     edit.connect(price, (total, "terms"))?;
//!     Ok::<_, patchlight_graph::Error>(total)
//! })?;
//!
//! let plan = graph.compile(&Request::new().root(total))?;
//! let slot = |place| if let Place::Slot(slot) = place { slot } else { unreachable!() };
//! let mut slots = vec![0; plan.slots().len()];
//! for step in plan.steps() {
//!     let terms: i32 = step.reads().map(|read| slots[slot(read.value().place())]).sum();
//!     slots[slot(step.output(0).place())] = graph[step.node().id()] + terms;
//! }
//! assert_eq!(slots[slot(plan.value(total).unwrap().place())], 42);
//! assert_eq!(plan.culled().map(|node| node.name()).collect::<Vec<_>>(), [Some("spare")]);
//! # Ok::<(), patchlight_graph::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | feed a value back | [`Edit::connect_delayed`], [`Input::least_delay`], [`Plan::groups`] |
//! | reuse a piece of graph | [`Subgraph`] |
//! | work in place, or keep a result | [`Output::continues`], [`Request::pin`] |
//! | let several nodes add to one value | [`Chains`] |
//! | skip work | [`Sweeps`] |
//! | keep state through an edit | [`Plan::diff`], [`Transition`] |
//! | line up slow paths | [`NodeType::latency`], [`Read::wait`] |
//! | read graph files | [`Registry`] |
//! | say which keys a node type has in a file | [`Description`], [`Catalog`] |
//! | build an editor, with undo | [`editor`] |
//! | look at a plan | [`Plan::export`] |
//!
//! A *tick* is the domain's unit of time, whatever that is: a delayed edge gives the value of one tick ago.

mod chains;
mod compile;
mod edit;
pub mod editor;
mod error;
mod export;
mod file;
mod graph;
mod node;
mod node_type;
mod plan;
mod port;
mod request;
mod shape;
mod subgraph;

pub use chains::{Addition, Chains};
pub use edit::Edit;
pub use error::{Error, ErrorKind, Result};
pub use export::Format;
// For the inspector, which needs exactly this version.
#[doc(hidden)]
pub use export::{Cable, Card, Drawing, Socket};
pub use file::{
    Catalog, Description, FORMAT, Key, KeyKind, Loading, NESTING_LIMIT, NODE_LIMIT, NodeKeys, Recipe,
    Registry,
};
pub use graph::{Edge, Graph};
pub use node::{Node, NodeId, Port};
pub use node_type::NodeType;
pub use patchlight_files as files;
pub use plan::{Diff, Fade, Group, Place, Plan, Read, Step, Sweeps, Transition, Value};
pub use port::{Class, Input, Output, PortType};
pub use request::Request;
pub use shape::NodeRef;
pub use subgraph::Subgraph;
