mod family;
mod names;

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::{fmt, iter};

pub(crate) use family::Family;
use names::NAMES;
use patchlight_files::suggestion;

use crate::{Error, Result};

/// Anything that is down or up: a key, a mouse or gamepad button, a notch of the wheel, a leaning stick, a direction.
///
/// Keys are physical, and named as on a US keyboard: [`Button::W`] is the key that AZERTY labels Z. For the key with
/// a given label, wherever it is, there is [`Button::labeled`]. [`Button::CTRL`], [`Button::SHIFT`], [`Button::ALT`]
/// and [`Button::SUPER`] are down while either side is.
///
/// ```
/// # use patchlight_input::Button;
/// assert_eq!("pageup".parse(), Ok(Button::PAGE_UP));
/// assert_eq!(Button::PAGE_UP.to_string(), "PageUp");
/// assert_eq!("Key:Z".parse(), Ok(Button::labeled('z')));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Button(u32);

/// How many modifiers have two sides. A right key's code is this much above the left one's.
const MODIFIERS: u32 = 4;

/// A layout key's code is this much above its character's.
const LABELLED: u32 = 0x100_0000;

/// What stands before the character in a layout key's name.
const PREFIX: &str = "Key:";

/// The labels that are spelt out, since they mean something else in a chord or a trace.
const SPELT_OUT: [(char, &str); 3] = [('+', "Plus"), (' ', "Space"), ('#', "Hash")];

const COMBINING_ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';

impl Button {
    /// The key with this usage id on the USB HID keyboard page, if it has a name. SDL scancodes are such ids.
    pub fn from_usb_hid(usage: u16) -> Option<Self> {
        let button = Self(usage.into());
        button.name().map(|_| button)
    }

    /// The key that types this character, without Shift, on the player's layout. Letter case is ignored.
    pub fn labeled(label: char) -> Self {
        Self(LABELLED + u32::from(label.to_lowercase().next().unwrap_or(label)))
    }

    /// Every button, but for the [labelled](Button::labeled) ones.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|row| row.0)
    }

    fn name(self) -> Option<&'static str> {
        NAMES.binary_search_by_key(&self.0, |row| row.0.0).ok().map(|index| NAMES[index].1)
    }

    /// The character of a layout key.
    pub(crate) fn label(self) -> Option<char> {
        char::from_u32(self.0.checked_sub(LABELLED)?)
    }

    /// The usage id of a physical key.
    pub(crate) fn usage(self) -> Option<u8> {
        self.0.try_into().ok()
    }

    /// `Ctrl` for `LeftCtrl` and `RightCtrl`, and so on. Any other button stays itself.
    pub(crate) fn either_side(self) -> Self {
        match self.0.checked_sub(Self::LEFT_CTRL.0) {
            Some(offset) if offset < 2 * MODIFIERS => Self(Self::CTRL.0 + offset % MODIFIERS),
            _ => self,
        }
    }

    /// The button that an event means: an either-side modifier stands for its left key.
    pub(crate) fn real(self) -> Self {
        match self.0.checked_sub(Self::CTRL.0) {
            Some(offset) if offset < MODIFIERS => Self(Self::LEFT_CTRL.0 + offset),
            _ => self,
        }
    }

    /// Whether one real button holds both down, as `LeftCtrl` does for itself and `Ctrl`.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self == other || self.either_side() == other || self == other.either_side()
    }

    fn parse_label(label: &str) -> Result<Self> {
        let spelt = SPELT_OUT.iter().find(|(_, word)| word.eq_ignore_ascii_case(label));
        match (spelt, label.parse()) {
            (Some(&(label, _)), _) | (None, Ok(label)) => Ok(Self::labeled(label)),
            _ if label.chars().skip(1).any(|mark| COMBINING_ACCENTS.contains(&mark)) => {
                Err(Error::new(format!(
                    "`{PREFIX}{label}` has its accent as a character apart; type the accented letter again"
                )))
            }
            _ => Err(Error::new(format!(
                "`{PREFIX}{label}` needs one character, as in `{PREFIX}z`; for `+`, write `{PREFIX}Plus`"
            ))),
        }
    }
}

/// Reads a name in any letter case. The error for an unknown name suggests the nearest.
impl FromStr for Button {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        if let Some((prefix, label)) = name.split_at_checked(PREFIX.len())
            && prefix.eq_ignore_ascii_case(PREFIX)
        {
            return Self::parse_label(label);
        }
        let spellings = || {
            NAMES.iter().flat_map(|(button, name, aliases)| {
                iter::once(name).chain(*aliases).map(|spelling| (*button, *spelling))
            })
        };
        if let Some((button, _)) = spellings().find(|(_, spelling)| spelling.eq_ignore_ascii_case(name)) {
            return Ok(button);
        }
        let hint = match name.parse() {
            Ok(label) => format!("; for the key with that label, write `{}`", Self::labeled(label)),
            Err(_) => suggestion(name, spellings().map(|(_, spelling)| spelling)),
        };
        Err(Error::new(format!("unknown button `{name}`{hint}")))
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(label) = self.label() else { return f.pad(self.name().unwrap_or_default()) };
        match SPELT_OUT.iter().find(|row| row.0 == label) {
            Some((_, word)) => f.pad(&format!("{PREFIX}{word}")),
            None => f.pad(&format!("{PREFIX}{label}")),
        }
    }
}

impl fmt::Debug for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
