//! What a client sends.

use std::time::Duration;

use web_time::Instant;

use super::{Client, Line, RequestId, Stage};
use crate::wire::Ask;
use crate::{Error, Message, Protocol, Result};

/// What has come is acknowledged by the next envelope, or by one of its own after this long.
const ACK_DELAY: Duration = Duration::from_millis(50);

impl<P: Protocol> Client<P> {
    /// Sends a message to the room. Messages arrive once and in order, across any interruption that is resumed.
    ///
    /// Those that come faster than the server allows wait their turn.
    ///
    /// # Errors
    ///
    /// If it is not logged in, the message is too large, or too many are waiting.
    pub fn send(&mut self, message: impl Into<P::ToServer>) -> Result<()> {
        self.post(0, &message.into())
    }

    /// The same, for a message that the room answers. The answer is an [`Event::Reply`](crate::Event::Reply).
    pub fn request(&mut self, message: impl Into<P::ToServer>, timeout: Duration) -> Result<RequestId> {
        self.post(self.last_request + 1, &message.into())?;
        self.last_request += 1;
        let request = (RequestId(self.last_request), Instant::now().checked_add(timeout));
        self.stay.iter_mut().for_each(|stay| stay.requests.push(request));
        Ok(request.0)
    }

    /// How many of its messages the server has not confirmed yet.
    pub fn unconfirmed(&self) -> usize {
        self.stay.as_ref().map_or(0, |stay| stay.reliable.unconfirmed())
    }

    fn post(&mut self, request: u64, message: &P::ToServer) -> Result<()> {
        let payload = self.checked(message.encode())?;
        let reliable = &mut self.stay.as_mut().ok_or(Error::NotLoggedIn)?.reliable;
        if reliable.bytes > 0 && reliable.bytes + payload.len() > self.settings.send_queue_bytes {
            return Err(Error::QueueFull);
        }
        reliable.push(request, payload.into());
        self.transmit(Instant::now());
        Ok(())
    }

    pub(super) fn checked(&self, payload: Vec<u8>) -> Result<Vec<u8>> {
        let limit = self.welcome.as_ref().ok_or(Error::NotLoggedIn)?.message_bytes as usize;
        if payload.len() > limit { Err(Error::TooLarge { bytes: payload.len(), limit }) } else { Ok(payload) }
    }

    /// Sends all that is due.
    pub(super) fn transmit(&mut self, now: Instant) {
        let Line::Up(link, stage) = &mut self.line else { return };
        if let Some(welcome) = self.welcome.as_ref().filter(|_| *stage == Stage::Ready) {
            let (mut reliable, spoke) = (self.stay.as_mut().map(|stay| &mut stay.reliable), link.spoke);
            let owes_ack = reliable.as_ref().is_some_and(|own| own.owes_ack());
            let mut ack = || reliable.as_mut().map_or(0, |own| own.ack());
            if let Some(ping) = self.clock.ping(now, Duration::from_millis(welcome.silence_millis.into())) {
                link.send(ack(), Some(ping.into()), now);
            } else if owes_ack && now - spoke >= ACK_DELAY && link.pace.has_some(now) {
                link.send(ack(), None, now);
            }
            while let Some(own) = reliable.as_mut().filter(|own| !own.is_written() && link.pace.has_some(now))
            {
                own.write(|parts| link.send_parts(parts, now));
            }
            let is_written = reliable.as_ref().is_none_or(|own| own.is_written());
            let is_due = |pending: &&mut super::Pending| !pending.is_sent && pending.due <= now && is_written;
            if let Some(pending) = self.calls.front_mut().filter(is_due).filter(|_| link.pace.has_some(now)) {
                pending.is_sent = true;
                link.send(0, Some(Ask { call: pending.call.clone() }.into()), now);
            }
        }
        link.flush(now, &mut self.stats);
    }
}
