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

pub(super) fn register_sources(types: &mut NodeTypes) {
    types.add_plain(Sine, "a sine wave, from phase 0");
    types.add_plain(Saw, "a rising saw between -1 and 1, band-limited");
    types.add_plain(Square, "a square or pulse between -1 and 1, band-limited");
    types.add_plain(Triangle, "a triangle between -1 and 1, band-limited");
    types.add_plain(SyncSaw, "a saw that starts again `sync` times a second, band-limited");
    types.add_plain(SyncSquare, "a square or pulse that starts again `sync` times a second, band-limited");
    wavetable::register(types);
    noise::register(types);
    types.add_plain(Impulse, "1 at the first sample, then 0");
}
