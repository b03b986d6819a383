//! Nodes that shape a spectrum.

mod equalizer;
mod ladder;
mod onepole;
mod svf;

pub use self::equalizer::{Highshelf, Lowshelf, Peak};
pub use self::ladder::Ladder;
pub use self::onepole::{Dcblock, Onepole};
pub use self::svf::{Bandpass, Highpass, Lowpass, Notch};
use crate::NodeTypes;
use crate::node_types::InletHelp;

const CUTOFF: InletHelp = ("cutoff", 20.0..=12_000.0, "where it starts to act");
const SLOPE: &[InletHelp] = &[CUTOFF, ("q", 0.1..=10.0, "the gain at the cutoff")];
const GAIN: InletHelp = ("gain", 0.0..=4.0, "is held within ±60 dB");
const BAND: &[InletHelp] = &[
    ("cutoff", 20.0..=12_000.0, "the band's centre"),
    ("q", 0.1..=10.0, "the band is `cutoff / q` wide"),
    GAIN,
];
const SHELF: &[InletHelp] = &[
    ("cutoff", 20.0..=12_000.0, "the middle of the slope"),
    ("q", 0.1..=2.0, "how steep the slope is"),
    GAIN,
];
const LADDER: &[InletHelp] = &[
    CUTOFF,
    ("resonance", 0.0..=1.25, "up to 1.25; divides the lows by 1 + 4 × this"),
    ("drive", 0.0..=10.0, "how hard it saturates, up to 100"),
];

pub(super) fn register_filters(types: &mut NodeTypes) {
    types.add_plain(Lowpass, "a two-pole low-pass filter", SLOPE);
    types.add_plain(Highpass, "a two-pole high-pass filter", SLOPE);
    types.add_plain(Bandpass, "a two-pole band-pass filter, with a gain of 1 at its centre", BAND);
    types.add_plain(Notch, "removes a band", BAND);
    types.add_plain(Peak, "multiplies a band by `gain`", BAND);
    types.add_plain(Lowshelf, "multiplies the lows by `gain`", SHELF);
    types.add_plain(Highshelf, "multiplies the highs by `gain`", SHELF);
    types.add_plain(
        Ladder,
        "a four-pole low-pass filter that saturates, and sings above a resonance of 1",
        LADDER,
    );
    types.add_plain(Onepole, "a one-pole low-pass filter, which never overshoots", &[CUTOFF]);
    types.add_plain(Dcblock, "removes a constant offset", &[("cutoff", 1.0..=100.0, CUTOFF.2)]);
}
