use std::collections::BTreeMap;
use std::time::Duration;

use super::hub::Core;
use super::storage::Job;
use super::{PlayerId, Record, Request, Ticket, World};
use crate::{Account, AccountId, Disconnect, EntityId, Message, Protocol, Reason, Result};

/// What a room can see and do. Whatever is asked for a player who has left does nothing.
pub struct Context<'a, P: Protocol> {
    /// The entities that players see.
    pub world: &'a mut World<P::State>,
    pub(super) avatars: &'a mut BTreeMap<PlayerId, EntityId>,
    pub(super) core: &'a mut Core,
}

impl<P: Protocol> Context<'_, P> {
    /// Sends a message, which arrives once and in order. A player who stays too far behind is dropped.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`](crate::Error::TooLarge), if it is over 16 MiB or could never fit a send queue. Nothing is sent then.
    pub fn send(&mut self, player: PlayerId, message: impl Into<P::ToClient>) -> Result<()> {
        self.send_to([player], message)
    }

    /// The same to several. It is encoded once.
    pub fn send_to(
        &mut self,
        players: impl IntoIterator<Item = PlayerId>,
        message: impl Into<P::ToClient>,
    ) -> Result<()> {
        self.core.send(players, 0, message.into().encode())
    }

    /// The same to all.
    pub fn broadcast(&mut self, message: impl Into<P::ToClient>) -> Result<()> {
        self.send_to(self.players(), message)
    }

    /// How many bytes of messages a player has not confirmed. Hold back what can wait while that is large.
    pub fn backlog(&self, player: PlayerId) -> usize {
        self.core.players.get(&player).map_or(0, |player| player.reliable.bytes)
    }

    /// Answers a request, or fails as [`send`](Self::send) does. The client takes only the first answer.
    pub fn reply(&mut self, request: &Request, message: impl Into<P::ToClient>) -> Result<()> {
        self.core.send([request.player], request.number, message.into().encode())
    }

    /// Has a player leave when this call is over. They are told these words, after the messages that were sent before.
    pub fn kick(&mut self, player: PlayerId, words: &str) {
        self.core.dismiss(player, Disconnect::new(Reason::Kicked, words));
    }

    /// Stops the server, as SIGTERM does.
    pub fn stop(&mut self) {
        self.core.stop.notify_one();
    }

    /// All in the room, in the order in which they joined.
    pub fn players(&self) -> Vec<PlayerId> {
        self.core.players.keys().copied().collect()
    }

    /// Those whose last snapshot had this entity.
    pub fn watchers(&self, entity: EntityId) -> Vec<PlayerId> {
        self.core.players.iter().filter(|(_, player)| player.view.knows(entity)).map(|(&id, _)| id).collect()
    }

    /// A player's account.
    pub fn account(&self, player: PlayerId) -> Option<&Account> {
        self.core.players.get(&player).map(|player| &player.account)
    }

    /// Its name, which is empty if they have left.
    pub fn name(&self, player: PlayerId) -> &str {
        self.account(player).map_or("", |account| &account.name)
    }

    /// Who is in the room with this account.
    pub fn player(&self, account: AccountId) -> Option<PlayerId> {
        self.core.by_account.get(&account).copied()
    }

    /// Whether a player has a connection. One who has none may still resume.
    pub fn is_connected(&self, player: PlayerId) -> bool {
        self.core.players.get(&player).is_some_and(|player| player.link.is_ok())
    }

    /// The round trip, as the player's client reports it.
    pub fn round_trip(&self, player: PlayerId) -> Option<Duration> {
        self.core.players.get(&player)?.round_trip
    }

    /// Gives a player an entity to steer and to see from. It is despawned when they leave or get another.
    pub fn spawn_avatar(&mut self, player: PlayerId, state: P::State) -> Option<EntityId> {
        self.account(player)?;
        let avatar = self.world.spawn(state);
        self.avatars.insert(player, avatar).and_then(|old| self.world.despawn(old));
        Some(avatar)
    }

    /// That entity.
    pub fn avatar_id(&self, player: PlayerId) -> Option<EntityId> {
        self.avatars.get(&player).copied().filter(|&avatar| self.world.get(avatar).is_some())
    }

    /// Its state.
    pub fn avatar(&self, player: PlayerId) -> Option<&P::State> {
        self.world.get(*self.avatars.get(&player)?)
    }

    /// The same, to change.
    pub fn avatar_mut(&mut self, player: PlayerId) -> Option<&mut P::State> {
        self.world.get_mut(*self.avatars.get(&player)?)
    }

    /// Lets a player see from this point, as a spectator does, or with `None` from their avatar again.
    pub fn look_from(&mut self, player: PlayerId, point: Option<[f32; 2]>) {
        self.core.players.entry(player).and_modify(|player| player.view.point = point);
    }

    /// Reads all the records of an account. It ends in [`Stored::Loaded`](super::Stored::Loaded).
    pub fn load(&mut self, account: AccountId) -> Ticket {
        self.core.archive.ask(account, Job::Load)
    }

    /// Writes a record, unless another has written it since it was loaded. It ends in [`Stored::Saved`](super::Stored::Saved).
    ///
    /// While the database is down or full, the save is kept and tried again, also after the player has left.
    pub fn save(&mut self, record: &Record) -> Ticket {
        self.core.archive.ask(record.account, Job::Save(record.clone()))
    }

    /// Deletes a record, on the same condition. It ends in [`Stored::Deleted`](super::Stored::Deleted).
    pub fn delete(&mut self, record: &Record) -> Ticket {
        self.core.archive.ask(record.account, Job::Delete(record.clone()))
    }

    /// How many ticks have begun.
    pub fn ticks(&self) -> u64 {
        self.core.metrics.ticks
    }

    /// How long a tick is, in seconds.
    pub fn delta(&self) -> f32 {
        self.core.period().as_secs_f32()
    }

    /// How long the server has run. Clients estimate the same clock.
    pub fn time(&self) -> Duration {
        self.core.started.elapsed()
    }

    /// How long the last tick took, from when it was due until its snapshots were handed to the system.
    pub fn last_tick(&self) -> Duration {
        self.core.metrics.last_tick
    }
}

impl<P: Protocol> std::fmt::Debug for Context<'_, P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("players", &self.core.players.len()).finish_non_exhaustive()
    }
}
