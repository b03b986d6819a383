use std::sync::Arc;

use glam::Vec2;

use crate::Button;

/// The host's number for a gamepad. It may differ each time that the pad is plugged in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PadId(pub u32);

/// A gamepad that is plugged in.
#[derive(Clone, Debug)]
pub struct Pad {
    pub(crate) id: PadId,
    pub(crate) name: Arc<str>,
    pub(crate) levels: Levels,
}

impl Pad {
    /// The host's number for it.
    pub fn id(&self) -> PadId {
        self.id
    }

    /// What its maker calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where an axis stands, with no dead zone.
    pub fn raw(&self, axis: PadAxis) -> f32 {
        let (analog, part) = axis.place();
        self.levels[analog as usize][part]
    }
}

/// One number that a pad reports. Sticks go from -1 to 1, with y down, and triggers from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PadAxis {
    /// The left stick, to the right.
    LeftX,
    /// The left stick, towards the player.
    LeftY,
    /// The right stick, to the right.
    RightX,
    /// The right stick, towards the player.
    RightY,
    /// The left trigger.
    LeftTrigger,
    /// The right trigger.
    RightTrigger,
}

impl PadAxis {
    pub(crate) const NAMES: [(&str, Self); 6] = [
        ("LeftX", Self::LeftX),
        ("LeftY", Self::LeftY),
        ("RightX", Self::RightX),
        ("RightY", Self::RightY),
        ("LeftTrigger", Self::LeftTrigger),
        ("RightTrigger", Self::RightTrigger),
    ];

    pub(crate) fn least(self) -> f32 {
        if matches!(self, Self::LeftTrigger | Self::RightTrigger) { 0.0 } else { -1.0 }
    }

    /// The part of the pad, and the index into its level.
    pub(crate) fn place(self) -> (Analog, usize) {
        match self {
            Self::LeftX => (Analog::LeftStick, 0),
            Self::LeftY => (Analog::LeftStick, 1),
            Self::RightX => (Analog::RightStick, 0),
            Self::RightY => (Analog::RightStick, 1),
            Self::LeftTrigger => (Analog::LeftTrigger, 0),
            Self::RightTrigger => (Analog::RightTrigger, 0),
        }
    }
}

/// A part of a pad that has a level. Contexts consume these whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Analog {
    LeftStick,
    RightStick,
    LeftTrigger,
    RightTrigger,
}

/// The level of each [`Analog`]. A trigger's is in x.
pub(crate) type Levels = [Vec2; 4];

/// The buttons that follow a level, each with the way in which it is pushed.
pub(crate) const ANALOG_BUTTONS: [(Button, Analog, Vec2); 10] = [
    (Button::LEFT_STICK_UP, Analog::LeftStick, Vec2::NEG_Y),
    (Button::LEFT_STICK_DOWN, Analog::LeftStick, Vec2::Y),
    (Button::LEFT_STICK_LEFT, Analog::LeftStick, Vec2::NEG_X),
    (Button::LEFT_STICK_RIGHT, Analog::LeftStick, Vec2::X),
    (Button::RIGHT_STICK_UP, Analog::RightStick, Vec2::NEG_Y),
    (Button::RIGHT_STICK_DOWN, Analog::RightStick, Vec2::Y),
    (Button::RIGHT_STICK_LEFT, Analog::RightStick, Vec2::NEG_X),
    (Button::RIGHT_STICK_RIGHT, Analog::RightStick, Vec2::X),
    (Button::PAD_LEFT_TRIGGER, Analog::LeftTrigger, Vec2::X),
    (Button::PAD_RIGHT_TRIGGER, Analog::RightTrigger, Vec2::X),
];

/// A level presses its button at this value...
pub(crate) const PRESS_LEVEL: f32 = 0.5;

/// ...and lets go of it below this one, so that a trembling thumb presses it once.
pub(crate) const RELEASE_LEVEL: f32 = 0.35;

impl Analog {
    /// What a button follows, and the way in which it is pushed.
    pub(crate) fn behind(button: Button) -> Option<(Self, Vec2)> {
        let rows = if button.is_on_pad() { &ANALOG_BUTTONS[..] } else { &[] };
        rows.iter().find(|row| row.0 == button).map(|row| (row.1, row.2))
    }
}
