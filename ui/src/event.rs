use patchlight_input::{Capture, DeviceKind, TextEvent};
use patchlight_render::glam::Vec2;

/// What the player has done to one element since the last frame. Points are in the UI's logical pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WidgetEvent {
    /// The pointer went down and up on it, or it was confirmed while it had the focus.
    #[non_exhaustive]
    Click {
        /// With what.
        device: DeviceKind,
    },
    /// The right mouse button went down on it. Give keys and pads another way to the same.
    #[non_exhaustive]
    SecondaryClick {
        /// Where.
        at: Vec2,
    },
    /// The pointer went down on it.
    #[non_exhaustive]
    Press {
        /// Where.
        at: Vec2,
        /// 2 for the second of a double click, and so on.
        count: u32,
        /// Whether Shift was down.
        shift: bool,
    },
    /// The pointer moved after a press, on a [draggable](crate::Element::draggable) element or beyond it.
    #[non_exhaustive]
    Drag {
        /// Where it is now.
        at: Vec2,
        /// How far it has moved.
        by: Vec2,
    },
    /// The press has ended, anywhere.
    #[non_exhaustive]
    Release,
    /// A direction that it [takes](crate::Element::takes_directions) was pressed, or repeats. It is a unit vector.
    Nudge(Vec2),
    /// Typing, for an element that [takes text](crate::Element::takes_text). Enter comes as a key, and not as a click.
    Text(TextEvent),
    /// Escape or the pad's east button, for a [trap](crate::Element::trap) or an element that
    /// [takes that](crate::Element::takes_back); or a press outside a trap.
    #[non_exhaustive]
    Dismiss,
    /// The end of a [wait for a key](crate::Element::capture).
    Captured(Capture),
}
