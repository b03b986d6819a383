//! Runs an account's jobs against the database, and tries a failed write again until it works.

use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::Shared;
use super::queue::{Job, QUEUE_LIMIT, Queue};
use crate::server::storage::records::{self, Change};
use crate::server::storage::sessions;
use crate::server::{Record, Stored};
use crate::{AccountId, Error, Result};

/// How long an account's calls wait for the server that had it before, which may be dead, and how often they look.
const HANDOVER: Duration = Duration::from_secs(2);
const HANDOVER_POLL: Duration = Duration::from_millis(50);
const RETRY_PAUSE: Duration = Duration::from_millis(250);

impl Shared {
    /// Ends when the account's queue is empty, and removes that.
    pub(super) async fn work_off(self: Rc<Self>, account: AccountId) {
        while let Some((job, new_stamp)) = self.with_queue(account, Queue::start) {
            let outcome = match (self.run(account, &job, new_stamp).await, job.record()) {
                (Err(error @ Error::Storage(_)), Some(record)) => {
                    patchlight_files::report!(
                        warn,
                        "{record:?} cannot be written, and is kept to be tried again: {error}"
                    );
                    let outcome = self.retry(account, &job, new_stamp).await;
                    if let Ok(Some(Stored::Saved(_) | Stored::Deleted(_))) = outcome {
                        tracing::info!("{record:?} is written now");
                    }
                    outcome
                }
                (outcome, _) => outcome,
            };
            let tickets = self.with_queue(account, Queue::finish);
            if let Some(event) = outcome.unwrap_or_else(|error| Some(job.failure(account, error))) {
                self.answer(tickets, &event);
            }
        }
        self.queues.borrow_mut().remove(&account);
    }

    async fn retry(&self, account: AccountId, job: &Job, new_stamp: i64) -> Result<Option<Stored>> {
        self.retrying.update(|count| count + 1);
        loop {
            let _turn = self.retry_turn.lock().await;
            match self.run(account, job, new_stamp).await {
                Err(error @ Error::Storage(_)) => self.end_calls_that_cannot_wait(account, error),
                outcome => {
                    self.retrying.update(|count| count - 1);
                    return outcome;
                }
            }
            sleep(RETRY_PAUSE).await;
        }
    }

    /// A load must not overtake the write and give old data, and a player who waits for it should hear why.
    fn end_calls_that_cannot_wait(&self, account: AccountId, error: Error) {
        self.answer(self.with_queue(account, Queue::take_loads), &Job::Load.failure(account, error));
        // During a stop these would count as lost, which they are not.
        if self.lost_since_closing.get().is_none() {
            for (job, tickets) in self.with_queue(account, Queue::take_superseded) {
                let error =
                    Error::Storage(format!("{QUEUE_LIMIT} later saves of this record are waiting for it"));
                self.answer(tickets, &job.failure(account, error));
            }
        }
    }

    async fn run(&self, account: AccountId, job: &Job, new_stamp: i64) -> Result<Option<Stored>> {
        match *job {
            Job::Save(ref record) => self.write(record, new_stamp, Stored::Saved).await.map(Some),
            Job::Delete(ref record) => self.write(record, new_stamp, Stored::Deleted).await.map(Some),
            Job::Load => {
                let records = self.storage.read(move |tx| records::load(tx, account)).await?;
                Ok(Some(Stored::Loaded { account, records }))
            }
            Job::Release(presence) => {
                self.storage.write(move |tx| sessions::release(tx, account, presence)).await?;
                Ok(None)
            }
            Job::AwaitHandover(presence) => {
                let start = Instant::now();
                while start.elapsed() < HANDOVER
                    && self.storage.read(move |tx| sessions::is_held(tx, account, presence)).await?
                {
                    sleep(HANDOVER_POLL).await;
                }
                Ok(None)
            }
        }
    }

    async fn write(&self, ours: &Record, new_stamp: i64, done: fn(Record) -> Stored) -> Result<Stored> {
        ours.check()?;
        let change = Change { record: ours.clone(), old_stamp: ours.stamp(), new_stamp };
        Ok(match self.storage.write(move |tx| records::apply(tx, &change)).await? {
            Ok(()) => {
                ours.stamp.store(new_stamp, Ordering::Relaxed);
                done(ours.clone())
            }
            Err(theirs) => Stored::Conflict { ours: ours.clone(), theirs },
        })
    }
}
