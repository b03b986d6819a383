//! Nodes that delay, spread, bend and level a sound.

mod chorus;
mod compressor;
mod convolve;
mod damper;
mod delay;
mod distort;
mod echo;
mod fir;
mod level;
mod limiter;
mod line;
mod memo;
mod pluck;
mod reverb;

pub use self::chorus::Chorus;
pub use self::compressor::Compressor;
pub use self::convolve::Convolve;
pub use self::delay::Delay;
pub use self::distort::{Distort, Distortion};
pub use self::echo::Echo;
pub use self::limiter::Limiter;
pub use self::pluck::Pluck;
pub use self::reverb::Reverb;
use crate::NodeTypes;

pub(super) fn register_effects(types: &mut NodeTypes) {
    delay::register(types);
    echo::register(types);
    types.add_plain(Pluck::default(), "a plucked string");
    types.add_plain(Chorus::default(), "thickens a sound with three wavering copies; at least stereo");
    reverb::register(types);
    convolve::register(types);
    distort::register(types);
    compressor::register(types);
    limiter::register(types);
}
