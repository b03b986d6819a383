//! The tokens that have been mailed.

use std::time::Duration;

use super::Transaction;
use super::sql::sql;
use crate::token::Digest;
use crate::{AccountId, Result};

pub(in crate::server) struct Letter {
    pub email: String,
    /// The name to register, or nothing to reset a password.
    pub name: String,
    pub account: Option<AccountId>,
}

pub(in crate::server) fn add(
    tx: &mut Transaction<'_>,
    token: Digest,
    letter: &Letter,
    lifetime: Duration,
) -> Result<()> {
    let (statement, account) = ("INSERT INTO patchlight_letters VALUES ($1, $2, $3, $4, $5)", letter.account);
    sql!(
        tx,
        statement,
        token,
        &*letter.email,
        &*letter.name,
        account.map_or(0, |id| id.0),
        tx.after(lifetime)
    )
    .map(drop)
}

pub(in crate::server) fn exists(tx: &mut Transaction<'_>, token: Digest) -> Result<bool> {
    Ok(!sql!(tx, "SELECT account FROM patchlight_letters WHERE token = $1 AND expires > $2", token, tx.now)?
        .is_empty())
}

/// Uses a token up, and with it all others that went to the same address.
pub(in crate::server) fn take(tx: &mut Transaction<'_>, token: Digest) -> Result<Option<Letter>> {
    let statement =
        "DELETE FROM patchlight_letters WHERE token = $1 AND expires > $2 RETURNING email, name, account";
    let Some(row) = sql!(tx, statement, token, tx.now)?.pop() else { return Ok(None) };
    sql!(tx, "DELETE FROM patchlight_letters WHERE email = $1", row.text(0))?;
    let account = Some(AccountId(row.integer(2))).filter(|id| id.0 != 0);
    Ok(Some(Letter { email: row.text(0).into(), name: row.text(1).into(), account }))
}
