//! Reading the devices with no bindings. What a context above has consumed does not show.

use glam::Vec2;

use crate::axis::{self, Readings};
use crate::{Axis, Button, Controls, EdgeKind};

impl Controls {
    /// Whether a button is down, bound or not, unless it was consumed above or is being typed.
    pub fn is_down(&self, button: Button) -> bool {
        let modifier = button.is_modifier();
        let mut held = self.matcher.down.0.iter().filter(|held| held.press.is(button));
        held.any(|held| held.shows() || modifier && !held.veil.claimed)
    }

    /// Whether a button went down in this tick or frame.
    pub fn went_down(&self, button: Button) -> bool {
        self.went(button, EdgeKind::Pressed)
    }

    /// Whether a button that went down here came up in this tick or frame.
    pub fn went_up(&self, button: Button) -> bool {
        self.went(button, EdgeKind::Released)
    }

    /// The arrows, WASD, the d-pad and the left stick as one vector, with y down and a length of at most 1.
    pub fn movement(&self) -> Vec2 {
        axis::sum(&Axis::MOVEMENT, &self.readings())
    }

    /// How far the mouse went in this tick or frame.
    pub fn motion(&self) -> Vec2 {
        self.motion[self.span]
    }

    /// How many notches the wheel turned in this tick or frame. Positive y scrolls down.
    pub fn wheel(&self) -> Vec2 {
        self.wheel[self.span]
    }

    fn went(&self, button: Button, way: EdgeKind) -> bool {
        self.buttons.of(self.span).iter().any(|(press, kind)| *kind == way && press.is(button))
    }

    pub(super) fn readings(&self) -> Readings<'_> {
        Readings {
            down: &self.matcher.down,
            levels: &self.levels,
            motion: self.motion(),
            wheel: self.wheel(),
        }
    }
}
