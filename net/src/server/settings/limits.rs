use std::time::Duration;

use super::require;
use crate::Result;

/// What one client may cost. One that goes past a limit is dropped, with the reason.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The size of a client's message, from 4 KiB to 16 MiB. 64 KiB.
    pub message_bytes: usize,
    /// Its messages a second, where each whole KiB of one counts as another. 200.
    pub message_rate: u32,
    /// How many it may send at once. 400.
    pub message_burst: u32,
    /// The bytes that may wait for a client to confirm them, up to 2 MiB. 1 MiB.
    pub send_queue_bytes: usize,
    /// For how long up to eight times as many may. 10 seconds.
    pub catch_up: Duration,
    /// Connections, and also players. The process has to be allowed as many open files. 10,000.
    pub connections: usize,
    /// Connections from one IPv4 address, or from one IPv6 /64. 256.
    pub connections_per_address: usize,
    /// From connecting until the client has said hello. 5 seconds.
    pub handshake: Duration,
    /// From then until it has logged in. 30 seconds.
    pub login: Duration,
    /// How long either side may hear nothing. 10 seconds.
    pub silence: Duration,
    /// How long a player who is cut off stays in the room, and can resume. 30 seconds.
    pub resume_window: Duration,
}

impl Limits {
    pub(super) fn check(&self) -> Result<()> {
        require(
            (4 << 10..=16 << 20).contains(&self.message_bytes),
            "`message_bytes` has to be from 4 KiB to 16 MiB",
        )?;
        require(self.message_burst >= 16, "`message_burst` has to be 16 or more")?;
        require(self.send_queue_bytes <= 2 << 20, "`send_queue_bytes` can be at most 2 MiB")?;
        let longest =
            self.handshake.max(self.login).max(self.silence).max(self.catch_up).max(self.resume_window);
        require(longest <= Duration::from_secs(86_400), "a deadline can be at most a day")
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            message_bytes: 64 << 10,
            message_rate: 200,
            message_burst: 400,
            send_queue_bytes: 1 << 20,
            catch_up: Duration::from_secs(10),
            connections: 10_000,
            connections_per_address: 256,
            handshake: Duration::from_secs(5),
            login: Duration::from_secs(30),
            silence: Duration::from_secs(10),
            resume_window: Duration::from_secs(30),
        }
    }
}
