//! A shared meadow, with accounts and chat.

#[cfg(not(target_family = "wasm"))]
mod field;
mod game;
#[cfg(not(target_family = "wasm"))]
mod hosting;
mod panels;
mod scenery;
#[cfg(test)]
mod tests;

use patchlight::Launch;
use patchlight::net::{Client, ClientSettings, Event};
use patchlight::prelude::*;

use self::game::{Ground, Meadow, Walk};
use self::panels::Panels;

const USAGE: &str = "Accounts and places are kept in accounts.sqlite, in the working directory.

  (no argument)        host for yourself, over a link that lags
  serve [ORIGIN...]    be a server, also for pages such as http://127.0.0.1:8350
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

fn main() -> Result<()> {
    let arguments =
        Vec::from_iter(patchlight::arguments().iter().map(|it| it.to_string_lossy().into_owned()));
    match arguments.first().map_or("", String::as_str) {
        _ if arguments.contains(&"--help".into()) => {
            println!("{USAGE}\n\n{}", Launch::HELP);
            Ok(())
        }
        #[cfg(not(target_family = "wasm"))]
        "serve" => hosting::serve(&arguments[1..]),
        url if url.starts_with(|first| first != '-') => {
            app(Client::connect(url, ClientSettings::default())?)?.run()
        }
        #[cfg(not(target_family = "wasm"))]
        _ => hosting::play_alone(),
        #[cfg(target_family = "wasm")]
        _ => Err(Error::game("A browser needs a server: patchlight pack --target web -- wss://HOST")),
    }
}
