//! How the server calls a room.

use std::collections::BTreeMap;

use super::hub::{Core, Game};
use super::{Context, PlayerId, Request, Room, RoomResult, Stored, Ticket, World};
use crate::{BadMessage, Disconnect, Error, Message, Protocol, Reason, single_line};

/// A room with its world, which hides their types from the rest of the server.
pub(super) struct Hosted<R: Room> {
    room: R,
    world: World<<R::Protocol as Protocol>::State>,
    avatars: BTreeMap<PlayerId, crate::EntityId>,
    /// In whose call each ticket that is still out was made.
    askers: BTreeMap<Ticket, PlayerId>,
    /// A tick that keeps failing is logged once.
    last_error: String,
}

impl<R: Room> Hosted<R> {
    pub fn new(room: R) -> Self {
        Self {
            room,
            world: World::new(),
            avatars: BTreeMap::new(),
            askers: BTreeMap::new(),
            last_error: String::new(),
        }
    }

    fn call(
        &mut self,
        core: &mut Core,
        player: Option<PlayerId>,
        call: impl FnOnce(&mut R, &mut Context<'_, R::Protocol>) -> RoomResult,
    ) {
        let issued = core.archive.issued();
        let outcome =
            call(&mut self.room, &mut Context { world: &mut self.world, avatars: &mut self.avatars, core });
        if let Some(player) = player {
            self.askers.extend((issued..core.archive.issued()).map(|before| (Ticket(before + 1), player)));
        }
        let Err(error) = outcome else { return };
        // While the server stops, what the call had yet to save is lost.
        core.archive.count_loss();
        core.metrics.room_errors += 1;
        // It may quote a player, who must not get to write lines of the log.
        let error = single_line(&error.to_string());
        if let Some(player) = player {
            patchlight_files::report!(error, "in the room, for account {}: {error}", player.account().0);
            core.dismiss(player, Reason::RoomFailed.into());
        } else if error != self.last_error {
            patchlight_files::report!(error, "in the room: {error}");
            self.last_error = error;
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
        let player = self.askers.remove(&ticket);
        self.call(core, player, |room, cx| room.stored(cx, ticket, event));
    }
}
