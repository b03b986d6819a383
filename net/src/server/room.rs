//! The trait that a game implements.

use std::fmt;

use super::{Context, Stored, Ticket};
use crate::{AccountId, Disconnect, Protocol};

/// A player, from a login until [`Room::leave`]. The same account gets another at its next login.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub(super) u64, pub(super) AccountId);

impl PlayerId {
    /// Whose stay it is.
    pub fn account(self) -> AccountId {
        self.1
    }
}

/// A question that waits for [`Context::reply`], now or in a later call.
#[derive(Debug)]
pub struct Request {
    pub(super) player: PlayerId,
    pub(super) number: u64,
}

impl Request {
    /// Who has asked.
    pub fn player(&self) -> PlayerId {
        self.player
    }
}

/// What a room's calls return.
pub type RoomResult<T = ()> = Result<T, RoomError>;

/// Why a room's call has failed. `?` makes one of any text, and of any error that is `Send` and `Sync`.
pub struct RoomError(Box<dyn std::error::Error + Send + Sync>);

impl<E: Into<Box<dyn std::error::Error + Send + Sync>>> From<E> for RoomError {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl fmt::Display for RoomError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for RoomError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A game's side of a server. Every call comes on one thread, which also serves the sockets, so none may block.
///
/// An error is logged and counted, and the room goes on. If the call was about a player, that player leaves, for
/// [`RoomFailed`](crate::Reason::RoomFailed), and is told no more. [`Room::stored`] is about the player in whose call its ticket was made.
#[allow(unused_variables)]
pub trait Room: 'static {
    /// What it says and hears.
    type Protocol: Protocol;

    /// Comes once, before any player. If it fails, the server does not start.
    fn open(&mut self, cx: &mut Context<'_, Self::Protocol>) -> RoomResult {
        Ok(())
    }

    /// A player has logged in.
    fn join(&mut self, cx: &mut Context<'_, Self::Protocol>, player: PlayerId) -> RoomResult {
        Ok(())
    }

    /// A player goes. Their account and avatar are there until this returns. An interruption that is resumed is not told.
    ///
    /// It also comes after a `join` that failed, and may come before their records have loaded.
    fn leave(
        &mut self,
        cx: &mut Context<'_, Self::Protocol>,
        player: PlayerId,
        why: &Disconnect,
    ) -> RoomResult {
        Ok(())
    }

    /// A player has sent this. It comes at once, and not in a tick.
    fn message(
        &mut self,
        cx: &mut Context<'_, Self::Protocol>,
        player: PlayerId,
        message: <Self::Protocol as Protocol>::ToServer,
    ) -> RoomResult {
        Ok(())
    }

    /// The same, and the player waits for a reply. By default it is taken as a message, and gets none.
    fn request(
        &mut self,
        cx: &mut Context<'_, Self::Protocol>,
        request: Request,
        message: <Self::Protocol as Protocol>::ToServer,
    ) -> RoomResult {
        self.message(cx, request.player, message)
    }

    /// A player steers for one tick. It comes just before [`Room::tick`], and in the long run at most once for each.
    ///
    /// Its numbers are whatever the client has chosen, NaN included.
    fn input(
        &mut self,
        cx: &mut Context<'_, Self::Protocol>,
        player: PlayerId,
        input: <Self::Protocol as Protocol>::Input,
    ) -> RoomResult {
        Ok(())
    }

    /// Moves the world on by one tick. The snapshots follow it.
    fn tick(&mut self, cx: &mut Context<'_, Self::Protocol>) -> RoomResult {
        Ok(())
    }

    /// A load, a save or a deletion has ended. Those of one account take effect in the order of their calls.
    fn stored(&mut self, cx: &mut Context<'_, Self::Protocol>, ticket: Ticket, event: Stored) -> RoomResult {
        Ok(())
    }
}
