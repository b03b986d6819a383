//! Standard MIDI files.

use std::path::Path;

use midly::{MetaMessage, MidiMessage, Smf, Timing, TrackEventKind};
use patchlight_files::Files;

use crate::command::{Action, Cue, Score};
use crate::machine::{NoteEvent, NoteId};
use crate::{Note, Result, Sender, Ticket};

/// The notes of a MIDI file, each at its time.
#[derive(Clone, Debug)]
pub struct MidiFile {
    /// Seconds from the start, and the event.
    events: Vec<(f64, NoteEvent)>,
}

impl MidiFile {
    /// Reads a standard MIDI file, with its tempo changes.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let bytes = files.read(&path)?;
        let smf = Smf::parse(&bytes).map_err(|error| {
            patchlight_files::Error::in_file(path.as_ref(), format!("this is not a MIDI file: {error}"))
        })?;
        let mut merged = Vec::new();
        for track in &smf.tracks {
            let mut tick = 0;
            merged.extend(track.iter().map(|event| {
                tick += u64::from(event.delta.as_int());
                (tick, event.kind)
            }));
        }
        merged.sort_by_key(|event| event.0);

        let tick_length = |beat: f64| match smf.header.timing {
            Timing::Metrical(ticks) => beat / f64::from(ticks.as_int().max(1)),
            Timing::Timecode(fps, ticks) => 1.0 / f64::from(fps.as_f32()) / f64::from(ticks.max(1)),
        };
        let (mut events, mut anchor, mut length) = (Vec::new(), (0, 0.0), tick_length(0.5));
        for (tick, kind) in merged {
            let seconds = anchor.1 + (tick - anchor.0) as f64 * length;
            match kind {
                TrackEventKind::Meta(MetaMessage::Tempo(micros)) => {
                    (anchor, length) = ((tick, seconds), tick_length(f64::from(micros.as_int()) * 1e-6));
                }
                TrackEventKind::Midi { channel, message } => {
                    events.extend(note_event(channel.as_int(), message).map(|event| (seconds, event)));
                }
                _ => {}
            }
        }
        Ok(Self { events })
    }
}

fn note_event(channel: u8, message: MidiMessage) -> Option<NoteEvent> {
    Some(match message {
        MidiMessage::NoteOn { key, vel } if vel > 0 => NoteEvent::On {
            id: NoteId { channel, number: key.as_int() },
            pitch: Note::new(key.as_int()).hz(),
            velocity: f32::from(vel.as_int()) / 127.0,
        },
        MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
            NoteEvent::Off(NoteId { channel, number: key.as_int() })
        }
        MidiMessage::PitchBend { bend } => {
            NoteEvent::Bend { channel, ratio: (bend.as_f32() * 2.0 / 12.0).exp2() }
        }
        MidiMessage::Controller { controller, value } => match controller.as_int() {
            64 => NoteEvent::Sustain { channel, down: value >= 64 },
            120 | 123 => NoteEvent::ReleaseAll(Some(channel)),
            _ => return None,
        },
        _ => return None,
    })
}

impl Sender {
    /// Plays a MIDI file on every instrument. [Cancel](Sender::cancel) the ticket to stop it.
    pub fn play_midi(&self, file: &MidiFile) -> Result<Ticket> {
        let frame = |seconds: f64| (seconds * f64::from(self.rate())).round() as u64;
        let mut cues: Vec<_> =
            file.events.iter().map(|&(seconds, event)| (frame(seconds), Cue::Note(None, event))).collect();
        let silencers: Vec<_> =
            (0..16).map(|channel| Cue::Note(None, NoteEvent::ReleaseAll(Some(channel)))).collect();
        let end = cues.last().map_or(0, |last| last.0);
        cues.extend(silencers.iter().map(|&cue| (end, cue)));
        self.send(Action::Score(Box::new(Score { cues, started: None, next: 0, silencers })))
    }
}
