//! Connecting, and what a connection carries.

use std::time::{Duration, Instant};

use patchlight_net::server::{Context, PlayerId, Room, RoomResult, Server, ServerSettings, Tls};
use patchlight_net::{Client, ClientSettings, Error, Event, NoReply, Protocol, Reason, Status};
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::game::{Host, Line, Meadow, PATIENCE, Say, ToClient, echo, until};
use crate::player::Player;
use crate::proxy::Proxy;
use crate::raw::{self, Body, Raw};

#[test]
fn players_on_a_socket_and_in_the_process_hear_each_other_and_the_room_hears_them_go() {
    let host = Host::new(|_| {});
    let mut ada = Player::registered(&host, "Ada");
    let local = Player::new(Client::local(&host.server, crate::game::lagging(20, 20)));
    let mut bob = local.after(|_| {}, "Connected").register_as("Bob");
    ada.send(Say { text: "Hello".into() }).unwrap();
    assert!(
        matches!(bob.next(), Event::Message(ToClient::Line(line)) if (&*line.from, &*line.text) == ("Ada", "Hello"))
    );
    assert_eq!(bob.say("Hi"), "Hi");
    assert_eq!(ada.hear_all(2), "Hello, Hi");

    drop(bob);
    assert_eq!(host.diary(3), "Ada joins, Bob joins, Bob leaves: Left");
    assert_eq!(ada.ask(Client::disconnect), "Disconnected(Left)");
    assert_eq!((host.diary(1), ada.send(echo(0, 0))), ("Ada leaves: Left".into(), Err(Error::NotLoggedIn)));
}

#[test]
fn each_request_ends_once_in_its_reply_its_timeout_or_the_disconnect() {
    let host = Host::new(|_| {});
    let mut player = Player::guest(&host.url());
    let [ignored, waiting] =
        [Duration::from_millis(1), Duration::MAX].map(|time| player.request(Say::default(), time).unwrap());
    assert!(matches!(player.next(), Event::Reply(id, Err(NoReply::TimedOut)) if id == ignored));
    let answered = player.request(echo(7, 3), PATIENCE).unwrap();
    assert!(
        matches!(player.next(), Event::Reply(id, Ok(reply)) if id == answered && reply == echo(7, 3).into())
    );

    host.run(|cx| {
        cx.broadcast(Line { from: String::new(), text: "Last words".into() }).unwrap();
        cx.kick(cx.players()[0], "Be nice");
    });
    assert_eq!(player.hear(), "Last words");
    assert!(matches!(player.next(), Event::Reply(id, Err(NoReply::Disconnected)) if id == waiting));
    assert!(
        matches!(player.next(), Event::Disconnected(why) if why.to_string() == "sent away by the server: Be nice")
    );
}

#[test]
fn heartbeats_give_the_round_trip_and_the_servers_time() {
    let host = Host::new(|_| {});
    let mut player = Player::with(&host.url(), crate::game::lagging(75, 0)).be_guest();
    let reported =
        until("a report", || player.pump().round_trip().and(host.run(|cx| cx.round_trip(cx.players()[0]))));
    assert!(reported >= Duration::from_millis(150));
    // A busy machine can spoil some heartbeats, but not all.
    let (time, then) = host.run(|cx| (cx.time(), Instant::now()));
    let is_close = |estimate: &Duration| estimate.abs_diff(time + then.elapsed()) < Duration::from_millis(25);
    until("a close estimate", || player.pump().server_time().filter(is_close));
}

struct Other;

impl Protocol for Other {
    const VERSION: &str = "meadow 2";
    type ToServer = ();
    type ToClient = ();
    type Input = ();
    type State = ();
}

impl Room for Other {
    type Protocol = Self;

    fn message(&mut self, _: &mut Context<Self>, _: PlayerId, (): ()) -> RoomResult {
        panic!("a bug in the game");
    }
}

