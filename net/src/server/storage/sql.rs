//! What SQLite and PostgreSQL have in common. Statements are written once, with parameters as `$1`.

use crate::Result;

/// It has no `Debug`, so no driver can log one.
#[derive(Clone)]
pub(in crate::server) enum Value {
    Integer(i64),
    Text(String),
    Bytes(Vec<u8>),
}

pub(in crate::server) struct Row(pub Vec<Value>);

pub(super) trait Sql: Send {
    /// Gets ready for statements, and if they are to write, starts a transaction.
    fn begin(&mut self, writes: bool) -> Result<()>;

    fn query(&mut self, statement: &str, parameters: &[Value]) -> Result<Vec<Row>>;

    /// Runs several statements with no parameters.
    fn script(&mut self, statements: &str) -> Result<()>;

    fn dialect(&self) -> Dialect;

    /// Gets what has been deleted out of the database's files, as far as a client can. Returns whether that is finished.
    fn erase(&mut self) -> bool {
        true
    }

    /// The same for what an earlier version has deleted, which takes more.
    fn erase_old_deletions(&mut self) -> Result<()> {
        Ok(())
    }
}

pub(super) struct Dialect {
    /// A key that counts up, and never gives a number twice.
    pub serial: &'static str,
    pub bytes: &'static str,
    /// Keeps two servers from migrating at once.
    pub lock: &'static str,
}

/// The column is of that type, or else the database was changed by hand; then it reads as nothing.
impl Row {
    pub fn integer(&self, column: usize) -> i64 {
        if let Some(Value::Integer(number)) = self.0.get(column) { *number } else { 0 }
    }

    pub fn text(&self, column: usize) -> &str {
        if let Some(Value::Text(text)) = self.0.get(column) { text } else { "" }
    }

    pub fn bytes(&self, column: usize) -> &[u8] {
        if let Some(Value::Bytes(bytes)) = self.0.get(column) { bytes } else { &[] }
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<crate::AccountId> for Value {
    fn from(account: crate::AccountId) -> Self {
        Self::Integer(account.0)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<crate::server::digest::Digest> for Value {
    fn from(digest: crate::server::digest::Digest) -> Self {
        Self::Bytes(digest.into())
    }
}

/// `sql!(tx, "SELECT .. $1", value)` gives the rows.
macro_rules! sql {
    ($tx:expr, $statement:expr $(, $parameter:expr)* $(,)?) => {
        $tx.query($statement, &[$($parameter.into()),*])
    };
}

pub(super) use sql;
