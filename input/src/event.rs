use std::time::Duration;

use crate::Button;

/// Something that the player did, and when. Times count from any fixed moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    time: Duration,
    kind: EventKind,
}

/// What an [`Event`] reports.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A button went down, or repeats.
    Down(Button),
    /// A button went up.
    Up(Button),
    /// The window lost focus, so it will not hear of buttons that go up.
    Blur,
}

impl Event {
    /// A button went down. An either-side modifier such as [`Button::CTRL`] stands for its left key.
    pub fn down(time: Duration, button: Button) -> Self {
        Self { time, kind: EventKind::Down(button.real()) }
    }

    /// A button went up. An either-side modifier such as [`Button::CTRL`] stands for its left key.
    pub fn up(time: Duration, button: Button) -> Self {
        Self { time, kind: EventKind::Up(button.real()) }
    }

    /// The window lost focus.
    pub fn blur(time: Duration) -> Self {
        Self { time, kind: EventKind::Blur }
    }

    /// When it happened.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// What happened.
    pub fn kind(&self) -> &EventKind {
        &self.kind
    }
}
