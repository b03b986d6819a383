//! What the game says to the audio thread, and what it can read back.

use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::handles::Key;
use crate::heard::Heard;
use crate::machine::NoteEvent;
use crate::player::{Instance, Listener, Order, Parcel, Whom};
use crate::tap::Ring;

/// How many commands may be on their way or waiting for their time.
pub(crate) const COMMAND_LIMIT: usize = 4096;

/// As many places again are kept for letting go of notes and pedals.
pub(crate) const QUEUE_SIZE: usize = 2 * COMMAND_LIMIT;

/// When a command takes effect. One whose time has passed takes effect at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum When {
    /// With the next samples that the engine makes.
    #[default]
    Now,
    /// This long after [`When::Now`].
    After(Duration),
    /// At this count of the engine's samples: see [`Sender::frame`](crate::Sender::frame).
    Frame(u64),
    /// At this beat, counted from the engine's start or as it was [set](crate::Sender::set_beat).
    Beat(f64),
    /// At the next whole beat.
    NextBeat,
    /// At the start of the next bar.
    NextBar,
    /// At the next multiple of this many beats, such as 0.25 for a sixteenth note.
    NextMultiple(f64),
}

/// Stands for a command that was sent, to [cancel](crate::Sender::cancel) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub(crate) u64);

pub(crate) struct Command {
    pub ticket: Ticket,
    pub when: When,
    /// How many edits had been sent before it.
    pub edition: u64,
    pub action: Action,
}

pub(crate) enum Action {
    Cue(Cue),
    /// Stays in the schedule until its last cue, and then goes back to be freed.
    Score(Box<Score>),
    /// Counts as two commands: the sound, which goes back to be freed when it ends, and the cue that starts it.
    Play(Box<Instance>),
    Parcel(Box<Parcel>),
    Cancel(Ticket),
}

impl Action {
    /// The one played sound that it is for.
    pub fn addressee(&self, ticket: Ticket) -> Option<u64> {
        match self {
            Self::Cue(Cue::Start) => Some(ticket.0),
            Self::Cue(Cue::Order(Whom::One(id), _)) => Some(*id),
            Self::Parcel(parcel) => Some(parcel.id),
            _ => None,
        }
    }
}

/// Something that happens at one sample.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Cue {
    /// For one instrument, or for all.
    Note(Option<Key>, NoteEvent),
    Set {
        param: Key,
        value: f32,
        frames: u64,
    },
    Tempo(f64),
    BeatsPerBar(u32),
    Beat(f64),
    PauseBeat(bool),
    /// Starts the sound that came with this ticket.
    Start,
    Order(Whom, Order),
    Listener(Listener),
    SoundLimit(usize),
    /// Which of the two, and its gain.
    Volume(usize, f32),
}

/// Cues in order, each with its distance in frames from the start.
pub(crate) struct Score {
    pub cues: Vec<(u64, Cue)>,
    /// The frame at which it started, once it has.
    pub started: Option<u64>,
    pub next: usize,
    /// What to do if it is cancelled halfway.
    pub silencers: Vec<Cue>,
}

/// What the audio thread publishes.
#[derive(Default)]
pub(crate) struct Status {
    pub heard: Heard,
    pub frame: AtomicU64,
    /// Commands that are done with and hold no memory.
    pub finished: AtomicU64,
    pub voices: AtomicUsize,
    pub sounds: AtomicUsize,
    /// Written by the game: the count of edits at the last one that brought a new instrument.
    pub newest_instrument: AtomicU64,
    /// Set by the game: where to copy all that the engine makes.
    pub mix: OnceLock<Arc<Ring>>,
}
