//! What each kind of event does to the devices.

use super::{Cause, Devices};
use crate::{EventKind, Notice, TouchPhase};

impl Devices {
    pub(super) fn take_in<'a>(&mut self, event: &'a EventKind) -> Cause<'a> {
        let mut cause = Cause { event: Some(event), ..Cause::default() };
        match *event {
            EventKind::Down { button, pad, label } => {
                if let Some(label) = label {
                    self.layout.set(button, label);
                }
                cause.repeated = self.find(button, pad);
                cause.pressed = self.press(button, pad);
            }
            EventKind::Up { button, pad } => self.lift(button, pad),
            EventKind::Repeat(key) => cause.repeated = self.find(key, None),
            EventKind::Layout(ref labels) => self.layout.replace(labels),
            EventKind::PadAxis { pad, axis, value } => cause.pressed = self.move_axis(pad, axis, value),
            EventKind::PadConnected { pad, ref name } => self.add_pad(pad, name),
            EventKind::PadDisconnected(pad) => self.remove_pad(pad),
            EventKind::Pointer(position) => self.pointer.position = Some(position),
            EventKind::PointerLeft => self.pointer.position = None,
            EventKind::Wheel(turn) => cause.notches = self.pointer.turn_wheel(turn),
            EventKind::Touch { id, phase, position } => cause.pressed = self.touch(id, phase, position),
            EventKind::Text(_) => self.composition = None,
            EventKind::Compose(ref composition) => {
                self.composition = (!composition.text().is_empty()).then(|| composition.clone());
            }
            EventKind::Blur => self.blur(),
            EventKind::Motion(_) | EventKind::Mark(_) => {}
        }
        cause.by_hand = match event {
            _ if cause.pressed.is_some() && self.contacts.last().is_some_and(|new| new.swallowed) => false,
            EventKind::Down { .. } | EventKind::Up { .. } | EventKind::PadAxis { .. } => true,
            EventKind::Touch { phase, .. } => *phase != TouchPhase::Cancel,
            _ => false,
        };
        cause
    }

    fn blur(&mut self) {
        self.contacts.clear();
        self.pads.iter_mut().for_each(|pad| pad.levels = Default::default());
        self.pointer.lift_fingers();
        self.composition = None;
        self.notices.push(Notice::FocusLost);
    }
}
