//! A second copy of an engine, in another copy of the same program, with which it shares no memory.
//!
//! A page and its workers are such copies, unless the page's host sends special headers. The [`Follower`] runs in a
//! worker and makes the sound that is heard, so a stall of the page leaves no gap. The [`Leader`] stays on the page. It
//! sends each command and edit over as bytes, and gives it to its own engine at the very frame at which the follower has
//! taken it. So the two make the same samples, and all that the game reads (taps, beats, faults, the places of sounds)
//! needs no way back.
//!
//! A closure or a node of the game's own cannot be sent. The leader's engine then takes over, with no seam.

mod follower;
mod leader;
mod packing;
mod parts;
#[cfg(test)]
mod tests;

pub use self::packing::{Packer, Unpacker};
pub(crate) use self::packing::{Portable, by_serde, portable};
#[cfg_attr(not(any(test, target_family = "wasm")), expect(unused_imports))]
pub(crate) use self::{follower::Follower, leader::Leader};

/// Both engines run this many frames at a time, so that commands reach nested engines at the same frames.
pub(crate) const QUANTUM: usize = 128;

/// What a batch is a list of. Engines are known by numbers, and the outermost is 0.
#[derive(serde::Serialize, serde::Deserialize)]
enum Heading {
    /// The outermost engine follows.
    Start,
    /// One for this engine follows.
    Command(u64),
    Change(u64),
    /// This nested engine has ended.
    End(u64),
    /// The shared things at these addresses have been freed.
    Forget(Vec<usize>),
}
