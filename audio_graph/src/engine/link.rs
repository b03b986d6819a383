//! The queues between the game and an engine.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use rtrb::{Consumer, Producer, RingBuffer};

use super::schedule::Entry;
use super::{CHANGE_LIMIT, Change};
use crate::command::{Action, Command, QUEUE_SIZE, Status};
use crate::fault::{RawFault, Reporter};

/// How many faults are kept until the game asks for them.
const FAULT_LIMIT: usize = 256;

/// Memory that the audio thread is done with.
pub(crate) type Litter = Box<dyn Send>;

/// The audio thread's ends of the queues.
pub(crate) struct Link {
    pub commands: Consumer<Command>,
    pub litter: Producer<Litter>,
    pub changes: Consumer<Box<Change>>,
    pub spent_changes: Producer<Box<Change>>,
    pub reporter: Reporter,
    pub status: Arc<Status>,
}

/// The game's ends.
pub(crate) struct GameEnds {
    pub commands: Producer<Command>,
    pub litter: Consumer<Litter>,
    pub changes: Producer<Box<Change>>,
    pub spent_changes: Consumer<Box<Change>>,
    pub faults: Consumer<RawFault>,
    pub status: Arc<Status>,
}

impl Link {
    pub(super) fn new() -> (Self, GameEnds) {
        let (commands, commands_in) = RingBuffer::new(QUEUE_SIZE);
        let (litter_out, litter) = RingBuffer::new(QUEUE_SIZE);
        let (changes, changes_in) = RingBuffer::new(CHANGE_LIMIT);
        let (spent, spent_changes) = RingBuffer::new(CHANGE_LIMIT);
        let (reports, faults) = RingBuffer::new(FAULT_LIMIT);
        let status = Arc::new(Status::default());
        let link = Self {
            commands: commands_in,
            litter: litter_out,
            changes: changes_in,
            spent_changes: spent,
            reporter: Reporter(reports),
            status: status.clone(),
        };
        (link, GameEnds { commands, litter, changes, spent_changes, faults, status })
    }

    pub(super) fn finish(&mut self, entry: Entry) {
        match entry.action {
            Action::Score(score) => self.throw_back(score),
            Action::Parcel(parcel) => self.throw_back(parcel),
            _ => drop(self.status.finished.fetch_add(1, Ordering::Release)),
        }
    }

    /// The sender counts a command until it has collected it, so there is always room.
    pub(super) fn throw_back(&mut self, spent: Litter) {
        self.litter.push(spent).unwrap_or_else(std::mem::forget);
    }
}
