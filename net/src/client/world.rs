//! The shared world, as a client shows it.

use std::time::Duration;

use super::{Client, Line, Stage};
use crate::{EntityId, Error, Message, Protocol, Result, wire};

impl<P: Protocol> Client<P> {
    /// The entities in sight, but for the avatar, in the order of their ids.
    ///
    /// They are [blended](crate::State::blend) between snapshots, a tick and the link's jitter behind the newest.
    pub fn entities(&self) -> impl Iterator<Item = (EntityId, P::State)> {
        self.stay.iter().flat_map(|stay| stay.replica.shown())
    }

    /// An entity as the newest snapshot has it.
    pub fn latest(&self, entity: EntityId) -> Option<&P::State> {
        self.stay.as_ref()?.replica.latest(entity)
    }

    /// The entity that this player steers.
    pub fn avatar_id(&self) -> Option<EntityId> {
        self.stay.as_ref()?.replica.avatar().map(|avatar| avatar.0)
    }

    /// How long a tick of the server is, which is how long one input lasts.
    pub fn tick_period(&self) -> Option<Duration> {
        self.welcome.as_ref().map(|welcome| Duration::from_micros(welcome.tick_micros.into()))
    }

    /// Whether an input is due: `while client.wants_input() { client.steer(input)?; }`.
    pub fn wants_input(&self) -> bool {
        let is_clear = matches!(&self.line, Line::Up(link, Stage::Ready) if !link.is_backed_up());
        is_clear
            && self.stay.as_ref().is_some_and(|stay| stay.prediction.is_due(self.clock.seconds(self.now)))
    }

    /// Sends one tick's input, and adds it to the prediction. One that is not [due](Client::wants_input) is dropped.
    ///
    /// # Errors
    ///
    /// If it is larger than the server takes.
    pub fn steer(&mut self, input: P::Input) -> Result<()> {
        if !self.wants_input() {
            return Ok(());
        }
        let payload = self.checked(input.encode())?;
        let (Line::Up(link, _), Some(stay)) = (&mut self.line, &mut self.stay) else {
            return Err(Error::NotLoggedIn);
        };
        let sequence = stay.prediction.push(input, self.clock.seconds(self.now));
        link.send(stay.reliable.ack(), Some(wire::Input { sequence, payload }.into()), self.now);
        link.flush(self.now, &mut self.stats);
        Ok(())
    }

    /// The avatar to show: the server's, moved on by `step` for each input that the server has not had yet.
    ///
    /// `step` should do what the room's `input` does. Where the server disagrees, the avatar glides to its place
    /// within a tick.
    pub fn avatar(&mut self, step: impl FnMut(&mut P::State, &P::Input)) -> Option<P::State> {
        self.stay.as_mut()?.prediction.show(step, self.clock.seconds(self.now))
    }
}
