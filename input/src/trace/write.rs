//! From an event to its line. Rust prints the shortest decimal that reads back as the same float.

use std::fmt;

use super::Millis;
use super::words::Quoted;
use crate::{Event, EventKind, PadAxis, PadId, TouchPhase};

/// A pad's number after a space, or nothing for pad 0.
struct On(Option<PadId>);

impl fmt::Display for On {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().filter(|pad| pad.0 != 0).try_for_each(|pad| write!(f, " {}", pad.0))
    }
}

fn name_of<T: PartialEq>(value: &T, names: &[(&'static str, T)]) -> &'static str {
    names.iter().find(|row| row.1 == *value).map_or("", |row| row.0)
}

fn write_label(f: &mut fmt::Formatter<'_>, label: char) -> fmt::Result {
    write!(f, " {}", Quoted(label.encode_utf8(&mut [0; 4])))
}

/// Writes its line in a trace, with no line end.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", Millis(self.time()))?;
        match self.kind() {
            EventKind::Down { button, pad, label } => {
                write!(f, "down {button}{}", On(*pad))?;
                label.iter().try_for_each(|&label| write_label(f, label))
            }
            EventKind::Up { button, pad } => write!(f, "up {button}{}", On(*pad)),
            EventKind::Repeat(key) => write!(f, "repeat {key}"),
            EventKind::Layout(labels) => {
                f.write_str("layout")?;
                labels
                    .iter()
                    .try_for_each(|&(key, label)| write!(f, " {key}").and_then(|()| write_label(f, label)))
            }
            EventKind::PadAxis { pad, axis, value } => {
                write!(f, "axis {} {value}{}", name_of(axis, &PadAxis::NAMES), On(Some(*pad)))
            }
            EventKind::PadConnected { pad, name } => write!(f, "plug {} {}", pad.0, Quoted(name)),
            EventKind::PadDisconnected(pad) => write!(f, "unplug {}", pad.0),
            EventKind::Pointer(position) => write!(f, "pointer {} {}", position.x, position.y),
            EventKind::PointerLeft => f.write_str("leave"),
            EventKind::Motion(distance) => write!(f, "motion {} {}", distance.x, distance.y),
            EventKind::Wheel(turn) => write!(f, "wheel {} {}", turn.x, turn.y),
            EventKind::Touch { id, phase, position } => {
                write!(f, "touch {id} {} {} {}", name_of(phase, &TouchPhase::NAMES), position.x, position.y)
            }
            EventKind::Text(text) => write!(f, "text {}", Quoted(text)),
            EventKind::Compose(composition) => {
                let selection = composition.selection();
                write!(f, "compose {} {} {}", Quoted(composition.text()), selection.start, selection.end)
            }
            EventKind::Blur => f.write_str("blur"),
            EventKind::Mark(text) => write!(f, "mark {}", Quoted(text)),
        }
    }
}
