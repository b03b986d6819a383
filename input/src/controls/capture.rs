//! Rebinding by "press a key".

use super::Keyboard;
use super::mouse::wheel_buttons;
use crate::chord::Step;
use crate::devices::Cause;
use crate::press::Press;
use crate::{Action, Axis, Button, Chord, Controls, Devices};

/// How a wait for a key ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Capture {
    /// The player pressed this: a button, with the modifiers that were held for it.
    Chord(Chord),
    /// The player pressed Escape, or the game called it off.
    Cancelled,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Capturing {
    target: Target,
    /// The modifiers that have gone down since the wait began. One that comes up alone is the answer.
    modifiers: [Option<Press>; 4],
}

#[derive(Clone, Copy, Debug)]
enum Target {
    Nothing,
    Chord { id: usize, slot: usize },
    Axis { id: usize, slot: usize, part: usize },
}

impl Controls {
    /// Waits for the next press, and reports it through [`Controls::captured`]. Escape cancels.
    ///
    /// Until then, this context and those below see nothing, and that press fires nothing in them. It can be any key
    /// with modifiers, a modifier alone, or a button, trigger, stick or wheel. What a context above consumes stays
    /// its own.
    pub fn capture(&mut self) {
        self.await_press(Target::Nothing);
    }

    /// The same, and puts the press in the place of one of an action's chords, as [`Controls::set_chord`] does.
    pub fn rebind(&mut self, action: impl Action, slot: usize) {
        let id = self.id(action);
        self.await_press(Target::Chord { id, slot });
    }

    /// The same for one of the [buttons](Axis::buttons) of one of an action's axes. If there is no such button, it
    /// is cancelled at once.
    pub fn rebind_axis(&mut self, action: impl Action, slot: usize, part: usize) {
        let id = self.id(action);
        self.await_press(Target::Axis { id, slot, part });
        if self.actions.records[id].axes.live.get(slot).is_none_or(|axis| part >= axis.buttons().len()) {
            self.cancel_capture();
        }
    }

    /// Stops waiting for a press.
    pub fn cancel_capture(&mut self) {
        if self.capturing.take().is_some() {
            self.captures.push(Capture::Cancelled);
        }
    }

    /// Whether it is waiting for a press.
    pub fn is_capturing(&self) -> bool {
        self.capturing.is_some()
    }

    /// How the wait ended, if it did in this tick or frame.
    pub fn captured(&self) -> Option<&Capture> {
        self.captures.of(self.span).last()
    }

    fn await_press(&mut self, target: Target) {
        self.capturing = Some(Capturing { target, modifiers: [None; 4] });
    }

    pub(crate) fn follow_capture(&mut self, devices: &mut Devices, cause: &Cause<'_>) {
        let Some(Capturing { target, mut modifiers }) = self.capturing else { return };
        let for_axis = matches!(target, Target::Axis { .. });
        let is_down = |press: &Press| devices.contacts.iter().any(|contact| contact.press == *press);
        let is_live = |press: &Press| devices.contacts.iter().any(|c| c.press == *press && !c.swallowed);
        let lifted = modifiers.into_iter().flatten().find(|press| cause.by_hand && !is_down(press));
        modifiers = modifiers.map(|press| press.filter(is_live));

        let notch =
            wheel_buttons(cause.notches).next().filter(|_| self.has_keyboard() && !devices.cover.wheel);
        let button = match self.take_for_capture(devices, cause) {
            Some(press) if press.is(Button::ESCAPE) => return self.cancel_capture(),
            Some(press) if press.modifier().is_some() && !for_axis => {
                modifiers
                    .iter_mut()
                    .filter(|place| place.is_none())
                    .take(1)
                    .for_each(|place| *place = Some(press));
                None
            }
            Some(press) => {
                devices.contacts.iter_mut().for_each(|contact| contact.swallowed |= contact.press == press);
                Some(press.button())
            }
            None => lifted.map(|press| press.button()).or(notch.map(|notch| notch.0)),
        };
        match button.filter(|&button| !for_axis || Axis::can_use(button)) {
            Some(button) => self.finish_capture(target, &modifiers, button),
            None => self.capturing = Some(Capturing { target, modifiers }),
        }
    }

    /// The press of this pass, if it is this player's. Anyone may cancel.
    fn take_for_capture(&self, devices: &mut Devices, cause: &Cause<'_>) -> Option<Press> {
        let press = cause.pressed?;
        let escape = press.is(Button::ESCAPE);
        let own = press.pad.map_or(self.keyboard != Keyboard::None, |pad| self.has_pad(devices, pad));
        let contact = devices.contacts.iter_mut().find(|contact| contact.press == press)?;
        let free = !contact.swallowed && !contact.veil.claimed;
        contact.swallowed |= escape && free;
        (free && (own || escape)).then_some(press)
    }

    fn finish_capture(&mut self, target: Target, modifiers: &[Option<Press>], button: Button) {
        let mut step = Step(Vec::new());
        for name in [Button::CTRL, Button::ALT, Button::ALT_GR, Button::SHIFT, Button::SUPER] {
            let held = modifiers.iter().flatten().any(|press| press.is(name));
            step.0.extend((held && !name.overlaps(button)).then_some(name));
        }
        step.0.push(button);
        let chord = Chord::of(vec![step]);
        match target {
            Target::Nothing => {}
            Target::Chord { id, slot } => self.choose_chord(id, slot, &chord),
            Target::Axis { id, slot, part } => {
                let mut axes = self.actions.records[id].axes.live.clone();
                if let Some(place) = axes.get_mut(slot).and_then(|axis| axis.buttons_mut().get_mut(part)) {
                    *place = button;
                }
                self.choose_axes(id, axes);
            }
        }
        self.capturing = None;
        self.captures.push(Capture::Chord(chord));
    }
}
