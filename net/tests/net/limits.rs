//! Each limit, with a bystander who must not notice.

use std::io::{Read, Write};
use std::time::Duration;

use patchlight_net::server::{Limits, ServerSettings};
use patchlight_net::{ClientSettings, Error, Event, Message, Status};

use crate::game::{Host, ToServer, echo, until};
use crate::player::Player;
use crate::raw::{self, Body, Data, Ping, Raw, Reason};

fn with_a_bystander(change: impl FnOnce(&mut Limits), offend: impl FnOnce(&Host, &mut Player)) {
    let host = Host::new(|settings| change(&mut settings.limits));
    let mut bystander = Player::guest(&host.url());
    offend(&host, &mut bystander);
    assert_eq!(bystander.say("I saw nothing"), "I saw nothing");
}

fn data(sequence: u64, payload: Vec<u8>) -> Data {
    Data { sequence, request: 0, payload }
}

#[test]
fn the_defaults_are_those_that_the_manual_states() {
    let (settings, manual) = (ServerSettings::default(), include_str!("../../../docs/server.md"));
    let (own, seconds) = (settings.limits, |time: Duration| format!("{} s", time.as_secs()));
    for (name, value) in [
        ("message_bytes", format!("{} KiB", own.message_bytes >> 10)),
        ("message_rate", own.message_rate.to_string()),
        ("message_burst", own.message_burst.to_string()),
        ("send_queue_bytes", format!("{} MiB", own.send_queue_bytes >> 20)),
        ("catch_up", seconds(own.catch_up)),
        ("connections", format!("{},000", own.connections / 1000)),
        ("connections_per_address", own.connections_per_address.to_string()),
        ("handshake", seconds(own.handshake)),
        ("login", seconds(own.login)),
        ("silence", seconds(own.silence)),
        ("resume_window", seconds(own.resume_window)),
    ] {
        assert!(manual.contains(&format!("| `{name}` | {value} |")), "{name} is {value}");
    }
    assert!(
        settings.address.unwrap().ip().is_loopback()
            && settings.origins.is_empty()
            && !settings.accounts.allows_guests
    );
}

#[test]
fn a_message_that_is_too_large_is_refused_by_the_client_and_by_the_server_from_its_header() {
    with_a_bystander(
        |_| {},
        |host, bystander| {
            let error = bystander.send(echo(0, 65_536)).unwrap_err();
            assert!(matches!(error, Error::TooLarge { limit: 65_536, .. }));
            assert_eq!(Raw::guest(host).0.send(data(1, vec![0; 65_537])).reason(), Reason::TooLarge);

            let mut raw = Raw::greeted(host);
            raw.0.get_mut().write_all(&[&[0x82, 0xff][..], &[0xff; 8], &[0; 4]].concat()).unwrap();
            assert_eq!(raw.reason(), Reason::TooLarge);
            // Fragments count together.
            let mut raw = Raw::greeted(host);
            for first in [0x02, 0x00] {
                raw.0.get_mut().write_all(&[&[first, 0xfe, 0xa0, 0][..], &[0; 4 + 0xa000]].concat()).unwrap();
            }
            assert_eq!(raw.reason(), Reason::TooLarge);
        },
    );
}

#[test]
fn a_flood_of_any_kind_is_dropped_with_the_reason() {
    with_a_bystander(
        |limits| (limits.message_rate, limits.message_burst) = (50, 50),
        |host, _| {
            let ping = raw::envelope(Ping::default());
            let ping = [&[0x82, 0x80 | ping.len() as u8, 0, 0, 0, 0][..], &ping].concat();
            let (control, empty_fragment) = (vec![0x8a, 0x80, 0, 0, 0, 0], vec![0, 0x80, 0, 0, 0, 0]);
            for (start, frame) in [(&[][..], ping), (&[], control), (&[2, 0x80, 0, 0, 0, 0], empty_fragment)]
            {
                let mut raw = Raw::guest(host).0;
                raw.0.get_mut().write_all(&[start, &frame.repeat(5000)].concat()).unwrap();
                assert_eq!(raw.reason(), Reason::TooFast);
            }
            assert_eq!(host.diary(7).matches("leaves: TooFast").count(), 3);
        },
    );
}

#[test]
fn the_librarys_client_paces_itself_and_says_when_its_own_queue_is_full() {
    let host =
        Host::new(|settings| (settings.limits.message_rate, settings.limits.message_burst) = (100, 100));
    let mut settings = ClientSettings::default();
    settings.send_queue_bytes = 30_000;
    let mut player = Player::with(&host.url(), settings).be_guest();
    let sent =
        (0..).take_while(|&number| player.send(echo(number, 0)) != Err(Error::QueueFull)).count() as u64;
    assert!((200..400).contains(&sent), "{sent}");
    assert!(
        (0..sent).all(|number| matches!(player.next(), Event::Message(own) if own == echo(number, 0).into()))
    );
}

#[test]
fn a_client_that_does_not_take_its_messages_is_dropped_and_learns_why() {
    with_a_bystander(
        |_| {},
        |host, bystander| {
            let mut slow = Player::registered(host, "Slow");
            host.each_tick(|cx| {
                cx.players().get(1).inspect(|&&slow| cx.send(slow, echo(1, 100_000)).unwrap()).is_some()
            });
            assert!(host.diary(3).ends_with("Slow joins, Slow leaves: TooSlow"));
            assert!(bystander.try_next().is_none());
            let end =
                until("the end", || slow.try_next().filter(|event| matches!(event, Event::Disconnected(_))));
            assert_eq!(format!("{end:?}"), "Disconnected(TooSlow)");
        },
    );
}

