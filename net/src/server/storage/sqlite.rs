use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, params_from_iter};

use super::sql::{Dialect, Row, Sql, Value};
use crate::platform::desktop::hosting;
use crate::{Error, Result};

/// How long it waits for another process that is writing.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Sqlite(Connection);

impl Sqlite {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let place = |error: &dyn std::fmt::Display| {
            Error::Storage(format!("{}: {error}", path.unwrap_or(Path::new("in memory")).display()))
        };
        let connection = match path {
            Some(path) => {
                create_private(path).map_err(|error| place(&error)).map(|()| Connection::open(path))?
            }
            None => Connection::open_in_memory(),
        };
        let ready = connection.and_then(|connection| {
            connection.busy_timeout(PATIENCE)?;
            connection.set_prepared_statement_cache_capacity(64);
            enter_wal_mode(&connection)?;
            // A commit returns only once it is on the disk, and what it deletes is overwritten with zeros.
            connection.execute_batch(
                "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
            )?;
            // On macOS a plain sync leaves the data in the drive's cache. Other systems ignore this.
            connection.execute_batch("PRAGMA fullfsync = ON")?;
            Ok(Self(connection))
        });
        ready.map_err(|error| place(&error))
    }

    /// Returns whether it could. A reader, such as a backup, holds the log for as long as it likes, and is not waited for.
    fn truncate_log(&self) -> rusqlite::Result<bool> {
        self.0.busy_timeout(Duration::ZERO)?;
        let is_busy = self.0.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
        self.0.busy_timeout(PATIENCE)?;
        Ok(!is_busy?)
    }

    fn rows(&self, statement: &str, parameters: &[Value]) -> rusqlite::Result<Vec<Row>> {
        let mut statement = self.0.prepare_cached(&statement.replace('$', "?"))?;
        let columns = statement.column_count();
        let parameters = parameters.iter().map(|value| match value {
            Value::Integer(number) => ValueRef::Integer(*number),
            Value::Text(text) => ValueRef::Text(text.as_bytes()),
            Value::Bytes(bytes) => ValueRef::Blob(bytes),
        });
        let cell = |value: ValueRef<'_>| match value {
            ValueRef::Text(text) => Value::Text(String::from_utf8_lossy(text).into()),
            ValueRef::Blob(bytes) => Value::Bytes(bytes.into()),
            other => Value::Integer(other.as_i64().unwrap_or(0)),
        };
        let row =
            |row: &rusqlite::Row<'_>| (0..columns).map(|column| row.get_ref(column).map(cell)).collect();
        statement.query_map(params_from_iter(parameters), row)?.map(|cells| cells.map(Row)).collect()
    }
}

/// When two connections try this at once, SQLite refuses one without waiting, to avoid a deadlock.
fn enter_wal_mode(connection: &Connection) -> rusqlite::Result<()> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match connection.execute_batch("PRAGMA journal_mode = WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && Instant::now() < deadline =>
            {
                std::thread::sleep(Duration::from_millis(5));
            }
            outcome => return outcome,
        }
    }
}

impl Sql for Sqlite {
    fn begin(&mut self, writes: bool) -> Result<()> {
        if writes { self.query("BEGIN IMMEDIATE", &[]).map(drop) } else { Ok(()) }
    }

    fn query(&mut self, statement: &str, parameters: &[Value]) -> Result<Vec<Row>> {
        self.rows(statement, parameters).map_err(|error| Error::Storage(error.to_string()))
    }

    fn script(&mut self, statements: &str) -> Result<()> {
        self.0.execute_batch(statements).map_err(|error| Error::Storage(error.to_string()))
    }

    fn dialect(&self) -> Dialect {
        Dialect { serial: "INTEGER PRIMARY KEY AUTOINCREMENT", bytes: "BLOB", lock: "" }
    }

    /// `secure_delete` has zeroed the rows, but the write-ahead log still has earlier versions of their pages.
    fn erase(&mut self) -> bool {
        self.truncate_log().unwrap_or(false)
    }

    /// The row goes last, so a rebuild that fails or is cut short is made again at the next start.
    fn erase_old_deletions(&mut self) -> Result<()> {
        if self.query("SELECT version FROM patchlight_rebuilds", &[])?.is_empty() {
            return Ok(());
        }
        self.script("VACUUM; DELETE FROM patchlight_rebuilds")
    }
}

/// It will hold hashes and e-mail addresses, which are not for the machine's other users.
///
/// A file that is there is left alone: closing it would drop the locks of every connection that this process has to it.
fn create_private(path: &Path) -> std::io::Result<()> {
    match hosting::private_file().open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::super::sql::sql;
    use super::super::transaction::Store;
    use super::*;
    use crate::server::Database;

    #[test]
    fn a_full_database_refuses_a_write_whole_and_takes_it_once_there_is_room() {
        let mut store = Store::open(&Database::memory()).unwrap();
        let write = |store: &mut Store| {
            store.write(|tx| {
                sql!(tx, "INSERT INTO patchlight_throttles VALUES ('small', 0)")?;
                sql!(tx, "INSERT INTO patchlight_throttles VALUES ($1, 0)", Value::Bytes(vec![0; 1 << 20]))
                    .map(drop)
            })
        };
        store.read(|tx| sql!(tx, "PRAGMA max_page_count = 1")).unwrap();
        assert_eq!(write(&mut store), Err(Error::Storage("database or disk is full".into())));
        store.read(|tx| sql!(tx, "PRAGMA max_page_count = 10000")).unwrap();
        assert_eq!(write(&mut store), Ok(()));
    }

    #[test]
    fn a_commit_is_flushed_past_the_drives_cache() {
        let folder = tempfile::tempdir().unwrap();
        let Sqlite(connection) = Sqlite::open(Some(&folder.path().join("accounts.sqlite"))).unwrap();
        let read = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0)).unwrap();
        assert_eq!([read("synchronous"), read("fullfsync")], [2, 1]);
    }
}
