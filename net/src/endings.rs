//! The two ways in which the other side says no.

use std::fmt;
use std::time::Duration;

use crate::{BadMessage, Reason, Refusal, wire};

/// Why a connection or a stay has ended. Its text is in English, and fit to show.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Disconnect {
    /// The kind of cause.
    pub reason: Reason,
    /// More about it, if there is more.
    pub detail: String,
}

/// Why an account call has failed. Its text is in English, and fit to show.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refused {
    /// The kind of cause.
    pub refusal: Refusal,
    /// A sentence about it.
    pub detail: String,
    /// How long to wait before another try, where that is known.
    pub retry_after: Option<Duration>,
}

impl Disconnect {
    pub(crate) fn new(reason: Reason, detail: impl ToString) -> Self {
        Self { reason, detail: detail.to_string() }
    }
}

impl Refused {
    pub(crate) fn new(refusal: Refusal, detail: impl Into<String>) -> Self {
        Self { refusal, detail: detail.into(), retry_after: None }
    }
}

impl From<Reason> for Disconnect {
    fn from(reason: Reason) -> Self {
        Self::new(reason, "")
    }
}

impl From<BadMessage> for Disconnect {
    fn from(problem: BadMessage) -> Self {
        Self::new(Reason::BadMessage, problem)
    }
}

impl fmt::Display for Disconnect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.reason {
            Reason::ConnectionLost => "the connection was lost",
            Reason::Unreachable => "the server cannot be reached",
            Reason::Certificate => "the server's certificate is not trusted",
            Reason::Left => "left",
            Reason::LoggedOut => "logged out",
            Reason::LoggedInElsewhere => "logged in elsewhere",
            Reason::PasswordChanged => "the password was changed",
            Reason::AccountDeleted => "the account was deleted",
            Reason::SessionEnded => "the session has ended",
            Reason::Kicked => "sent away by the server",
            Reason::ShuttingDown => "the server is shutting down",
            Reason::ProtocolVersion => "the server speaks another version of the protocol",
            Reason::GameVersion => "the server runs another version of the game",
            Reason::BadMessage => "a message was not understood",
            Reason::TooLarge => "a message was too large",
            Reason::TooFast => "too many messages were sent",
            Reason::TooSlow => "the client could not keep up",
            Reason::Full => "the server is full",
            Reason::HandshakeTimeout => "the handshake took too long",
            Reason::LoginTimeout => "the login took too long",
            Reason::Silence => "the connection fell silent",
            Reason::ResumeExpired => "the connection did not come back in time",
            Reason::Replaced => "the connection was replaced",
            Reason::RoomFailed => "the game has failed on the server",
            Reason::Other => "the server has ended the connection",
        })?;
        if self.detail.is_empty() { Ok(()) } else { write!(f, ": {}", self.detail) }
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Disconnect {}

impl std::error::Error for Refused {}

impl Disconnect {
    pub(crate) fn to_wire(&self) -> wire::Body {
        wire::Close { reason: self.reason, detail: self.detail.clone() }.into()
    }
}
