//! All that a server can be told, and its defaults.

mod accounts;
mod database;
mod limits;
mod tls;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

pub use self::accounts::{AccountSettings, Throttle};
pub use self::database::Database;
pub(super) use self::database::Place;
pub use self::limits::Limits;
pub use self::tls::Tls;
use crate::{Error, Result};

/// How a server behaves. Start from `default()` or [`ServerSettings::in_process`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerSettings {
    /// Where it listens, if anywhere. `127.0.0.1:7350`, which only this machine can reach.
    pub address: Option<SocketAddr>,
    /// With this it speaks only TLS.
    pub tls: Option<Tls>,
    /// Whether it may listen to other machines with no TLS, though anyone on the way can then read passwords. No.
    pub allows_unencrypted: bool,
    /// The SQLite file `accounts.sqlite` in the working directory.
    pub database: Database,
    /// Where a stop leaves the saves that the database would not take, for the next start to write.
    ///
    /// With none, it is named after the database and ends in `-unsaved`: beside an SQLite file, or in the working directory.
    pub unsaved_folder: Option<PathBuf>,
    /// Ticks a second, from 1 to 1,000. 20.
    pub tick_rate: u32,
    /// How far a player sees, in the units of the entities' positions. Without end.
    pub view_distance: f32,
    /// The web pages that may connect, such as `https://example.com`, or `*`. None: only programs may, which name no origin.
    pub origins: Vec<String>,
    /// The addresses and networks, such as `10.0.0.0/8`, whose `X-Forwarded-For` is believed. None.
    pub proxies: Vec<String>,
    /// A port of its own for `/metrics` and `/health`, in plain HTTP, for all who can reach it. None.
    pub metrics_address: Option<SocketAddr>,
    /// The addresses and networks that may read `/metrics` on the players' port. None, since behind a proxy on this
    /// machine the whole world comes from loopback.
    pub metrics_readers: Vec<String>,
    /// What one client may cost.
    pub limits: Limits,
    /// Passwords, sessions, throttles and mail.
    pub accounts: AccountSettings,
}

impl ServerSettings {
    /// For a server that a game hosts for itself, or a test: it has no socket, keeps all in memory, and lets guests in.
    pub fn in_process() -> Self {
        let accounts = AccountSettings { allows_guests: true, ..AccountSettings::default() };
        Self { address: None, database: Database::memory(), accounts, ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_open_to_others =
            self.address.is_some_and(|address| !address.ip().to_canonical().is_loopback());
        require(
            !is_open_to_others || self.tls.is_some() || self.allows_unencrypted,
            "`address` would take passwords from other machines unencrypted; set `tls`, or listen on 127.0.0.1 \
            behind a proxy that has TLS, or set `ServerSettings::allows_unencrypted` if you trust the network",
        )?;
        require((1..=1000).contains(&self.tick_rate), "`tick_rate` has to be from 1 to 1,000")?;
        require(self.view_distance > 0.0, "`view_distance` has to be more than 0")?;
        let needed = 2 * self.tick_rate + 10;
        require(
            self.limits.message_rate >= needed,
            &format!("`message_rate` has to be {needed} or more for this `tick_rate`"),
        )?;
        self.limits.check().and(self.accounts.check())
    }
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            address: Some((Ipv4Addr::LOCALHOST, 7350).into()),
            tls: None,
            allows_unencrypted: false,
            database: "accounts.sqlite".into(),
            unsaved_folder: None,
            tick_rate: 20,
            view_distance: f32::INFINITY,
            origins: Vec::new(),
            proxies: Vec::new(),
            metrics_address: None,
            metrics_readers: Vec::new(),
            limits: Limits::default(),
            accounts: AccountSettings::default(),
        }
    }
}

fn require(holds: bool, rule: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Settings(rule.into())) }
}
