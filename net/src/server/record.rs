//! An account's game data.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use crate::{AccountId, BadMessage, Error, Message};

const KEY_LIMIT: usize = 256;
const VALUE_LIMIT: usize = 4 << 20;

/// One piece of an account's data under a key, such as a character.
///
/// It knows which write it was loaded from, or has last made, and a save succeeds only if that is still the latest.
/// Clones share that knowledge, so several saves can be under way.
#[derive(Clone)]
pub struct Record {
    pub(super) account: AccountId,
    pub(super) key: Arc<str>,
    pub(super) bytes: Arc<[u8]>,
    /// A random number that each write changes, or 0 for a record that is not stored.
    pub(super) stamp: Arc<AtomicI64>,
}

/// Tells which of a room's calls to the storage has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub(super) u64);

/// How such a call has ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Stored {
    /// All the records of an account, in the order of their keys.
    #[non_exhaustive]
    Loaded {
        /// Whose they are.
        account: AccountId,
        /// What is stored.
        records: Vec<Record>,
    },
    /// This is on the disk, and no crash will lose it. It may be from a later save of the same record.
    Saved(Record),
    /// This is gone.
    Deleted(Record),
    /// Nothing was written, since the stored record is not the one that ours came from.
    #[non_exhaustive]
    Conflict {
        /// What was to be saved or deleted.
        ours: Record,
        /// What is stored. To overwrite it, set it and save it. There is none if it, or its account, was deleted.
        theirs: Option<Record>,
    },
    /// With [`Error::Storage`], a load has found the database down or full, or too many calls are waiting, and the call can be
    /// made again. Otherwise the record is at fault.
    ///
    /// A save or a deletion that the database fails does not end in this. It is kept, and tried again until it is written.
    #[non_exhaustive]
    Failed {
        /// Whose data it was.
        account: AccountId,
        /// What was to be saved or deleted. A load has none.
        record: Option<Record>,
        /// The cause.
        error: Error,
    },
}

impl Stored {
    /// Whose data it was.
    pub fn account(&self) -> AccountId {
        match self {
            Self::Loaded { account, .. } | Self::Failed { account, .. } => *account,
            Self::Saved(record) | Self::Deleted(record) | Self::Conflict { ours: record, .. } => {
                record.account
            }
        }
    }
}

impl Record {
    /// One that is not stored yet. Its key can have 256 bytes, and its value 4 MiB.
    pub fn new(account: AccountId, key: &str, value: &impl Message) -> Self {
        Self { account, key: key.into(), bytes: value.encode().into(), stamp: Arc::default() }
    }

    /// Whose it is.
    pub fn account(&self) -> AccountId {
        self.account
    }

    /// What tells it from the account's others.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Its value.
    pub fn get<M: Message>(&self) -> Result<M, BadMessage> {
        M::decode(&self.bytes)
    }

    /// Changes its value, for the next save.
    pub fn set(&mut self, value: &impl Message) -> &mut Self {
        self.bytes = value.encode().into();
        self
    }

    pub(super) fn stamp(&self) -> i64 {
        self.stamp.load(Ordering::Relaxed)
    }

    /// Whether a database can take it.
    pub(super) fn check(&self) -> Result<(), Error> {
        if self.key.len() > KEY_LIMIT || self.key.contains('\0') {
            return Err(Error::BadKey(format!("a record's key can have {KEY_LIMIT} bytes, and no NUL")));
        }
        if self.bytes.len() > VALUE_LIMIT {
            return Err(Error::TooLarge { bytes: self.bytes.len(), limit: VALUE_LIMIT });
        }
        Ok(())
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Record({:?} of {}, {} bytes)", self.key, self.account.0, self.bytes.len())
    }
}
