//! Plugging pads in and out, their sticks and triggers, and their motors.

use std::sync::Arc;

use super::Devices;
use crate::pad::{ANALOG_BUTTONS, PRESS_LEVEL, RELEASE_LEVEL};
use crate::press::Press;
use crate::{Notice, Pad, PadAxis, PadId, Player, Rumble};

/// Further pads are ignored.
pub(super) const MOST_PADS: usize = 32;

impl Devices {
    /// The pads that are plugged in, oldest first.
    pub fn pads(&self) -> &[Pad] {
        &self.pads
    }

    /// Shakes a player's pad, if there is one.
    pub fn rumble(&mut self, player: Player, rumble: Rumble) {
        if let Some(pad) = self.pad_of(player) {
            self.rumble_pad(pad, rumble);
        }
    }

    /// Shakes one pad, if it is plugged in.
    pub fn rumble_pad(&mut self, pad: PadId, rumble: Rumble) {
        self.rumbles.retain(|request| request.0 != pad);
        self.rumbles.extend(self.pad_index(pad).map(|_| (pad, rumble)));
    }

    /// Shakes every pad.
    pub fn rumble_all(&mut self, rumble: Rumble) {
        self.rumbles.clear();
        self.rumbles.extend(self.pads.iter().map(|pad| (pad.id, rumble)));
    }

    /// The latest rumble that was asked of each pad since the last call, for the host to carry out.
    pub fn take_rumbles(&mut self) -> impl Iterator<Item = (PadId, Rumble)> {
        self.rumbles.drain(..)
    }

    pub(super) fn pad_index(&self, id: PadId) -> Option<usize> {
        self.pads.iter().position(|pad| pad.id == id)
    }

    /// A pad that is used without having been announced, as in a short trace, is plugged in with no name.
    pub(super) fn ensure_pad(&mut self, id: PadId) -> Option<usize> {
        if self.pad_index(id).is_none() {
            self.add_pad(id, &Arc::default());
        }
        self.pad_index(id)
    }

    pub(super) fn add_pad(&mut self, id: PadId, name: &Arc<str>) {
        if let Some(index) = self.pad_index(id) {
            self.pads[index].name = name.clone();
        } else if self.pads.len() < MOST_PADS {
            self.pads.push(Pad { id, name: name.clone(), levels: Default::default() });
            self.notices.push(Notice::PadConnected(id));
            self.notices.extend(self.seating.plug(id, name));
        }
    }

    pub(super) fn remove_pad(&mut self, id: PadId) {
        let Some(index) = self.pad_index(id) else { return };
        let pad = self.pads.remove(index);
        self.contacts.retain(|contact| contact.press.pad != Some(id));
        self.rumbles.retain(|request| request.0 != id);
        self.notices.push(Notice::PadDisconnected(id));
        self.notices.extend(self.seating.unplug(id, pad.name));
    }

    /// Returns the press of a trigger or of a leaning stick, if the move makes one.
    pub(super) fn move_axis(&mut self, id: PadId, axis: PadAxis, value: f32) -> Option<Press> {
        let index = if value == 0.0 { self.pad_index(id) } else { self.ensure_pad(id) }?;
        let (analog, part) = axis.place();
        self.pads[index].levels[analog as usize][part] = value;
        let mut pressed = None;
        for (button, _, way) in ANALOG_BUTTONS.into_iter().filter(|row| row.1 == analog && row.2[part] != 0.0)
        {
            match value * way[part] {
                PRESS_LEVEL.. => pressed = self.press(button, Some(id)),
                ..RELEASE_LEVEL => self.lift(button, Some(id)),
                _ => {}
            }
        }
        pressed
    }
}