#[test]
fn another_version_of_the_game_or_the_protocol_is_told_so() {
    let host = Host::new(|_| {});
    let mut client = Client::<Other>::connect(&host.url(), ClientSettings::default()).unwrap();
    let Event::Disconnected(why) = until("the end", || client.poll().pop()) else { panic!("it was let in") };
    assert_eq!(why.to_string(), "the server runs another version of the game: it runs `meadow 1`");
    let reason = Raw::open(&host, &[]).unwrap().send(raw::Hello { protocol: 2, ..raw::hello() }).reason();
    assert_eq!(reason, raw::Reason::ProtocolVersion);
}

#[test]
fn a_room_that_panics_stops_the_server_with_an_error() {
    let server = Server::start(ServerSettings::in_process(), Other).unwrap();
    let mut client = Client::<Other>::local(&server, ClientSettings::default());
    client.log_in_as_guest();
    until("a login", || client.poll().into_iter().find(|event| matches!(event, Event::LoggedIn(_))));
    client.send(()).unwrap();
    assert!(
        matches!(until("the end", || client.poll().pop()), Event::Interrupted(why) if why.reason == Reason::ShuttingDown)
    );
    assert_eq!(server.stop(), Err(Error::RoomPanicked));
}

#[test]
fn a_bad_url_is_an_error_and_a_server_that_is_not_there_an_event() {
    for url in ["", "localhost:80", "http://localhost", "ws://", "ws://localhost:99999"] {
        let error = Client::<Meadow>::connect(url, ClientSettings::default()).unwrap_err();
        assert_eq!(error.to_string(), format!("`{url}` is not like `ws://host:port` or `wss://host`"));
    }
    let (host, proxy) = (Host::new(|_| {}), Proxy::to(None));
    let mut player = Player::with(&proxy.url(), ClientSettings::default());
    assert_eq!((player.hear(), player.status()), ("Disconnected(Unreachable)".into(), Status::Offline));
    proxy.switch(host.server.address());
    assert_eq!(player.be_guest().status(), Status::LoggedIn);
}

#[test]
fn tls_is_verified_against_the_authority_and_the_name() {
    for (name, is_trusted, outcome) in [
        ("127.0.0.1", true, "Connected"),
        ("127.0.0.1", false, "Disconnected(Certificate)"),
        ("example.test", true, "Disconnected(Certificate)"),
    ] {
        let made = rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
        let host = Host::new(|own| {
            own.tls = Some(Tls::from_pem(&made.cert.pem(), &made.signing_key.serialize_pem()).unwrap())
        });
        let mut settings = ClientSettings::default();
        settings.trusted = is_trusted.then(|| made.cert.pem());
        let mut player = Player::with(&host.url(), settings).after(|_| {}, outcome);
        if outcome == "Connected" {
            player = player.register_as("Ada");
            (0..5).for_each(|number| player.send(echo(number, 60_000)).unwrap());
            assert!((0..5).all(
                |number| matches!(player.next(), Event::Message(own) if own == echo(number, 60_000).into())
            ));
        }
        let plain = host.url().replace("wss", "ws");
        assert_eq!(Player::with(&plain, ClientSettings::default()).hear(), "Disconnected(Unreachable)");
    }
}

#[test]
fn fragments_are_joined_and_a_ping_between_them_is_answered() {
    let host = Host::new(|_| {});
    let (mut raw, hello) = (Raw::open(&host, &[]).unwrap(), raw::envelope(raw::hello()));
    let part = |bytes: &[u8], kind, is_last| {
        tungstenite::Message::Frame(Frame::message(bytes.to_vec(), OpCode::Data(kind), is_last))
    };
    let ping = tungstenite::Message::Ping("there?".into());
    for message in [part(&hello[..5], Data::Binary, false), ping, part(&hello[5..], Data::Continue, true)] {
        raw.0.send(message).unwrap();
    }
    assert_eq!(raw.0.read().unwrap(), tungstenite::Message::Pong("there?".into()));
    assert!(matches!(raw.next(), Body::Welcome(_)));
    raw.0.send("text".into()).unwrap();
    assert_eq!(raw.reason(), raw::Reason::BadMessage);
}
