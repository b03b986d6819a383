//! The table of accounts, and of the devices that they have used.

use super::Transaction;
use super::sql::{Row, Value, sql};
use crate::server::digest::Digest;
use crate::{Account, AccountId, Result};

const DEVICES_KEPT: i64 = 16;

/// An account with its secrets.
#[derive(Clone)]
pub(in crate::server) struct Holder {
    pub account: Account,
    pub hash: String,
    pub epoch: i64,
}

pub(in crate::server) enum By<'a> {
    Id(AccountId),
    NameKey(&'a str),
    /// Any name that looks like this one.
    Lookalike(&'a str),
    Email(&'a str),
}

pub(in crate::server) fn find(tx: &mut Transaction<'_>, by: By<'_>) -> Result<Option<Holder>> {
    let (column, value): (_, Value) = match by {
        By::Id(id) => ("id", id.into()),
        By::NameKey(key) => ("name_key", key.into()),
        By::Lookalike(name) => ("name_skeleton", skeleton(name)),
        By::Email(email) => ("email", email.into()),
    };
    let rows = sql!(
        tx,
        &format!("SELECT id, name, password, epoch FROM patchlight_accounts WHERE {column} = $1"),
        value
    )?;
    Ok(rows.first().map(holder))
}

/// There is none if the name or the e-mail address is taken. An empty hash makes a guest.
pub(in crate::server) fn create(
    tx: &mut Transaction<'_>,
    [name, key, email, hash]: [&str; 4],
) -> Result<Option<Holder>> {
    let statement = "INSERT INTO patchlight_accounts (name, name_key, email, password, created, name_skeleton) \
        VALUES ($1, $2, NULLIF($3, ''), $4, $5, $6) ON CONFLICT DO NOTHING RETURNING id, name, password, epoch";
    Ok(sql!(tx, statement, name, key, email, hash, tx.now, skeleton(name))?.first().map(holder))
}

/// There is none if that is no guest's account.
pub(in crate::server) fn register_guest(
    tx: &mut Transaction<'_>,
    guest: AccountId,
    [name, key, email]: [&str; 3],
) -> Result<Option<Holder>> {
    let statement = "UPDATE patchlight_accounts SET name = $2, name_key = $3, email = NULLIF($4, ''), name_skeleton = $5 \
        WHERE id = $1 AND password = '' RETURNING id, name, password, epoch";
    Ok(sql!(tx, statement, guest, name, key, email, skeleton(name))?.first().map(holder))
}

/// Ends all that the old password had earned. There is none if it has been changed since the holder was read.
pub(in crate::server) fn set_password(
    tx: &mut Transaction<'_>,
    old: &Holder,
    hash: &str,
) -> Result<Option<Holder>> {
    let (id, statement) = (
        old.account.id,
        "UPDATE patchlight_accounts SET password = $3, epoch = epoch + 1 \
        WHERE id = $1 AND epoch = $2 RETURNING id, name, password, epoch",
    );
    let Some(new) = sql!(tx, statement, id, old.epoch, hash)?.first().map(holder) else { return Ok(None) };
    for table in ["sessions", "devices", "letters"] {
        sql!(tx, &format!("DELETE FROM patchlight_{table} WHERE account = $1"), id)?;
    }
    tx.mark_for_erasure();
    Ok(Some(new))
}

/// Stores a stronger hash of the same password.
pub(in crate::server) fn rehash(tx: &mut Transaction<'_>, old: &Holder, hash: &str) -> Result<()> {
    sql!(
        tx,
        "UPDATE patchlight_accounts SET password = $3 WHERE id = $1 AND password = $2",
        old.account.id,
        &*old.hash,
        hash
    )?;
    tx.mark_for_erasure();
    Ok(())
}

pub(in crate::server) fn delete(tx: &mut Transaction<'_>, account: AccountId) -> Result<()> {
    // By the address, since a letter for a second try to register with it names no account.
    let letters =
        "DELETE FROM patchlight_letters WHERE email = (SELECT email FROM patchlight_accounts WHERE id = $1)";
    sql!(tx, letters, account)?;
    sql!(tx, "DELETE FROM patchlight_accounts WHERE id = $1", account)?;
    tx.mark_for_erasure();
    Ok(())
}

pub(in crate::server) fn knows_device(
    tx: &mut Transaction<'_>,
    account: AccountId,
    device: Digest,
) -> Result<bool> {
    Ok(!sql!(tx, "SELECT used FROM patchlight_devices WHERE account = $1 AND token = $2", account, device)?
        .is_empty())
}

pub(in crate::server) fn add_device(
    tx: &mut Transaction<'_>,
    account: AccountId,
    device: Digest,
) -> Result<()> {
    let add = "INSERT INTO patchlight_devices VALUES ($1, $2, $3) ON CONFLICT (account, token) DO UPDATE SET used = $3";
    sql!(tx, add, account, device, tx.now)?;
    let trim = "DELETE FROM patchlight_devices WHERE account = $1 AND token NOT IN \
        (SELECT token FROM patchlight_devices WHERE account = $1 ORDER BY used DESC LIMIT $2)";
    sql!(tx, trim, account, DEVICES_KEPT).map(drop)
}

/// Deletes what has expired, and the guests whom no session leads to any more.
pub(super) fn purge(tx: &mut Transaction<'_>) -> Result<()> {
    for table in ["sessions", "letters", "throttles", "evictions"] {
        sql!(tx, &format!("DELETE FROM patchlight_{table} WHERE expires < $1"), tx.now)?;
    }
    let guests = "DELETE FROM patchlight_accounts WHERE password = '' \
        AND NOT EXISTS (SELECT token FROM patchlight_sessions WHERE account = patchlight_accounts.id)";
    // This also erases the records and the sessions that were deleted since the last time.
    tx.mark_for_erasure();
    sql!(tx, guests).map(drop)
}

/// For accounts that are older than the column. SQL cannot work it out.
pub(super) fn add_missing_skeletons(tx: &mut Transaction<'_>) -> Result<()> {
    for row in sql!(tx, "SELECT id, name FROM patchlight_accounts WHERE name_skeleton IS NULL")? {
        let update = "UPDATE patchlight_accounts SET name_skeleton = $2 WHERE id = $1";
        sql!(tx, update, row.integer(0), skeleton(row.text(1)))?;
    }
    Ok(())
}

/// Names that a reader would confuse have one skeleton, by Unicode's UTS 39.
fn skeleton(name: &str) -> Value {
    Value::Text(unicode_security::skeleton(name).collect())
}

fn holder(row: &Row) -> Holder {
    let account =
        Account { id: AccountId(row.integer(0)), name: row.text(1).into(), is_guest: row.text(2).is_empty() };
    Holder { account, hash: row.text(2).into(), epoch: row.integer(3) }
}
