//! Numbers and keeps the messages of one stay, so that none is lost or doubled when its connection is replaced.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::BadMessage;
use crate::wire::data_head;

/// What a message weighs besides its payload.
const BOOKKEEPING: usize = 64;

#[derive(Default)]
pub(crate) struct Reliable {
    /// What the other side has not confirmed: each message's request and payload.
    outbox: VecDeque<(u64, Arc<[u8]>)>,
    /// Their weight.
    pub bytes: usize,
    confirmed: u64,
    /// How many of the outbox have gone to the present connection.
    written: usize,
    received: u64,
    told: u64,
}

impl Reliable {
    pub fn push(&mut self, request: u64, payload: Arc<[u8]>) {
        self.bytes += payload.len() + BOOKKEEPING;
        self.outbox.push_back((request, payload));
    }

    pub fn unconfirmed(&self) -> usize {
        self.outbox.len()
    }

    pub fn is_written(&self) -> bool {
        self.written == self.outbox.len()
    }

    /// Gives the envelope of the next that the present connection has not had, in two parts.
    pub fn write(&mut self, send: impl FnOnce(&[&[u8]])) {
        if let Some((request, payload)) = self.outbox.get(self.written) {
            (self.written, self.told) = (self.written + 1, self.received);
            send(&[
                &data_head(self.told, self.confirmed + self.written as u64, *request, payload.len()),
                payload,
            ]);
        }
    }

    /// Starts over with all that is not confirmed, for a new connection.
    pub fn rewind(&mut self) {
        self.written = 0;
    }

    pub fn confirm(&mut self, ack: u64) -> Result<(), BadMessage> {
        let count = usize::try_from(ack.saturating_sub(self.confirmed))
            .ok()
            .filter(|&count| count <= self.outbox.len());
        let count = count.ok_or_else(|| BadMessage::new("a message is acknowledged that was never sent"))?;
        self.bytes -= self.outbox.drain(..count).map(|kept| kept.1.len() + BOOKKEEPING).sum::<usize>();
        (self.confirmed, self.written) = (self.confirmed + count as u64, self.written.saturating_sub(count));
        if self.outbox.is_empty() {
            self.outbox.shrink_to(16);
        }
        Ok(())
    }

    /// Whether a message that has come is new.
    pub fn accept(&mut self, sequence: u64) -> Result<bool, BadMessage> {
        if sequence > self.received + 1 {
            return Err(BadMessage::new(format!("message {sequence} came after {}", self.received)));
        }
        let is_new = sequence > self.received;
        self.received += u64::from(is_new);
        Ok(is_new)
    }

    /// What an envelope that goes now acknowledges.
    pub fn ack(&mut self) -> u64 {
        self.told = self.received;
        self.received
    }

    pub fn owes_ack(&self) -> bool {
        self.told < self.received
    }
}
