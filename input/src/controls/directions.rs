//! Eight exclusive buttons that follow an axis.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec2;

use crate::axis::{self, Readings};
use crate::button::Family;
use crate::matcher::Voice;
use crate::pad::{PRESS_LEVEL, RELEASE_LEVEL};
use crate::press::Press;
use crate::{Action, Axis, Button, Controls};

const WAYS: [(Button, Vec2); 8] = [
    (Button::DIR_RIGHT, Vec2::X),
    (Button::DIR_DOWN_RIGHT, Vec2::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2)),
    (Button::DIR_DOWN, Vec2::Y),
    (Button::DIR_DOWN_LEFT, Vec2::new(-FRAC_1_SQRT_2, FRAC_1_SQRT_2)),
    (Button::DIR_LEFT, Vec2::NEG_X),
    (Button::DIR_UP_LEFT, Vec2::new(-FRAC_1_SQRT_2, -FRAC_1_SQRT_2)),
    (Button::DIR_UP, Vec2::NEG_Y),
    (Button::DIR_UP_RIGHT, Vec2::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2)),
];

/// The cosine of 27.5°. A direction lasts 5° beyond its own eighth of the circle.
const KEEPS: f32 = 0.887_010_8;

#[derive(Clone, Debug, Default)]
pub(super) struct Directions {
    /// The action whose axes they follow, in place of the ready-made movement.
    pub(super) source: Option<usize>,
    mirrored: bool,
    pub(super) current: Option<Button>,
}

impl Controls {
    /// Makes [`Button::DIR_UP`] and the other seven follow the axes of `action`, and not [`Controls::movement`].
    ///
    /// ```
    /// # use patchlight_input::Input;
    /// # let mut input = Input::new();
    /// input.bind_axis("walk", "I J K L")?;
    /// input.directions_from("walk");
    /// input.bind("fireball", "DirDown DirDownRight DirRight Z")?;
    /// # Ok::<(), patchlight_input::Error>(())
    /// ```
    pub fn directions_from(&mut self, action: impl Action) {
        self.directions.source = self.id_or_report(action).or(self.directions.source);
        self.review_uses();
    }

    /// Swaps left and right in the directions, for a fighter who faces left. Turning round presses nothing.
    pub fn set_directions_mirrored(&mut self, mirrored: bool) {
        self.directions.mirrored = mirrored;
    }

    pub(crate) fn directions_source(&self) -> Option<&str> {
        self.directions.source.map(|id| &*self.actions.records[id].name)
    }

    fn steering(&self) -> &[Axis] {
        self.directions.source.map_or(&Axis::MOVEMENT, |id| &self.actions.records[id].axes.live)
    }

    fn steers(&self, press: &Press) -> bool {
        self.steering().iter().any(|axis| press.is_any(axis.buttons()))
    }

    /// The direction that should be down now.
    pub(super) fn direction(&self) -> Option<Button> {
        let at_rest = !self.matcher.down.0.iter().any(|held| self.steers(&held.press));
        if at_rest && self.levels == [Vec2::ZERO; 4] {
            return None;
        }
        let readings = Readings { motion: Vec2::ZERO, wheel: Vec2::ZERO, ..self.readings() };
        let axes = self.steering();
        // The thresholds are shares of the full travel, whatever speed the axes are scaled to.
        let full = axes.iter().filter(|axis| axis.is_held()).map(|axis| axis.scale.abs().max_element());
        let mut tilt = axis::sum(axes, &readings) / full.fold(f32::MIN_POSITIVE, f32::max);
        tilt.x *= if self.directions.mirrored { -1.0 } else { 1.0 };

        let current = WAYS.iter().find(|way| Some(way.0) == self.directions.current);
        let length = tilt.length();
        if length < if current.is_some() { RELEASE_LEVEL } else { PRESS_LEVEL } {
            return None;
        }
        let kept = current.filter(|way| way.1.dot(tilt) >= KEEPS * length);
        kept.or_else(|| WAYS.iter().max_by(|a, b| a.1.dot(tilt).total_cmp(&b.1.dot(tilt)))).map(|way| way.0)
    }

    pub(super) fn voice_of(&self, press: &Press) -> Voice {
        match press.button().family() {
            Family::Lean => Voice::Lean,
            Family::Wheel => Voice::Wheel,
            Family::Direction => Voice::Direction,
            _ if self.steers(press) => Voice::Steering,
            _ => Voice::Plain,
        }
    }
}
