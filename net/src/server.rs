//! The server: a [`Room`] of the game's, with connections, accounts and storage around it.
//!
//! One thread runs the sockets and the room, so a message costs no lock and no hand-over. Hashing, the database and
//! mail have threads of their own, and the room never waits for them.

mod accounts;
mod addresses;
mod context;
mod digest;
mod door;
mod hosted;
mod hub;
mod metrics;
mod record;
mod room;
mod running;
mod settings;
mod sockets;
mod stopping;
mod storage;
mod world;

use std::net::SocketAddr;
use std::sync::mpsc::channel;
use std::thread::{self, JoinHandle};

use tokio::sync::mpsc::unbounded_channel;

pub use self::accounts::{Mail, MailKind, Mailer};
pub use self::context::Context;
pub(crate) use self::door::Door;
use self::door::Order;
pub use self::record::{Record, Stored, Ticket};
pub use self::room::{PlayerId, Request, Room, RoomError, RoomResult};
use self::running::Addresses;
pub use self::settings::{AccountSettings, Database, Limits, ServerSettings, Throttle, Tls};
pub use self::world::World;
use crate::{Error, Result};

/// A running server. Dropping it [stops](Server::stop) it.
#[derive(Debug)]
pub struct Server {
    door: Door,
    addresses: Addresses,
    has_tls: bool,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Server {
    /// Opens the database, listens, and runs the room on a thread of its own.
    ///
    /// # Errors
    ///
    /// If a setting is wrong, the database cannot be opened, or the address is taken.
    pub fn start(settings: ServerSettings, room: impl Room + Send) -> Result<Self> {
        Self::start_with(settings, || room)
    }

    /// The same, for a room that cannot leave the thread on which it is made.
    pub fn start_with<R: Room>(
        settings: ServerSettings,
        room: impl FnOnce() -> R + Send + 'static,
    ) -> Result<Self> {
        settings.check()?;
        let ((orders, inbox), (ready, readiness)) = (unbounded_channel(), channel());
        let has_tls = settings.tls.is_some();
        let run = move || running::run(settings, Box::new(hosted::Hosted::new(room())), inbox, &ready);
        let thread = thread::Builder::new().name("patchlight-server".into()).spawn(run).map_err(no_thread)?;
        let mut server =
            Self { door: Door(orders), addresses: Addresses::default(), has_tls, thread: Some(thread) };
        match readiness.recv() {
            Ok(addresses) => server.addresses = addresses,
            Err(_) => server.join()?,
        }
        Ok(server)
    }

    /// Where it listens, with the port that it was given if it asked for 0.
    pub fn address(&self) -> Option<SocketAddr> {
        self.addresses.players
    }

    /// The same, as a URL for a client.
    pub fn url(&self) -> Option<String> {
        self.address().map(|address| format!("{}://{address}", if self.has_tls { "wss" } else { "ws" }))
    }

    /// Where it serves metrics on a [port of their own](ServerSettings::metrics_address).
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.addresses.metrics
    }

    /// What it serves at `/metrics`, in Prometheus's text format. It is empty once the server has stopped.
    pub fn metrics(&self) -> String {
        let (sender, receiver) = channel();
        self.door.order(Order::Metrics(sender));
        receiver.recv().unwrap_or_default()
    }

    /// Blocks until SIGTERM, Ctrl+C or the room's `cx.stop()` has stopped it.
    pub fn wait(mut self) -> Result<()> {
        self.door.order(Order::StopOnSignal);
        self.join()
    }

    /// Has every player leave, tells the clients, and waits until all that the room has saved is written.
    ///
    /// # Errors
    ///
    /// If a save is not in the database by then. One that the database would not take is
    /// [kept](ServerSettings::unsaved_folder) for the next start.
    pub fn stop(mut self) -> Result<()> {
        self.door.order(Order::Stop);
        self.join()
    }

    pub(crate) fn door(&self) -> Door {
        self.door.clone()
    }

    fn join(&mut self) -> Result<()> {
        self.thread.take().map_or(Ok(()), |thread| thread.join().unwrap_or(Err(Error::RoomPanicked)))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.door.order(Order::Stop);
        self.join().ok();
    }
}

fn no_thread(error: std::io::Error) -> Error {
    Error::System(format!("a thread cannot be started: {error}"))
}
