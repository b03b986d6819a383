//! Text, for a context that has a text field.

use crate::button::Family;
use crate::devices::{Cause, Secret};
use crate::press::Press;
use crate::span::Log;
use crate::{Button, Caret, Composition, Devices, EditKey, EventKind, Input, TextEvent};

#[derive(Clone, Debug, Default)]
pub(super) struct Listener {
    /// While it listens: where, if it said.
    caret: Option<Option<Caret>>,
    pub(super) events: Log<TextEvent>,
    composition: Option<Composition>,
    /// The key that it last got. No other repeats for it, so the Enter that opened a chat does not also send it.
    last_key: Option<Press>,
    is_secret: bool,
}

impl Input {
    /// Starts to listen for text, or moves the caret.
    ///
    /// Typing then fires no action, and moves no axis, here or below. These still fire:
    /// - Escape, Enter, Tab, the function keys, Ctrl and Super, with or without Shift and Alt;
    /// - any chord with Ctrl or Super in it;
    /// - the mouse and the pads.
    ///
    /// While an input method is composing, Escape, Enter, Tab and the function keys are its own too.
    pub fn listen(&mut self, caret: Option<Caret>) {
        self.listener.caret = Some(caret);
    }

    /// Stops listening for text. Keys that are still down press nothing.
    pub fn stop_listening(&mut self) {
        self.listener.caret = None;
    }

    /// Says that a password is being entered here, so that a [`Redactor`](crate::Redactor) keeps it out of recordings.
    pub fn set_secret(&mut self, is_secret: bool) {
        self.listener.is_secret = is_secret;
    }

    /// Whether it listens for text.
    pub fn is_listening(&self) -> bool {
        self.listener.caret.is_some()
    }

    /// The caret that it listens with.
    pub fn caret(&self) -> Option<Caret> {
        self.listener.caret.flatten()
    }

    /// The text, compositions and editing keys of this tick or frame, in order.
    pub fn text(&self) -> &[TextEvent] {
        self.listener.events.of(self.span)
    }

    /// The unfinished text of an input method, to draw at the caret.
    pub fn composition(&self) -> Option<&Composition> {
        self.listener.composition.as_ref()
    }
}

impl Listener {
    pub(super) fn follow(&mut self, devices: &mut Devices, cause: &Cause<'_>, open: bool) {
        let hears = open && !devices.cover.text && self.caret.is_some();
        if self.is_secret && open && !devices.cover.text {
            devices.cover.secret.get_or_insert(if hears { Secret::Typed } else { Secret::Picked });
        }
        let was_composing = self.composition.take().is_some();
        self.composition = devices.composition.clone().filter(|_| hears);
        match cause.event.filter(|_| hears) {
            Some(EventKind::Text(text)) if !text.is_empty() => {
                _ = self.events.push(TextEvent::Insert(text.clone()))
            }
            Some(EventKind::Compose(text)) if self.composition.is_some() => {
                self.events.push(TextEvent::Compose(text.clone()));
            }
            _ if was_composing && self.composition.is_none() => {
                self.events.push(TextEvent::Compose(Composition::default()));
            }
            _ => {}
        }
        if !hears {
            self.last_key = None;
            return;
        }

        devices.cover.listener = devices.cover.listener.or(self.caret);
        let composing = self.composition.is_some();
        for contact in &mut devices.contacts {
            let key = contact.press.button();
            contact.veil.typed |=
                key.types() || composing && key.family() == Family::Key && !key.is_modifier();
        }
        let press = cause.pressed.or(cause.repeated.filter(|&press| self.last_key == Some(press)));
        if let Some(key) = press.filter(|_| !composing).and_then(|press| edit_key(devices, &press)) {
            self.last_key = press;
            self.events.push(TextEvent::Key(key));
        }
    }
}

fn edit_key(devices: &Devices, press: &Press) -> Option<EditKey> {
    let mut contacts = devices.contacts.iter().filter(|contact| !contact.swallowed);
    let [ctrl, shift, alt, command] = [Button::CTRL, Button::SHIFT, Button::ALT, Button::SUPER]
        .map(|modifier| contacts.clone().any(|contact| contact.press.is(modifier)));
    let button = press.button();
    let shortcut = (ctrl || command) && button.family() == Family::Key && !button.is_modifier();
    let unclaimed = contacts.any(|contact| contact.press == *press && !contact.veil.claimed);
    let key = EditKey { button, label: press.label(), ctrl, shift, alt, command };
    (unclaimed && (shortcut || button.edits())).then_some(key)
}
