use std::{fmt, io};

use crate::{files, graph, render};

/// A result whose error can come from any part of Patchlight, or from the game.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a game could not start or go on. `?` turns the errors of all the modules into this.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no display to open a window on.
    #[error("there is no display: {0}")]
    NoDisplay(String),
    /// There is a display, but the window was refused.
    #[error("cannot open a window: {0}")]
    Window(String),
    /// The system refused to watch a file.
    #[error("cannot watch for changes: {0}")]
    Watch(String),
    /// A job of the thread pool panicked, or its result was asked for twice.
    #[error("{0}")]
    Task(String),
    /// A setting is out of range, or a name is taken or unknown.
    #[error("{0}")]
    Invalid(String),
    /// A frame was refused, or could not be drawn.
    #[error(transparent)]
    Render(#[from] render::Error),
    /// A patch, a command or the sound device was refused.
    #[cfg(feature = "audio")]
    #[error(transparent)]
    Audio(#[from] crate::audio::Error),
    /// A UI was declared wrongly, or a test cannot find one of its widgets.
    #[cfg(feature = "ui")]
    #[error(transparent)]
    Ui(#[from] crate::ui::Error),
    /// A client or a server could not start, or a message could not be sent.
    #[cfg(feature = "net")]
    #[error(transparent)]
    Net(#[from] crate::net::Error),
    /// The nodes of a graph do not fit together.
    #[error(transparent)]
    Graph(#[from] graph::Error),
    /// A file or a chord cannot be read, or a file cannot be written.
    #[error(transparent)]
    File(#[from] files::Error),
    /// An error of the game's own.
    #[error(transparent)]
    Game(#[from] Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps a message or any error of the game's own: `text.parse::<u32>().map_err(Error::game)?`.
    pub fn game(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Game(error.into())
    }
}

/// Failures that a game has met in its own calls, and passes on.
macro_rules! of_the_game {
    ($($error:ty),*) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::game(error)
            }
        }
    )*};
}

of_the_game!(io::Error);
#[cfg(feature = "net")]
of_the_game!(crate::net::BadMessage, crate::net::Disconnect, crate::net::NoReply, crate::net::Refused);

/// The same as `Display`, because this is what `?` in `main` shows.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::platform::note_possible_last_error(self);
        fmt::Display::fmt(self, f)
    }
}
