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
use crate::node_types::InletHelp;

const CROSSFADE: &[InletHelp] = &[
    ("other", -1.0..=1.0, "the second signal"),
    ("mix", 0.0..=1.0, "from only `input` at 0 to only `other` at 1"),
];
const POSITION: &[InletHelp] = &[
    ("x", -1000.0..=1000.0, "the sound's place, to the right"),
    ("y", -1000.0..=1000.0, "the sound's place, downwards"),
    ("z", -1000.0..=1000.0, "the sound's place, out of the plane"),
    ("listener_x", -1000.0..=1000.0, "the listener's place, to the right"),
    ("listener_y", -1000.0..=1000.0, "the listener's place, downwards"),
    ("listener_z", -1000.0..=1000.0, "the listener's place, out of the plane"),
    ("heading", -3.2..=3.2, "where the listener faces, clockwise from up"),
    ("near", 1.0..=1000.0, "the distance up to which the gain is 1"),
    ("far", 1.0..=10_000.0, "the distance over whose last quarter it fades out"),
    ("rolloff", 0.0..=4.0, "beyond `near`, the gain is `near` over the distance, to this power"),
];

pub(super) fn register_mixing(types: &mut NodeTypes) {
    types.add_plain(Gain, "the input times the gain", &[("gain", 0.0..=2.0, "a linear factor")]);
    types.add_plain(Mix, "the sum of its inputs", &[]);
    types.add_plain(
        Divide,
        "the input over `by`, and 0 where that is 0",
        &[("by", 0.0..=10.0, "the divisor")],
    );
    types.add_plain(
        Pan,
        "places a sound in stereo at equal power",
        &[("pan", -1.0..=1.0, "from -1 (left) to 1 (right)")],
    );
    types.add_plain(Crossfade, "goes from one signal to another at equal power", CROSSFADE);
    types.add_plain(Position, "a sound at a place, as a listener hears it in stereo; y is down", POSITION);
    channels::register(types);
}
