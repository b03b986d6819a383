//! Game data, written by compare-and-swap.

use std::sync::Arc;

use super::Transaction;
use super::sql::{Row, Value, sql};
use crate::server::Record;
use crate::{AccountId, Result};

/// Done, or else what is stored in the expected record's place.
pub(super) type Swap = Result<(), Option<Record>>;

/// One write of a record. Making it twice does no harm, so it can be tried again when it is not known how a try has ended.
pub(in crate::server) struct Change {
    pub(super) record: Record,
    /// The stamp that has to be stored, or 0 if nothing may be.
    pub(super) old_stamp: i64,
    /// The stamp that it leaves, or 0 if it deletes the record.
    pub(super) new_stamp: i64,
}

pub(super) fn load(tx: &mut Transaction<'_>, account: AccountId) -> Result<Vec<Record>> {
    let rows = sql!(tx, "SELECT name, stamp, data FROM patchlight_records WHERE account = $1", account)?;
    let mut records = Vec::from_iter(rows.iter().map(|row| read(account, row)));
    // The databases do not agree on the order of text.
    records.sort_by(|a, b| a.key.cmp(&b.key));
    Ok(records)
}

pub(super) fn apply(tx: &mut Transaction<'_>, change: &Change) -> Result<Swap> {
    let &Change { ref record, old_stamp, new_stamp } = change;
    let data = || Value::Bytes(record.bytes.to_vec());
    let written = if new_stamp == 0 {
        let delete =
            "DELETE FROM patchlight_records WHERE account = $1 AND name = $2 AND stamp = $3 RETURNING stamp";
        sql!(tx, delete, record.account, record.key(), old_stamp)?
    } else if old_stamp == 0 {
        let insert = "INSERT INTO patchlight_records SELECT id, $2, $3, $4 FROM patchlight_accounts WHERE id = $1 \
            ON CONFLICT DO NOTHING RETURNING stamp";
        sql!(tx, insert, record.account, record.key(), new_stamp, data())?
    } else {
        let update = "UPDATE patchlight_records SET stamp = $3, data = $4 \
            WHERE account = $1 AND name = $2 AND stamp = $5 RETURNING stamp";
        sql!(tx, update, record.account, record.key(), new_stamp, data(), old_stamp)?
    };
    if !written.is_empty() {
        return Ok(Ok(()));
    }
    let theirs = stored(tx, record)?;
    let is_done_already = theirs.as_ref().map_or(0, Record::stamp) == new_stamp;
    Ok(if is_done_already { Ok(()) } else { Err(theirs) })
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
