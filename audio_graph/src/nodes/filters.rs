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

pub(super) fn register_filters(types: &mut NodeTypes) {
    types.add_plain(Lowpass, "a two-pole low-pass filter");
    types.add_plain(Highpass, "a two-pole high-pass filter");
    types.add_plain(Bandpass, "a two-pole band-pass filter, with a gain of 1 at its centre");
    types.add_plain(Notch, "removes a band");
    types.add_plain(Peak, "multiplies a band by `gain`");
    types.add_plain(Lowshelf, "multiplies the lows by `gain`");
    types.add_plain(Highshelf, "multiplies the highs by `gain`");
    types.add_plain(Ladder, "a four-pole low-pass filter that saturates, and sings above a resonance of 1");
    types.add_plain(Onepole, "a one-pole low-pass filter, which never overshoots");
    types.add_plain(Dcblock, "removes a constant offset");
}
