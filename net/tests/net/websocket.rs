//! What RFC 6455 asks of a server, as another library's client sees it.

use tungstenite::Message;

use crate::game::Host;
use crate::raw::{Raw, get};

#[test]
fn the_closing_code_tells_a_protocol_error_from_a_message_that_is_too_large() {
    let host = Host::new(|own| own.limits.message_bytes = 4096);
    for (message, code) in [
        (Message::text("hello"), 1002),
        (Message::binary(vec![0; 50_000]), 1009),
        (Message::Close(None), 1000),
    ] {
        let Raw(mut socket) = Raw::greeted(&host);
        socket.send(message).unwrap();
        let closing = loop {
            if let Message::Close(frame) = socket.read().unwrap() {
                break frame.unwrap();
            }
        };
        assert_eq!(u16::from(closing.code), code);
    }
}

#[test]
fn a_refused_upgrade_names_the_version_that_the_server_speaks() {
    let answer = get(&Host::new(|_| {}), "/", "Upgrade: websocket\r\nSec-WebSocket-Version: 8\r\n");
    assert!(
        answer.starts_with("HTTP/1.1 426") && answer.contains("\r\nSec-WebSocket-Version: 13\r\n"),
        "{answer}"
    );
}
