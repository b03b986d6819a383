//! Commands that wait for their sample.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::command::{Action, Command, QUEUE_SIZE};
use crate::{Ticket, Transport, When};

/// It has room for every command that can be on its way, and so never grows.
pub(super) struct Schedule(BinaryHeap<Entry>);

pub(super) struct Entry {
    frame: u64,
    /// If it waits for a beat, it moves when the tempo does.
    beat: Option<f64>,
    /// Its beat was found by counting on from the time at which it came.
    is_relative: bool,
    pub ticket: Ticket,
    pub edition: u64,
    pub action: Action,
}

impl Schedule {
    pub fn new() -> Self {
        Self(BinaryHeap::with_capacity(QUEUE_SIZE))
    }

    pub fn add(
        &mut self,
        Command { ticket, when, edition, action }: Command,
        now: u64,
        transport: &Transport,
    ) {
        let next = |beats: f64| (0, Some(transport.next_multiple(now, beats)));
        let (frame, beat) = match when {
            When::Now => (now, None),
            When::After(wait) => {
                (now.saturating_add((wait.as_secs_f64() * transport.rate()).round() as u64), None)
            }
            When::Frame(frame) => (frame, None),
            When::Beat(beat) => (0, Some(beat)),
            When::NextBeat => next(1.0),
            When::NextBar => next(transport.beats_per_bar().into()),
            When::NextMultiple(beats) => next(beats),
        };
        let frame = beat.map_or(frame, |beat| transport.frame_at(beat));
        // A cancellation comes before all else at its sample, or it would be too late for those.
        let ticket = if let Action::Cancel(_) = action { Ticket(0) } else { ticket };
        self.0.push(Entry {
            frame: frame.max(now),
            beat,
            is_relative: !matches!(when, When::Beat(_)),
            ticket,
            edition,
            action,
        });
    }

    pub fn postpone(&mut self, entry: Entry, frame: u64) {
        self.0.push(Entry { frame, beat: None, ..entry });
    }

    pub fn pop_due(&mut self, now: u64) -> Option<Entry> {
        if self.next_frame() <= now { self.0.pop() } else { None }
    }

    pub fn next_frame(&self) -> u64 {
        self.0.peek().map_or(u64::MAX, |entry| entry.frame)
    }

    /// The last frame at which anything is due.
    pub fn horizon(&self) -> u64 {
        let end = |entry: &Entry| match &entry.action {
            Action::Score(score) => score
                .started
                .unwrap_or(entry.frame)
                .saturating_add(score.cues.last().map_or(0, |last| last.0)),
            _ => entry.frame,
        };
        self.0.iter().map(end).max().unwrap_or(0)
    }

    pub fn frame_of(&self, ticket: Ticket) -> Option<u64> {
        self.0.iter().find(|entry| entry.ticket == ticket).map(|entry| entry.frame)
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Entry> {
        self.rearrange(|entries| {
            Some(entries.swap_remove(entries.iter().position(|entry| entry.ticket == ticket)?))
        })
    }

    pub fn remove_where(&mut self, doomed: impl Fn(&Entry) -> bool, removed: impl FnMut(Entry)) {
        self.rearrange(|entries| entries.extract_if(.., |entry| doomed(entry)).for_each(removed));
    }

    /// Moves the entries that still wait for a beat to where it now falls. The count of beats has jumped by `jump`.
    pub fn follow(&mut self, transport: &Transport, now: u64, jump: f64) {
        self.rearrange(|entries| {
            for entry in entries.iter_mut().filter(|entry| entry.frame > now) {
                entry.beat = entry.beat.map(|beat| if entry.is_relative { beat + jump } else { beat });
                entry.frame = entry.beat.map_or(entry.frame, |beat| transport.frame_at(beat));
            }
        });
    }

    /// The heap and the vector are the same memory.
    fn rearrange<T>(&mut self, change: impl FnOnce(&mut Vec<Entry>) -> T) -> T {
        let mut entries = std::mem::take(&mut self.0).into_vec();
        let outcome = change(&mut entries);
        self.0 = entries.into();
        outcome
    }
}

/// The earliest is the greatest, and of two at one sample, the one that was sent first.
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.frame, other.ticket).cmp(&(self.frame, self.ticket))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Entry {}
