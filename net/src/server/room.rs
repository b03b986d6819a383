//! The trait that a game implements, and how the server calls it.

use std::collections::BTreeMap;

use super::hub::{Core, Game};
use super::{Context, Stored, Ticket, World};
use crate::{AccountId, BadMessage, Disconnect, Error, Message, Protocol, Reason};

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

/// What a room's calls return. `?` takes any error, and any text.
pub type RoomResult = Result<(), Box<dyn std::error::Error>>;

/// A game's side of a server. Every call comes on one thread, which also serves the sockets, so none may block.
///
/// An error is logged and counted, and the room goes on. If the call was about a player or their records, that player
/// leaves, for [`Reason::RoomFailed`], and is told no more.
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

/// A room with its world, which hides their types from the rest of the server.
pub(super) struct Hosted<R: Room> {
    room: R,
    world: World<<R::Protocol as Protocol>::State>,
    avatars: BTreeMap<PlayerId, crate::EntityId>,
    /// A tick that keeps failing is logged once.
    last_error: String,
}

impl<R: Room> Hosted<R> {
    pub fn new(room: R) -> Self {
        Self { room, world: World::new(), avatars: BTreeMap::new(), last_error: String::new() }
    }

    fn call(
        &mut self,
        core: &mut Core,
        player: Option<PlayerId>,
        call: impl FnOnce(&mut R, &mut Context<'_, R::Protocol>) -> RoomResult,
    ) {
        let cx = &mut Context { world: &mut self.world, avatars: &mut self.avatars, core };
        let Err(error) = call(&mut self.room, cx) else { return };
        core.metrics.room_errors += 1;
        if let Some(player) = player {
            tracing::error!(account = player.account().0, "in the room: {error}");
            core.dismiss(player, Reason::RoomFailed.into());
        } else if std::mem::replace(&mut self.last_error, error.to_string()) != self.last_error {
            tracing::error!("in the room: {error}");
        }
    }
}

impl<R: Room> Game for Hosted<R> {
    fn version(&self) -> &'static str {
        R::Protocol::VERSION
    }

    fn open(&mut self, core: &mut Core) -> Result<(), Error> {
        let cx = &mut Context { world: &mut self.world, avatars: &mut self.avatars, core };
        self.room.open(cx).map_err(|error| Error::Room(error.to_string()))
    }

    fn join(&mut self, core: &mut Core, player: PlayerId) {
        self.call(core, Some(player), |room, cx| room.join(cx, player));
    }

    fn leave(&mut self, core: &mut Core, player: PlayerId, why: &Disconnect) {
        self.call(core, Some(player), |room, cx| room.leave(cx, player, why));
        self.avatars.remove(&player).and_then(|avatar| self.world.despawn(avatar));
    }

    fn data(
        &mut self,
        core: &mut Core,
        player: PlayerId,
        request: u64,
        bytes: &[u8],
    ) -> Result<(), BadMessage> {
        let message = Message::decode(bytes)?;
        self.call(core, Some(player), |room, cx| match request {
            0 => room.message(cx, player, message),
            number => room.request(cx, Request { player, number }, message),
        });
        Ok(())
    }

    fn input(&mut self, core: &mut Core, player: PlayerId, bytes: &[u8]) -> Result<(), BadMessage> {
        Message::decode(bytes)
            .map(|input| self.call(core, Some(player), |room, cx| room.input(cx, player, input)))
    }

    fn tick(&mut self, core: &mut Core) {
        self.call(core, None, |room, cx| room.tick(cx));
    }

    fn publish(&mut self, core: &mut Core) {
        core.publish(&self.world.survey(core.settings.view_distance), &self.avatars);
    }

    fn stored(&mut self, core: &mut Core, ticket: Ticket, event: Stored) {
        let player = core.by_account.get(&event.account()).copied();
        self.call(core, player, |room, cx| room.stored(cx, ticket, event));
    }
}
