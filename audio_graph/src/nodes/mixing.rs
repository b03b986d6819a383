//! Nodes that combine and place signals.

mod channels;
mod crossfade;
mod pan;
mod position;

pub use self::channels::{Channel, Join, Remix};
pub use self::crossfade::Crossfade;
pub use self::pan::Pan;
pub use self::position::Position;
use crate::NodeTypes;
pub use crate::arithmetic::{Divide, Gain, Mix};

pub(super) fn register_mixing(types: &mut NodeTypes) {
    types.add_plain(Gain, "the input times the gain");
    types.add_plain(Mix, "the sum of its inputs");
    types.add_plain(Divide, "the input over `by`, and 0 where that is 0");
    types.add_plain(Pan, "places a sound in stereo at equal power, from -1 (left) to 1 (right)");
    types.add_plain(Crossfade, "`input` at a `mix` of 0 and `other` at 1, at equal power");
    types.add_plain(Position, "a sound at a place, as a listener hears it in stereo; y is down");
    channels::register(types);
}