#[test]
fn a_payload_that_is_not_the_games_or_is_out_of_order_ends_the_stay() {
    with_a_bystander(
        |_| {},
        |host, _| {
            let bodies: [Body; 3] = [
                data(1, vec![1, 2, 3]).into(),
                data(2, ToServer::from(echo(0, 0)).encode()).into(),
                raw::Input { sequence: 1, payload: vec![9; 9] }.into(),
            ];
            bodies
                .into_iter()
                .for_each(|body| assert_eq!(Raw::guest(host).0.send(body).reason(), Reason::BadMessage));
            let lie = raw::Envelope { ack: 1, body: None }.encode();
            assert_eq!(Raw::guest(host).0.send_bytes(lie).reason(), Reason::BadMessage);
        },
    );
}

#[test]
fn connections_are_limited_in_all_and_for_each_address_and_a_seat_comes_free_again() {
    let host = Host::new(|own| (own.limits.connections, own.limits.connections_per_address) = (9, 2));
    let _seated = [Player::connected(&host.url()), Player::connected(&host.url())];
    assert_eq!(Player::with(&host.url(), ClientSettings::default()).hear(), "Disconnected(Full)");

    let host = Host::new(|own| {
        (own.limits.connections, own.limits.connections_per_address) = (3, 2);
        own.proxies = vec!["127.0.0.1".into()];
    });
    let answer =
        |address| Raw::open(&host, &[("X-Forwarded-For", address)]).unwrap().send(raw::hello()).next();
    let is_full = |address| matches!(answer(address), Body::Close(close) if close.reason == Reason::Full);
    let mut seated = vec![Raw::from(&host, "192.0.2.1"), Raw::from(&host, "192.0.2.1")];
    assert!(is_full("192.0.2.1"));
    seated.push(Raw::from(&host, "192.0.2.2"));
    assert!(is_full("192.0.2.3") && raw::get(&host, "/health", "").ends_with("ok\n"));
    seated.remove(0);
    until("a seat", || (!is_full("192.0.2.1")).then_some(()));
}

#[test]
fn each_deadline_drops_the_client_that_misses_it() {
    let short = Duration::from_millis(500);
    let host = Host::new(|settings| settings.limits.handshake = short);
    let mut half_open = raw::socket(&host);
    half_open.write_all(b"GET / HT").unwrap();
    assert_eq!(half_open.read(&mut [0]).unwrap_or(0), 0);
    assert_eq!(host.metric("disconnects_total{reason=\"HandshakeTimeout\"}"), 1.0);
    assert_eq!(until("a handshake", || Raw::open(&host, &[]).ok()).reason(), Reason::HandshakeTimeout);

    let host = Host::new(|settings| settings.limits.silence = short);
    assert_eq!(Raw::greeted(&host).reason(), Reason::Silence);

    let host = Host::new(|settings| settings.limits.login = short);
    let mut chatty = Raw::greeted(&host);
    let end = until("the end", || {
        Some(chatty.send(Ping::default()).next()).filter(|own| !matches!(own, Body::Pong(_))).or_else(|| {
            std::thread::sleep(Duration::from_millis(20));
            None
        })
    });
    assert!(matches!(end, Body::Close(close) if close.reason == Reason::LoginTimeout));
    // A player who takes their time to type loses nothing by that.
    let mut player = Player::connected(&host.url());
    until("the hang-up", || (player.pump().status() == Status::Offline).then_some(()));
    assert!(player.try_next().is_none() && player.be_guest().status() == Status::LoggedIn);
}

#[test]
fn a_page_may_connect_only_from_an_allowed_origin() {
    let is_let_in = |origins: &[&str], origin| {
        let host = Host::new(|settings| settings.origins = origins.iter().map(|&own| own.into()).collect());
        Raw::open(&host, &[("Origin", origin)])
            .inspect_err(|error| assert!(error.contains("403"), "{error}"))
            .is_ok()
    };
    assert!(
        !is_let_in(&[], "https://game.test")
            && !is_let_in(&["https://game.test"], "https://game.test.evil.test")
    );
    assert!(is_let_in(&["https://game.test"], "https://Game.test") && is_let_in(&["*"], "null"));
}

#[test]
fn a_burst_past_the_send_queue_reaches_a_client_that_reads_and_one_that_stays_behind_is_dropped() {
    let host = Host::new(|settings| settings.limits.catch_up = crate::game::PATIENCE);
    let mut player = Player::guest(&host.url());
    let backlog = host.run(|cx| {
        (0..60).for_each(|number| cx.broadcast(echo(number, 100_000)).unwrap());
        cx.backlog(cx.players()[0])
    });
    assert!((6_000_000..6_100_000).contains(&backlog));
    assert!(
        (0..60).all(
            |number| matches!(player.next(), Event::Message(own) if own == echo(number, 100_000).into())
        )
    );

    let host = Host::new(|settings| settings.limits.catch_up = Duration::from_millis(200));
    let _stalled = Player::registered(&host, "Ada");
    host.run(|cx| cx.broadcast(echo(0, 1_100_000)).unwrap());
    assert_eq!(host.diary(2), "Ada joins, Ada leaves: TooSlow");
}
