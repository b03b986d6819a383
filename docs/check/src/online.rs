use patchlight_net::server::*;
use patchlight_net::{AccountId, Client, ClientSettings, Event, Protocol, State};

use crate::{Outcome, any};

patchlight_net::include_schema!("game");

struct Meadow;
#[derive(Default)]
struct Map;
#[derive(Default)]
struct Field {
    map: Map,
}

impl Protocol for Meadow {
    const VERSION: &str = "";
    type ToServer = ToServer;
    type ToClient = Say;
    type Input = Walk;
    type State = Walker;
}

fn walk(_: &mut Walker, _: &Walk, _: &Map) {}

pub fn accounts() -> Outcome {
    fn send(_: &str, _: MailKind, _: &str, _: &str) {}
    given! { settings: ServerSettings; }
    include!(page!("accounts"))
}

pub fn net() -> Outcome {
    type MyRoom = Field;
    given! { client: Client<Meadow>; name, password, notice: String; chat: Vec<String>; direction: Point; map: Map; }
    include!(page!("net"))
}

pub fn server() -> Outcome {
    given! { cx: &mut Context<Meadow>; player: PlayerId; account: AccountId; state: Walker; }
    include!(page!("server"))
}
