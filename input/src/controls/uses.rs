use foldhash::HashSet;

use super::Directions;
use crate::axis::Source;
use crate::button::Family;
use crate::pad::{ANALOG_BUTTONS, Analog};
use crate::press::Press;
use crate::{Axis, Button, Chord, Controls};

/// What a set of bindings has a standing use for, whatever is down.
#[derive(Clone, Debug, Default)]
pub(super) struct Uses {
    axis_buttons: HashSet<Button>,
    pub(super) analogs: [bool; 4],
    pub(super) motion: bool,
    pub(super) wheel: bool,
    /// Whether any key is bound.
    pub(super) keys: bool,
}

impl Uses {
    pub(super) fn add_chord(&mut self, chord: &Chord, directions: &Directions) {
        for button in chord.buttons() {
            self.keys |= button.family() == Family::Key;
            if button.family() == Family::Direction && directions.source.is_none() {
                Axis::MOVEMENT.iter().for_each(|axis| self.add_axis(axis));
            }
            if let (Some((analog, _)), [_]) = (Analog::behind(button), chord.steps()) {
                self.analogs[analog as usize] = true;
            }
        }
    }

    pub(super) fn add_axis(&mut self, axis: &Axis) {
        for &button in axis.buttons() {
            self.axis_buttons.insert(button);
            self.keys |= button.family() == Family::Key;
            if let Some((analog, _)) = Analog::behind(button) {
                self.analogs[analog as usize] = true;
            }
        }
        match axis.source {
            Source::Stick(stick, _) => {
                self.analogs[stick as usize] = true;
                self.axis_buttons.extend(ANALOG_BUTTONS.iter().filter(|row| row.1 == stick).map(|row| row.0));
            }
            Source::Mouse(_) => self.motion = true,
            Source::Wheel(_) => self.wheel = true,
            _ => {}
        }
    }

    pub(super) fn is_in_an_axis(&self, press: &Press) -> bool {
        !self.axis_buttons.is_empty() && press.names().any(|name| self.axis_buttons.contains(&name))
    }
}

impl Controls {
    /// Works the uses out afresh, after a binding has gone.
    pub(super) fn review_uses(&mut self) {
        self.uses = Uses::default();
        for record in &self.actions.records {
            record.chords.live.iter().for_each(|chord| self.uses.add_chord(chord, &self.directions));
            record.axes.live.iter().for_each(|axis| self.uses.add_axis(axis));
        }
    }
}
