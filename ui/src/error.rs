use std::fmt;

/// A result of the UI.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A mistake in how a UI was declared, or a widget that a test could not find or reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
