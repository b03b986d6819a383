//! A server of its own, on loopback, gets raw bytes, or the messages of a client with some of their bytes changed.
#![no_main]

#[allow(dead_code)]
#[path = "../../../net/tests/net"]
mod fixtures {
    pub mod game;
    pub mod raw;
}

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::LazyLock;
use std::time::Duration;

use patchlight_net::Message;
use patchlight_net::server::Throttle;

use self::fixtures::game::{self, Host, Point, Say, ToServer, Walk};
use self::fixtures::raw::{self, *};

static HOST: LazyLock<Host> = LazyLock::new(|| {
    Host::new(|settings| {
        let unlimited = Throttle::new(u32::MAX, Duration::from_nanos(1));
        let accounts = &mut settings.accounts;
        (accounts.registrations, accounts.guesses_by_address) = (unlimited, unlimited);
        settings.limits.resume_window = Duration::from_millis(50);
    })
});

/// The first byte picks a message. Each further pair is a place in it, and a byte for that.
fn message(recipe: &[u8], sequence: u64) -> Vec<u8> {
    let say = ToServer::Say(Say { text: "Hello".into() }).encode();
    let mut bytes = match recipe.first().map_or(0, |kind| kind % 11) {
        0 => envelope(hello()),
        1 => envelope(Ask { call: LogInAsGuest {}.into() }),
        2 => envelope(Ping::default()),
        3 => envelope(Data { sequence, request: 0, payload: say }),
        4 => envelope(Data { sequence, request: 1, payload: ToServer::Echo(game::echo(1, 8)).encode() }),
        5 => envelope(Input { sequence, payload: Walk { step: Point { x: 1.0, y: 2.0 } }.encode() }),
        6 => envelope(Resume { resume: "token".into() }),
        7 => envelope(Ask { call: LogInBySession { session: "token".into(), is_automatic: true }.into() }),
        8 => envelope(Ask {
            call: Register { name: "Ada".into(), password: "short".into(), ..Default::default() }.into(),
        }),
        9 => Envelope { ack: sequence, body: None }.encode(),
        _ => return recipe[1..].to_vec(),
    };
    for &[place, byte] in recipe.get(1..).unwrap_or_default().as_chunks().0 {
        bytes.get_mut(usize::from(place)).into_iter().for_each(|old| *old = byte);
    }
    bytes
}

/// The server has dealt with all once it hangs up.
fn finish(mut socket: &TcpStream, bytes: &[u8]) {
    _ = socket.write_all(bytes).and_then(|()| socket.shutdown(Shutdown::Write));
    _ = socket.read_to_end(&mut Vec::new());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((mode, bytes)) = bytes.split_first() else { return };
    let mut client = match mode % 5 {
        0 => return finish(&raw::socket(&HOST), bytes),
        1 => return finish(Raw::greeted(&HOST).0.get_ref(), bytes),
        2 => Raw::open(&HOST, &[]).expect("it is let in"),
        3 => Raw::greeted(&HOST),
        _ => Raw::guest(&HOST).0,
    };
    for (recipe, sequence) in bytes.split(|&byte| byte == b'\n').zip(1..) {
        client.send_bytes(message(recipe, sequence));
    }
    finish(client.0.get_ref(), &[]);
});
