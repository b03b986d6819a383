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
use crate::Library;

pub(super) fn register_sources(library: &mut Library) {
    library.add_plain(Sine, "a sine wave, from phase 0");
    library.add_plain(Saw, "a rising saw between -1 and 1, band-limited");
    library.add_plain(Square, "a square or pulse between -1 and 1, band-limited");
    library.add_plain(Triangle, "a triangle between -1 and 1, band-limited");
    library.add_plain(SyncSaw, "a saw that starts again `sync` times a second, band-limited");
    library.add_plain(SyncSquare, "a square or pulse that starts again `sync` times a second, band-limited");
    wavetable::register(library);
    noise::register(library);
    library.add_plain(Impulse, "1 at the first sample, then 0");
}
