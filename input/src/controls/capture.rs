//! Rebinding by "press a key".

use std::fmt::Debug;

use super::mouse::wheel_buttons;
use crate::action::ActionKey;
use crate::chord::Step;
use crate::devices::Cause;
use crate::press::Press;
use crate::{Action, Axis, Button, CaptureSettings, Chord, Controls, Devices};

/// How a wait for a key ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Capture {
    /// The player pressed this: a button, with the modifiers that were held for it.
    Chord(Chord),
    /// The player or the game called it off.
    Cancelled,
}

#[derive(Clone, Debug)]
pub(super) struct Capturing {
    target: Target,
    settings: CaptureSettings,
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
    /// Waits for the next press, and reports it through [`Controls::captured`]. `Escape` and `PadStart` cancel.
    ///
    /// Until then, this context and those below see nothing, and that press fires nothing in them. It can be any key
    /// with modifiers, a modifier alone, or a button, trigger, stick or wheel. What a context above consumes stays
    /// its own.
    pub fn capture(&mut self) {
        self.capture_with(CaptureSettings::new());
    }

    /// The same, with a choice of the devices that count and the buttons that cancel.
    pub fn capture_with(&mut self, settings: CaptureSettings) {
        self.await_press(Target::Nothing, settings);
    }

    /// The settings that fit one of an action's chords: those for [replacing](CaptureSettings::replacing) its buttons.
    pub fn capture_settings(&self, action: impl Debug, slot: usize) -> CaptureSettings {
        let record = self.actions.find(ActionKey::of(&action)).map(|id| &self.actions.records[id]);
        let chord = record.and_then(|record| record.chords.live.get(slot));
        CaptureSettings::replacing(chord.into_iter().flat_map(Chord::buttons))
    }

    /// Waits for a press, and puts it in the place of one of an action's chords, as [`Controls::set_chord`] does.
    ///
    /// It takes the kind of device that the chord is on: see [`Controls::capture_settings`].
    pub fn rebind(&mut self, action: impl Action, slot: usize) {
        let settings = self.capture_settings(&action, slot);
        self.rebind_with(action, slot, settings);
    }

    /// The same, with other settings.
    pub fn rebind_with(&mut self, action: impl Action, slot: usize, settings: CaptureSettings) {
        if let Some(id) = self.id_or_report(action) {
            self.await_press(Target::Chord { id, slot }, settings);
        }
    }

    /// [`Controls::rebind`] for one of the [buttons](Axis::buttons) of one of an action's axes. If there is no such
    /// button, it is cancelled at once.
    pub fn rebind_axis(&mut self, action: impl Action, slot: usize, part: usize) {
        let old = self.actions.find(ActionKey::of(&action)).and_then(|id| self.axis_button(id, slot, part));
        self.rebind_axis_with(action, slot, part, CaptureSettings::replacing(old));
    }

    /// The same, with other settings.
    pub fn rebind_axis_with(
        &mut self,
        action: impl Action,
        slot: usize,
        part: usize,
        settings: CaptureSettings,
    ) {
        let Some(id) = self.id_or_report(action) else { return };
        self.await_press(Target::Axis { id, slot, part }, settings);
        if self.axis_button(id, slot, part).is_none() {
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

    fn axis_button(&self, id: usize, slot: usize, part: usize) -> Option<Button> {
        self.actions.records[id].axes.live.get(slot)?.buttons().get(part).copied()
    }

    fn await_press(&mut self, target: Target, settings: CaptureSettings) {
        self.capturing = Some(Capturing { target, settings, modifiers: [None; 4] });
    }

    pub(crate) fn follow_capture(&mut self, devices: &mut Devices, cause: &Cause<'_>) {
        let Some(Capturing { target, settings, mut modifiers }) = self.capturing.take() else { return };
        let for_axis = matches!(target, Target::Axis { .. });
        let is_down = |press: &Press| devices.contacts.iter().any(|contact| contact.press == *press);
        let is_live = |press: &Press| devices.contacts.iter().any(|c| c.press == *press && !c.swallowed);
        let lifted = modifiers.into_iter().flatten().find(|press| cause.by_hand && !is_down(press));
        modifiers = modifiers.map(|press| press.filter(is_live));

        let press = unclaimed_press(devices, cause);
        let own =
            press.filter(|press| press.pad.map_or(self.has_keyboard(), |pad| self.has_pad(devices, pad)));
        let mut swallow = || devices.contacts.iter_mut().for_each(|c| c.swallowed |= Some(c.press) == press);
        if press.is_some_and(|press| press.is_any(settings.cancel_buttons()))
            || own.is_some_and(|press| settings.is_cancelled_by_the_device_of(press.button()))
        {
            swallow();
            self.captures.push(Capture::Cancelled);
            return;
        }
        let button = match own.filter(|press| settings.accepts(press.button())) {
            Some(press) if press.modifier().is_some() && !for_axis => {
                let free = modifiers.iter_mut().filter(|place| place.is_none());
                free.take(1).for_each(|place| *place = Some(press));
                None
            }
            Some(press) => {
                swallow();
                Some(press.button())
            }
            None => lifted.map(|press| press.button()),
        };
        match button.filter(|&button| !for_axis || Axis::can_use(button)) {
            Some(button) => self.finish_capture(target, &modifiers, button),
            None => self.capturing = Some(Capturing { target, settings, modifiers }),
        }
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
                self.choose_axes(id, axes, None);
            }
        }
        self.captures.push(Capture::Chord(chord));
    }
}

/// The press or the notch of this pass, unless a context above has it.
fn unclaimed_press(devices: &Devices, cause: &Cause<'_>) -> Option<Press> {
    let mut free = devices.contacts.iter().filter(|contact| !contact.swallowed && !contact.veil.claimed);
    let notch = wheel_buttons(cause.notches).next().filter(|_| !devices.cover.wheel);
    cause.pressed.filter(|&press| free.any(|c| c.press == press)).or(notch.map(|n| Press::derived(n.0)))
}
