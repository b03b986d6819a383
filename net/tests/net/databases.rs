//! A new database of either kind, and a look into it from the side.

use std::net::SocketAddr;

use patchlight_net::server::ServerSettings;
use postgres::{NoTls, SimpleQueryMessage};
use rusqlite::types::ValueRef;
use tempfile::TempDir;

use crate::game::Host;

pub enum Db {
    Sqlite(TempDir),
    Postgres(SocketAddr, String),
}

/// Runs each of these functions as two tests.
macro_rules! on_both {
    ($($name:ident),* $(,)?) => {
        mod on_sqlite {
            $(#[test] fn $name() { super::$name(&crate::databases::Db::sqlite()) })*
        }
        mod on_postgres {
            $(#[test] fn $name() { super::$name(&crate::databases::Db::postgres()) })*
        }
    };
}

pub(crate) use on_both;

impl Db {
    pub fn sqlite() -> Self {
        Self::Sqlite(tempfile::tempdir().expect("there is a scratch folder"))
    }

    /// A copy of an SQLite file that the first release has written. It has Ada, with a `motto`.
    pub fn first_release() -> Self {
        let (db, stored) =
            (Self::sqlite(), concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/tests/stored/1/accounts.db"));
        std::fs::copy(stored, db.place()).expect("it is in the checkout");
        db
    }

    pub fn postgres() -> Self {
        let port =
            std::env::var("PATCHLIGHT_TEST_POSTGRES_PORT").expect("run the tests in `scripts/with-postgres`");
        let address = SocketAddr::from(([127, 0, 0, 1], port.parse().expect("it is a port")));
        let name = format!("test_{}", fastrand::u64(..));
        Self::Postgres(address, "postgres".into()).query(&format!("CREATE DATABASE {name}"));
        Self::Postgres(address, name)
    }

    pub fn place(&self) -> String {
        match self {
            Self::Sqlite(folder) => folder.path().join("mes données.sqlite").display().to_string(),
            Self::Postgres(address, name) => format!("postgres://patchlight@{address}/{name}"),
        }
    }

    pub fn host(&self, change: impl FnOnce(&mut ServerSettings)) -> Host {
        Host::new(|settings| {
            settings.database = self.place().into();
            change(settings);
        })
    }

    /// A line for each row. Bytes are in hexadecimal.
    pub fn query(&self, statement: &str) -> String {
        let rows: Vec<Vec<String>> = if let Self::Postgres(..) = self {
            let messages = postgres::Client::connect(&self.place(), NoTls)
                .and_then(|mut own| own.simple_query(statement));
            let row = |message| match message {
                SimpleQueryMessage::Row(row) => {
                    Some((0..row.len()).map(|at| row.get(at).unwrap_or("").replace("\\x", "")).collect())
                }
                _ => None,
            };
            messages.expect("the statement runs").into_iter().filter_map(row).collect()
        } else {
            let connection = rusqlite::Connection::open(self.place()).expect("it opens");
            let mut statement = connection.prepare(statement).expect("it is a statement");
            let cell = |value: ValueRef<'_>| match value {
                ValueRef::Integer(number) => number.to_string(),
                ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
                ValueRef::Blob(bytes) => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
                _ => String::new(),
            };
            let columns = statement.column_count();
            let rows =
                statement.query_map([], |row| (0..columns).map(|at| row.get_ref(at).map(cell)).collect());
            rows.and_then(Iterator::collect).expect("the statement runs")
        };
        Vec::from_iter(rows.iter().map(|row| row.join(" "))).join("\n")
    }

    /// Makes each such change of a table fail, as a full disk does. SQLite's own error for that is tested beside its driver.
    pub fn refuse(&self, change: &str, table: &str) {
        let action = if let Self::Postgres(..) = self {
            let body = "BEGIN RAISE disk_full USING MESSAGE = ''no room''; END";
            self.query(&format!(
                "CREATE OR REPLACE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS '{body}'"
            ));
            "EXECUTE FUNCTION fail()"
        } else {
            "BEGIN SELECT RAISE(ROLLBACK, 'no room'); END"
        };
        self.query(&format!(
            "CREATE TRIGGER full_{table} BEFORE {change} ON patchlight_{table} FOR EACH ROW {action}"
        ));
    }

    pub fn stop_refusing(&self, table: &str) {
        let place =
            if let Self::Postgres(..) = self { format!("ON patchlight_{table}") } else { String::new() };
        self.query(&format!("DROP TRIGGER full_{table} {place}"));
    }

    pub fn dump(&self) -> String {
        let tables = ["accounts", "sessions", "devices", "letters", "throttles", "evictions", "records"];
        tables.map(|table| self.query(&format!("SELECT * FROM patchlight_{table}"))).join("\n")
    }
}
