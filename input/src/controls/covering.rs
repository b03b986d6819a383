//! What a set of bindings keeps from the contexts below.

use glam::Vec2;

use super::Keyboard;
use super::mouse::wheel_buttons;
use crate::devices::Cause;
use crate::press::Press;
use crate::{Controls, Devices, EventKind};

impl Controls {
    /// Keeps a press from those below for as long as it is down, bound or not.
    pub(crate) fn claim(&mut self, press: &Press) {
        self.matcher
            .down
            .0
            .iter_mut()
            .filter(|held| held.press == *press)
            .for_each(|held| held.grabbed = true);
    }

    /// Covers what was [claimed](Controls::claim), and if `bound`, what the bindings have a use for.
    pub(crate) fn cover(&self, devices: &mut Devices, cause: &Cause<'_>, bound: bool) {
        for contact in &mut devices.contacts {
            if let Some(held) = self.matcher.down.find(&contact.press) {
                let used = || held.claims || held.shows() && self.uses.is_in_an_axis(&held.press);
                contact.veil.claimed |= held.grabbed || bound && used();
            }
        }
        if !bound {
            return;
        }
        for index in 0..devices.pads().len() {
            if self.has_pad(devices, devices.pads()[index].id) {
                let covered = devices.cover.analogs[index].iter_mut();
                covered.zip(self.uses.analogs).for_each(|(covered, used)| *covered |= used);
            }
        }
        if self.keyboard != Keyboard::None {
            devices.cover.motion |= self.uses.motion;
            devices.cover.wheel |= self.uses.wheel || self.wants_turn(cause);
        }
    }

    /// Whether the wheel turns a way that a chord waits for. Parts of a notch count, so that none leak below.
    fn wants_turn(&self, cause: &Cause<'_>) -> bool {
        let Some(&EventKind::Wheel(turn)) = cause.event else { return false };
        let ways = Vec2::select(turn.cmpeq(Vec2::ZERO), turn, turn.signum()).as_ivec2();
        wheel_buttons(ways).any(|(button, _)| self.matcher.would_claim(button))
    }
}
