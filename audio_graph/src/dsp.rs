//! The two ways to write a node, and what a node declares about itself.

mod block;
mod kernel;
mod lane_loop;
mod lane_node;
mod memory;
mod slice_node;
mod spec;

pub use self::block::{Inputs, Outputs};
pub(crate) use self::block::{Moment, Span};
pub(crate) use self::kernel::{Call, Compiled, Kernel, precompiled};
pub use self::lane_node::{LaneContext, LaneNode};
pub(crate) use self::memory::{Memory, Operand, Width};
pub(crate) use self::slice_node::{Object, Prototype};
pub use self::slice_node::{Setup, SliceNode};
pub(crate) use self::spec::{Channels, EnvelopeWords, Rest, Role, StreamedSound, fingerprint};
pub use self::spec::{Inlet, Spec};

/// The most channels that a signal can have.
pub const CHANNEL_LIMIT: usize = 8;
pub(crate) use self::slice_node::built_in;
