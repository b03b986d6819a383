mod url;

use std::error::Error as _;
use std::fmt;
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;
use tokio::task::AbortHandle;
use tokio_postgres::types::private::BytesMut;
use tokio_postgres::types::{IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Client, Config, NoTls};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::sql::{Dialect, Row, Sql, Value};
use crate::{Error, Result};

/// For connecting and for each statement, unless the URL has a `connect_timeout`.
const TIMEOUT: Duration = Duration::from_secs(10);
const MIGRATION_TIMEOUT: Duration = Duration::from_secs(3600);
/// After a failure to connect, calls fail at once for this long, so that a queue of them does not wait in turn.
const REST: Duration = Duration::from_millis(500);

pub(super) struct Postgres {
    config: Config,
    tls: Option<MakeRustlsConnect>,
    timeout: Duration,
    connection: Option<(Client, AbortHandle)>,
    failure: Option<(Instant, Error)>,
    /// The driver's blocking form has no deadline, and would wait for ever for a server that hangs.
    runtime: Runtime,
}

/// The driver logs its parameters' `Debug`.
struct Parameter<'a>(&'a Value);

impl Postgres {
    pub fn new(url: &str) -> Result<Self> {
        let (config, tls) = url::parse(url)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime =
            runtime.map_err(|error| Error::System(format!("the database's driver cannot start: {error}")))?;
        let timeout = config.get_connect_timeout().copied().unwrap_or(TIMEOUT);
        Ok(Self { config, tls, timeout, connection: None, failure: None, runtime })
    }

    fn connect(&mut self) -> Result<()> {
        if let Some((_, error)) = self.failure.as_ref().filter(|failure| failure.0.elapsed() < REST) {
            return Err(error.clone());
        }
        let connecting = async {
            Ok(if let Some(tls) = &self.tls {
                let (client, driver) = self.config.connect(tls.clone()).await?;
                (client, tokio::spawn(driver).abort_handle())
            } else {
                let (client, driver) = self.config.connect(NoTls).await?;
                (client, tokio::spawn(driver).abort_handle())
            })
        };
        let connection =
            self.runtime.block_on(within(self.timeout, connecting)).flatten().map_err(advise_on_tls);
        self.connection =
            Some(connection.inspect_err(|error| self.failure = Some((Instant::now(), error.clone())))?);
        // A transaction that this server gives up on must not keep its locks.
        let setup = "SET client_min_messages = warning; SET idle_in_transaction_session_timeout = '30s'";
        self.with_client(self.timeout, async |client| client.batch_execute(setup).await)
    }

    /// A connection that misses the deadline is in an unknown state, and is dropped.
    fn with_client<T>(
        &mut self,
        limit: Duration,
        work: impl AsyncFnOnce(&Client) -> Result<T, tokio_postgres::Error>,
    ) -> Result<T> {
        let (client, _) =
            self.connection.as_ref().ok_or_else(|| Error::Storage("there is no connection".into()))?;
        self.runtime.block_on(within(limit, work(client))).inspect_err(|_| self.disconnect()).flatten()
    }

    fn disconnect(&mut self) {
        self.connection.take().into_iter().for_each(|(_, driver)| driver.abort());
    }
}

impl Sql for Postgres {
    /// A connection that has died while it was idle is found out here, before anything depends on it.
    fn begin(&mut self, writes: bool) -> Result<()> {
        let first = if writes { "BEGIN ISOLATION LEVEL READ COMMITTED" } else { "" };
        let start =
            |own: &mut Self| own.with_client(own.timeout, async |client| client.batch_execute(first).await);
        start(self).or_else(|_| {
            self.disconnect();
            self.connect().and_then(|()| start(self))
        })
    }

    fn query(&mut self, statement: &str, parameters: &[Value]) -> Result<Vec<Row>> {
        let parameters = Vec::from_iter(parameters.iter().map(Parameter));
        let typed = Vec::from_iter(parameters.iter().map(|parameter| {
            let kind = match parameter.0 {
                Value::Integer(_) => Type::INT8,
                Value::Text(_) => Type::TEXT,
                Value::Bytes(_) => Type::BYTEA,
            };
            (parameter as &(dyn ToSql + Sync), kind)
        }));
        let cell = |row: &tokio_postgres::Row, column: usize| match *row.columns()[column].type_() {
            Type::TEXT => row.try_get(column).map(Value::Text),
            Type::BYTEA => row.try_get(column).map(Value::Bytes),
            _ => row.try_get(column).map(Value::Integer),
        };
        let cells = |row: &tokio_postgres::Row| {
            (0..row.len()).map(|column| cell(row, column)).collect::<Result<_, _>>()
        };
        self.with_client(self.timeout, async |client| {
            client.query_typed(statement, &typed).await?.iter().map(|row| cells(row).map(Row)).collect()
        })
    }

    fn script(&mut self, statements: &str) -> Result<()> {
        self.with_client(MIGRATION_TIMEOUT, async |client| client.batch_execute(statements).await)
    }

    fn dialect(&self) -> Dialect {
        let serial = "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
        Dialect { serial, bytes: "BYTEA", lock: "SELECT pg_advisory_xact_lock(7350);" }
    }
}

/// The driver tells a failed handshake from other errors only in words.
fn advise_on_tls(error: Error) -> Error {
    match error {
        Error::Storage(problem) if problem.contains("TLS handshake") => Error::Storage(format!(
            "{problem}; PostgreSQL on another machine needs TLS and a certificate for the URL's host. Name a private \
            authority by `sslrootcert=FILE` in the URL, or add `sslmode=disable` if you trust the network"
        )),
        other => other,
    }
}

/// The outer error is the deadline's. Of the server's own, the detail is left out, since it quotes rows.
async fn within<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, tokio_postgres::Error>>,
) -> Result<Result<T>> {
    let late = |_| Error::Storage(format!("it has not answered for {} seconds", limit.as_secs()));
    Ok(tokio::time::timeout(limit, work).await.map_err(late)?.map_err(|error| {
        Error::Storage(match (error.as_db_error(), error.source()) {
            (Some(refusal), _) => refusal.message().into(),
            (None, Some(cause)) => format!("{error}: {cause}"),
            (None, None) => error.to_string(),
        })
    }))
}

impl ToSql for Parameter<'_> {
    fn to_sql(
        &self,
        kind: &Type,
        out: &mut BytesMut,
    ) -> Result<IsNull, Box<dyn std::error::Error + Sync + Send>> {
        match self.0 {
            Value::Integer(number) => number.to_sql(kind, out),
            Value::Text(text) => text.to_sql(kind, out),
            Value::Bytes(bytes) => bytes.to_sql(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl fmt::Debug for Parameter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
