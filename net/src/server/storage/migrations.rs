//! The tables. A step that has been released is never changed: add another.

use super::Transaction;
use super::sql::sql;
use crate::{Error, Result};

pub(super) const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];

pub(super) fn migrate(tx: &mut Transaction<'_>, steps: &[&str]) -> Result<()> {
    let dialect = tx.sql.dialect();
    tx.sql.script(&format!(
        "{} CREATE TABLE IF NOT EXISTS patchlight_versions (version BIGINT PRIMARY KEY)",
        dialect.lock
    ))?;
    let done = sql!(tx, "SELECT version FROM patchlight_versions")?.len();
    if done > steps.len() {
        return Err(Error::Storage(format!(
            "it has version {done}, and this server knows only up to {}",
            steps.len()
        )));
    }
    for (step, version) in steps.iter().zip(1_i64..).skip(done) {
        tx.sql.script(
            &step.replace(" SERIAL", &format!(" {}", dialect.serial)).replace("BYTEA", dialect.bytes),
        )?;
        sql!(tx, "INSERT INTO patchlight_versions VALUES ($1)", version)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::transaction::Store;
    use super::*;
    use crate::server::Database;

    #[test]
    fn only_the_steps_that_a_database_lacks_are_run_and_one_that_fails_undoes_all() {
        let mut store = Store::open(&Database::memory()).unwrap();
        let second = "CREATE TABLE pets (legs BIGINT); INSERT INTO pets VALUES (4)";
        assert!(store.write(|tx| migrate(tx, &[MIGRATIONS, &[second, "NONSENSE"]].concat())).is_err());
        for _ in 0..2 {
            store.write(|tx| migrate(tx, &[MIGRATIONS, &[second]].concat())).unwrap();
        }
        assert_eq!(store.read(|tx| sql!(tx, "SELECT legs FROM pets")).unwrap().len(), 1);
    }
}
