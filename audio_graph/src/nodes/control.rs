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
use crate::node_types::InletHelp;
use crate::{IntoNode, NodeTypes, Patch, Result, Signal};

const ADSR: &[InletHelp] = &[
    ("gate", 0.0..=1.0, "holds the note while it is above zero"),
    ("attack", 0.0..=2.0, "how long it rises to 1"),
    ("decay", 0.0..=2.0, "how long it then falls"),
    ("sustain", 0.0..=1.0, "the level that it keeps while the gate is high"),
    ("release", 0.0..=4.0, "how long it falls after that"),
];

/// The inlets of `range` and `exp_range`.
fn ends(usual: std::ops::RangeInclusive<f32>) -> [InletHelp; 4] {
    [
        ("low", usual.clone(), "the output at `input_low`"),
        ("high", usual, "the output at `input_high`"),
        ("input_low", -1.0..=1.0, "one end of the input's range"),
        ("input_high", -1.0..=1.0, "its other end"),
    ]
}

pub(super) fn register_control(types: &mut NodeTypes) {
    types.add_plain(Adsr, "an envelope that peaks at 1, and takes exactly its stated times", ADSR);
    lfo::register(types);
    types.add_plain(
        Glide,
        "follows its input smoothly, and starts at it",
        &[("time", 0.0..=2.0, "in which it covers 99.9% of a jump")],
    );
    hold::register(types);
    types.add_plain(Range, "maps its input onto `low` to `high`, in a straight line", &ends(-1.0..=1.0));
    types.add_plain(
        ExpRange,
        "maps its input onto `low` to `high` by equal ratios, as suits a frequency",
        &ends(20.0..=20_000.0),
    );
    quantize::register(types);
    clock::register(types);
    sequencer::register(types);
}

/// Adds a node, or leaves its error for when the patch is started.
fn add_checked<Kind>(patch: &Patch, node: Result<impl IntoNode<Kind>>) -> Signal<'_> {
    patch.signal_from(|draft| Ok((draft.add_dsp(node?)?, 0)))
}
