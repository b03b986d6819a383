//! The room's side of the storage: calls that end in events.
//!
//! Each account has a queue, and only its first call is with the database. So an account's calls keep their order, and
//! one that has many holds up no other. A write that fails stays first, whether or not its player is still there.

mod queue;
mod worker;

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

pub(in crate::server) use self::queue::Job;
use self::queue::{QUEUE_LIMIT, Queue};
use super::Storage;
use super::records::Change;
use crate::server::{Stored, Ticket};
use crate::{AccountId, Error};

#[derive(Clone)]
pub(in crate::server) struct Archive(Rc<Shared>);

/// What the archive and its accounts' tasks have in common.
struct Shared {
    storage: Storage,
    events: UnboundedSender<(Ticket, Stored)>,
    /// An account has a queue for as long as a task is working it off.
    queues: RefCell<HashMap<AccountId, Queue>>,
    issued: Cell<u64>,
    ended: Cell<u64>,
    /// How many accounts have a write that has failed. They take turns, so that their tries do not pile up at the database.
    retrying: Cell<usize>,
    retry_turn: Mutex<()>,
    /// Once the server is stopping: how many writes have failed for good since.
    lost_since_closing: Cell<Option<usize>>,
    /// The records that have met a conflict since then, and have not been written after it.
    conflicts: RefCell<HashSet<(AccountId, Arc<str>)>>,
}

impl Archive {
    pub fn new(storage: Storage) -> (Self, UnboundedReceiver<(Ticket, Stored)>) {
        let (events, receiver) = unbounded_channel();
        let shared = Shared {
            storage,
            events,
            queues: RefCell::default(),
            issued: Cell::new(0),
            ended: Cell::new(0),
            retrying: Cell::new(0),
            retry_turn: Mutex::new(()),
            lost_since_closing: Cell::new(None),
            conflicts: RefCell::default(),
        };
        (Self(Rc::new(shared)), receiver)
    }

    pub fn is_up(&self) -> bool {
        self.0.storage.is_up()
    }

    /// The room's calls that it has not heard the end of.
    pub fn pending(&self) -> u64 {
        self.0.issued.get() - self.0.ended.get()
    }

    pub fn is_idle(&self) -> bool {
        self.pending() == 0 && self.0.queues.borrow().is_empty()
    }

    /// Whether a write has failed, and is being tried again.
    pub fn is_retrying(&self) -> bool {
        self.0.retrying.get() > 0
    }

    pub fn close(&self) {
        self.0.lost_since_closing.set(Some(0));
    }

    /// For the end of a stop: the writes that are still to be made, and how many other calls have failed or not ended.
    pub fn remainder(&self) -> (Vec<Change>, usize) {
        let (changes, calls): (Vec<_>, Vec<usize>) =
            self.0.queues.borrow().values().flat_map(Queue::unwritten).unzip();
        let unended = self.pending() as usize - calls.iter().sum::<usize>();
        (changes, unended + self.0.lost_since_closing.get().unwrap_or(0) + self.0.conflicts.borrow().len())
    }

    /// Notes that something was not saved, which counts once the server is stopping.
    pub fn count_loss(&self) {
        self.0.lost_since_closing.update(|lost| lost.map(|count| count + 1));
    }

    /// The number of the latest ticket.
    pub fn issued(&self) -> u64 {
        self.0.issued.get()
    }

    /// A call of the room's. A save that finds one of the same record waiting takes its place.
    pub fn ask(&self, account: AccountId, job: Job) -> Ticket {
        self.0.issued.update(|count| count + 1);
        let ticket = Ticket(self.0.issued.get());
        if let Some(queue) = self.0.queues.borrow_mut().get_mut(&account) {
            if matches!(&job, Job::Save(record) if queue.merge(record, ticket)) {
                return ticket;
            }
            if queue.is_full() {
                let error = Error::Storage(format!("{QUEUE_LIMIT} calls of this account are waiting for it"));
                self.0.answer(vec![ticket], &job.failure(account, error));
                return ticket;
            }
        }
        self.enqueue(account, job, vec![ticket]);
        ticket
    }

    /// A step of the server's own, in turn with the account's calls.
    pub fn post(&self, account: AccountId, job: Job) {
        // A release is posted again and again until it is made, and behind a failing write that can take long.
        let is_repeat = |queue: &Queue| matches!(job, Job::Release(presence) if queue.has_release(presence));
        if !self.0.queues.borrow().get(&account).is_some_and(is_repeat) {
            self.enqueue(account, job, Vec::new());
        }
    }

    /// Counts a call as ended. Trouble is logged, since a room may not look.
    pub fn note(&self, event: &Stored) {
        self.0.ended.update(|count| count + 1);
        match event {
            Stored::Conflict { ours, .. } => {
                patchlight_files::report!(warn, "{ours:?} was not written, since another write came first");
                let is_closing = self.0.lost_since_closing.get().is_some();
                self.0.conflicts.borrow_mut().extend(is_closing.then(|| (ours.account, ours.key.clone())));
            }
            Stored::Saved(record) | Stored::Deleted(record) => {
                self.0.conflicts.borrow_mut().remove(&(record.account, record.key.clone()));
            }
            Stored::Failed { account, error, record } => {
                patchlight_files::report!(warn, "for account {}: {error}", account.0);
                record.iter().for_each(|_| self.count_loss());
            }
            Stored::Loaded { .. } => {}
        }
    }

    fn enqueue(&self, account: AccountId, job: Job, tickets: Vec<Ticket>) {
        let start = || {
            tokio::task::spawn_local(self.0.clone().work_off(account));
            Queue::default()
        };
        self.0.queues.borrow_mut().entry(account).or_insert_with(start).push(job, tickets);
    }
}

impl Shared {
    fn with_queue<T: Default>(&self, account: AccountId, work: impl FnOnce(&mut Queue) -> T) -> T {
        self.queues.borrow_mut().get_mut(&account).map(work).unwrap_or_default()
    }

    fn answer(&self, tickets: Vec<Ticket>, event: &Stored) {
        for ticket in tickets {
            self.events.send((ticket, event.clone())).ok();
        }
    }
}
