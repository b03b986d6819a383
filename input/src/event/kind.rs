use std::sync::Arc;

use glam::Vec2;

use crate::{Button, Composition, PadAxis, PadId, TouchPhase};

/// What an [`Event`](crate::Event) reports. The constructors of `Event` say more about each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A button went down. If it already was, this counts as a repeat.
    #[non_exhaustive]
    Down {
        /// The button.
        button: Button,
        /// The pad that it is on, if any.
        pad: Option<PadId>,
        /// What the key types without Shift, if the host said.
        label: Option<char>,
    },
    /// A button went up.
    #[non_exhaustive]
    Up {
        /// The button.
        button: Button,
        /// The pad that it is on, if any.
        pad: Option<PadId>,
    },
    /// The system repeats a key.
    Repeat(Button),
    /// What the keys type.
    Layout(Arc<[(Button, char)]>),
    /// A stick or a trigger moved.
    #[non_exhaustive]
    PadAxis {
        /// The pad.
        pad: PadId,
        /// Its axis.
        axis: PadAxis,
        /// Where that stands now.
        value: f32,
    },
    /// A pad was plugged in.
    #[non_exhaustive]
    PadConnected {
        /// The pad.
        pad: PadId,
        /// What its maker calls it.
        name: Arc<str>,
    },
    /// A pad was unplugged.
    PadDisconnected(PadId),
    /// The pointer is now here.
    Pointer(Vec2),
    /// The pointer left the window.
    PointerLeft,
    /// The mouse moved this far.
    Motion(Vec2),
    /// The wheel turned this many notches.
    Wheel(Vec2),
    /// A finger did something.
    #[non_exhaustive]
    Touch {
        /// The finger.
        id: u64,
        /// What it did.
        phase: TouchPhase,
        /// Where it is.
        position: Vec2,
    },
    /// Text was typed.
    Text(Arc<str>),
    /// An input method's unfinished text changed.
    Compose(Composition),
    /// The window lost focus, so it will not hear of buttons that go up.
    Blur,
    /// A note of the host's own.
    Mark(Arc<str>),
}
