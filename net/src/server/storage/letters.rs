//! The tokens that have been mailed.

use std::time::Duration;

use super::Transaction;
use super::sql::sql;
use crate::server::digest::Digest;
use crate::{AccountId, Result};

pub(in crate::server) struct Letter {
    pub email: String,
    /// The account whose password it resets. With none, it registers.
    pub account: Option<AccountId>,
}

pub(in crate::server) fn add(
    tx: &mut Transaction<'_>,
    token: Digest,
    letter: &Letter,
    lifetime: Duration,
) -> Result<()> {
    let (statement, account) = ("INSERT INTO patchlight_letters VALUES ($1, $2, $3, $4)", letter.account);
    sql!(tx, statement, token, &*letter.email, account.map_or(0, |id| id.0), tx.after(lifetime)).map(drop)
}

pub(in crate::server) fn find(tx: &mut Transaction<'_>, token: Digest) -> Result<Option<Letter>> {
    let rows = sql!(
        tx,
        "SELECT email, account FROM patchlight_letters WHERE token = $1 AND expires > $2",
        token,
        tx.now
    )?;
    Ok(rows.first().map(|row| Letter {
        email: row.text(0).into(),
        account: Some(AccountId(row.integer(1))).filter(|id| id.0 != 0),
    }))
}

/// Uses a token up, and with it all others that went to the same address. Returns whether it was still there.
pub(in crate::server) fn take(tx: &mut Transaction<'_>, token: Digest, letter: &Letter) -> Result<bool> {
    let rows = sql!(tx, "DELETE FROM patchlight_letters WHERE email = $1 RETURNING token", &*letter.email)?;
    Ok(rows.iter().any(|row| row.bytes(0) == token))
}
