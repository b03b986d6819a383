//! A room whose calls fail.

use patchlight_net::server::{Context, PlayerId, Room, RoomResult, Server, ServerSettings};
use patchlight_net::{Client, ClientSettings, Error, Event, Protocol, Reason};

use crate::game::until;

/// Answers a number with so many letters.
struct Brittle {
    opens: bool,
}

impl Protocol for Brittle {
    const VERSION: &str = "brittle";
    type ToServer = String;
    type ToClient = String;
    type Input = ();
    type State = ();
}

impl Room for Brittle {
    type Protocol = Self;

    fn open(&mut self, _: &mut Context<Self>) -> RoomResult {
        if self.opens { Ok(()) } else { Err("no map".into()) }
    }

    fn message(&mut self, cx: &mut Context<Self>, _: PlayerId, count: String) -> RoomResult {
        Ok(cx.broadcast("a".repeat(count.parse()?))?)
    }

    fn tick(&mut self, _: &mut Context<Self>) -> RoomResult {
        Err("a fault in each tick".into())
    }
}

fn guest(server: &Server) -> Client<Brittle> {
    let mut client = Client::local(server, ClientSettings::default());
    client.log_in_as_guest();
    until("a login", || client.poll().into_iter().find(|event| matches!(event, Event::LoggedIn(_))));
    client
}

#[test]
fn a_room_that_cannot_open_stops_the_start() {
    let error = Server::start(ServerSettings::in_process(), Brittle { opens: false }).err();
    assert_eq!(error, Some(Error::Room("no map".into())));
}

#[test]
fn a_failed_call_or_a_message_too_large_costs_only_the_player_who_caused_it() {
    let server = Server::start(ServerSettings::in_process(), Brittle { opens: true }).unwrap();
    let mut bystander = guest(&server);
    for count in ["many", "9000000"] {
        let mut cause = guest(&server);
        cause.send(count).unwrap();
        let Event::Disconnected(why) = until("the end", || cause.poll().pop()) else { panic!("it stayed") };
        assert_eq!((why.reason, &*why.detail), (Reason::RoomFailed, ""));
    }
    bystander.send("3").unwrap();
    assert!(matches!(until("an answer", || bystander.poll().pop()), Event::Message(text) if text == "aaa"));
    assert_eq!(server.stop(), Ok(()));
}
