//! The room's side of the storage: calls that end in events.
//!
//! Each account has a queue, and only its first call is with the database. So an account's calls keep their order, and
//! one that has many holds up no other.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::sleep;

use super::{Storage, records, sessions};
use crate::server::{Record, Stored, Ticket};
use crate::{AccountId, Error, Result};

const KEY_LIMIT: usize = 256;
const VALUE_LIMIT: usize = 4 << 20;
const QUEUE_LIMIT: usize = 1024;
/// How long an account's calls wait for the server that had it before, which may be dead.
const HANDOVER: Duration = Duration::from_secs(2);
/// For how long after a stop a write that fails is tried again. No room would be there to do that.
const LAST_TRIES: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub(in crate::server) struct Archive(Rc<Shelves>);

/// Each job with the calls that it answers.
type Queue = VecDeque<(Job, Vec<Ticket>)>;

struct Shelves {
    storage: Storage,
    events: UnboundedSender<(Ticket, Stored)>,
    queues: RefCell<HashMap<AccountId, Queue>>,
    issued: Cell<u64>,
    ended: Cell<u64>,
    /// When the server began to stop, and how many writes have failed for good since.
    closing: Cell<Option<(Instant, usize)>>,
    /// The records that have met a conflict since then, and have not been written after it.
    conflicts: RefCell<HashSet<(AccountId, Arc<str>)>>,
}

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

impl Archive {
    pub fn new(storage: Storage) -> (Self, UnboundedReceiver<(Ticket, Stored)>) {
        let ((events, receiver), (queues, issued, ended, closing, conflicts)) =
            (unbounded_channel(), Default::default());
        (Self(Rc::new(Shelves { storage, events, queues, issued, ended, closing, conflicts })), receiver)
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

    pub fn close(&self) {
        self.0.closing.set(Some((Instant::now(), 0)));
    }

    pub fn lost_since_closing(&self) -> usize {
        self.0.closing.get().map_or(0, |closing| closing.1) + self.0.conflicts.borrow().len()
    }

    /// Notes that something was not saved, which counts once the server is stopping.
    pub fn count_loss(&self) {
        self.0.closing.update(|closing| closing.map(|(since, lost)| (since, lost + 1)));
    }

    /// The number of the latest ticket.
    pub fn issued(&self) -> u64 {
        self.0.issued.get()
    }

    /// A call of the room's. A save that finds one of the same record waiting takes its place.
    pub fn ask(&self, account: AccountId, job: Job) -> Ticket {
        self.0.issued.update(|count| count + 1);
        let (ticket, mut queues) = (Ticket(self.0.issued.get()), self.0.queues.borrow_mut());
        let queue = queues.get_mut(&account);
        let is_full = queue.as_ref().is_some_and(|queue| queue.len() >= QUEUE_LIMIT);
        if let (Job::Save(new), Some(queue)) = (&job, queue) {
            let is_other = |job: &Job| matches!(job, Job::Save(other) if other.key != new.key);
            if let Some((Job::Save(old), tickets)) =
                queue.iter_mut().rev().find(|waiting| !is_other(&waiting.0))
                && Arc::ptr_eq(&old.stamp, &new.stamp)
            {
                old.clone_from(new);
                tickets.push(ticket);
                return ticket;
            }
        }
        drop(queues);
        if is_full {
            let error = Error::Storage(format!("{QUEUE_LIMIT} calls of this account are waiting for it"));
            self.0.events.send((ticket, job.failure(account, error))).ok();
        } else {
            self.enqueue(account, job, vec![ticket]);
        }
        ticket
    }

    /// A step of the server's own, in turn with the account's calls.
    pub fn post(&self, account: AccountId, job: Job) {
        self.enqueue(account, job, Vec::new());
    }

    /// Counts a call as ended. Trouble is logged, since a room may not look.
    pub fn note(&self, event: &Stored) {
        self.0.ended.update(|count| count + 1);
        match event {
            Stored::Conflict { ours, .. } => {
                tracing::warn!("{ours:?} was not written, since another write came first");
                let is_closing = self.0.closing.get().is_some();
                self.0.conflicts.borrow_mut().extend(is_closing.then(|| (ours.account, ours.key.clone())));
            }
            Stored::Saved(record) | Stored::Deleted(record) => {
                self.0.conflicts.borrow_mut().remove(&(record.account, record.key.clone()));
            }
            Stored::Failed { account, error, record } => {
                tracing::warn!(account = account.0, "{error}");
                record.iter().for_each(|_| self.count_loss());
            }
            Stored::Loaded { .. } => {}
        }
    }

    fn enqueue(&self, account: AccountId, job: Job, tickets: Vec<Ticket>) {
        let start = || {
            tokio::task::spawn_local(self.0.clone().work_off(account));
            VecDeque::new()
        };
        self.0.queues.borrow_mut().entry(account).or_insert_with(start).push_back((job, tickets));
    }
}

impl Shelves {
    async fn work_off(self: Rc<Self>, account: AccountId) {
        let next = || self.queues.borrow_mut().get_mut(&account)?.pop_front();
        while let Some((job, tickets)) = next() {
            let is_last_chance =
                || self.closing.get().is_some_and(|closing| closing.0.elapsed() < LAST_TRIES);
            let event = loop {
                match self.run(account, job.clone()).await {
                    Err(Error::Storage(_)) if job.record().is_some() && is_last_chance() => {
                        sleep(4 * PAUSE).await
                    }
                    outcome => break outcome.unwrap_or_else(|error| Some(job.failure(account, error))),
                }
            };
            tickets
                .into_iter()
                .zip(event.iter().cycle())
                .for_each(|(ticket, event)| _ = self.events.send((ticket, event.clone())));
        }
        self.queues.borrow_mut().remove(&account);
    }

