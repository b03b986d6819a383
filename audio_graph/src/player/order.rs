//! What the game can tell a sound that it has played.

use crate::handles::Key;
use crate::sound::{Deck, Reel};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Whom {
    One(u64),
    Bus(Key),
    All,
}

/// `frames` is how long the change takes. A stop takes at least long enough not to click.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    Gain { value: f32, frames: u64 },
    Speed { value: f32, frames: u64 },
    Pan { value: f32, frames: u64 },
    MoveTo { position: [f32; 3], frames: u64 },
    Set { param: Key, value: f32, frames: u64 },
    Pause { by: Pause, paused: bool },
    Stop { frames: u64 },
    Loop(bool),
}

/// A sound runs while nothing pauses it, so resuming a bus does not wake what was paused on its own.
#[derive(Clone, Copy, Debug, PartialEq)]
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
}
