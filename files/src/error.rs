use std::fmt;
use std::path::{Path, PathBuf};

use crate::Location;

/// A result whose error names a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something wrong with a file. It prints as `FILE:LINE:COLUMN: message`, as far as the place is known.
#[derive(Clone, PartialEq)]
pub struct Error {
    message: String,
    place: Place,
}

#[derive(Clone, PartialEq)]
enum Place {
    Unknown,
    File(PathBuf),
    Exact(Location),
}

impl Error {
    /// An error with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: Place::Unknown }
    }

    /// An error about a file as a whole.
    pub fn in_file(path: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self { message: message.into(), place: Place::File(path.into()) }
    }

    /// Moves the blame to `location`, unless the error already has a line of its own.
    ///
    /// A file that cannot be opened is thereby reported at the line that names it.
    #[must_use]
    pub fn or_at(self, location: &Location) -> Self {
        match self.place {
            Place::Exact(_) => self,
            _ => Self { message: self.to_string(), place: Place::Exact(location.clone()) },
        }
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file at fault.
    pub fn path(&self) -> Option<&Path> {
        match &self.place {
            Place::Unknown => None,
            Place::File(path) => Some(path),
            Place::Exact(location) => Some(location.path()),
        }
    }

    /// The line and column at fault.
    pub fn location(&self) -> Option<&Location> {
        match &self.place {
            Place::Exact(location) => Some(location),
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::Unknown => f.write_str(&self.message),
            Place::File(path) => write!(f, "{}: {}", path.display(), self.message),
            Place::Exact(location) => write!(f, "{location}: {}", self.message),
        }
    }
}

/// The same as `Display`, because this is what `?` in `main` shows.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
