//! Nodes that make sound.

mod blep;
mod impulse;
mod saw;
mod sine;

pub use self::impulse::Impulse;
pub use self::saw::Saw;
pub use self::sine::Sine;
use crate::Library;

pub(super) fn register_sources(library: &mut Library) {
    library.add_plain(Sine, "a sine wave, from phase 0");
    library.add_plain(Saw, "a rising saw between -1 and 1, band-limited");
    library.add_plain(Impulse, "1 at the first sample, then 0");
}
