//! The browser's own WebSocket.

use std::sync::mpsc::channel;

use wasm_bindgen::prelude::*;

use crate::transport::{Address, Dialer, Transport};
use crate::{ClientSettings, Disconnect, Error, Reason, Result, Stats};

#[wasm_bindgen(module = "/src/platform/socket.js")]
extern "C" {
    type Socket;

    #[wasm_bindgen(constructor)]
    fn new(url: &str, timeout_milliseconds: f64, limit: usize) -> Socket;
    #[wasm_bindgen(method)]
    fn send(this: &Socket, message: &[u8]);
    #[wasm_bindgen(method)]
    fn next(this: &Socket) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn close(this: &Socket);
    #[wasm_bindgen(method, getter, js_name = isBackedUp)]
    fn is_backed_up(this: &Socket) -> bool;
    #[wasm_bindgen(method, getter, js_name = hasOpened)]
    fn has_opened(this: &Socket) -> bool;
    /// Why it has ended, if it has.
    #[wasm_bindgen(method, getter)]
    fn ending(this: &Socket) -> Option<String>;
}

/// It is there at once, and holds what is sent until the browser has connected.
struct Connection {
    socket: Socket,
    place: String,
    uncounted_bytes: u64,
}

pub(crate) fn dialer(address: Address, settings: &ClientSettings) -> Result<Dialer> {
    if address.is_encrypted && settings.trusted.is_some() {
        return Err(Error::Settings(
            "a browser trusts only its own authorities; leave `ClientSettings::trusted` empty there".into(),
        ));
    }
    let timeout = settings.connect_timeout.as_secs_f64() * 1e3;
    Ok(Box::new(move || {
        let (sender, receiver) = channel();
        let socket = Socket::new(&address.url.to_string(), timeout, crate::transport::LIMIT);
        let place = format!("{}:{}", address.host, address.port);
        _ = sender.send(Ok(Box::new(Connection { socket, place, uncounted_bytes: 0 }) as _));
        receiver
    }))
}

impl Transport for Connection {
    fn send(&mut self, parts: &[&[u8]]) {
        let message = parts.concat();
        self.uncounted_bytes += message.len() as u64;
        self.socket.send(&message);
    }

    fn flush(&mut self, stats: &mut Stats) {
        stats.bytes_sent += std::mem::take(&mut self.uncounted_bytes);
    }

    fn is_backed_up(&self) -> bool {
        self.socket.is_backed_up()
    }

    fn receive(&mut self, stats: &mut Stats, take: &mut dyn FnMut(Vec<u8>)) -> Result<(), Disconnect> {
        while let Some(message) = self.socket.next() {
            stats.bytes_received += message.len() as u64;
            take(message);
        }
        let Some(why) = self.socket.ending() else { return Ok(()) };
        let reason = if self.socket.has_opened() { Reason::ConnectionLost } else { Reason::Unreachable };
        Err(Disconnect::new(reason, format!("{}: {why}", self.place)))
    }

    fn close(&mut self, _: &Disconnect) {
        self.socket.close();
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.socket.close();
    }
}
