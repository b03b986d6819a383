//! Nodes that shape a spectrum.

mod svf;

pub use self::svf::Lowpass;
use crate::Library;

pub(super) fn register_filters(library: &mut Library) {
    library.add_plain(Lowpass, "a two-pole low-pass filter");
}
