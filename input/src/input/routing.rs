//! A context's turn in a pass: it sees what those above have left, and then covers what it consumes.

use std::time::Duration;

use crate::button::Family;
use crate::controls::Keyboard;
use crate::devices::Cause;
use crate::{Consume, Controls, Devices, EventKind, Input};

impl Input {
    pub(crate) fn follow(&mut self, devices: &mut Devices, cause: &Cause<'_>) {
        if let Some(last) = devices.players().last() {
            self.player_mut(last);
        }
        devices.notices.iter().for_each(|&notice| _ = self.notices.push(notice));
        let missed_a_pass = std::mem::replace(&mut self.pass, devices.passes) + 1 != devices.passes;
        let reached = self.enabled && !devices.cover.all;
        let capturing = reached && self.controls.iter().any(Controls::is_capturing);
        let open = reached && !capturing;

        self.listener.follow(devices, cause, open);
        let sole_typist = self.sole_typist(devices);
        for (index, controls) in self.controls.iter_mut().enumerate() {
            let keyboard = match controls.owner() {
                Some(player) if !devices.seating.has_keyboard(player) => Keyboard::None,
                Some(_) if sole_typist != Some(index) => Keyboard::Share,
                _ => Keyboard::Whole,
            };
            if missed_a_pass || !open {
                controls.forget();
            } else if matches!(cause.event, Some(EventKind::Blur)) {
                controls.reset_sequences();
            }
            controls.follow(devices, cause, keyboard, open);
            if reached {
                controls.follow_capture(devices, cause);
            }
        }
        self.follow_pointer(devices, open);

        if capturing || open && self.consume == Consume::All {
            devices.cover.all = true;
        } else if open {
            self.cover(devices, cause);
        }
        if let Some(press) = cause.pressed.filter(|_| reached) {
            self.controls.iter().for_each(|controls| controls.note_purpose(devices, &press, self.consume));
            if devices.cover.all {
                devices.purposes.spend(&press, []);
            }
        }
    }

    /// The index of the controls of the first player with the keyboard, unless another with it binds a key.
    fn sole_typist(&self, devices: &Devices) -> Option<usize> {
        let has_keyboard =
            |controls: &Controls| controls.owner().is_some_and(|p| devices.seating.has_keyboard(p));
        let mut typists = self.controls.iter().enumerate().filter(|(_, controls)| has_keyboard(controls));
        let (first, _) = typists.next()?;
        typists.all(|(_, controls)| !controls.uses_keys()).then_some(first)
    }

    fn follow_pointer(&mut self, devices: &Devices, open: bool) {
        let mut buttons =
            devices.contacts.iter().filter(|contact| !contact.swallowed && !contact.veil.claimed);
        let sees =
            open && (!devices.cover.pointer || buttons.any(|c| c.press.button().family() == Family::Mouse));
        self.pointer = devices.pointer.position.filter(|_| sees);
        self.touches.clear();
        self.touches.extend(devices.pointer.touches.iter().filter(|_| sees));
    }

    fn cover(&mut self, devices: &mut Devices, cause: &Cause<'_>) {
        if self.claims_pointer {
            (devices.cover.pointer, devices.cover.wheel) = (true, true);
            if let Some(click) = cause.pressed.filter(|press| press.button().family() == Family::Mouse) {
                self.controls[0].claim(&click);
            }
        }
        let bound = self.consume == Consume::Bound;
        self.controls.iter().for_each(|controls| controls.cover(devices, cause, bound));
        devices.cover.text |= bound && self.is_listening();
    }

    /// Fires what is due up to and including `until`, and sets the clock to `now`.
    pub(crate) fn run_timers(&mut self, until: Duration, now: Duration) {
        self.controls.iter_mut().for_each(|controls| controls.run_timers(until, now));
    }
}
