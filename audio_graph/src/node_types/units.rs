//! Numbers with a unit at an inlet, such as `{ db = -6 }`.

use patchlight_files::{Result, Value};
use patchlight_graph::{Edit, Key, KeyKind, Node, NodeId, Registry};

use crate::arithmetic::Gain;
use crate::patch::NOMINAL_RATE;
use crate::unit::{Dsp, Unit, types};
use crate::{Db, Note, Semitones};

pub(super) fn register(registry: &mut Registry<Unit>) {
    let db = Key::new("db", KeyKind::NUMBER, "a gain in decibels");
    let semitones = Key::new("semitones", KeyKind::NUMBER, "a ratio of frequencies, as an interval");
    let note = KeyKind::Whole(0..=127).or(KeyKind::Text);
    let note = Key::new("note", note, "the frequency of a MIDI note, or of one such as \"F#3\"");
    let beats = Key::new("beats", KeyKind::NUMBER, "seconds that follow the tempo");
    registry.unit(db, |value, edit| number(Db(value.number()? as f32).gain(), value, edit));
    registry.unit(semitones, |value, edit| number(Semitones(value.number()? as f32).ratio(), value, edit));
    registry.unit(note, |value, edit| {
        let note = match value.is_text() {
            true => value.text()?.parse().map_err(|error: crate::Error| value.error(error.to_string()))?,
            false => Note::new(value.whole(0..=127)? as u8),
        };
        number(note.hz(), value, edit)
    });
    registry.unit(beats, |value, edit| {
        let beats = number(value.number()? as f32, value, edit)?;
        let length = edit.add(Node::new(&types::BEAT_LENGTH, Unit::BeatLength))?;
        let product = edit.add(Dsp::new(Gain, NOMINAL_RATE).into_node().at(value.location()))?;
        edit.connect(length, (product, 0))?;
        edit.connect(beats, (product, 1))?;
        Ok(product)
    });
}

fn number(number: f32, value: &Value, edit: &mut Edit<Unit>) -> Result<NodeId> {
    if !number.is_finite() {
        return Err(value.error("this is too large"));
    }
    Ok(edit.add(
        Node::new(&types::NUMBER, Unit::Number(number)).detail(number.to_string()).at(value.location()),
    )?)
}
