use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use super::accounts;
use super::migrations::{MIGRATIONS, migrate};
use super::sql::{Row, Sql, Value};
use super::sqlite::Sqlite;
use crate::server::Database;
use crate::server::settings::Place;
use crate::token::random;
use crate::{Error, Result};

/// A server that nobody asks to write counts as healthy again after this long.
const WRITE_MEMORY: Duration = Duration::from_secs(30);

/// One connection to the database.
pub(super) struct Store {
    sql: Box<dyn Sql>,
    server: i64,
    pub is_up: Arc<AtomicBool>,
    /// When the last write has failed, if it has. A full database can still be read.
    failed_write: Option<Instant>,
    needs_erasure: bool,
}

pub(in crate::server) struct Transaction<'a> {
    pub(super) sql: &'a mut dyn Sql,
    /// Tells this run of this server from all others that share the database.
    pub(super) server: i64,
    /// Milliseconds since 1970, as all stored times are.
    pub(super) now: i64,
    failure: Option<Error>,
    needs_erasure: bool,
}

impl Store {
    pub fn open(database: &Database) -> Result<Self> {
        let sql: Box<dyn Sql> = match &database.0 {
            Place::Memory => Box::new(Sqlite::open(None)?),
            Place::File(path) => Box::new(Sqlite::open(Some(path))?),
            #[cfg(feature = "postgres")]
            Place::Url(url) if url.starts_with("postgres") => Box::new(super::postgres::Postgres::new(url)?),
            Place::Url(url) => {
                let problem = if url.starts_with("postgres") {
                    "needs the feature `postgres`"
                } else {
                    "has to start with `postgres://`"
                };
                return Err(Error::Settings(format!("the database's URL {problem}")));
            }
        };
        // The last run may have been killed between a deletion and its erasure.
        let mut store = Self {
            sql,
            server: stamp(),
            is_up: Arc::new(true.into()),
            failed_write: None,
            needs_erasure: true,
        };
        store.write(|tx| migrate(tx, MIGRATIONS).and_then(|()| accounts::add_missing_skeletons(tx)))?;
        if let Err(error) = store.sql.erase_old_deletions() {
            patchlight_files::report!(
                warn,
                "what an earlier version has deleted stays in the file until the next start: {error}"
            );
        }
        store.erase();
        Ok(store)
    }

    /// Gets deleted personal data out of the database's files, if some may be there.
    pub fn erase(&mut self) {
        self.needs_erasure = self.needs_erasure && !self.sql.erase();
    }

    pub fn read<T>(&mut self, work: impl FnOnce(&mut Transaction<'_>) -> Result<T>) -> Result<T> {
        self.run(false, work)
    }

    pub fn write<T, E: From<Error>>(
        &mut self,
        work: impl FnOnce(&mut Transaction<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        self.run(true, work)
    }

    fn run<T, E: From<Error>>(
        &mut self,
        writes: bool,
        work: impl FnOnce(&mut Transaction<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        if let Err(error) = self.sql.begin(writes) {
            if writes {
                self.failed_write = Some(Instant::now());
            }
            self.report(Some(&error));
            return Err(error.into());
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, millis);
        let mut tx = Transaction {
            sql: &mut *self.sql,
            server: self.server,
            now,
            failure: None,
            needs_erasure: false,
        };
        let outcome = work(&mut tx)
            .and_then(|value| Ok(if writes { tx.query("COMMIT", &[]).map(|_| value)? } else { value }));
        let Transaction { failure, needs_erasure, .. } = tx;
        if outcome.is_err() && writes {
            self.sql.query("ROLLBACK", &[]).ok();
        }
        if writes && (failure.is_some() || outcome.is_ok()) {
            self.failed_write = failure.as_ref().map(|_| Instant::now());
        }
        self.report(failure.as_ref());
        if needs_erasure && outcome.is_ok() {
            self.needs_erasure = true;
            self.erase();
        }
        outcome
    }

    fn report(&self, failure: Option<&Error>) {
        let is_up = failure.is_none() && self.failed_write.is_none_or(|time| time.elapsed() > WRITE_MEMORY);
        match (self.is_up.swap(is_up, Ordering::Relaxed), failure) {
            (true, Some(error)) => patchlight_files::report!(error, "{error}"),
            (false, None) if is_up => tracing::info!("the database answers again"),
            _ => {}
        }
    }
}

impl Transaction<'_> {
    pub(super) fn query(&mut self, statement: &str, parameters: &[Value]) -> Result<Vec<Row>> {
        self.sql.query(statement, parameters).inspect_err(|error| self.failure = Some(error.clone()))
    }

    /// For a transaction that deletes or replaces personal data: no trace of that is to stay in the database's files.
    pub(super) fn mark_for_erasure(&mut self) {
        self.needs_erasure = true;
    }

    pub(super) fn after(&self, time: Duration) -> i64 {
        self.now + millis(time)
    }
}

/// Up to a few thousand years, so that sums stay in range.
pub(super) fn millis(time: Duration) -> i64 {
    time.as_millis().min(1 << 47) as i64
}

/// A random number above 0.
pub(super) fn stamp() -> i64 {
    (i64::from_le_bytes(random()) & i64::MAX).max(1)
}
