use midly::MidiMessage;

/// The channel messages that have a meaning here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Message {
    /// With a velocity of 0, the key is let go.
    Key {
        number: u8,
        velocity: u8,
    },
    /// From -1 to 1, of a range in semitones that a file may have set.
    Bend {
        amount: f32,
        range: Option<f32>,
    },
    Controller {
        number: u8,
        value: u8,
    },
}

impl Message {
    pub const UNBENT: Self = Self::Bend { amount: 0.0, range: None };
    pub const ALL_NOTES_OFF: Self = Self::Controller { number: 123, value: 0 };

    /// All sound off, all notes off, and the changes of mode, which imply it.
    pub fn ends_all_notes(self) -> bool {
        matches!(self, Self::Controller { number: 120 | 123.., .. })
    }

    pub fn of(message: MidiMessage) -> Option<Self> {
        Some(match message {
            MidiMessage::NoteOn { key, vel } => Self::Key { number: key.as_int(), velocity: vel.as_int() },
            MidiMessage::NoteOff { key, .. } => Self::Key { number: key.as_int(), velocity: 0 },
            MidiMessage::PitchBend { bend } => Self::Bend { amount: bend.as_f32(), range: None },
            MidiMessage::Controller { controller, value } => {
                Self::Controller { number: controller.as_int(), value: value.as_int() }
            }
            _ => return None,
        })
    }
}
