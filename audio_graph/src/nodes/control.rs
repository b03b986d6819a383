//! Nodes that move other nodes.

mod adsr;
mod clock;
mod glide;
mod grid;
mod hold;
mod lfo;
mod quantize;
mod range;
mod sequencer;
mod steps;

pub use self::adsr::Adsr;
pub use self::clock::Clock;
pub use self::glide::Glide;
pub use self::hold::{Hold, Random};
pub use self::lfo::{BeatLfo, Lfo, LfoShape};
pub use self::quantize::{Quantize, Scale};
pub use self::range::{ExpRange, Range};
pub use self::sequencer::Sequencer;
pub use self::steps::Steps;
use crate::{IntoNode, NodeTypes, Patch, Result, Signal};

pub(super) fn register_control(types: &mut NodeTypes) {
    types.add_plain(Adsr, "an envelope that peaks at 1, and takes exactly its stated times");
    lfo::register(types);
    types.add_plain(Glide, "follows its input smoothly, and starts at it");
    hold::register(types);
    types.add_plain(Range, "maps its input onto `low` to `high`, in a straight line");
    types.add_plain(ExpRange, "maps its input onto `low` to `high` by equal ratios, as suits a frequency");
    quantize::register(types);
    clock::register(types);
    sequencer::register(types);
}

/// Adds a node, or leaves its error for when the patch is started.
fn add_checked<Kind>(patch: &Patch, node: Result<impl IntoNode<Kind>>) -> Signal<'_> {
    patch.signal_from(|draft| Ok((draft.add_dsp(node?)?, 0)))
}
