//! The sending end of the command queue, and the accounts that keep it from ever losing a note-off.

use std::sync::atomic::Ordering;

use foldhash::HashSet;
use rtrb::{Consumer, Producer};

use super::Directory;
use crate::command::{Action, COMMAND_LIMIT, Command, Cue, QUEUE_SIZE, Status};
use crate::engine::Litter;
use crate::handles::Key;
use crate::machine::{NoteEvent, NoteId};
use crate::{Error, Result, Ticket, When};

/// A note or a pedal of one instrument, or of all.
type Hold = (Option<Key>, NoteId);

pub(crate) struct Outbox {
    commands: Producer<Command>,
    litter: Consumer<Litter>,
    sent: u64,
    collected: u64,
    /// What is down. Each has a place in the queue kept for letting it go.
    holds: HashSet<Hold>,
    pub directory: Directory,
    /// How many edits have been sent.
    pub edition: u64,
}

impl Outbox {
    pub fn new(commands: Producer<Command>, litter: Consumer<Litter>, directory: Directory) -> Self {
        Self { commands, litter, sent: 0, collected: 0, holds: HashSet::default(), directory, edition: 0 }
    }

    /// Frees what the audio thread has sent back.
    pub fn collect(&mut self) {
        while self.litter.pop().is_ok() {
            self.collected += 1;
        }
    }

    pub fn send(&mut self, when: When, action: Action, status: &Status) -> Result<Ticket> {
        self.collect();
        let waiting = (self.sent - self.collected - status.finished.load(Ordering::Acquire)) as usize;
        let (presses, lets_go) = match action {
            Action::Cue(Cue::Note(poly, event)) => (pressed(poly, event), self.let_go(poly, event)),
            _ => (None, false),
        };
        // A cancellation may dig into the reserve too, or nothing could free a queue full of distant commands.
        let limit = if let Action::Cancel(_) = action { QUEUE_SIZE } else { COMMAND_LIMIT };
        let has_room = waiting < limit && waiting + self.holds.len() + 2 <= QUEUE_SIZE;
        if !has_room && !lets_go {
            return Err(Error::Full);
        }
        let ticket = Ticket(self.sent + 1);
        self.commands
            .push(Command { ticket, when, edition: self.edition, action })
            .map_err(|_| Error::Full)?;
        self.sent += 1;
        self.holds.extend(presses);
        Ok(ticket)
    }

    /// Gives up the holds that an event ends, and returns whether there were any.
    fn let_go(&mut self, poly: Option<Key>, event: NoteEvent) -> bool {
        let before = self.holds.len();
        match event {
            NoteEvent::Off(id) => drop(self.holds.remove(&(poly, id))),
            NoteEvent::Sustain { channel, down: false } => drop(self.holds.remove(&(poly, pedal(channel)))),
            NoteEvent::ReleaseAll(channel) => {
                self.holds.retain(|hold| {
                    hold.0 != poly || channel.is_some_and(|channel| channel != hold.1.channel)
                });
            }
            _ => {}
        }
        self.holds.len() < before
    }
}

fn pressed(poly: Option<Key>, event: NoteEvent) -> Option<Hold> {
    match event {
        NoteEvent::On { id, .. } => Some((poly, id)),
        NoteEvent::Sustain { channel, down: true } => Some((poly, pedal(channel))),
        _ => None,
    }
}

/// A pedal counts as a key beyond the keyboard.
fn pedal(channel: u8) -> NoteId {
    NoteId { channel, number: u8::MAX }
}
