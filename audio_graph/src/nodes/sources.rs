//! Nodes that make sound.

mod blep;
mod impulse;
mod noise;
mod saw;
mod sine;
mod square;
pub(super) mod stream;
mod sync;
mod triangle;
mod wavetable;

pub use self::impulse::Impulse;
pub use self::noise::{Noise, Pink};
pub use self::saw::Saw;
pub use self::sine::Sine;
pub use self::square::Square;
pub use self::sync::{SyncSaw, SyncSquare};
pub use self::triangle::Triangle;
pub use self::wavetable::Wavetable;
use crate::NodeTypes;
use crate::node_types::InletHelp;

const OSCILLATOR: &[InletHelp] = &[
    ("freq", 20.0..=2000.0, "cycles a second"),
    ("phase", 0.0..=1.0, "is added to its place in the cycle"),
    ("width", 0.0..=1.0, "the share of a cycle for which it is high"),
    ("sync", 0.0..=1000.0, "how often it starts again, which is the pitch; 0 lets it run free"),
];

pub(super) fn register_sources(types: &mut NodeTypes) {
    types.add_plain(Sine, "a sine wave, from phase 0", OSCILLATOR);
    types.add_plain(Saw, "a rising saw between -1 and 1, band-limited", OSCILLATOR);
    types.add_plain(Square, "a square or pulse between -1 and 1, band-limited", OSCILLATOR);
    types.add_plain(Triangle, "a triangle between -1 and 1, band-limited", OSCILLATOR);
    types.add_plain(SyncSaw, "a saw that starts again `sync` times a second, band-limited", OSCILLATOR);
    types.add_plain(
        SyncSquare,
        "a square or pulse that starts again `sync` times a second, band-limited",
        OSCILLATOR,
    );
    wavetable::register(types);
    noise::register(types);
    types.add_plain(Impulse, "1 at the first sample, then 0", &[]);
}
