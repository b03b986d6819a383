use std::time::{Duration, Instant};

use super::LinkId;
use super::inputs::Inputs;
use super::link::Link;
use crate::Account;
use crate::reliable::Reliable;
use crate::server::world::View;
use crate::token::Digest;

/// A player's stay in the room, which outlasts connections.
pub(in crate::server) struct Player {
    pub account: Account,
    /// Its connection, or since when it has had none.
    pub link: Result<LinkId, Instant>,
    pub view: View,
    pub round_trip: Option<Duration>,
    pub(super) reliable: Reliable,
    pub(super) inputs: Inputs,
    pub(super) resume: Digest,
    pub(super) session: Digest,
    /// Which of the account's logins this is. Any later one ends it.
    pub(super) presence: i64,
    pub(super) is_leaving: bool,
}

impl Player {
    /// Hands a connection the messages that it has not had.
    pub(super) fn flush(&mut self, link: &mut Link) {
        while let Some(data) = self.reliable.write() {
            link.send(self.reliable.ack(), Some(data.into()));
        }
    }
}
