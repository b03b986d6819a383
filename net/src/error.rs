use std::fmt;

/// A result of networking.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a client or a server could not do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An address, a certificate or another setting is wrong.
    Settings(String),
    /// The system has refused a socket or a thread.
    System(String),
    /// The database is down, full or not this version's.
    Storage(String),
    /// A record's key cannot be stored.
    BadKey(String),
    /// The room has failed to open, and the server has not started.
    Room(String),
    /// The room has panicked, and the server has stopped.
    RoomPanicked,
    /// A message needs a login.
    NotLoggedIn,
    /// A message has more bytes than the other side takes.
    #[non_exhaustive]
    TooLarge {
        /// Its size.
        bytes: usize,
        /// The most.
        limit: usize,
    },
    /// Too much is waiting for the server to confirm it.
    QueueFull,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Settings(problem) | Self::System(problem) | Self::BadKey(problem) => f.write_str(problem),
            Self::Storage(problem) => write!(f, "the database: {problem}"),
            Self::Room(problem) => write!(f, "the room cannot open: {problem}"),
            Self::RoomPanicked => f.write_str("the room panicked"),
            Self::NotLoggedIn => f.write_str("the client is not logged in"),
            Self::TooLarge { bytes, limit } => {
                write!(f, "a message has {bytes} bytes, and the limit is {limit}")
            }
            Self::QueueFull => f.write_str("too many messages are waiting for the server"),
        }
    }
}

impl std::error::Error for Error {}
