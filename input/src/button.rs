mod names;

use std::str::FromStr;
use std::{fmt, iter};

use names::NAMES;
use patchlight_files::suggestion;

use crate::{Error, Result};

/// A key, a mouse button or a gamepad button.
///
/// Keys are physical, and named as on a US keyboard: [`Button::W`] is the key that AZERTY labels Z.
/// [`Button::CTRL`], [`Button::SHIFT`], [`Button::ALT`] and [`Button::SUPER`] are down while either side is.
///
/// ```
/// # use patchlight_input::Button;
/// assert_eq!("pageup".parse(), Ok(Button::PAGE_UP));
/// assert_eq!(Button::PAGE_UP.to_string(), "PageUp");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Button(u32);

/// How many modifiers have two sides. A right key's code is this much above the left one's.
const MODIFIERS: u32 = 4;

impl Button {
    /// The key with this usage id on the USB HID keyboard page, if it has a name. SDL scancodes are such ids.
    pub fn from_usb_hid(usage: u16) -> Option<Self> {
        let button = Self(usage.into());
        button.name().map(|_| button)
    }

    /// Every button that has a name.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|row| row.0)
    }

    fn name(self) -> Option<&'static str> {
        NAMES.binary_search_by_key(&self.0, |row| row.0.0).ok().map(|index| NAMES[index].1)
    }

    /// The left and right keys of an either-side modifier.
    fn sides(self) -> Option<(Self, Self)> {
        let offset = self.0.checked_sub(Self::CTRL.0).filter(|&offset| offset < MODIFIERS)?;
        Some((Self(Self::LEFT_CTRL.0 + offset), Self(Self::RIGHT_CTRL.0 + offset)))
    }

    /// The real buttons that hold this one down: itself, or both its sides.
    pub(crate) fn sources(self) -> impl Iterator<Item = Self> {
        let (first, second) = self.sides().map_or((self, None), |(left, right)| (left, Some(right)));
        iter::once(first).chain(second)
    }

    /// The real button that an event means: an either-side modifier stands for its left key.
    pub(crate) fn real(self) -> Self {
        self.sides().map_or(self, |(left, _)| left)
    }

    /// Whether one real button holds both down, as `LeftCtrl` does for itself and `Ctrl`.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.sources().any(|mine| other.sources().any(|theirs| mine == theirs))
    }
}

/// Reads a name in any letter case. The error for an unknown name suggests the nearest.
impl FromStr for Button {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let spellings = || {
            NAMES.iter().flat_map(|(button, name, aliases)| {
                iter::once(name).chain(*aliases).map(|spelling| (*button, *spelling))
            })
        };
        match spellings().find(|(_, spelling)| spelling.eq_ignore_ascii_case(name)) {
            Some((button, _)) => Ok(button),
            None => {
                let hint = suggestion(name, spellings().map(|(_, spelling)| spelling));
                Err(Error::new(format!("unknown button `{name}`{hint}")))
            }
        }
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name().unwrap_or_default())
    }
}

impl fmt::Debug for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
