use std::fmt;
use std::str::FromStr;

use patchlight_files::nearest;

use super::{Axis, Part, Source};
use crate::button::Family;
use crate::pad::Analog::{LeftStick, RightStick};
use crate::{Button, Error, Result};

/// Where two name one source, the first is written.
const NAMES: [(&str, Source); 15] = [
    ("WASD", Axis::WASD.source),
    ("Arrows", Axis::ARROWS.source),
    ("Dpad", Axis::DPAD.source),
    ("LeftStick", Source::Stick(LeftStick, Part::Both)),
    ("LeftStickX", Source::Stick(LeftStick, Part::X)),
    ("LeftStickY", Source::Stick(LeftStick, Part::Y)),
    ("RightStick", Source::Stick(RightStick, Part::Both)),
    ("RightStickX", Source::Stick(RightStick, Part::X)),
    ("RightStickY", Source::Stick(RightStick, Part::Y)),
    ("Mouse", Source::Mouse(Part::Both)),
    ("MouseX", Source::Mouse(Part::X)),
    ("MouseY", Source::Mouse(Part::Y)),
    ("Wheel", Source::Wheel(Part::Y)),
    ("WheelY", Source::Wheel(Part::Y)),
    ("WheelX", Source::Wheel(Part::X)),
];

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Some(&(_, source)) = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(Self::of(source));
        }
        let buttons = text.split_whitespace().map(str::parse).collect::<Result<Vec<Button>>>();
        let buttons = buttons.map_err(|error| match nearest(text, NAMES.map(|(name, _)| name)) {
            Some(near) => Error::new(format!("unknown axis `{text}`; did you mean `{near}`?")),
            None => error,
        })?;
        match buttons[..] {
            [button] => Self::from(button).checked(),
            [negative, positive] => Self::two(negative, positive).checked(),
            [up, left, down, right] => Self::four(up, left, down, right).checked(),
            _ => Err(Error::new(format!(
                "`{text}` has {} buttons; an axis has one, two (negative, positive) or four (up, left, down, right)",
                buttons.len()
            ))),
        }
    }
}

impl Axis {
    pub(crate) fn can_use(button: Button) -> bool {
        !matches!(button.family(), Family::Wheel | Family::Direction)
    }

    fn checked(self) -> Result<Self> {
        match self.buttons().iter().find(|&&button| !Self::can_use(button)) {
            None => Ok(self),
            Some(button) if button.family() == Family::Wheel => {
                Err(Error::new(format!("`{button}` is never held; for an axis, use `Wheel` or `WheelX`")))
            }
            Some(button) => Err(Error::new(format!("`{button}` comes from an axis, so it cannot make one"))),
        }
    }

    pub(crate) fn name(&self) -> Option<&'static str> {
        NAMES.iter().find(|row| row.1 == self.source).map(|row| row.0)
    }
}

/// Writes the source in the form that [`FromStr`] reads. The dead zone and the scale are left out.
impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => f.pad(&self.buttons().iter().map(Button::to_string).collect::<Vec<_>>().join(" ")),
        }
    }
}

/// An [`Axis`], the text of one, or a single [`Button`].
pub trait IntoAxis {
    /// The axis, or what is wrong with it.
    fn into_axis(self) -> Result<Axis>;
}

impl IntoAxis for Axis {
    fn into_axis(self) -> Result<Axis> {
        self.checked()
    }
}

impl IntoAxis for Button {
    fn into_axis(self) -> Result<Axis> {
        Axis::from(self).checked()
    }
}

impl IntoAxis for &str {
    fn into_axis(self) -> Result<Axis> {
        self.parse()
    }
}

impl IntoAxis for String {
    fn into_axis(self) -> Result<Axis> {
        self.parse()
    }
}

impl<T: IntoAxis + Clone> IntoAxis for &T {
    fn into_axis(self) -> Result<Axis> {
        self.clone().into_axis()
    }
}
