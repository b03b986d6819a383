//! The built-in nodes. Most are made through a method of [`Patch`](crate::Patch) or [`Signal`](crate::Signal).
//!
//! They use only the public [`LaneNode`](crate::LaneNode) and [`SliceNode`](crate::SliceNode), as yours would.

mod closure;
mod control;
mod effects;
mod filters;
mod mixing;
mod sample;
mod sources;

pub use self::closure::*;
pub use self::control::*;
pub use self::effects::*;
pub use self::filters::*;
pub use self::mixing::*;
pub use self::sample::Sample;
pub use self::sources::*;
use crate::NodeTypes;

pub(crate) fn register(types: &mut NodeTypes) {
    sources::register_sources(types);
    sample::register_sample(types);
    filters::register_filters(types);
    control::register_control(types);
    effects::register_effects(types);
    mixing::register_mixing(types);
}