    async fn run(&self, account: AccountId, job: Job) -> Result<Option<Stored>> {
        let (swap, done, ours): (records::Swapper, fn(_) -> _, _) = match job {
            Job::Save(record) => (records::save, Stored::Saved, record),
            Job::Delete(record) => (records::delete, Stored::Deleted, record),
            Job::Load => {
                let records = self.storage.read(move |tx| records::load(tx, account)).await?;
                return Ok(Some(Stored::Loaded { account, records }));
            }
            Job::Release(presence) => {
                return self
                    .storage
                    .write(move |tx| sessions::release(tx, account, presence))
                    .await
                    .map(|()| None);
            }
            Job::AwaitHandover(presence) => {
                let start = Instant::now();
                while start.elapsed() < HANDOVER
                    && self.storage.read(move |tx| sessions::is_held(tx, account, presence)).await?
                {
                    sleep(PAUSE).await;
                }
                return Ok(None);
            }
        };
        if ours.key.len() > KEY_LIMIT || ours.key.contains('\0') {
            return Err(Error::BadKey(format!("a record's key can have {KEY_LIMIT} bytes, and no NUL")));
        }
        if ours.bytes.len() > VALUE_LIMIT {
            return Err(Error::TooLarge { bytes: ours.bytes.len(), limit: VALUE_LIMIT });
        }
        let record = ours.clone();
        Ok(Some(match self.storage.write(move |tx| swap(tx, &record)).await? {
            Ok(stamp) => {
                ours.stamp.store(stamp, Ordering::Relaxed);
                done(ours)
            }
            Err(theirs) => Stored::Conflict { ours, theirs },
        }))
    }
}

impl Job {
    fn record(&self) -> Option<&Record> {
        if let Self::Save(record) | Self::Delete(record) = self { Some(record) } else { None }
    }

    fn failure(&self, account: AccountId, error: Error) -> Stored {
        Stored::Failed { account, record: self.record().cloned(), error }
    }
}
