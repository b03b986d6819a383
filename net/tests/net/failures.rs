//! A room whose calls fail.

use patchlight_net::server::{
    Context, PlayerId, Record, Request, Room, RoomResult, Server, ServerSettings, Stored, Ticket,
};
use patchlight_net::{Client, ClientSettings, Disconnect, Error, Event, Protocol, Reason};

use crate::game::{PATIENCE, until};

/// Answers a number with so many letters, and has a few words for other mischief.
#[derive(Default)]
struct Brittle {
    has_no_map: bool,
    last_act: String,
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
        if self.has_no_map { Err("no map".into()) } else { Ok(()) }
    }

    fn message(&mut self, cx: &mut Context<Self>, player: PlayerId, word: String) -> RoomResult {
        match word.as_str() {
            "pry" => _ = cx.load(cx.players()[0].account()),
            "part" => {
                ["a".repeat(2 << 20), "last".into()]
                    .into_iter()
                    .try_for_each(|text| cx.send(player, text))?;
                cx.kick(player, "");
            }
            "fail" | "clash" => {
                cx.send(player, &word)?;
                self.last_act = word;
            }
            count => cx.broadcast("a".repeat(count.parse()?))?,
        }
        Ok(())
    }

    fn request(&mut self, cx: &mut Context<Self>, request: Request, _: String) -> RoomResult {
        cx.reply(&request, "a".repeat(9_000_000)).or_else(|_| cx.reply(&request, "shorter"))?;
        cx.reply(&request, "again")?;
        Ok(cx.send(request.player(), "done")?)
    }

    fn stored(&mut self, _: &mut Context<Self>, _: Ticket, event: Stored) -> RoomResult {
        if matches!(event, Stored::Loaded { .. }) { Err("unreadable".into()) } else { Ok(()) }
    }

    fn leave(&mut self, cx: &mut Context<Self>, player: PlayerId, _: &Disconnect) -> RoomResult {
        match self.last_act.as_str() {
            "fail" => return Err("too late".into()),
            "clash" => (0..2).for_each(|_| _ = cx.save(&Record::new(player.account(), "gold", &()))),
            _ => {}
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> RoomResult {
        if cx.players().is_empty() { Ok(()) } else { Err("a fault in each tick".into()) }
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
    let error =
        Server::start(ServerSettings::in_process(), Brittle { has_no_map: true, ..Brittle::default() }).err();
    assert_eq!(error, Some(Error::Room("no map".into())));
}

#[test]
fn a_failed_call_or_a_message_too_large_costs_only_the_player_who_caused_it() {
    let server = Server::start(ServerSettings::in_process(), Brittle::default()).unwrap();
    let mut bystander = guest(&server);
    for count in ["many", "9000000", "pry"] {
        let mut cause = guest(&server);
        cause.send(count).unwrap();
        let Event::Disconnected(why) = until("the end", || cause.poll().pop()) else { panic!("it stayed") };
        assert_eq!((why.reason, &*why.detail), (Reason::RoomFailed, ""));
    }
    bystander.send("3").unwrap();
    assert!(matches!(until("an answer", || bystander.poll().pop()), Event::Message(text) if text == "aaa"));
    assert_eq!(server.stop(), Ok(()));
}

#[test]
fn a_kick_comes_after_all_that_was_sent() {
    let server = Server::start(ServerSettings::in_process(), Brittle::default()).unwrap();
    let (mut client, mut events) = (guest(&server), Vec::new());
    client.send("part").unwrap();
    until("the end", || {
        events.extend(client.poll());
        matches!(events.last(), Some(Event::Disconnected(_))).then_some(())
    });
    assert!(matches!(&events[..], [Event::Message(_), Event::Message(last), _] if last == "last"));
}

#[test]
fn a_stop_is_an_error_if_a_last_save_is_not_reached_or_is_left_in_conflict() {
    for word in ["fail", "clash"] {
        let server = Server::start(ServerSettings::in_process(), Brittle::default()).unwrap();
        let mut client = guest(&server);
        client.send(word).unwrap();
        until("an answer", || client.poll().pop());
        assert_eq!(
            server.stop(),
            Err(Error::Storage("1 of the room's last calls failed, or did not end".into()))
        );
    }
}

#[test]
fn a_reply_that_is_too_large_can_be_made_anew_and_only_the_first_counts() {
    let server = Server::start(ServerSettings::in_process(), Brittle::default()).unwrap();
    let (mut client, mut events) = (guest(&server), Vec::new());
    client.request("", PATIENCE).unwrap();
    until("the end", || {
        events.extend(client.poll());
        matches!(events.last(), Some(Event::Message(text)) if text == "done").then_some(())
    });
    assert!(matches!(&events[..], [Event::Reply(_, Ok(reply)), _] if reply == "shorter"));
}
