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
use crate::node_types::InletHelp;

const MIX: InletHelp = ("mix", 0.0..=1.0, "from only the input at 0 to only the effect at 1");
const PLUCK: &[InletHelp] = &[
    ("freq", 20.0..=2000.0, "its pitch, from 16 Hz to a quarter of the rate"),
    ("decay", 0.0..=10.0, "in which it falls by 60 dB"),
    ("brightness", 0.0..=1.0, "from dull at 0 to bright at 1"),
    ("gate", 0.0..=1.0, "plucks it when it rises"),
];
const CHORUS: &[InletHelp] = &[
    ("freq", 0.0..=5.0, "how fast the copies waver, up to 20"),
    ("depth", 0.0..=1.0, "how far: by 4 ms at 1"),
    MIX,
];

pub(super) fn register_effects(types: &mut NodeTypes) {
    delay::register(types);
    echo::register(types);
    types.add_plain(Pluck::default(), "a plucked string", PLUCK);
    types.add_plain(
        Chorus::default(),
        "thickens a sound with three wavering copies; at least stereo",
        CHORUS,
    );
    reverb::register(types);
    convolve::register(types);
    distort::register(types);
    compressor::register(types);
    limiter::register(types);
}
