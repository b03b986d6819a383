//! Nodes that shape a spectrum.

mod equalizer;
mod ladder;
mod onepole;
mod svf;

pub use self::equalizer::{Highshelf, Lowshelf, Peak};
pub use self::ladder::Ladder;
pub use self::onepole::{Dcblock, Onepole};
pub use self::svf::{Bandpass, Highpass, Lowpass, Notch};
use crate::Library;

pub(super) fn register_filters(library: &mut Library) {
    library.add_plain(Lowpass, "a two-pole low-pass filter");
    library.add_plain(Highpass, "a two-pole high-pass filter");
    library.add_plain(Bandpass, "a two-pole band-pass filter, with a gain of 1 at its centre");
    library.add_plain(Notch, "removes a band");
    library.add_plain(Peak, "multiplies a band by `gain`");
    library.add_plain(Lowshelf, "multiplies the lows by `gain`");
    library.add_plain(Highshelf, "multiplies the highs by `gain`");
    library.add_plain(Ladder, "a four-pole low-pass filter that saturates, and sings above a resonance of 1");
    library.add_plain(Onepole, "a one-pole low-pass filter, which never overshoots");
    library.add_plain(Dcblock, "removes a constant offset");
}
