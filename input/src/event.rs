mod kind;

use std::ops::Range;
use std::time::Duration;

use glam::Vec2;
pub use kind::EventKind;

use crate::layout::Layout;
use crate::{Button, Composition, PadAxis, PadId, TouchPhase};

/// Something that the player did, and when. Times count from any fixed moment.
///
/// It prints as its line in a [`Trace`](crate::Trace), and that line parses to an equal event. Numbers that are
/// out of range are clamped, and NaN is 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    time: Duration,
    kind: EventKind,
}

/// Far beyond any screen, and small enough that sums of such distances stay finite.
const FARTHEST: f32 = 1e9;

pub(crate) fn bounded(value: f32, least: f32, most: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(least, most) }
}

pub(crate) fn finite(vector: Vec2) -> Vec2 {
    vector.map(|value| bounded(value, -FARTHEST, FARTHEST))
}

impl Event {
    /// A button went down. [`Button::CTRL`] and its like stand for the left key, and a pad's button is on pad 0.
    pub fn down(time: Duration, button: Button) -> Self {
        Self::pad_down(time, PadId(0), button)
    }

    /// A button went up.
    pub fn up(time: Duration, button: Button) -> Self {
        Self::pad_up(time, PadId(0), button)
    }

    /// Adds the character that a key which went down types without Shift. Other events stay as they are.
    #[must_use]
    pub fn labeled(mut self, character: char) -> Self {
        if let EventKind::Down { button, label, .. } = &mut self.kind {
            *label = Layout::can_label(*button, character).then_some(character);
        }
        self
    }

    /// The system repeats a key that is held. Only text listeners hear it.
    pub fn repeat(time: Duration, key: Button) -> Self {
        Self { time, kind: EventKind::Repeat(key.real()) }
    }

    /// The keyboard's layout: what each key types without Shift. Keys that are left out are as on a US keyboard.
    pub fn layout(time: Duration, labels: impl IntoIterator<Item = (Button, char)>) -> Self {
        let labels = labels.into_iter().filter(|&(key, label)| Layout::can_label(key, label));
        Self { time, kind: EventKind::Layout(labels.collect()) }
    }

    /// A pad's button went down. Triggers and leaning sticks need no such event: they follow their axes.
    pub fn pad_down(time: Duration, pad: PadId, button: Button) -> Self {
        let pad = button.is_on_pad().then_some(pad);
        Self { time, kind: EventKind::Down { button: button.real(), pad, label: None } }
    }

    /// A pad's button went up.
    pub fn pad_up(time: Duration, pad: PadId, button: Button) -> Self {
        Self { time, kind: EventKind::Up { button: button.real(), pad: button.is_on_pad().then_some(pad) } }
    }

    /// A stick or a trigger moved. Give the value with no dead zone.
    pub fn pad_axis(time: Duration, pad: PadId, axis: PadAxis, value: f32) -> Self {
        Self { time, kind: EventKind::PadAxis { pad, axis, value: bounded(value, axis.least(), 1.0) } }
    }

    /// A pad was plugged in. By its name it returns to the player who lost it.
    pub fn pad_connected(time: Duration, pad: PadId, name: impl AsRef<str>) -> Self {
        Self { time, kind: EventKind::PadConnected { pad, name: name.as_ref().into() } }
    }

    /// A pad was unplugged.
    pub fn pad_disconnected(time: Duration, pad: PadId) -> Self {
        Self { time, kind: EventKind::PadDisconnected(pad) }
    }

    /// The pointer is now at `position`.
    pub fn pointer(time: Duration, position: Vec2) -> Self {
        Self { time, kind: EventKind::Pointer(finite(position)) }
    }

    /// The pointer left the window.
    pub fn pointer_left(time: Duration) -> Self {
        Self { time, kind: EventKind::PointerLeft }
    }

    /// The mouse moved this far, whether or not the pointer did.
    pub fn motion(time: Duration, distance: Vec2) -> Self {
        Self { time, kind: EventKind::Motion(finite(distance)) }
    }

    /// The wheel turned by so many notches, or parts of one. Positive y scrolls down, and positive x right.
    pub fn wheel(time: Duration, notches: Vec2) -> Self {
        Self { time, kind: EventKind::Wheel(finite(notches)) }
    }

    /// A finger did something. One that starts alone also acts as the pointer and its left button.
    pub fn touch(time: Duration, id: u64, phase: TouchPhase, position: Vec2) -> Self {
        Self { time, kind: EventKind::Touch { id, phase, position: finite(position) } }
    }

    /// Text was typed, or an input method finished some.
    pub fn text(time: Duration, text: impl AsRef<str>) -> Self {
        Self { time, kind: EventKind::Text(text.as_ref().into()) }
    }

    /// An input method's unfinished text changed. `selection` is in bytes. Empty text ends the composition.
    pub fn compose(time: Duration, text: impl AsRef<str>, selection: Range<usize>) -> Self {
        Self { time, kind: EventKind::Compose(Composition::new(text.as_ref(), selection)) }
    }

    /// The window lost focus.
    pub fn blur(time: Duration) -> Self {
        Self { time, kind: EventKind::Blur }
    }

    /// A note of the host's own, which a trace keeps and input ignores.
    pub fn mark(time: Duration, text: impl AsRef<str>) -> Self {
        Self { time, kind: EventKind::Mark(text.as_ref().into()) }
    }

    /// The same event at another time.
    #[must_use]
    pub fn at(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// When it happened.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// What happened.
    pub fn kind(&self) -> &EventKind {
        &self.kind
    }

    /// The text, if this is a [mark](Event::mark).
    pub fn as_mark(&self) -> Option<&str> {
        match &self.kind {
            EventKind::Mark(text) => Some(text),
            _ => None,
        }
    }
}
