//! Allowances that all servers of a database share. Each is one time: when all of it will be back.

use std::time::Duration;

use super::Transaction;
use super::sql::sql;
use super::transaction::millis;
use crate::Result;
use crate::server::Throttle;
use crate::server::digest::{Digest, digest};

/// One try against one subject. Subjects are hashed, since people type their passwords where the name belongs.
#[derive(Clone, Copy)]
pub(in crate::server) struct Charge(Digest, Throttle);

impl Charge {
    pub fn new(subject: &str, throttle: Throttle) -> Self {
        Self(digest(subject), throttle)
    }

    /// If the allowance is used up, it takes nothing, and says how long to wait.
    pub fn take(self, tx: &mut Transaction<'_>) -> Result<Result<(), Duration>> {
        let statement = "INSERT INTO patchlight_throttles AS old VALUES ($1, $2 + $3) ON CONFLICT (subject) \
            DO UPDATE SET expires = CASE WHEN old.expires > $2 THEN old.expires ELSE $2 END + $3 RETURNING expires";
        let interval = millis(self.1.interval);
        let owed =
            sql!(tx, statement, self.0, tx.now, interval)?.first().map_or(0, |row| row.integer(0)) - tx.now;
        match owed - interval * i64::from(self.1.burst) {
            ..=0 => Ok(Ok(())),
            wait => self.give_back(tx).map(|()| Err(Duration::from_millis(wait as u64))),
        }
    }

    pub fn give_back(self, tx: &mut Transaction<'_>) -> Result<()> {
        let statement = "UPDATE patchlight_throttles SET expires = expires - $2 WHERE subject = $1";
        sql!(tx, statement, self.0, millis(self.1.interval)).map(drop)
    }
}
