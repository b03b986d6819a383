//! A shared meadow, with accounts and chat.

mod field;
mod game;
mod panels;
mod scenery;
#[cfg(test)]
mod tests;

use patchlight::net::server::{Server, ServerSettings};
use patchlight::net::{Client, ClientSettings, Event};
use patchlight::prelude::*;
use patchlight::{Launch, Logs};

use self::field::Field;
use self::game::{Ground, Meadow, Walk};
use self::panels::Panels;

const USAGE: &str = "Accounts and places are kept in accounts.sqlite, in the working directory.

  (no argument)        host for yourself, over a link that lags
  serve                be a server
  ws://127.0.0.1:7350  be its client; another machine takes wss://";

struct Visit {
    client: Client<Meadow>,
    ground: Ground,
    panels: Panels,
}

impl Layer for Visit {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        for event in self.client.poll() {
            match event {
                Event::Message(line) => self.panels.hear(line),
                Event::Refused(why) => self.panels.notice = why.to_string(),
                Event::Disconnected(why) => self.panels.notice = format!("Disconnected: {why}."),
                _ => {}
            }
        }
        while self.client.wants_input() {
            self.client.steer(Walk { direction: cx.input.movement().into() })?;
        }
        self.panels.show(cx, &mut self.client);
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context) -> Result<()> {
        let seconds = self.client.tick_period().unwrap_or_default().as_secs_f32();
        let me = self.client.avatar(|walker, input| self.ground.walk(walker, input, seconds));
        if me.as_ref().is_some_and(|me| me.look == 0) {
            panels::choose(cx.ui, &mut self.client)?;
        }
        cx.inspector.network(&self.client);
        cx.camera.look_at(me.as_ref().map_or(Vec2::ZERO, |me| me.at.into()));
        scenery::draw(
            cx.canvas,
            &self.ground.world,
            self.client.entities().map(|(_, walker)| walker).chain(me),
        );
        Ok(())
    }
}

fn app(client: Client<Meadow>) -> Result<App> {
    Ok(App::new("Online", ())
        .layer("visit", Visit { client, ground: Ground::load()?, panels: Panels::default() }))
}

/// With a delay and a jitter each way, in milliseconds.
fn lagging(delay: u64, jitter: u64) -> ClientSettings {
    let mut settings = ClientSettings::default();
    (settings.delay, settings.jitter) = (Duration::from_millis(delay), Duration::from_millis(jitter));
    settings
}

/// A server of its own has no `App` to set up the logs, which tell of a failing database.
fn serve(settings: ServerSettings) -> Result<Server> {
    Logs::new().install()?;
    Ok(Server::start(settings, Field::new()?)?)
}

fn main() -> Result<()> {
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        _ if std::env::args().any(|argument| argument == "--help") => {
            println!("{USAGE}\n\n{}", Launch::HELP);
            Ok(())
        }
        "serve" => {
            let mut settings = ServerSettings::default();
            (settings.accounts.allows_guests, settings.view_distance) = (true, 900.0);
            let server = serve(settings)?;
            server.url().inspect(|url| println!("Listening on {url}. Ctrl+C stops it."));
            Ok(server.wait()?)
        }
        url if url.starts_with(|first| first != '-') => {
            app(Client::connect(url, ClientSettings::default())?)?.run()
        }
        _ => {
            let (launch, mut settings) =
                (Launch::from_args(std::env::args_os().skip(1))?, ServerSettings::in_process());
            // A replay or a test starts with no accounts, and leaves none.
            if !launch.headless && launch.replay.is_none() {
                settings.database = ServerSettings::default().database;
            }
            let server = Server::start(settings, Field::new()?)?;
            app(Client::local(&server, lagging(60, 30)))?.run()?;
            Ok(server.stop()?)
        }
    }
}
