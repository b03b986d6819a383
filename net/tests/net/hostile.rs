//! Truncated and mutated bytes, at every level and in both directions.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener};

use fastrand::Rng;
use patchlight_net::{ClientSettings, Event, Message};

use crate::game::{self, Everything, Host, ToClient, ToServer, Walk, echo, until, walker};
use crate::player::Player;
use crate::raw::{self, *};

fn damage(rng: &mut Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..rng.usize(1..4) {
        let (at, length) = (rng.usize(0..bytes.len().max(1)), bytes.len());
        match rng.u8(0..5) {
            0 => bytes.truncate(at),
            1 => bytes.iter_mut().skip(at & !3).take(4).for_each(|byte| *byte = 0xff),
            2 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << rng.u8(0..8)),
            3 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte = rng.u8(0..=length.min(255) as u8)),
            _ => bytes.insert(at, rng.u8(..)),
        }
    }
    bytes
}

fn from_a_client(rng: &mut Rng) -> Vec<u8> {
    let text = || "some text".to_owned();
    envelope(match rng.u8(0..8) {
        0 => Body::from(hello()),
        1 => Ping { sent: 1, round_trip_micros: 2 }.into(),
        2 => Resume { resume: text() }.into(),
        3 => Ask { call: LogInBySession { session: text(), is_automatic: true }.into() }.into(),
        4 => Ask { call: ResetPassword { email: text() }.into() }.into(),
        5 => Input { sequence: 1, payload: Walk::default().encode() }.into(),
        _ => {
            Data { sequence: 1, request: rng.u64(0..2), payload: ToServer::from(echo(1, 9)).encode() }.into()
        }
    })
}

#[test]
fn a_damaged_buffer_is_refused_or_read_as_something_that_can_be_written_again() {
    let (mut rng, mut refused) = (Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let (whole, envelope) = (crate::codec::everything().encode(), from_a_client(&mut rng));
        match Everything::decode(&damage(&mut rng, whole)) {
            Ok(value) => assert!(Everything::decode(&value.encode()).is_ok()),
            Err(_) => refused += 1,
        }
        refused += usize::from(Envelope::decode(&damage(&mut rng, envelope)).is_err());
    }
    assert!((20_000..39_000).contains(&refused), "{refused}");
}

/// As a client frames it, with a mask that changes nothing.
fn framed(payload: &[u8]) -> Vec<u8> {
    [&[0x82, 0xfe][..], &(payload.len() as u16).to_be_bytes(), &[0; 4], payload].concat()
}

#[test]
fn a_server_outlives_damaged_requests_frames_and_envelopes_at_every_stage() {
    let host = Host::new(|settings| {
        settings.accounts.registrations = patchlight_net::server::Throttle::new(1000, game::PATIENCE)
    });
    let (mut rng, mut bystander) = (Rng::with_seed(2), Player::guest(&host.url()));
    let upgrade = "GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
        Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nX-Forwarded-For: ::1\r\n\r\n";
    for round in 0..800 {
        let envelope = from_a_client(&mut rng);
        let bytes = match round % 4 {
            0 => damage(&mut rng, upgrade.into()),
            _ if rng.u8(0..4) == 0 => damage(&mut rng, framed(&envelope)),
            _ => framed(&damage(&mut rng, envelope)),
        };
        let mut socket = match round % 4 {
            0 => raw::socket(&host),
            1 => Raw::open(&host, &[]).unwrap().0.into_inner(),
            2 => Raw::greeted(&host).0.into_inner(),
            _ => Raw::guest(&host).0.0.into_inner(),
        };
        socket.write_all(&bytes).and_then(|()| socket.shutdown(Shutdown::Write)).ok();
        socket.read_to_end(&mut Vec::new()).ok();
        bystander.pump();
    }
    assert!(host.metric("disconnects_total{reason=\"BadMessage\"}") > 300.0);
    assert_eq!(bystander.say("still here"), "still here");
    assert_eq!(host.server.stop(), Ok(()));
}

fn from_a_server() -> Vec<Vec<u8>> {
    let state = walker("one", 1.0, 2.0).encode();
    let change = |length: usize, is_patch| vec![Change { entity: 1, length: length as u16, is_patch }];
    let patch = [vec![1], vec![0; state.len().div_ceil(8) - 1], vec![state[0]]].concat();
    let welcome = Welcome {
        tick_micros: 50_000,
        message_bytes: 9999,
        message_rate: 99,
        message_burst: 99,
        silence_millis: 60_000,
        ..Welcome::default()
    };
    vec![
        envelope(welcome),
        envelope(LoggedIn::default()),
        envelope(Snapshot {
            avatar: 1,
            changes: change(state.len(), false),
            data: state.clone(),
            ..Snapshot::default()
        }),
        envelope(Snapshot {
            server_micros: 9,
            changes: change(patch.len(), true),
            data: patch,
            removed: vec![2],
            ..Snapshot::default()
        }),
        envelope(Pong { sent: 1, server_micros: 1 }),
        envelope(Data { sequence: 1, request: 0, payload: ToClient::from(echo(1, 1)).encode() }),
    ]
}

#[test]
fn a_client_outlives_damaged_envelopes() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (mut rng, mut whole) = (Rng::with_seed(3), 0);
    for round in 0..300 {
        let mut player =
            Player::with(&format!("ws://{}", listener.local_addr().unwrap()), ClientSettings::default());
        player.log_in_as_guest();
        let mut server = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        server.get_ref().set_nodelay(true).unwrap();
        until("its hello", || (player.pump().stats().bytes_sent > 0).then_some(()));
        let mut script = from_a_server();
        script[round % 6] = damage(&mut rng, script[round % 6].clone());
        script.push(envelope(Close { reason: Reason::Kicked, detail: String::new() }));
        let mut script = script.into_iter();
        let end = until("the end", || {
            script.next().and_then(|bytes| server.send(bytes.into()).ok());
            player.steer(Walk::default()).ok();
            std::hint::black_box((
                player.avatar(game::step),
                player.entities().count(),
                player.server_time(),
            ));
            match player.try_next()? {
                Event::Disconnected(why) | Event::Interrupted(why) => Some(why.reason),
                _ => None,
            }
        });
        whole += usize::from(end == patchlight_net::Reason::Kicked);
    }
    assert!((10..290).contains(&whole), "{whole}");
}
