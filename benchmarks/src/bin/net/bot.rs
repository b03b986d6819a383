//! A client that is light enough to run by the thousand on one core.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use patchlight_net::Message as _;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

pub use self::wire::*;
use crate::Result;
use crate::game::ToServer;

#[allow(dead_code)]
mod wire {
    use patchlight_net::codec;
    include!("../../../../net/src/wire/generated.rs");
}

pub struct Bot {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    sent: u64,
    received: u64,
}

/// tungstenite clears its whole read buffer for each read, so it is at its best with a small one.
pub fn config() -> WebSocketConfig {
    WebSocketConfig::default().read_buffer_size(2048).write_buffer_size(0)
}

pub fn run<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    tokio::task::LocalSet::new().block_on(&runtime, work)
}

impl Bot {
    pub async fn greeted(url: &str) -> Result<Self> {
        let (socket, _) = tokio_tungstenite::connect_async_with_config(url, Some(config()), true).await?;
        let mut bot = Self { socket, sent: 0, received: 0 };
        bot.send(Hello { protocol: 1, game: "crowd".into() }).await?;
        assert!(matches!(bot.next().await?, Body::Welcome(_)));
        Ok(bot)
    }

    pub async fn guest(url: &str) -> Result<Self> {
        let mut bot = Self::greeted(url).await?;
        assert!(matches!(bot.call(LogInAsGuest {}).await?, Body::LoggedIn(_)));
        Ok(bot)
    }

    pub async fn send(&mut self, body: impl Into<Body>) -> Result<()> {
        let envelope = Envelope { ack: self.received, body: Some(body.into()) };
        Ok(self.socket.send(Message::binary(envelope.encode())).await?)
    }

    pub async fn tell(&mut self, message: impl Into<ToServer>) -> Result<()> {
        self.sent += 1;
        self.send(Data { sequence: self.sent, request: 0, payload: message.into().encode() }).await
    }

    pub async fn call(&mut self, call: impl Into<Call>) -> Result<Body> {
        self.send(Ask { call: call.into() }).await?;
        self.next().await
    }

    /// A `Close` is an error.
    pub async fn next(&mut self) -> Result<Body> {
        loop {
            let message = self.socket.next().await.ok_or("the connection has ended")??;
            match Envelope::decode(&message.into_data())?.body {
                Some(Body::Close(close)) => {
                    return Err(format!("a bot was dropped: {:?}", close.reason).into());
                }
                Some(body) => {
                    self.received += u64::from(matches!(body, Body::Data(_)));
                    return Ok(body);
                }
                None => {}
            }
        }
    }

    pub async fn next_payload(&mut self) -> Result<Vec<u8>> {
        loop {
            if let Body::Data(data) = self.next().await? {
                return Ok(data.payload);
            }
        }
    }

    /// Sends heartbeats until it is dropped.
    pub async fn idle(mut self) -> Result<()> {
        loop {
            self.send(Ping::default()).await?;
            while !matches!(self.next().await?, Body::Pong(_)) {}
            tokio::time::sleep(Duration::from_secs(3)).await;
        }
    }
}
