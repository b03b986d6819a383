//! What a client needs of a platform: a way to a server that carries whole messages.

use std::sync::mpsc::Receiver;

use http::Uri;

use crate::loopback::is_this_machine;
use crate::{ClientSettings, Disconnect, Error, Result, Stats};

/// The largest message that a client takes, and the most that one poll reads.
pub(crate) const LIMIT: usize = crate::wire::PAYLOAD_LIMIT + (1 << 20);

/// One connection. Nothing here waits.
pub(crate) trait Transport: Send {
    /// Adds one message, which is made of these parts.
    fn send(&mut self, parts: &[&[u8]]);

    /// A failure to write is not reported: the reason is found by reading.
    fn flush(&mut self, stats: &mut Stats);

    /// Whether the connection has not taken what was sent before.
    fn is_backed_up(&self) -> bool;

    /// Passes on the messages that have come, and then says why no more will.
    fn receive(&mut self, stats: &mut Stats, take: &mut dyn FnMut(Vec<u8>)) -> Result<(), Disconnect>;

    /// Says goodbye with the next flush.
    fn close(&mut self, why: &Disconnect);
}

pub(crate) type Dialed = Result<Box<dyn Transport>, Disconnect>;

/// Starts a connection each time that it is called.
pub(crate) type Dialer = Box<dyn Fn() -> Receiver<Dialed> + Send + Sync>;

/// Where a server is.
pub(crate) struct Address {
    pub url: Uri,
    pub host: String,
    pub port: u16,
    pub is_encrypted: bool,
}

impl Address {
    pub fn parse(text: &str, settings: &ClientSettings) -> Result<Self> {
        let bad = || Error::Settings(format!("`{text}` is not like `ws://host:port` or `wss://host`"));
        let url: Uri = text.trim().parse().map_err(|_| bad())?;
        let (is_encrypted, port) = match url.scheme_str() {
            Some("ws") => (false, 80),
            Some("wss") => (true, 443),
            _ => return Err(bad()),
        };
        let (host, authority) =
            url.host().filter(|host| !host.is_empty()).zip(url.authority()).ok_or_else(bad)?;
        let port = if authority.as_str().ends_with(host) { port } else { url.port_u16().ok_or_else(bad)? };
        let host = host.trim_matches(['[', ']']).to_owned();
        if !is_encrypted && !is_this_machine(&host) && !settings.allows_unencrypted {
            return Err(Error::Settings(format!(
                "`ws://` would send passwords and sessions to {host} unencrypted; use `wss://`, \
                or set `ClientSettings::allows_unencrypted` if you trust the network"
            )));
        }
        Ok(Self { url, host, port, is_encrypted })
    }
}
