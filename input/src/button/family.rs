use super::{Button, LABELLED};

/// What a button is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Key,
    Mouse,
    Wheel,
    Pad,
    /// A leaning stick.
    Lean,
    Direction,
}

impl Button {
    pub(crate) fn family(self) -> Family {
        match self.0 {
            ..0x2_0000 | LABELLED.. => Family::Key,
            0x2_0000..0x2_1000 => Family::Mouse,
            0x2_1000..0x3_0000 => Family::Wheel,
            0x3_0000..0x3_1000 => Family::Pad,
            0x3_1000..0x4_0000 => Family::Lean,
            _ => Family::Direction,
        }
    }

    pub(crate) fn is_on_pad(self) -> bool {
        matches!(self.family(), Family::Pad | Family::Lean)
    }

    pub(crate) fn is_direction(self) -> bool {
        self.family() == Family::Direction
    }

    pub(crate) fn is_modifier(self) -> bool {
        self.is_shortcut_modifier() || matches!(self.either_side(), Self::SHIFT | Self::ALT | Self::ALT_GR)
    }

    /// Ctrl or Super: with these down, no layout types anything.
    pub(crate) fn is_shortcut_modifier(self) -> bool {
        matches!(self.either_side(), Self::CTRL | Self::SUPER)
    }

    /// Whether a text field has a use for this key, beyond the character that it may type.
    pub(crate) fn edits(self) -> bool {
        let moves = (Self::INSERT.0..=Self::UP.0).contains(&self.0);
        moves || matches!(self, Self::BACKSPACE | Self::ENTER | Self::NUMPAD_ENTER | Self::TAB | Self::ESCAPE)
    }

    /// Whether this key is pressed in the course of typing. Enter, Escape and Tab are not: they end it.
    pub(crate) fn types(self) -> bool {
        let ends = matches!(self, Self::ENTER | Self::NUMPAD_ENTER | Self::ESCAPE | Self::TAB);
        let function = [Self::F1.0..=Self::PAUSE.0, Self::F13.0..=Self::VOLUME_DOWN.0];
        self.family() == Family::Key
            && !(ends || self.is_shortcut_modifier() || matches!(self, Self::CONTEXT_MENU | Self::POWER))
            && !function.iter().any(|keys| keys.contains(&self.0))
    }
}
