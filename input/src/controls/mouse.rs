//! The mouse's motion and its wheel.

use glam::{IVec2, Vec2};

use super::Keyboard;
use crate::devices::Cause;
use crate::matcher::Held;
use crate::press::{Press, Veil};
use crate::{Button, Controls, Devices, EventKind};

impl Controls {
    pub(super) fn follow_mouse(&mut self, devices: &Devices, cause: &Cause<'_>) {
        let whole = self.keyboard == Keyboard::Whole;
        let add = |sums: &mut [Vec2; 2], distance: Vec2| *sums = sums.map(|sum| sum + distance);
        match cause.event {
            Some(&EventKind::Motion(distance)) if !devices.cover.motion && (whole || self.uses.motion) => {
                add(&mut self.motion.0, distance);
            }
            Some(&EventKind::Wheel(turn)) => {
                if !devices.cover.wheel && (whole || self.uses.wheel) {
                    add(&mut self.wheel.0, turn);
                }
                for (button, count) in wheel_buttons(cause.notches) {
                    (0..count).for_each(|_| self.pulse(devices, button));
                }
            }
            _ => {}
        }
    }

    fn pulse(&mut self, devices: &Devices, button: Button) {
        let press = Press::derived(button);
        if self.hears(devices, &press) {
            self.matcher.down.0.push(Held::found(press, Veil { claimed: devices.cover.wheel, typed: false }));
            self.witness(&press);
            self.let_go(&press, true);
            self.matcher.fire_taps(self.now, &mut self.actions);
        }
    }
}

/// How often each of the wheel's buttons is pressed by a turn of so many notches.
pub(super) fn wheel_buttons(notches: IVec2) -> impl Iterator<Item = (Button, i32)> {
    let buttons = [Button::WHEEL_UP, Button::WHEEL_DOWN, Button::WHEEL_LEFT, Button::WHEEL_RIGHT];
    buttons.into_iter().zip([-notches.y, notches.y, -notches.x, notches.x]).filter(|&(_, count)| count > 0)
}
