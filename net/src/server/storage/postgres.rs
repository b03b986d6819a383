use std::error::Error as _;
use std::fmt;
use std::time::{Duration, Instant};

use postgres::config::SslMode;
use postgres::types::private::BytesMut;
use postgres::types::{IsNull, ToSql, Type, to_sql_checked};
use postgres::{Client, Config, NoTls};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::sql::{Dialect, Row, Sql, Value};
use crate::{Error, Result, tls};

const TIMEOUT: Duration = Duration::from_secs(5);
/// After a failure to connect, calls fail at once for this long, so that a queue of them does not wait in turn.
const REST: Duration = Duration::from_millis(500);

pub(super) struct Postgres {
    config: Config,
    client: Option<Client>,
    failure: Option<(Instant, Error)>,
}

/// The driver logs its parameters' `Debug`.
struct Parameter<'a>(&'a Value);

impl Postgres {
    pub fn new(url: &str) -> Result<Self> {
        let bad =
            |_| Error::Settings("the database's URL is not like `postgres://user:password@host/name`".into());
        let mut config: Config = url.parse().map_err(bad)?;
        let timeout = config.get_connect_timeout().copied().unwrap_or(TIMEOUT);
        config.connect_timeout(timeout).tcp_user_timeout(2 * timeout).keepalives_idle(timeout);
        Ok(Self { config, client: None, failure: None })
    }

    fn connect(&mut self) -> Result<()> {
        if let Some((_, error)) = self.failure.as_ref().filter(|failure| failure.0.elapsed() < REST) {
            return Err(error.clone());
        }
        let client = match self.config.get_ssl_mode() {
            SslMode::Require => self.config.connect(MakeRustlsConnect::new(tls::client_config(&[]))),
            _ => self.config.connect(NoTls),
        };
        let limits =
            "SET statement_timeout = '30s'; SET lock_timeout = '5s'; SET client_min_messages = warning";
        let client =
            client.and_then(|mut client| client.batch_execute(limits).map(|()| client)).map_err(describe);
        self.client = Some(client.inspect_err(|error| self.failure = Some((Instant::now(), error.clone())))?);
        Ok(())
    }

    fn client(&mut self) -> Result<&mut Client> {
        self.client.as_mut().ok_or_else(|| Error::Storage("there is no connection".into()))
    }
}

impl Sql for Postgres {
    /// A connection that has died while it was idle is found out here, before anything depends on it.
    fn begin(&mut self, writes: bool) -> Result<()> {
        let first = if writes { "BEGIN ISOLATION LEVEL READ COMMITTED" } else { "" };
        self.script(first).or_else(|_| {
            self.client = None;
            self.connect().and_then(|()| self.script(first))
        })
    }

    fn query(&mut self, statement: &str, parameters: &[Value]) -> Result<Vec<Row>> {
        let parameters = Vec::from_iter(parameters.iter().map(Parameter));
        let typed = parameters.iter().map(|parameter| {
            let kind = match parameter.0 {
                Value::Integer(_) => Type::INT8,
                Value::Text(_) => Type::TEXT,
                Value::Bytes(_) => Type::BYTEA,
            };
            (parameter as &(dyn ToSql + Sync), kind)
        });
        let cell = |row: &postgres::Row, column: usize| match *row.columns()[column].type_() {
            Type::TEXT => row.try_get(column).map(Value::Text),
            Type::BYTEA => row.try_get(column).map(Value::Bytes),
            _ => row.try_get(column).map(Value::Integer),
        };
        let cells =
            |row: &postgres::Row| (0..row.len()).map(|column| cell(row, column)).collect::<Result<_, _>>();
        let rows = self.client()?.query_typed(statement, &Vec::from_iter(typed)).map_err(describe)?;
        rows.iter().map(|row| cells(row).map(Row).map_err(describe)).collect()
    }

    fn script(&mut self, statements: &str) -> Result<()> {
        self.client()?.batch_execute(statements).map_err(describe)
    }

    fn dialect(&self) -> Dialect {
        let serial = "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
        Dialect { serial, bytes: "BYTEA", lock: "SELECT pg_advisory_xact_lock(7350);" }
    }
}

/// The server's detail is left out, since it quotes rows.
fn describe(error: postgres::Error) -> Error {
    Error::Storage(match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().into(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    })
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
