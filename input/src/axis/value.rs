use glam::Vec2;

use super::{Axis, Part, Source};
use crate::Button;
use crate::matcher::Down;
use crate::pad::{Analog, Levels};

/// All that axes are worked out from.
pub(crate) struct Readings<'a> {
    pub(crate) down: &'a Down,
    pub(crate) levels: &'a Levels,
    pub(crate) motion: Vec2,
    pub(crate) wheel: Vec2,
}

/// The value of an action with these axes.
///
/// Buttons and sticks together go no further than one of them can, so neither a diagonal nor a second device is
/// faster. Distances of the mouse and the wheel are added to that.
pub(crate) fn sum(axes: &[Axis], readings: &Readings<'_>) -> Vec2 {
    let (mut tilt, mut limit, mut distance) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
    for axis in axes {
        let value = axis.unscaled(readings) * axis.scale;
        if !axis.is_held() {
            distance += value;
        } else if value != Vec2::ZERO {
            tilt += value;
            limit = limit.max(axis.scale.abs());
        }
    }
    let share = (tilt / limit.max(Vec2::splat(f32::MIN_POSITIVE))).clamp(Vec2::NEG_ONE, Vec2::ONE);
    share.clamp_length_max(1.0) * limit + distance
}

impl Axis {
    fn unscaled(&self, readings: &Readings<'_>) -> Vec2 {
        let push = |button| self.push(button, readings);
        match self.source {
            Source::One(button) => Vec2::new(push(button), 0.0),
            Source::Two([negative, positive]) => Vec2::new(push(positive) - push(negative), 0.0),
            Source::Four([up, left, down, right]) => {
                Vec2::new(push(right) - push(left), push(down) - push(up))
            }
            Source::Stick(stick, part) => part.of(self.live(readings.levels[stick as usize])),
            Source::Mouse(part) => part.of(readings.motion),
            Source::Wheel(part) => part.of(readings.wheel),
        }
    }

    /// How far a button is pushed, from 0 to 1. Some pads have triggers that only click.
    fn push(&self, button: Button, readings: &Readings<'_>) -> f32 {
        match Analog::behind(button).map(|(analog, way)| (readings.levels[analog as usize], way)) {
            Some((level, way)) if level != Vec2::ZERO => self.live(level).dot(way).max(0.0),
            _ => f32::from(readings.down.shows(button)),
        }
    }

    /// A level without its dead zone.
    fn live(&self, level: Vec2) -> Vec2 {
        let length = level.length();
        if length <= self.dead_zone {
            return Vec2::ZERO;
        }
        level / length * ((length.min(1.0) - self.dead_zone) / (1.0 - self.dead_zone))
    }
}

impl Part {
    fn of(self, value: Vec2) -> Vec2 {
        match self {
            Self::X => Vec2::new(value.x, 0.0),
            Self::Y => Vec2::new(value.y, 0.0),
            Self::Both => value,
        }
    }
}
