//! All that the server's thread knows. Nothing here waits: sockets, timers and other threads call in.

mod admitting;
mod inputs;
mod link;
mod player;
mod receiving;
mod state;
mod ticking;

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

pub(super) use self::link::{LinkId, Stream};
pub(super) use self::state::Core;
use super::accounts::Desk;
use super::{PlayerId, Stored, Ticket};
use crate::{BadMessage, Disconnect, Error, Reason};

/// A room, with its types hidden.
pub(super) trait Game {
    fn version(&self) -> &'static str;
    fn open(&mut self, core: &mut Core) -> Result<(), Error>;
    fn join(&mut self, core: &mut Core, player: PlayerId);
    fn leave(&mut self, core: &mut Core, player: PlayerId, why: &Disconnect);
    fn data(
        &mut self,
        core: &mut Core,
        player: PlayerId,
        request: u64,
        bytes: &[u8],
    ) -> Result<(), BadMessage>;
    fn input(&mut self, core: &mut Core, player: PlayerId, bytes: &[u8]) -> Result<(), BadMessage>;
    fn tick(&mut self, core: &mut Core);
    fn publish(&mut self, core: &mut Core);
    fn stored(&mut self, core: &mut Core, ticket: Ticket, event: Stored);
}

pub(super) type Shared = Rc<RefCell<Hub>>;

pub(super) struct Hub {
    pub core: Core,
    /// There is none once it has panicked.
    game: Option<Box<dyn Game>>,
    version: &'static str,
    desk: Rc<Desk>,
    pub is_closing: bool,
}

impl Hub {
    pub fn new(core: Core, game: Box<dyn Game>, desk: Rc<Desk>) -> Self {
        Self { core, version: game.version(), game: Some(game), desk, is_closing: false }
    }

    pub fn open(&mut self) -> Result<(), Error> {
        self.call(|game, core| game.open(core)).unwrap_or(Err(Error::RoomPanicked))
    }

    pub fn has_panicked(&self) -> bool {
        self.game.is_none()
    }

    pub fn stored(&mut self, ticket: Ticket, event: Stored) {
        self.core.archive.note(&event);
        self.call(|game, core| game.stored(core, ticket, event));
    }

    pub fn close(&mut self) {
        self.is_closing = true;
        self.core.archive.close();
        self.core
            .leaving
            .extend(self.core.players.keys().map(|&player| (player, Reason::ShuttingDown.into())));
        self.settle();
        for link in Vec::from_iter(self.core.links.keys().copied()) {
            self.core.hang_up(link, Reason::ShuttingDown.into());
        }
    }

    pub fn has_mail_to_send(&self) -> bool {
        self.desk.has_mail_to_send()
    }

    pub fn metrics(&self, connections: usize) -> String {
        let players = &self.core.players;
        self.core.metrics.text(&[
            ("connections", "Open connections.", connections as u64),
            ("players", "Players in the room.", players.len() as u64),
            (
                "interrupted_players",
                "Those of them who are cut off.",
                players.values().filter(|own| own.link.is_err()).count() as u64,
            ),
            ("account_calls", "Account calls under way.", self.desk.calls() as u64),
            ("storage_calls", "The room's loads and saves under way.", self.core.archive.pending()),
            ("database_up", "Whether the last use of the database worked.", self.core.archive.is_up().into()),
        ])
    }

    fn call<T>(&mut self, call: impl FnOnce(&mut dyn Game, &mut Core) -> T) -> Option<T> {
        let outcome = self.guard(call);
        self.settle();
        outcome
    }

    /// Sees off those who are to leave. The room is never called from within itself.
    fn settle(&mut self) {
        while let Some((player, why)) = self.core.leaving.pop_front() {
            if self.core.players.contains_key(&player) {
                self.guard(|game, core| game.leave(core, player, &why));
                self.core.remove(player, why);
            }
        }
    }

    /// A room that has panicked may be in any state, so it hears no more, and the server stops.
    fn guard<T>(&mut self, call: impl FnOnce(&mut dyn Game, &mut Core) -> T) -> Option<T> {
        let game = self.game.as_deref_mut()?;
        let outcome = catch_unwind(AssertUnwindSafe(|| call(game, &mut self.core))).ok();
        if outcome.is_none() {
            self.game = None;
            self.core.stop.notify_one();
        }
        outcome
    }
}
