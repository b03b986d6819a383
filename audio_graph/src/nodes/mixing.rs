//! Nodes that combine and place signals.

mod pan;

pub use self::pan::Pan;
use crate::Library;
pub use crate::arithmetic::{Divide, Gain, Mix};

pub(super) fn register_mixing(library: &mut Library) {
    library.add_plain(Gain, "the input times the gain");
    library.add_plain(Mix, "the sum of its inputs");
    library.add_plain(Divide, "the input over `by`, and 0 where that is 0");
    library.add_plain(Pan, "places a sound in stereo at equal power, from -1 (left) to 1 (right)");
}
