//! The room's side of the storage: calls that end in events.

use std::sync::atomic::Ordering;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::records::{self, Swap};
use super::transaction::Store;
use super::{Storage, Transaction};
use crate::server::{Record, Stored};
use crate::{AccountId, Error, Result};

const KEY_LIMIT: usize = 256;
const VALUE_LIMIT: usize = 4 << 20;

pub(in crate::server) struct Archive {
    storage: Storage,
    events: UnboundedSender<Stored>,
    pub pending: usize,
    most: usize,
}

impl Archive {
    /// It has room for every player to save a few records at once, as they do at a stop.
    pub fn new(storage: Storage, players: usize) -> (Self, UnboundedReceiver<Stored>) {
        let (events, receiver) = unbounded_channel();
        (Self { storage, events, pending: 0, most: players.saturating_mul(8).max(4096) }, receiver)
    }

    pub fn is_up(&self) -> bool {
        self.storage.is_up()
    }

    pub fn load(&mut self, account: AccountId) {
        self.post(account, None, move |store| {
            Ok(Stored::Loaded(account, store.read(|tx| records::load(tx, account))?))
        });
    }

    pub fn save(&mut self, record: Record) {
        self.swap(record, records::save, Stored::Saved);
    }

    pub fn delete(&mut self, record: Record) {
        self.swap(record, records::delete, Stored::Deleted);
    }

    /// Counts a call as ended. Trouble is logged, since a room may not look.
    pub fn note(&mut self, event: &Stored) {
        self.pending -= 1;
        match event {
            Stored::Conflict { ours, .. } => {
                tracing::warn!("{ours:?} was not written, since another write came first")
            }
            Stored::Failed { account, error, .. } => tracing::warn!(account = account.0, "{error}"),
            _ => {}
        }
    }

    fn swap(
        &mut self,
        ours: Record,
        swap: fn(&mut Transaction<'_>, &Record) -> Result<Swap>,
        done: fn(Record) -> Stored,
    ) {
        self.post(ours.account, Some(ours.clone()), move |store| {
            if ours.key.len() > KEY_LIMIT || ours.key.contains('\0') {
                return Err(Error::Storage(format!("a record's key can have {KEY_LIMIT} bytes, and no NUL")));
            }
            if ours.bytes.len() > VALUE_LIMIT {
                return Err(Error::TooLarge { bytes: ours.bytes.len(), limit: VALUE_LIMIT });
            }
            Ok(match store.write(|tx| swap(tx, &ours))? {
                Ok(stamp) => {
                    ours.stamp.store(stamp, Ordering::Relaxed);
                    done(ours)
                }
                Err(theirs) => Stored::Conflict { ours, theirs },
            })
        });
    }

    fn post(
        &mut self,
        account: AccountId,
        record: Option<Record>,
        work: impl FnOnce(&mut Store) -> Result<Stored> + Send + 'static,
    ) {
        let (events, failed) = (self.events.clone(), move |error| Stored::Failed { account, record, error });
        self.pending += 1;
        if self.pending > self.most {
            events
                .send(failed(Error::Storage(format!("more than {} calls are waiting for it", self.most))))
                .ok();
        } else {
            self.storage.post(move |store| _ = events.send(work(store).unwrap_or_else(failed)));
        }
    }
}
