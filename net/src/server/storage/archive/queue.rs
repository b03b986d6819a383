//! One account's calls to the storage, in order.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use crate::server::storage::records::Change;
use crate::server::storage::transaction::stamp;
use crate::server::{Record, Stored, Ticket};
use crate::{AccountId, Error};

/// How many jobs an account may have waiting, and how many calls one of them answers while writes fail.
pub(super) const QUEUE_LIMIT: usize = 1024;

#[derive(Clone)]
pub(in crate::server) enum Job {
    Load,
    Save(Record),
    Delete(Record),
    /// Waits until the server that this presence has displaced has made its last saves.
    AwaitHandover(i64),
    /// Says that this server has made those of this presence.
    Release(i64),
}

/// A job, and the calls that it answers.
struct Entry {
    job: Job,
    tickets: Vec<Ticket>,
    /// What a save leaves as the record's stamp. Every try uses the same, and so can tell that an earlier one has worked.
    new_stamp: i64,
}

#[derive(Default)]
pub(super) struct Queue {
    /// It is with the database, or has failed there and waits for its next try.
    current: Option<Entry>,
    waiting: VecDeque<Entry>,
}

impl Queue {
    pub fn is_full(&self) -> bool {
        self.waiting.len() >= QUEUE_LIMIT
    }

    pub fn push(&mut self, job: Job, tickets: Vec<Ticket>) {
        let new_stamp = if matches!(job, Job::Save(_)) { stamp() } else { 0 };
        self.waiting.push_back(Entry { job, tickets, new_stamp });
    }

    /// Puts a save in the place of a waiting one of the same record, if only saves of others lie between. Returns whether it did.
    pub fn merge(&mut self, new: &Record, ticket: Ticket) -> bool {
        let is_other = |job: &Job| matches!(job, Job::Save(other) if other.key != new.key);
        match self.waiting.iter_mut().rev().find(|entry| !is_other(&entry.job)) {
            Some(Entry { job: Job::Save(old), tickets, .. }) if Arc::ptr_eq(&old.stamp, &new.stamp) => {
                old.clone_from(new);
                tickets.push(ticket);
                true
            }
            _ => false,
        }
    }

    pub fn has_release(&self, presence: i64) -> bool {
        self.waiting.iter().any(|entry| matches!(entry.job, Job::Release(own) if own == presence))
    }

    /// Makes the next job the current one, and returns it with its new stamp.
    pub fn start(&mut self) -> Option<(Job, i64)> {
        self.current = self.waiting.pop_front();
        self.current.as_ref().map(|entry| (entry.job.clone(), entry.new_stamp))
    }

    /// Returns the calls that the current job answers.
    pub fn finish(&mut self) -> Vec<Ticket> {
        self.current.take().map(|entry| entry.tickets).unwrap_or_default()
    }

    /// Takes out the waiting loads, and returns their calls.
    pub fn take_loads(&mut self) -> Vec<Ticket> {
        let mut tickets = Vec::new();
        self.waiting.retain(|entry| {
            let is_load = matches!(entry.job, Job::Load);
            if is_load {
                tickets.extend(&entry.tickets);
            }
            !is_load
        });
        tickets
    }

    /// Takes the oldest calls from each merged save that answers too many. Their values were replaced long ago.
    pub fn take_superseded(&mut self) -> Vec<(Job, Vec<Ticket>)> {
        let crowded = self.waiting.iter_mut().filter(|entry| entry.tickets.len() > QUEUE_LIMIT);
        let take = |entry: &mut Entry| {
            let excess = entry.tickets.len() - QUEUE_LIMIT;
            (entry.job.clone(), entry.tickets.drain(..excess).collect())
        };
        crowded.map(take).collect()
    }

    /// The writes that have not ended, in order, each with the number of calls that it answers.
    pub fn unwritten(&self) -> Vec<(Change, usize)> {
        // A write expects the stamp that the last write of the same record, or of a clone, will leave.
        let mut stamps = HashMap::new();
        let mut changes = Vec::new();
        for Entry { job, tickets, new_stamp } in self.current.iter().chain(&self.waiting) {
            let Some(record) = job.record().filter(|record| record.check().is_ok()) else { continue };
            let old_stamp = stamps.insert(Arc::as_ptr(&record.stamp), *new_stamp).unwrap_or(record.stamp());
            changes
                .push((Change { record: record.clone(), old_stamp, new_stamp: *new_stamp }, tickets.len()));
        }
        changes
    }
}

impl Job {
    pub(super) fn record(&self) -> Option<&Record> {
        if let Self::Save(record) | Self::Delete(record) = self { Some(record) } else { None }
    }

    pub(super) fn failure(&self, account: AccountId, error: Error) -> Stored {
        Stored::Failed { account, record: self.record().cloned(), error }
    }
}
