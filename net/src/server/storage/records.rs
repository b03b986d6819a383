//! Game data, written by compare-and-swap.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::Transaction;
use super::sql::{Row, Value, sql};
use super::transaction::stamp;
use crate::server::Record;
use crate::{AccountId, Result};

/// The record's new stamp, or else what is stored in its place.
pub(super) type Swap = Result<i64, Option<Record>>;

pub(super) type Swapper = fn(&mut Transaction<'_>, &Record) -> Result<Swap>;

pub(super) fn load(tx: &mut Transaction<'_>, account: AccountId) -> Result<Vec<Record>> {
    let rows = sql!(tx, "SELECT name, stamp, data FROM patchlight_records WHERE account = $1", account)?;
    let mut records = Vec::from_iter(rows.iter().map(|row| read(account, row)));
    // The databases do not agree on the order of text.
    records.sort_by(|a, b| a.key.cmp(&b.key));
    Ok(records)
}

pub(super) fn save(tx: &mut Transaction<'_>, record: &Record) -> Result<Swap> {
    let (new, data) = (stamp(), Value::Bytes(record.bytes.to_vec()));
    let rows = match record.stamp.load(Ordering::Relaxed) {
        0 => {
            let insert = "INSERT INTO patchlight_records SELECT id, $2, $3, $4 FROM patchlight_accounts WHERE id = $1 \
                ON CONFLICT DO NOTHING RETURNING stamp";
            sql!(tx, insert, record.account, record.key(), new, data)?
        }
        old => {
            let update = "UPDATE patchlight_records SET stamp = $3, data = $4 \
                WHERE account = $1 AND name = $2 AND stamp = $5 RETURNING stamp";
            sql!(tx, update, record.account, record.key(), new, data, old)?
        }
    };
    if rows.is_empty() { stored(tx, record).map(Err) } else { Ok(Ok(new)) }
}

pub(super) fn delete(tx: &mut Transaction<'_>, record: &Record) -> Result<Swap> {
    let statement = "DELETE FROM patchlight_records WHERE account = $1 AND name = $2 AND stamp = $3";
    sql!(tx, statement, record.account, record.key(), record.stamp.load(Ordering::Relaxed))?;
    Ok(stored(tx, record)?.map_or(Ok(0), |theirs| Err(Some(theirs))))
}

fn stored(tx: &mut Transaction<'_>, record: &Record) -> Result<Option<Record>> {
    let statement = "SELECT name, stamp, data FROM patchlight_records WHERE account = $1 AND name = $2";
    Ok(sql!(tx, statement, record.account, record.key())?.first().map(|row| read(record.account, row)))
}

fn read(account: AccountId, row: &Row) -> Record {
    Record {
        account,
        key: row.text(0).into(),
        stamp: Arc::new(row.integer(1).into()),
        bytes: row.bytes(2).into(),
    }
}
