//! The buttons that are down.

use std::time::Duration;

use super::Devices;
use crate::press::{Press, Veil};
use crate::{Button, PadId};

/// Windows reports AltGr as a left Ctrl and a right Alt with one timestamp, which hosts may blur by less than this.
const ALT_GR_GAP: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub(crate) press: Press,
    time: Duration,
    /// It was used up, by joining or rebinding, or it is the Ctrl of AltGr. No context sees it.
    pub(crate) swallowed: bool,
    /// What the contexts visited so far have left of it.
    pub(crate) veil: Veil,
}

impl Devices {
    pub(super) fn find(&self, button: Button, pad: Option<PadId>) -> Option<Press> {
        self.contacts.iter().map(|contact| contact.press).find(|press| is_of(press, button, pad))
    }

    /// Returns the press, unless the button was down already.
    pub(super) fn press(&mut self, mut button: Button, pad: Option<PadId>) -> Option<Press> {
        if self.find(button, pad).is_some() || pad.is_some_and(|pad| self.ensure_pad(pad).is_none()) {
            return None;
        }
        if matches!(button, Button::RIGHT_ALT | Button::ALT_GR)
            && let Some(last) = self.contacts.last_mut()
            && last.press.button() == Button::LEFT_CTRL
            && self.now - last.time < ALT_GR_GAP
        {
            last.swallowed = true;
            button = Button::ALT_GR;
        }
        self.purposes.keep_those_of(&self.contacts);
        self.presses += 1;
        self.pad_in_use = pad.is_some();
        let press = Press::new(button, pad, &self.layout, self.presses);
        let joined = self.seating.join(&press);
        self.notices.extend(joined);
        self.contacts.push(Contact {
            press,
            time: self.now,
            swallowed: joined.is_some(),
            veil: Veil::default(),
        });
        Some(press)
    }

    pub(super) fn lift(&mut self, button: Button, pad: Option<PadId>) {
        self.contacts.retain(|contact| !is_of(&contact.press, button, pad));
    }
}

/// AltGr and the right Alt are one key, by whichever name it went down.
fn is_of(press: &Press, button: Button, pad: Option<PadId>) -> bool {
    press.pad == pad && press.button() == if button == Button::ALT_GR { Button::RIGHT_ALT } else { button }
}
