//! What each key does. The habits of Windows, Linux and the Mac do not clash, so all work everywhere.

use patchlight_input::{Button, EditKey};

use super::{Motion, Rules};

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Move(Motion),
    Select(Motion),
    Delete(Motion),
    SelectAll,
    BreakLine,
    Copy,
    Cut,
    Paste,
    Undo,
    Redo,
    Submit,
}

impl Action {
    pub(super) fn of(key: &EditKey, rules: Rules) -> Option<Self> {
        let is_shortcut = (key.ctrl() || key.command()) && !key.alt();
        let by_reach = |short, word, line| match (key.command(), key.ctrl() || key.alt()) {
            (true, _) => line,
            (_, true) => word,
            _ => short,
        };
        let go = if key.shift() { Self::Select } else { Self::Move };
        Some(match key.button() {
            Button::LEFT => go(by_reach(Motion::Left, Motion::WordLeft, Motion::LineStart)),
            Button::RIGHT => go(by_reach(Motion::Right, Motion::WordRight, Motion::LineEnd)),
            Button::UP => go(by_reach(Motion::Up, Motion::Up, Motion::Start)),
            Button::DOWN => go(by_reach(Motion::Down, Motion::Down, Motion::End)),
            Button::HOME => go(if is_shortcut { Motion::Start } else { Motion::LineStart }),
            Button::END => go(if is_shortcut { Motion::End } else { Motion::LineEnd }),
            Button::PAGE_UP => go(Motion::PageUp),
            Button::PAGE_DOWN => go(Motion::PageDown),
            Button::BACKSPACE => Self::Delete(by_reach(Motion::Back, Motion::WordBack, Motion::LineStart)),
            Button::DELETE if key.shift() => Self::Cut,
            Button::DELETE => Self::Delete(by_reach(Motion::Forward, Motion::WordForward, Motion::LineEnd)),
            Button::INSERT if key.shift() => Self::Paste,
            Button::INSERT if key.ctrl() => Self::Copy,
            Button::ENTER | Button::NUMPAD_ENTER if key.alt() => return None,
            Button::ENTER | Button::NUMPAD_ENTER if rules.is_multiline && !is_shortcut => Self::BreakLine,
            Button::ENTER | Button::NUMPAD_ENTER => Self::Submit,
            _ => match key.label().filter(|_| is_shortcut)? {
                'a' => Self::SelectAll,
                'c' => Self::Copy,
                'x' => Self::Cut,
                'v' => Self::Paste,
                'z' if !key.shift() => Self::Undo,
                'z' | 'y' => Self::Redo,
                _ => return None,
            },
        })
    }
}
