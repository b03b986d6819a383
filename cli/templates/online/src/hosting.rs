//! Being a server, which a browser cannot.

use patchlight::net::server::{Server, ServerSettings};
use patchlight::net::{Client, ClientSettings};
use patchlight::prelude::*;
use patchlight::{Launch, Logs};

use crate::field::Field;

/// With a delay and a jitter each way, in milliseconds.
pub fn lagging(delay: u64, jitter: u64) -> ClientSettings {
    let mut settings = ClientSettings::default();
    (settings.delay, settings.jitter) = (Duration::from_millis(delay), Duration::from_millis(jitter));
    settings
}

/// A server of its own has no `App` to set up the logs, which tell of a failing database.
pub fn start(settings: ServerSettings) -> Result<Server> {
    Logs::new().install()?;
    Ok(Server::start(settings, Field::new()?)?)
}

/// For others. `origins` are the web pages that may connect.
pub fn serve(origins: &[String]) -> Result<()> {
    let mut settings = ServerSettings::default();
    (settings.accounts.allows_guests, settings.view_distance) = (true, 900.0);
    settings.origins = origins.into();
    let server = start(settings)?;
    server.url().inspect(|url| println!("Listening on {url}. Ctrl+C stops it."));
    Ok(server.wait()?)
}

pub fn play_alone() -> Result<()> {
    let (launch, mut settings) = (Launch::from_args(patchlight::arguments())?, ServerSettings::in_process());
    // A replay or a test starts with no accounts, and leaves none.
    if !launch.headless && launch.replay.is_none() {
        settings.database = ServerSettings::default().database;
    }
    let server = Server::start(settings, Field::new()?)?;
    crate::app(Client::local(&server, lagging(60, 30)))?.run()?;
    Ok(server.stop()?)
}
