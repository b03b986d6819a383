//! One message there and back at a time. Both servers are on one core, and both clients poll without rest on another.

use std::io::ErrorKind;
use std::net::{TcpListener, TcpStream};

use futures_util::{SinkExt, StreamExt};
use patchlight_benchmarks::race;
use patchlight_net::server::Server;
use patchlight_net::{Client, ClientSettings, Event};
use tokio_tungstenite::tungstenite::{self, Message};

use crate::game::{Crowd, Echo, ToClient};
use crate::{Result, bot, host};

const BYTES: usize = 64;
const TRIPS: u64 = 200;
const ROUNDS: usize = 300;

pub fn over_floor() -> Result<f64> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let (address, mut settings) = (listener.local_addr()?, host::settings());
    (settings.limits.message_rate, settings.limits.message_burst) = (10_000_000, 10_000_000);
    let server = host::apart(|| {
        std::thread::spawn(move || bot::run(serve_floor(listener)).ok());
        Server::start(settings, Crowd::default())
    })??;

    let socket = TcpStream::connect(address)?;
    socket.set_nodelay(true)?;
    let (mut bare, _) =
        tungstenite::client::client_with_config(format!("ws://{address}"), socket, Some(bot::config()))?;
    bare.get_ref().set_nonblocking(true)?;
    let mut floor = || {
        for number in 0..TRIPS {
            let bytes = vec![number as u8; BYTES];
            bare.send(Message::binary(bytes)).expect("it is taken");
            let is_early = |read: &_| matches!(read, Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock);
            let back = std::iter::repeat_with(|| bare.read()).find(|read| !is_early(read));
            assert!(
                back.is_some_and(|read| read.is_ok_and(|own| own.into_data()[..] == [number as u8; BYTES]))
            );
        }
    };

    let mut client =
        Client::<Crowd>::connect(&server.url().ok_or("it does not listen")?, ClientSettings::default())?;
    client.log_in_as_guest();
    while client.account().is_none() {
        assert!(client.poll().iter().all(|event| matches!(event, Event::Connected | Event::LoggedIn(_))));
    }
    let mut ours = || {
        for number in 0..TRIPS {
            client.send(Echo { number, padding: vec![number as u8; BYTES] }).expect("it is taken");
            let back = std::iter::repeat_with(|| client.poll().pop()).flatten().next();
            assert!(
                matches!(back, Some(Event::Message(ToClient::Echo(own))) if own.padding == [number as u8; BYTES])
            );
        }
    };
    let [ours, floor] = race(ROUNDS, [&mut ours, &mut floor]).map(|time| 1e6 * time / TRIPS as f64);
    eprintln!("{ours:.1} µs against {floor:.1}");
    Ok(ours / floor)
}

async fn serve_floor(listener: TcpListener) -> Result<()> {
    listener.set_nonblocking(true)?;
    let (socket, _) = tokio::net::TcpListener::from_std(listener)?.accept().await?;
    socket.set_nodelay(true)?;
    let mut socket = tokio_tungstenite::accept_async_with_config(socket, Some(bot::config())).await?;
    while let Some(message) = socket.next().await {
        socket.send(message?).await?;
    }
    Ok(())
}
