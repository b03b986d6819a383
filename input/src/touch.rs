use glam::Vec2;

/// A finger on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub(crate) id: u64,
    pub(crate) position: Vec2,
}

impl Touch {
    /// The host's number for the finger, which lasts until it lifts.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Where it is, in the same units as the pointer.
    pub fn position(&self) -> Vec2 {
        self.position
    }
}

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TouchPhase {
    /// It came down.
    Start,
    /// It moved.
    Move,
    /// It lifted.
    End,
    /// The system took it over, as for a gesture. This is no tap.
    Cancel,
}

impl TouchPhase {
    pub(crate) const NAMES: [(&str, Self); 4] =
        [("start", Self::Start), ("move", Self::Move), ("end", Self::End), ("cancel", Self::Cancel)];
}
