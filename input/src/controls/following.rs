//! Keeps a set of bindings in step with the devices.
//!
//! Nothing here depends on having been told of a release. Each pass compares what is believed to be down with what
//! may be seen, and lets go of the difference, so nothing can stick. Only the press that caused the pass fires
//! anything, so nothing fires twice.

use crate::devices::Cause;
use crate::matcher::Held;
use crate::press::{Press, Veil};
use crate::{Controls, Devices, EdgeKind, PadId};

/// How much of the keyboard and the mouse a set of bindings has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Keyboard {
    None,
    /// What its bindings name.
    Share,
    Whole,
}

impl Controls {
    /// `open` is false where the context is off or covered.
    pub(crate) fn follow(&mut self, devices: &Devices, cause: &Cause<'_>, keyboard: Keyboard, open: bool) {
        (self.now, self.keyboard) = (devices.now(), keyboard);
        self.actions.announce_postponed();
        self.actions.pointer = devices.pointer.position;
        if self.layout.version != devices.layout.version {
            self.layout = devices.layout.clone();
        }
        self.note_denial(devices, cause);
        let is_back = open && std::mem::take(&mut self.resuming.was_away);
        let unveiled = self.drop_buttons(devices, cause, open);
        if open {
            self.find_buttons(devices, cause, is_back || unveiled);
        }
        self.follow_levels(devices, open);
        let turned = self.turn(cause.by_hand);
        if let Some(direction) = self.directions.current.filter(|_| (is_back || unveiled) && turned.is_none())
        {
            self.resume(devices, &Press::derived(direction));
        }

        self.matcher.fire_taps(self.now, &mut self.actions);
        for press in [cause.pressed, turned].into_iter().flatten() {
            self.witness(&press);
        }
        if open && keyboard != Keyboard::None {
            self.follow_mouse(devices, cause);
        }
        self.pad_in_use = match (self.owner, cause.pressed) {
            (None, _) => Some(devices.pad_in_use),
            (_, Some(press)) if self.hears(devices, &press) => Some(press.pad.is_some()),
            (Some(player), _) => self.pad_in_use.or(devices.pad_of(player).map(|_| true)),
        };
    }

    pub(super) fn has_pad(&self, devices: &Devices, pad: PadId) -> bool {
        self.owner.is_none_or(|player| devices.pad_of(player) == Some(pad))
    }

    pub(super) fn hears(&self, devices: &Devices, press: &Press) -> bool {
        match (press.pad, self.keyboard) {
            (Some(pad), _) => self.has_pad(devices, pad),
            (None, Keyboard::Share) => self.matcher.uses(press) || self.uses.is_in_an_axis(press),
            (None, keyboard) => keyboard == Keyboard::Whole,
        }
    }

    /// Lets go of what is up, or is seen otherwise than before. Says whether any of that now shows in full.
    fn drop_buttons(&mut self, devices: &Devices, cause: &Cause<'_>, open: bool) -> bool {
        let (mut index, mut unveiled) = (0, false);
        while let Some(&held) = self.matcher.down.0.get(index) {
            let contact = devices.contacts.iter().find(|contact| contact.press == held.press);
            let seen =
                contact.filter(|contact| open && !contact.swallowed && self.hears(devices, &held.press));
            if Some(held.press) == self.directions.current.map(Press::derived)
                || seen.is_some_and(|contact| contact.veil == held.veil)
            {
                index += 1;
            } else {
                unveiled |= seen.is_some_and(|contact| contact.veil == Veil::default());
                self.let_go(&held.press, cause.by_hand && contact.is_none());
            }
        }
        unveiled
    }

    /// Takes in the buttons that it does not know to be down, in the order that they were pressed.
    fn find_buttons(&mut self, devices: &Devices, cause: &Cause<'_>, resumes: bool) {
        for contact in devices.contacts.iter().filter(|contact| !contact.swallowed) {
            if self.matcher.down.find(&contact.press).is_none() && self.hears(devices, &contact.press) {
                self.matcher.down.0.push(Held::found(contact.press, contact.veil));
                if resumes && contact.veil == Veil::default() && cause.pressed != Some(contact.press) {
                    self.resume(devices, &contact.press);
                }
            }
        }
    }

    /// Of several pads, the one that is pushed furthest counts.
    fn follow_levels(&mut self, devices: &Devices, open: bool) {
        self.levels = Default::default();
        for (pad, covered) in devices.pads().iter().zip(&devices.cover.analogs) {
            if open && self.has_pad(devices, pad.id) {
                for ((level, new), covered) in self.levels.iter_mut().zip(pad.levels).zip(covered) {
                    if !covered && new.length_squared() > level.length_squared() {
                        *level = new;
                    }
                }
            }
        }
    }

    /// Moves to the direction that should be down. Returns its press, if the player brought it about.
    fn turn(&mut self, by_hand: bool) -> Option<Press> {
        let new = self.direction();
        let old = std::mem::replace(&mut self.directions.current, new);
        if old == new {
            return None;
        }
        if let Some(old) = old {
            self.let_go(&Press::derived(old), by_hand);
        }
        let press = Press::derived(new?);
        self.matcher.down.0.push(Held::found(press, Veil::default()));
        by_hand.then_some(press)
    }

    /// Fires what a press completes, if it is one that these bindings see.
    pub(super) fn witness(&mut self, press: &Press) {
        let Some(held) = self.matcher.down.0.iter_mut().find(|held| held.press == *press) else { return };
        held.witnessed = true;
        if held.shows() {
            self.buttons.push((*press, EdgeKind::Pressed));
        }
        let voice = self.voice_of(press);
        self.matcher.press(press, voice, self.now, &mut self.actions);
    }

    pub(super) fn let_go(&mut self, press: &Press, by_hand: bool) {
        if let Some(held) = self.matcher.down.find(press).filter(|held| held.witnessed && held.shows()) {
            self.buttons.push_unless((*press, EdgeKind::Released), held.unseen);
        }
        self.matcher.release(press, by_hand, self.now, &mut self.actions);
    }
}
