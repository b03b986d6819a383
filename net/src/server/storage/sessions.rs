//! Sessions, and which of them is playing on which server.

use std::time::Duration;

use super::Transaction;
use super::accounts::Holder;
use super::sql::sql;
use crate::server::digest::Digest;
use crate::{AccountId, Reason, Result};

const SESSIONS_KEPT: i64 = 16;
/// Word for a server that has not fetched it in this time is dropped: that server is gone.
const EVICTION_LIFETIME: Duration = Duration::from_secs(3600);
/// As they are stored.
const REASONS: [Reason; 3] = [Reason::LoggedInElsewhere, Reason::PasswordChanged, Reason::AccountDeleted];

/// Its account, and whether that has had no login by another session since this one's.
///
/// The account is locked from then on, so a change of the password cannot come between.
pub(in crate::server) fn find(tx: &mut Transaction<'_>, token: Digest) -> Result<Option<(AccountId, bool)>> {
    let owner = "SELECT account FROM patchlight_sessions WHERE token = $1 AND expires > $2";
    let lock = format!("UPDATE patchlight_accounts SET epoch = epoch WHERE id = ({owner}) RETURNING session");
    let is_latest = sql!(tx, &lock, token, tx.now)?.first().is_some_and(|row| row.bytes(0) == token);
    Ok(sql!(tx, owner, token, tx.now)?.first().map(|row| (AccountId(row.integer(0)), is_latest)))
}

/// Opens or renews a session, and makes it the one that plays. Returns its presence, and whether another server has
/// still to let go; or nothing if the password has changed.
pub(in crate::server) fn open(
    tx: &mut Transaction<'_>,
    holder: &Holder,
    token: Digest,
    lifetime: Duration,
    reason: Reason,
) -> Result<Option<(i64, bool)>> {
    let (id, Some(presence)) = (holder.account.id, displace(tx, holder, reason)?) else { return Ok(None) };
    sql!(tx, "UPDATE patchlight_accounts SET server = $2, session = $3 WHERE id = $1", id, tx.server, token)?;
    let add =
        "INSERT INTO patchlight_sessions VALUES ($1, $2, $3) ON CONFLICT (token) DO UPDATE SET expires = $3";
    sql!(tx, add, token, id, tx.after(lifetime))?;
    let trim = "DELETE FROM patchlight_sessions WHERE account = $1 AND token NOT IN \
        (SELECT token FROM patchlight_sessions WHERE account = $1 ORDER BY expires DESC LIMIT $2)";
    sql!(tx, trim, id, SESSIONS_KEPT).map(|_| Some(presence))
}

pub(in crate::server) fn close(tx: &mut Transaction<'_>, token: Digest) -> Result<()> {
    sql!(tx, "DELETE FROM patchlight_sessions WHERE token = $1", token).map(drop)
}

/// Counts the account's presence up, and tells another server that has its player. Returns as [`open`] does.
pub(in crate::server) fn displace(
    tx: &mut Transaction<'_>,
    holder: &Holder,
    reason: Reason,
) -> Result<Option<(i64, bool)>> {
    let count = "UPDATE patchlight_accounts SET presence = presence + 1 WHERE id = $1 AND epoch = $2 RETURNING presence, server";
    let rows = sql!(tx, count, holder.account.id, holder.epoch)?;
    let Some((presence, server)) = rows.first().map(|row| (row.integer(0), row.integer(1))) else {
        return Ok(None);
    };
    let is_held = server != 0 && server != tx.server;
    if is_held {
        let reason = REASONS.iter().position(|&own| own == reason).unwrap_or(0) as i64;
        let tell = "INSERT INTO patchlight_evictions VALUES ($1, $2, $3, $4, $5)";
        sql!(tx, tell, server, holder.account.id, presence, reason, tx.after(EVICTION_LIFETIME))?;
    }
    Ok(Some((presence, is_held)))
}

/// Lets go of an account whose stay of this presence has ended.
pub(super) fn release(tx: &mut Transaction<'_>, account: AccountId, presence: i64) -> Result<()> {
    sql!(tx, "UPDATE patchlight_accounts SET server = 0 WHERE id = $1 AND presence = $2", account, presence)?;
    let answer = "DELETE FROM patchlight_evictions WHERE server = $1 AND account = $2 AND presence <= $3 + 1";
    sql!(tx, answer, tx.server, account, presence).map(drop)
}

/// Whether the server that this presence has displaced has not let go yet.
pub(super) fn is_held(tx: &mut Transaction<'_>, account: AccountId, presence: i64) -> Result<bool> {
    Ok(!sql!(
        tx,
        "SELECT server FROM patchlight_evictions WHERE account = $1 AND presence = $2",
        account,
        presence
    )?
    .is_empty())
}

/// The players of this server who have logged in to others, or have been changed there.
pub(in crate::server) fn evictions(tx: &mut Transaction<'_>) -> Result<Vec<(AccountId, i64, Reason)>> {
    let rows =
        sql!(tx, "SELECT account, presence, reason FROM patchlight_evictions WHERE server = $1", tx.server)?;
    let reason = |stored: i64| *REASONS.get(stored as usize).unwrap_or(&REASONS[0]);
    Ok(rows.iter().map(|row| (AccountId(row.integer(0)), row.integer(1), reason(row.integer(2)))).collect())
}
