//! A client that says only what a test tells it to, through tungstenite's own WebSocket.

use std::io::{Read, Write};
use std::net::TcpStream;

use patchlight_net::Message as _;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

pub use self::wire::*;
use crate::game::{Host, PATIENCE};

#[allow(dead_code)]
mod wire {
    use patchlight_net::codec;
    include!("../../src/wire/generated.rs");
}

pub struct Raw(pub WebSocket<TcpStream>);

pub fn socket(host: &Host) -> TcpStream {
    let socket =
        TcpStream::connect(host.server.address().expect("it listens")).expect("it takes connections");
    socket.set_read_timeout(Some(PATIENCE)).and(socket.set_nodelay(true)).expect("the socket is open");
    socket
}

/// The whole answer to a request with these headers.
pub fn get(host: &Host, path: &str, headers: &str) -> String {
    get_from(socket(host), path, headers)
}

pub fn get_from(mut socket: TcpStream, path: &str, headers: &str) -> String {
    let mut answer = String::new();
    socket.write_all(format!("GET {path} HTTP/1.0\r\n{headers}\r\n").as_bytes()).expect("it is taken");
    socket.read_to_string(&mut answer).expect("it answers");
    answer
}

pub fn envelope(body: impl Into<Body>) -> Vec<u8> {
    Envelope { ack: 0, body: Some(body.into()) }.encode()
}

pub fn hello() -> Hello {
    Hello { protocol: 1, game: "meadow 1".into() }
}

impl Raw {
    pub fn open(host: &Host, headers: &[(&str, &str)]) -> Result<Self, String> {
        let request = ClientRequestBuilder::new(host.url().parse().expect("it is a URL"));
        let request =
            headers.iter().fold(request, |request, &(name, value)| request.with_header(name, value));
        tungstenite::client(request, socket(host))
            .map(|(socket, _)| Self(socket))
            .map_err(|error| error.to_string())
    }

    /// It has said hello, and claims to be forwarded for this address.
    pub fn from(host: &Host, address: &str) -> Self {
        let mut raw = Self::open(host, &[("X-Forwarded-For", address)]).expect("it is let in");
        assert!(matches!(raw.send(hello()).next(), Body::Welcome(_)));
        raw
    }

    pub fn greeted(host: &Host) -> Self {
        Self::from(host, "")
    }

    pub fn guest(host: &Host) -> (Self, LoggedIn) {
        let mut raw = Self::greeted(host);
        let Body::LoggedIn(login) = raw.call(LogInAsGuest {}) else { panic!("a guest is let in") };
        (raw, login)
    }

    pub fn send(&mut self, body: impl Into<Body>) -> &mut Self {
        self.send_bytes(envelope(body))
    }

    /// The server may have hung up by now.
    pub fn send_bytes(&mut self, bytes: Vec<u8>) -> &mut Self {
        self.0.send(Message::binary(bytes)).ok();
        self
    }

    pub fn call(&mut self, call: impl Into<Call>) -> Body {
        self.send(Ask { call: call.into() }).next()
    }

    /// The next that is no snapshot and no bare acknowledgement.
    pub fn next(&mut self) -> Body {
        std::iter::repeat_with(|| self.next_of_any())
            .find(|body| !matches!(body, Body::Snapshot(_)))
            .expect("it has no end")
    }

    pub fn next_of_any(&mut self) -> Body {
        loop {
            if let Message::Binary(bytes) = self.0.read().expect("the server says why before it hangs up")
                && let Some(body) = Envelope::decode(&bytes).expect("it is an envelope").body
            {
                return body;
            }
        }
    }

    /// Reads to the end.
    pub fn reason(&mut self) -> Reason {
        loop {
            if let Body::Close(close) = self.next() {
                return close.reason;
            }
        }
    }
}
