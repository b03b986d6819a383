//! Nodes that combine and place signals.

mod channels;
mod crossfade;
mod pan;
mod position;

pub use self::channels::{Channel, Join, Remix};
pub use self::crossfade::Crossfade;
pub use self::pan::Pan;
pub use self::position::Position;
use crate::Library;
pub use crate::arithmetic::{Divide, Gain, Mix};

pub(super) fn register_mixing(library: &mut Library) {
    library.add_plain(Gain, "the input times the gain");
    library.add_plain(Mix, "the sum of its inputs");
    library.add_plain(Divide, "the input over `by`, and 0 where that is 0");
    library.add_plain(Pan, "places a sound in stereo at equal power, from -1 (left) to 1 (right)");
    library.add_plain(Crossfade, "`input` at a `mix` of 0 and `other` at 1, at equal power");
    library.add_plain(Position, "a sound at a place, as a listener hears it in stereo; y is down");
    channels::register(library);
}
