//! What an element answers to.

use patchlight_input::CaptureSettings;

use super::Element;
use crate::Along;
use crate::tree::{Behaviour, NOWHERE};

impl Element<'_> {
    /// Makes it a widget: it can be pressed, clicked and focused, and gets [events](Element::events).
    pub fn interactive(self) -> Self {
        self.behave(|own| own.is_interactive = true)
    }

    /// The same, and it follows the pointer after a press. A finger on it does not scroll.
    pub fn draggable(self) -> Self {
        self.interactive().behave(|own| own.is_draggable = true)
    }

    /// With `false`, it and all in it are dimmed, and answer to nothing.
    pub fn enabled(self, enabled: bool) -> Self {
        self.behave(|own| own.is_disabled |= !enabled)
    }

    /// Lets the pointer through it and all in it.
    pub fn passive(self) -> Self {
        self.behave(|own| own.is_passive = true)
    }

    /// Gives it, or the first widget in it, the focus when it appears.
    pub fn autofocus(self) -> Self {
        self.behave(|own| own.is_autofocused = true)
    }

    /// Gives it, or the first widget in it, the focus now, and scrolls to it.
    pub fn focus(self) -> Self {
        self.ui.hand.wanted_focus = Some(self.slot).filter(|&slot| slot != NOWHERE);
        self
    }

    /// For a floating element: while it is there, the focus stays in it, and no input reaches the rest of the UI or the game.
    pub fn trap(self) -> Self {
        self.behave(|own| own.is_trap = true)
    }

    /// While it has the focus, these directions come to it as [`Nudge`](crate::WidgetEvent::Nudge), and move no focus.
    ///
    /// If it takes text, they come as keys, and those of a pad still move the focus.
    pub fn takes_directions(self, along: Along) -> Self {
        self.behave(|own| own.takes_directions = along.mask())
    }

    /// While it has the focus, typing comes to it as [`Text`](crate::WidgetEvent::Text), and fires no action of the game.
    pub fn takes_text(self) -> Self {
        self.behave(|own| own.takes_text = true)
    }

    /// While the focus is in it, what the player enters stays out of recordings, as a password must.
    pub fn secret(self) -> Self {
        self.behave(|own| own.is_secret = true)
    }

    /// While it has the focus, Escape and the pad's east button come to it as [`Dismiss`](crate::WidgetEvent::Dismiss).
    pub fn takes_back(self) -> Self {
        self.behave(|own| own.takes_back = true)
    }

    /// Makes the focus come and go by its parent's box, as suits a control with a label beside it.
    pub fn stands_for_parent(self) -> Self {
        self.behave(|own| own.stands_for_parent = true)
    }

    /// Waits for a key or a button, which then comes as [`Captured`](crate::WidgetEvent::Captured) and does nothing else.
    pub fn capture(&mut self, options: CaptureSettings) {
        if self.slot != NOWHERE {
            self.ui.hand.capturer = Some(self.slot);
            self.ui.hand.input.capture_with(options);
        }
    }

    /// Whether it is waiting so.
    pub fn is_capturing(&self) -> bool {
        self.ui.hand.capturer == Some(self.slot)
    }

    /// Stops waiting.
    pub fn cancel_capture(&mut self) {
        if self.ui.hand.capturer.take_if(|slot| *slot == self.slot).is_some() {
            self.ui.hand.input.cancel_capture();
        }
    }

    /// Says what a test sees as its [value](crate::WidgetInfo::value).
    pub fn value(self, value: &str) -> Self {
        self.with(|node| value.clone_into(&mut node.value))
    }

    /// Says whether a test sees it as [checked](crate::WidgetInfo::is_checked).
    pub fn checked(self, checked: bool) -> Self {
        self.with(|node| node.checked = Some(checked))
    }

    /// Says whether it has [changed](Element::changed) the value that it was given.
    pub fn mark_changed(self, has_changed: bool) -> Self {
        self.with(|node| node.has_changed |= has_changed)
    }

    /// Says whether it was [submitted](Element::submitted).
    pub fn mark_submitted(self, is_submitted: bool) -> Self {
        self.with(|node| node.is_submitted |= is_submitted)
    }

    fn behave(self, change: impl FnOnce(&mut Behaviour)) -> Self {
        self.with(|node| change(&mut node.spec.behaviour))
    }
}
