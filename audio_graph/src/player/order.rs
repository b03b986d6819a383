//! What the game can tell a sound that it has played.

use crate::handles::Key;
use crate::sound::{Deck, Reel};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Whom {
    One(u64),
    Bus(Key),
    All,
}

/// `frames` is how long the change takes. With none it glides, and a stop takes at least long enough not to click.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Order {
    Turn { knob: Knob, value: f32, frames: Option<u64> },
    Route(Option<Key>),
    Pan(f32),
    MoveTo([f32; 3]),
    Pause { by: Pause, paused: bool },
    Stop { frames: u64 },
    Loop(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Knob {
    Gain,
    Speed,
    Param(Key),
}

/// A sound runs while nothing pauses it, so resuming a bus does not wake what was paused on its own.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Pause {
    Own,
    Bus,
    All,
}

/// An order that needs memory. It goes back to the game to be freed.
pub(crate) struct Parcel {
    pub id: u64,
    pub content: Content,
}

pub(crate) enum Content {
    /// A deck that stands at the new place.
    Seek(Deck),
    Queue(Option<Box<Reel>>),
    ClearQueue(Option<Box<Reel>>),
}
