//! What a client tells its game.

use std::fmt;

use crate::{Account, Disconnect, Protocol, Refused};

/// Something that has happened to a client.
#[non_exhaustive]
pub enum Event<P: Protocol> {
    /// The server has answered, and runs the same game.
    Connected,
    /// The player is in the room, anew: after a login, or by itself after [`Event::Expired`].
    LoggedIn(Account),
    /// A guest has registered, or the password has changed.
    AccountChanged(Account),
    /// The server has taken a request for mail. It says so for any address.
    MailSent,
    /// An account call has failed.
    Refused(Refused),
    /// The room has sent this.
    Message(P::ToClient),
    /// How a [request](crate::Client::request) has ended. Each has exactly one.
    Reply(RequestId, Result<P::ToClient, NoReply>),
    /// The connection is gone, and the client is making another. Messages can still be sent, and wait.
    Interrupted(Disconnect),
    /// It is back where it was, and no message was lost or doubled.
    Resumed,
    /// It was away for longer than the resume window, or the server has restarted. It goes on to log in again.
    #[non_exhaustive]
    Expired {
        /// So many of the last messages that were sent may not have arrived.
        unconfirmed: usize,
    },
    /// It is offline, and stays so until the next account call.
    Disconnected(Disconnect),
}

/// Tells a request's reply from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RequestId(pub(super) u64);

/// Why a request has no reply. The room may have acted on it all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoReply {
    /// Its time has passed.
    TimedOut,
    /// The player is no longer in the room.
    Disconnected,
}

impl std::fmt::Display for NoReply {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::TimedOut => "the reply did not come in time",
            Self::Disconnected => "the player left the room before the reply came",
        })
    }
}

impl std::error::Error for NoReply {}

/// Where a client stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has no connection, and makes none until an account call.
    Offline,
    /// It is making one.
    Connecting,
    /// It has one, and is not logged in.
    Connected,
    /// The same, and an account call is under way.
    Asking,
    /// The player is in the room.
    LoggedIn,
    /// It was logged in, and is trying to get back.
    Reconnecting,
}

/// The ways into a server, besides a name and a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offers {
    /// It registers by mail and in no other way, and resets passwords.
    pub mail: bool,
    /// It lets guests in.
    pub guests: bool,
}

/// Counts of a client's traffic since it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Bytes of WebSocket frames sent.
    pub bytes_sent: u64,
    /// And received.
    pub bytes_received: u64,
    /// Snapshots received.
    pub snapshots: u64,
    /// Times that the server had the avatar elsewhere than it was predicted to be.
    pub corrections: u64,
}

impl<P: Protocol<ToClient: fmt::Debug>> fmt::Debug for Event<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Connected => f.write_str("Connected"),
            Self::LoggedIn(account) => write!(f, "LoggedIn({:?})", account.name),
            Self::AccountChanged(account) => write!(f, "AccountChanged({:?})", account.name),
            Self::MailSent => f.write_str("MailSent"),
            Self::Refused(why) => write!(f, "Refused({:?})", why.refusal),
            Self::Message(message) => write!(f, "Message({message:?})"),
            Self::Reply(request, reply) => write!(f, "Reply({request:?}, {reply:?})"),
            Self::Interrupted(why) => write!(f, "Interrupted({:?})", why.reason),
            Self::Resumed => f.write_str("Resumed"),
            Self::Expired { unconfirmed } => write!(f, "Expired({unconfirmed})"),
            Self::Disconnected(why) => write!(f, "Disconnected({:?})", why.reason),
        }
    }
}
