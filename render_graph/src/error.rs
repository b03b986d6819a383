use std::fmt;

use patchlight_files::Location;

/// A result whose error is about a frame or the device that draws it.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a frame was refused or not drawn. It names the thing, the place if known, and the fix.
#[derive(Clone, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    located: patchlight_files::Error,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A mistake in a frame, a file or a shader.
    Invalid,
    /// Something is larger than this GPU allows.
    Limit,
    /// There is no GPU, or none that can draw in the window.
    NoDevice,
    /// The GPU refused a command, ran out of memory or was lost.
    Device,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, located: patchlight_files::Error::new(message) }
    }

    /// A mistake in your own words, as for a [custom pass](crate::raw::Pass) to return.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// Moves the blame to `location`, unless the error already has a line of its own.
    pub(crate) fn or_at(self, location: Option<&Location>) -> Self {
        Self { located: location.into_iter().fold(self.located, patchlight_files::Error::or_at), ..self }
    }

    /// What kind of trouble it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        self.located.message()
    }

    /// The file, line and column at fault.
    pub fn location(&self) -> Option<&Location> {
        self.located.location()
    }
}

impl From<patchlight_files::Error> for Error {
    fn from(located: patchlight_files::Error) -> Self {
        Self { kind: ErrorKind::Invalid, located }
    }
}

impl From<patchlight_graph::Error> for Error {
    fn from(error: patchlight_graph::Error) -> Self {
        let error = match (error.kind(), error.location()) {
            (patchlight_graph::ErrorKind::Cycle, None) => {
                error.with_hint("read a target with `reads_previous` or `Source::previous`")
            }
            _ => error,
        };
        patchlight_files::Error::from(error).into()
    }
}

impl From<Error> for patchlight_files::Error {
    fn from(error: Error) -> Self {
        error.located
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.located, f)
    }
}

/// The same as `Display`, because this is what `?` in `main` shows.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
