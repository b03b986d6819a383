//! Nodes that move other nodes.

mod adsr;

pub use self::adsr::Adsr;
use crate::Library;

pub(super) fn register_control(library: &mut Library) {
    library.add_plain(Adsr, "an envelope that peaks at 1, and takes exactly its stated times");
}
