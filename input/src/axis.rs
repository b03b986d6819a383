mod spelling;
mod value;

use glam::Vec2;
pub use spelling::IntoAxis;
pub(crate) use value::{Readings, sum};

use crate::Button;
use crate::event::{bounded, finite};
use crate::pad::Analog;

/// Where an action's number, or pair of numbers, comes from. One number is in x.
///
/// | text | is |
/// | --- | --- |
/// | `WASD`, `Arrows`, `Dpad`, or four buttons in the order up, left, down, right | two dimensions |
/// | two buttons, as `A D` | one dimension, from -1 to 1 |
/// | one button, as `PadRightTrigger` | one dimension, from 0 to 1 |
/// | `LeftStick`, `RightStick`, `Mouse` | two dimensions; with `X` or `Y` after it, one |
/// | `Wheel`, `WheelX` | one dimension |
///
/// Opposite buttons cancel, and a trigger gives how far it is pulled. The mouse and the wheel give how far they
/// went in the tick or frame.
///
/// ```
/// # use patchlight_input::{Axis, Input};
/// # let mut input = Input::new();
/// input.bind_axis("walk", "WASD")?;
/// input.bind_axis("walk", Axis::LEFT_STICK.dead_zone(0.25))?;
/// input.bind_axis("look", Axis::MOUSE.scale(0.002).invert_y())?;
/// input.bind_axis("throttle", "PadLeftTrigger PadRightTrigger")?;
/// # Ok::<(), patchlight_input::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub(crate) source: Source,
    pub(crate) dead_zone: f32,
    pub(crate) scale: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    One(Button),
    Two([Button; 2]),
    Four([Button; 4]),
    Stick(Analog, Part),
    Mouse(Part),
    Wheel(Part),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    X,
    Y,
    Both,
}

impl Axis {
    /// The keys in the places of W, A, S and D, whatever their labels.
    pub const WASD: Self = Self::four(Button::W, Button::A, Button::S, Button::D);
    /// The arrow keys.
    pub const ARROWS: Self = Self::four(Button::UP, Button::LEFT, Button::DOWN, Button::RIGHT);
    /// A pad's cross of buttons.
    pub const DPAD: Self = Self::four(Button::PAD_UP, Button::PAD_LEFT, Button::PAD_DOWN, Button::PAD_RIGHT);
    /// A pad's left stick.
    pub const LEFT_STICK: Self = Self::of(Source::Stick(Analog::LeftStick, Part::Both));
    /// A pad's right stick.
    pub const RIGHT_STICK: Self = Self::of(Source::Stick(Analog::RightStick, Part::Both));
    /// How far the mouse went.
    pub const MOUSE: Self = Self::of(Source::Mouse(Part::Both));
    /// How many notches the wheel went down, in one dimension.
    pub const WHEEL: Self = Self::of(Source::Wheel(Part::Y));

    pub(crate) const MOVEMENT: [Self; 4] = [Self::ARROWS, Self::WASD, Self::DPAD, Self::LEFT_STICK];
    pub(crate) const DEFAULT_DEAD_ZONE: f32 = 0.15;
    pub(crate) const WIDEST_DEAD_ZONE: f32 = 0.99;

    const fn of(source: Source) -> Self {
        Self { source, dead_zone: Self::DEFAULT_DEAD_ZONE, scale: Vec2::ONE }
    }

    /// One dimension, from two buttons.
    pub const fn two(negative: Button, positive: Button) -> Self {
        Self::of(Source::Two([negative, positive]))
    }

    /// Two dimensions, from four buttons in the order of W, A, S and D.
    pub const fn four(up: Button, left: Button, down: Button, right: Button) -> Self {
        Self::of(Source::Four([up, left, down, right]))
    }

    /// Sets how far a stick or a trigger goes before it counts: 0.15 by default, and at most 0.99.
    ///
    /// The zone is round, and the rest of the travel is stretched to run from 0 to 1.
    #[must_use]
    pub fn dead_zone(self, radius: f32) -> Self {
        Self { dead_zone: bounded(radius, 0.0, Self::WIDEST_DEAD_ZONE), ..self }
    }

    /// Multiplies the value. A negative factor turns it round.
    #[must_use]
    pub fn scale(self, factor: f32) -> Self {
        self.scale_each(Vec2::splat(factor))
    }

    /// Multiplies x and y apart.
    #[must_use]
    pub fn scale_each(self, factors: Vec2) -> Self {
        Self { scale: finite(self.scale * factors), ..self }
    }

    /// Turns the second dimension round.
    #[must_use]
    pub fn invert_y(self) -> Self {
        self.scale_each(Vec2::new(1.0, -1.0))
    }

    /// The buttons that it is made of, if any, in the order of its text.
    pub fn buttons(&self) -> &[Button] {
        match &self.source {
            Source::One(button) => std::slice::from_ref(button),
            Source::Two(buttons) => buttons,
            Source::Four(buttons) => buttons,
            _ => &[],
        }
    }

    pub(crate) fn buttons_mut(&mut self) -> &mut [Button] {
        match &mut self.source {
            Source::One(button) => std::slice::from_mut(button),
            Source::Two(buttons) => buttons,
            Source::Four(buttons) => buttons,
            _ => &mut [],
        }
    }

    /// Whether it stays where it is put, unlike the mouse and the wheel, which give distances.
    pub(crate) fn is_held(&self) -> bool {
        !matches!(self.source, Source::Mouse(_) | Source::Wheel(_))
    }

    pub(crate) fn is_on_pad(&self) -> bool {
        matches!(self.source, Source::Stick(..)) || self.buttons().iter().any(|button| button.is_on_pad())
    }
}

impl From<Button> for Axis {
    fn from(button: Button) -> Self {
        Self::of(Source::One(button))
    }
}
