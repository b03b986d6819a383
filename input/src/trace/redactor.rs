//! Keeping passwords out of a trace.

use crate::button::Family;
use crate::devices::Secret;
use crate::{Button, Devices, Event, EventKind};

/// These leave or submit a field, and say nothing of what is in it.
const LEAVING_KEYS: [Button; 4] = [Button::TAB, Button::ENTER, Button::NUMPAD_ENTER, Button::ESCAPE];

/// Filters the events that are being recorded, so that nothing which a [secret](crate::Input::set_secret) context
/// hears is among them. The app does this for `--record`.
///
/// While such a context listens for text, all text and keys are left out, but for Tab, Enter and Escape. While it does
/// not, as with a keyboard on the screen, so are the pointer and the pads, and a tap of Escape stands for them.
#[derive(Clone, Debug, Default)]
pub struct Redactor {
    /// The keys that went down in secret. They come up in secret too, even if the focus has moved on by then.
    hidden_keys: Vec<Button>,
    /// Whether the last event was picking a secret on the screen.
    was_picking: bool,
}

impl Redactor {
    /// What to record for an event that `devices` has just [routed](Devices::route).
    pub fn redact(&mut self, event: &Event, devices: &Devices) -> Vec<Event> {
        let (secret, time, mut kept) = (devices.cover.secret, event.time(), Vec::new());
        let is_picking = secret == Some(Secret::Picked);
        if !std::mem::replace(&mut self.was_picking, is_picking) && is_picking {
            // What is down now will come up unrecorded, and the replay has a keyboard to close.
            kept.extend([
                Event::blur(time),
                Event::down(time, Button::ESCAPE),
                Event::up(time, Button::ESCAPE),
            ]);
        }
        let is_hidden = match *event.kind() {
            EventKind::Layout(_) | EventKind::Mark(_) => false,
            EventKind::PadConnected { .. } | EventKind::PadDisconnected(_) => false,
            EventKind::Blur => {
                self.hidden_keys.clear();
                false
            }
            EventKind::Down { button, .. }
                if secret == Some(Secret::Typed) && LEAVING_KEYS.contains(&button) =>
            {
                // Shift+Tab has to go the same way in the replay.
                let modifiers =
                    self.hidden_keys.extract_if(.., |key| button == Button::TAB && key.is_modifier());
                kept.extend(modifiers.map(|key| Event::down(time, key)));
                false
            }
            EventKind::Down { button, .. } if secret.is_some() && button.family() == Family::Key => {
                if !self.hidden_keys.contains(&button) {
                    self.hidden_keys.push(button);
                }
                true
            }
            EventKind::Up { button, .. } if self.hidden_keys.contains(&button) => {
                self.hidden_keys.retain(|&key| key != button);
                true
            }
            EventKind::Repeat(key) if self.hidden_keys.contains(&key) => true,
            EventKind::Text(_) | EventKind::Compose(_) => secret.is_some(),
            _ => is_picking,
        };
        kept.extend((!is_hidden).then(|| event.clone()));
        kept
    }
}
