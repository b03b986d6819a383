//! Standard MIDI files.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use midly::{Format, Timing};
use patchlight_files::{Error, Files, Medium};

use super::message::Message;
use super::pairing::add_missing_note_offs;
use super::track::{self, Item};
use crate::Result;

/// The messages of a MIDI file, each at its time. [`Sender::play_midi`](crate::Sender::play_midi) plays it.
#[derive(Clone, PartialEq)]
pub struct MidiFile {
    pub(super) events: Vec<Event>,
    pub(super) seconds: f64,
    warning: Option<String>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Event {
    pub seconds: f64,
    pub channel: u8,
    pub message: Message,
}

impl MidiFile {
    /// The largest file that is accepted, in bytes.
    pub const SIZE_LIMIT: usize = 8 << 20;

    /// Reads a standard MIDI file of format 0, 1 or 2, bare or in an RMID wrapper.
    ///
    /// One that is cut short or damaged is read as far as it goes, and has a [warning](MidiFile::warnings).
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let problem = |message: String| Error::in_file(path.as_ref(), message);
        let bytes = files.read(&path)?;
        if bytes.len() > Self::SIZE_LIMIT {
            let (size, limit) = (bytes.len(), Self::SIZE_LIMIT >> 20);
            return Err(
                problem(format!("it has {size} bytes, and a MIDI file's limit is {limit} MiB")).into()
            );
        }
        let (header, tracks) = midly::parse(&bytes).map_err(|error| {
            let unreadable = || problem(format!("cannot read it as MIDI: {}", error.kind().message()));
            Medium::Midi.refusal(&path, &bytes).unwrap_or_else(unreadable)
        })?;
        if matches!(header.timing, Timing::Timecode(_, 0)) || header.timing == Timing::Metrical(0.into()) {
            return Err(problem("its header gives time in steps of zero ticks".into()).into());
        }

        let mut file = Self { events: Vec::new(), seconds: 0.0, warning: None };
        let (promised, mut whole, mut items) = (tracks.size_hint().0.max(1), 0, Vec::new());
        for events in tracks.flatten().take(promised) {
            whole += usize::from(track::read(events, &mut items));
            if header.format == Format::Sequential {
                file.append(std::mem::take(&mut items), header.timing);
            }
        }
        file.append(items, header.timing);
        file.events = add_missing_note_offs(file.events);
        if whole < promised {
            let what = format!("it is cut short or damaged, with {whole} of {promised} tracks whole");
            if file.events.is_empty() {
                return Err(problem(format!("{what}, and has nothing to play")).into());
            }
            file.warning = Some(problem(format!("{what}; it plays as far as it goes")).to_string());
        }
        Ok(file)
    }

    /// The time from its start to the end of its last track.
    pub fn duration(&self) -> Duration {
        Duration::from_secs_f64(self.seconds)
    }

    /// What was wrong with a file that could be read only in part.
    pub fn warnings(&self) -> Vec<String> {
        self.warning.iter().cloned().collect()
    }

    /// Adds tracks that play together, and so share their tempo, after all that is there.
    fn append(&mut self, mut items: Vec<(u64, Item)>, timing: Timing) {
        items.sort_by_key(|item| item.0);
        let tick_length = |beat: f64| match timing {
            Timing::Metrical(ticks) => beat / f64::from(ticks.as_int()),
            Timing::Timecode(fps, ticks) => 1.0 / f64::from(fps.as_f32()) / f64::from(ticks),
        };
        let (mut anchor, mut length) = ((0, self.seconds), tick_length(0.5));
        let mut wheels = [Wheel::default(); 16];
        for (tick, item) in items {
            self.seconds = anchor.1 + (tick - anchor.0) as f64 * length;
            match item {
                Item::Tempo(micros) => {
                    (anchor, length) = ((tick, self.seconds), tick_length(f64::from(micros) * 1e-6));
                }
                Item::Message(channel, message) => {
                    let message = wheels[usize::from(channel)].follow(message);
                    self.events.push(Event { seconds: self.seconds, channel, message });
                }
                Item::End => {}
            }
        }
    }
}

/// The bend range of one channel, which a file sets as registered parameter 0.
#[derive(Clone, Copy, Default)]
struct Wheel {
    /// Whether each half of the number of the parameter that is being set is 0.
    chosen: [bool; 2],
    range: Option<f32>,
}

impl Wheel {
    fn follow(&mut self, message: Message) -> Message {
        match message {
            Message::Bend { amount, .. } => return Message::Bend { amount, range: self.range },
            Message::Controller { number, value } => match (number, self.chosen) {
                (100 | 101, _) => self.chosen[usize::from(number - 100)] = value == 0,
                (98 | 99 | 121, _) => self.chosen = [false; 2],
                (6, [true, true]) => self.range = Some(value.into()),
                (38, [true, true]) => {
                    self.range = self.range.map(|range| range.floor() + f32::from(value.min(99)) / 100.0);
                }
                _ => {}
            },
            Message::Key { .. } => {}
        }
        message
    }
}

impl fmt::Debug for MidiFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MidiFile")
            .field("duration", &self.duration())
            .field("warning", &self.warning)
            .finish_non_exhaustive()
    }
}
