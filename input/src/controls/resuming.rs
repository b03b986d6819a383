//! A context that comes back, or is new, holds the actions whose buttons are down.
//!
//! A press that closed a menu must not count, so two things are remembered from the moment of each press. A context
//! remembers that the press was kept from it. The devices remember which actions it was consumed for, which is all
//! that a context that comes later can go by.

use crate::devices::Cause;
use crate::press::{Press, Veil};
use crate::span::ROOM;
use crate::{Consume, Controls, Devices};

#[derive(Clone, Debug)]
pub(super) struct Resuming {
    /// Whether it has missed the last pass, or was off or covered in it.
    pub(super) was_away: bool,
    /// The serials of the presses that were kept from it as they went down.
    denied: Vec<u64>,
}

impl Controls {
    /// Notes whether the contexts above have kept the press of this pass.
    pub(super) fn note_denial(&mut self, devices: &Devices, cause: &Cause<'_>) {
        let Some(press) = cause.pressed else { return };
        let contact = |serial| devices.contacts.iter().find(|contact| contact.press.serial == serial);
        self.resuming.denied.retain(|&serial| contact(serial).is_some());
        if devices.cover.all || contact(press.serial).is_some_and(|contact| contact.veil != Veil::default()) {
            self.resuming.denied.push(press.serial);
        }
    }

    /// Notes what the press of this pass was for, if this context consumes it.
    pub(crate) fn note_purpose(&self, devices: &mut Devices, press: &Press, consume: Consume) {
        let Some(held) = self.matcher.down.find(press) else { return };
        if held.grabbed || held.veil.typed || held.claims && consume != Consume::Nothing {
            devices.purposes.spend(press, self.matcher.served_by(press).map(|id| self.actions.key(id)));
        }
    }

    /// Holds what a press that was found down would have pressed.
    pub(super) fn resume(&mut self, devices: &Devices, press: &Press) {
        if !self.resuming.denied.contains(&press.serial) {
            let may_hold = |action| devices.purposes.allows(press, action);
            self.matcher.resume(press, may_hold, self.now, &mut self.actions);
        }
    }
}

impl Default for Resuming {
    fn default() -> Self {
        Self { was_away: true, denied: Vec::with_capacity(ROOM) }
    }
}
