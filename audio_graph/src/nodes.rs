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
use crate::Library;

pub(crate) fn register(library: &mut Library) {
    sources::register_sources(library);
    sample::register_sample(library);
    filters::register_filters(library);
    control::register_control(library);
    effects::register_effects(library);
    mixing::register_mixing(library);
}
