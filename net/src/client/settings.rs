use std::time::Duration;

use super::SavedLogin;

/// How a client behaves. Start from `default()`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClientSettings {
    /// What [`Client::saved_login`](crate::Client::saved_login) gave in an earlier run, against the same server.
    pub saved_login: SavedLogin,
    /// Certificates in PEM to trust besides the system's, for a server with an authority of its own.
    pub trusted: Option<String>,
    /// Whether `ws://` may reach another machine, though anyone on the way can then read passwords and sessions. No.
    pub allows_unencrypted: bool,
    /// How long it may take to make a connection. 10 seconds.
    pub connect_timeout: Duration,
    /// For how long it tries to get back after an interruption, or waits for a busy server. 5 minutes.
    pub patience: Duration,
    /// How many bytes of messages may wait for the server to confirm them. 1 MiB.
    pub send_queue_bytes: usize,
    /// For tests: holds each message back this long, in each direction.
    pub delay: Duration,
    /// And up to this much longer, at random. Messages keep their order.
    pub jitter: Duration,
}

impl Default for ClientSettings {
    fn default() -> Self {
        Self {
            saved_login: SavedLogin::default(),
            trusted: None,
            allows_unencrypted: false,
            connect_timeout: Duration::from_secs(10),
            patience: Duration::from_secs(300),
            send_queue_bytes: 1 << 20,
            delay: Duration::ZERO,
            jitter: Duration::ZERO,
        }
    }
}
