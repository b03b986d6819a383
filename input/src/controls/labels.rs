//! Names to show to the player.

use std::fmt::Debug;

use crate::axis::Source;
use crate::chord::Trigger;
use crate::layout::spaced;
use crate::{Axis, Button, Chord, Controls};

impl Controls {
    /// What to tell the player to press for an action: `Ctrl+S`, or `Z Q S D` for WASD on AZERTY.
    ///
    /// It is the first binding for the kind of device that was used last, or else the first. With none, it is empty.
    pub fn label(&self, action: impl Debug) -> String {
        let Some(record) = self.record(&action) else { return String::new() };
        let chords =
            record.chords.live.iter().map(|c| (c.buttons().any(Button::is_on_pad), self.chord_label(c)));
        let axes = record.axes.live.iter().map(|axis| (axis.is_on_pad(), self.axis_label(axis)));
        let wanted = self.pad_in_use.unwrap_or_default();
        chords
            .chain(axes)
            .min_by_key(|(on_pad, _)| *on_pad != wanted)
            .map(|(_, label)| label)
            .unwrap_or_default()
    }

    /// A chord as the player's keyboard has it: `Ctrl+K, Ctrl+C`, or `Hold Left Shift`.
    pub fn chord_label(&self, chord: &Chord) -> String {
        let verb = match chord.trigger {
            Trigger::AtOnce => "",
            Trigger::Hold(_) => "Hold ",
            Trigger::Tap(_) => "Tap ",
        };
        format!("{verb}{}", chord.spell(|button| self.button_label(button), ", "))
    }

    /// An axis as the player's keyboard has it: `Z Q S D`, `Page Up / Page Down`, or `Left Stick`.
    pub fn axis_label(&self, axis: &Axis) -> String {
        if let Some(name) = axis.name().filter(|_| axis.source != Axis::WASD.source) {
            return if axis.source == Axis::DPAD.source { "D-pad".into() } else { spaced(name) };
        }
        let labels: Vec<String> = axis.buttons().iter().map(|&button| self.button_label(button)).collect();
        let short = matches!(axis.source, Source::Four(_)) && labels.iter().all(|label| !label.contains(' '));
        labels.join(if short { " " } else { " / " })
    }

    /// A button as the player's keyboard has it: `Z` for [`Button::W`] on AZERTY, or `Page Up`.
    pub fn button_label(&self, button: Button) -> String {
        self.layout.display(button)
    }
}
