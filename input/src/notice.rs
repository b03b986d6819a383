use crate::{PadId, Player};

/// A change in who and what is there to play. Every context is told, covered or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A pad was plugged in.
    PadConnected(PadId),
    /// A pad was unplugged.
    PadDisconnected(PadId),
    /// A player got a first pad, or pressed a button to join.
    PlayerJoined(Player),
    /// A player's pad was unplugged. The place is kept for it.
    PlayerLostPad(Player),
    /// A player who had lost a pad has one again.
    PlayerRegainedPad(Player),
    /// The window lost focus.
    FocusLost,
}
