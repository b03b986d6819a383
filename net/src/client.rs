//! The game's side. All its work is done in its calls, on a socket that never blocks; only dialling has a thread.

mod accounts;
mod clock;
mod event;
mod link;
mod messages;
mod prediction;
mod receiving;
mod reconnecting;
mod replica;
mod saved_login;
mod settings;
mod world;

use std::collections::VecDeque;
use std::fmt;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use web_time::Instant;

use self::accounts::Pending;
use self::clock::Clock;
pub use self::event::{Event, NoReply, Offers, RequestId, Stats, Status};
use self::link::Link;
use self::prediction::Prediction;
use self::replica::Replica;
pub use self::saved_login::SavedLogin;
pub use self::settings::ClientSettings;
use crate::platform;
use crate::reliable::Reliable;
use crate::transport::{Address, Dialed, Dialer};
use crate::wire::Welcome;
use crate::{Account, Protocol, Reason, Result};

/// A connection to a server, which mends itself. [Poll](Client::poll) it in every frame.
pub struct Client<P: Protocol> {
    dialer: Dialer,
    settings: ClientSettings,
    line: Line,
    /// What the server last said of itself.
    welcome: Option<Welcome>,
    clock: Clock,
    /// Account calls. The first is with the server, or is the next to go.
    calls: VecDeque<Pending>,
    stay: Option<Stay<P>>,
    /// Since when it has been trying to get back to where it was, and how often it has failed.
    trouble: Option<(Instant, u32)>,
    last_request: u64,
    events: Vec<Event<P>>,
    stats: Stats,
    /// The time of the last poll.
    now: Instant,
}

enum Line {
    /// With the time to dial, if it means to.
    Down(Option<Instant>),
    Dialing(Receiver<Dialed>),
    Up(Box<Link>, Stage),
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Greeting,
    Resuming,
    Ready,
}

/// The time from a login until the room is told that the player has left. It outlasts connections.
struct Stay<P: Protocol> {
    account: Account,
    session: String,
    resume: String,
    reliable: Reliable,
    /// Each with its deadline.
    requests: Vec<(RequestId, Option<Instant>)>,
    replica: Replica<P::State>,
    prediction: Prediction<P>,
}

impl<P: Protocol> Client<P> {
    /// Starts to connect to a `ws://` or `wss://` URL. How that goes is told by events.
    ///
    /// # Errors
    ///
    /// If the URL, or a certificate to trust, is malformed; or if it is `ws://` to another machine, and the settings do
    /// not [allow that](ClientSettings::allows_unencrypted).
    pub fn connect(url: &str, settings: ClientSettings) -> Result<Self> {
        Ok(Self::new(platform::dialer(Address::parse(url, &settings)?, &settings)?, settings))
    }

    pub(crate) fn new(dialer: Dialer, settings: ClientSettings) -> Self {
        let now = Instant::now();
        Self {
            line: Line::Dialing(dialer()),
            dialer,
            settings,
            welcome: None,
            clock: Clock::new(now),
            calls: VecDeque::new(),
            stay: None,
            trouble: None,
            last_request: 0,
            events: Vec::new(),
            stats: Stats::default(),
            now,
        }
    }

    /// Sends and receives what it can without waiting, and returns what has happened.
    ///
    /// A client that is not polled for the server's `silence` is cut off, and resumes when it is polled again.
    pub fn poll(&mut self) -> Vec<Event<P>> {
        self.now = Instant::now();
        self.dial();
        if let Err(why) = self.receive() {
            self.lose_line(why);
        }
        self.watch_deadlines();
        if let Some(stay) = &mut self.stay {
            stay.replica.advance(self.clock.seconds(self.now));
        }
        self.transmit(self.now);
        std::mem::take(&mut self.events)
    }

    /// Leaves, as dropping it does. The session stays valid, and any account call connects again.
    ///
    /// Messages that wait are sent at once, but may be lost. To be sure of them, first poll until none is [unconfirmed](Client::unconfirmed).
    pub fn disconnect(&mut self) {
        if self.status() != Status::Offline {
            self.say_goodbye();
            self.give_up(Reason::Left.into());
        }
    }

    /// Where it stands.
    pub fn status(&self) -> Status {
        match &self.line {
            _ if self.trouble.is_some() => Status::Reconnecting,
            _ if self.stay.is_some() => Status::LoggedIn,
            Line::Down(None) => Status::Offline,
            Line::Up(_, Stage::Ready) if self.calls.is_empty() => Status::Connected,
            Line::Up(_, Stage::Ready) => Status::Asking,
            _ => Status::Connecting,
        }
    }

    /// Who is logged in.
    pub fn account(&self) -> Option<&Account> {
        self.stay.as_ref().map(|stay| &stay.account)
    }

    /// Which ways in the server has, once it has said so.
    pub fn offers(&self) -> Option<Offers> {
        self.welcome.as_ref().map(|welcome| Offers { mail: welcome.has_mail, guests: welcome.allows_guests })
    }

    /// How long a message takes there and back, smoothed. It includes the wait for the next poll.
    pub fn round_trip(&self) -> Option<Duration> {
        self.clock.round_trip
    }

    /// The server's `cx.time()` at the last poll, to within half the round trip.
    pub fn server_time(&self) -> Option<Duration> {
        self.clock.server_time(self.now)
    }

    /// Counts of its traffic.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    fn say_goodbye(&mut self) {
        self.transmit(Instant::now());
        if let (Line::Up(link, Stage::Ready), Some(Stay { reliable, .. })) = (&mut self.line, &mut self.stay)
        {
            while !reliable.is_written() {
                reliable.write(|parts| link.send_parts(parts, self.now));
            }
        }
        if let Line::Up(link, _) = &mut self.line {
            link.close(&Reason::Left.into());
        }
    }
}

impl<P: Protocol> Drop for Client<P> {
    fn drop(&mut self) {
        self.say_goodbye();
    }
}

impl<P: Protocol> fmt::Debug for Client<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("status", &self.status()).field("account", &self.account()).finish()
    }
}
