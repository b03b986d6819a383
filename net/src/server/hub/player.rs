use std::time::{Duration, Instant};

use super::LinkId;
use super::inputs::Inputs;
use super::link::Link;
use crate::Account;
use crate::reliable::Reliable;
use crate::server::digest::Digest;
use crate::server::world::View;
use crate::wire::AccountChanged;

/// Messages are copied to a connection only while it has less than this unsent. Until then, players share them.
const WINDOW: usize = 16 << 10;

/// A player's stay in the room, which outlasts connections.
pub(in crate::server) struct Player {
    pub account: Account,
    /// Its connection, or since when it has had none.
    pub link: Result<LinkId, Instant>,
    pub view: View,
    pub round_trip: Option<Duration>,
    pub reliable: Reliable,
    /// Since when its send queue has been over the limit.
    pub(super) behind: Option<Instant>,
    /// The last change of its account, which is told again after a resume: the first telling may have been lost.
    pub(super) change: Option<AccountChanged>,
    pub(super) inputs: Inputs,
    pub(super) resume: Digest,
    pub(super) session: Digest,
    /// Which of the account's logins this is. Any later one ends it.
    pub(super) presence: i64,
    pub(super) is_leaving: bool,
}

impl Player {
    /// Hands a connection those of the messages that it has not had for which it has room.
    pub(super) fn flush(&mut self, link: &mut Link) {
        self.flush_up_to(WINDOW, link);
    }

    pub(super) fn flush_up_to(&mut self, backlog: usize, link: &mut Link) {
        while link.backlog() < backlog && !self.reliable.is_written() {
            self.reliable.write(|parts| link.send_parts(parts));
        }
    }
}
