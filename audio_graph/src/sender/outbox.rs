//! The sending end of the command queue, and the accounts that keep it from ever losing a note-off.

use std::sync::atomic::Ordering;
use std::thread::{self, ThreadId};

use foldhash::HashMap;
use rtrb::{Consumer, Producer};

use crate::command::{Action, COMMAND_LIMIT, Command, Cue, QUEUE_SIZE, Status};
use crate::directory::Directory;
use crate::engine::Litter;
use crate::handles::Key;
use crate::machine::{NoteEvent, NoteId};
use crate::player::Order;
use crate::{Error, Result, Ticket, When};

/// A note or a pedal of one instrument, or of all.
type Hold = (Option<Key>, NoteId);

/// The notes on one key.
#[derive(Default)]
struct Notes {
    down: u32,
    /// Note-offs that found the queue full. They go with the key's next one, since the key has only one place kept.
    unsent: u32,
}

/// Stands for no command in the queue, so cancelling it does nothing.
const NO_TICKET: Ticket = Ticket(u64::MAX);

pub(crate) struct Outbox {
    commands: Producer<Command>,
    litter: Consumer<Litter>,
    sent: u64,
    collected: u64,
    /// What is down. Each has a place in the queue kept for letting it go.
    holds: HashMap<Hold, Notes>,
    /// Commands that are held back to go together.
    batches: HashMap<ThreadId, Vec<Command>>,
    pub directory: Directory,
    /// How many edits have been sent.
    pub edition: u64,
}

impl Outbox {
    pub fn new(commands: Producer<Command>, litter: Consumer<Litter>, directory: Directory) -> Self {
        let (holds, batches) = Default::default();
        Self { commands, litter, sent: 0, collected: 0, holds, batches, directory, edition: 0 }
    }

    /// Frees what the audio thread has sent back.
    pub fn collect(&mut self) {
        while self.litter.pop().is_ok() {
            self.collected += 1;
        }
    }

    pub fn send(&mut self, when: When, mut action: Action, status: &Status) -> Result<Ticket> {
        self.collect();
        let waiting = (self.sent - self.collected - status.finished.load(Ordering::Acquire)) as usize;
        // What frees places may dig into the reserve too, or nothing could empty a full queue.
        let (limit, places) = match action {
            Action::Cancel(_) | Action::Cue(Cue::Order(_, Order::Stop { .. })) => (QUEUE_SIZE, 1),
            Action::Play(_) => (COMMAND_LIMIT, 2),
            _ => (COMMAND_LIMIT, 1),
        };
        let has_room = waiting < limit && waiting + self.holds.len() + 2 <= QUEUE_SIZE;
        if let Action::Cue(Cue::Note(poly, NoteEvent::Off { id, notes })) = &mut action
            && let Some(key) = self.holds.get_mut(&(*poly, *id))
        {
            key.down -= 1;
            if key.down > 0 && !has_room {
                key.unsent += 1;
                return Ok(NO_TICKET);
            }
            *notes += std::mem::take(&mut key.unsent);
        }
        let (presses, lets_go) = match action {
            Action::Cue(Cue::Note(poly, event)) => (pressed(poly, event), self.let_go(poly, event)),
            _ => (None, false),
        };
        if !has_room && !lets_go {
            return Err(Error::Full);
        }
        let ticket = Ticket(self.sent + 1);
        let command = Command { ticket, when, edition: self.edition, action };
        match self.batches.get_mut(&thread::current().id()) {
            Some(batch) => batch.push(command),
            None => self.commands.push(command).map_err(|_| Error::Full)?,
        }
        self.sent += places;
        if let Some(hold) = presses {
            let key = self.holds.entry(hold).or_default();
            key.down = key.down.saturating_add(1);
        }
        Ok(ticket)
    }

    /// Returns whether this thread had no batch open.
    pub fn open_batch(&mut self) -> bool {
        let before = self.batches.len();
        self.batches.entry(thread::current().id()).or_default();
        self.batches.len() > before
    }

    pub fn release_batch(&mut self) {
        let batch = self.batches.remove(&thread::current().id()).unwrap_or_default();
        // Its commands were counted as they were sent, so there is room for them.
        if let Ok(chunk) = self.commands.write_chunk_uninit(batch.len()) {
            chunk.fill_from_iter(batch);
        }
    }

    /// Gives up the holds that an event ends, and returns whether there were any.
    fn let_go(&mut self, poly: Option<Key>, event: NoteEvent) -> bool {
        let before = self.holds.len();
        match event {
            NoteEvent::Off { id, .. } if self.holds.get(&(poly, id)).is_some_and(|key| key.down == 0) => {
                self.holds.remove(&(poly, id));
            }
            NoteEvent::Sustain { channel, down: false } => {
                self.holds.remove(&(poly, pedal(channel)));
            }
            NoteEvent::ReleaseAll(channel) => {
                self.holds.retain(|hold, _| {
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
