//! Takes connections, and counts them.

mod http;
mod pump;

use std::cell::RefCell;
use std::net::{IpAddr, Ipv4Addr};
use std::rc::Rc;
use std::time::{Duration, Instant};

use tokio::io::DuplexStream;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout_at;
use tokio_rustls::TlsAcceptor;

use super::ServerSettings;
use super::addresses::{Census, Networks, Seat};
use super::hub::{Shared, Stream};
use crate::{Reason, Result};

/// Connections past the limits that are kept just long enough to be told so, in all and for one sender.
const TURNED_AWAY: [usize; 2] = [256, 16];

/// Whom a listener is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Port {
    Players,
    Metrics,
}

pub(super) struct Sockets {
    hub: Shared,
    tls: Option<TlsAcceptor>,
    handshake: Duration,
    origins: Vec<String>,
    proxies: Networks,
    metrics_readers: Networks,
    seats: Census,
    turned_away: Census,
    /// Every connection reads into this, so an idle one holds no buffer.
    scratch: RefCell<Box<[u8]>>,
}

impl Sockets {
    pub fn new(settings: &ServerSettings, hub: impl FnOnce() -> Shared) -> Result<Self> {
        Ok(Self {
            tls: settings.tls.as_ref().map(|tls| tls.0.clone().into()),
            handshake: settings.limits.handshake,
            origins: settings.origins.clone(),
            proxies: Networks::parse("proxies", &settings.proxies)?,
            metrics_readers: Networks::parse("metrics_readers", &settings.metrics_readers)?,
            seats: Census::new(settings.limits.connections, settings.limits.connections_per_address),
            turned_away: Census::new(TURNED_AWAY[0], TURNED_AWAY[1]),
            scratch: RefCell::new(vec![0; 16 << 10].into()),
            hub: hub(),
        })
    }

    pub fn hub(&self) -> &Shared {
        &self.hub
    }

    pub fn metrics(&self) -> String {
        self.hub.borrow().metrics(self.seats.count())
    }

    pub async fn listen(self: Rc<Self>, listener: TcpListener, port: Port) {
        loop {
            match listener.accept().await {
                Ok((socket, peer)) => {
                    // Who is behind a proxy is known only once its request is read.
                    let sender = Some(peer.ip()).filter(|&peer| !self.proxies.contains(peer)).map(Into::into);
                    let seat =
                        self.seats.admit(sender).map(Ok).or_else(|| self.turned_away.admit(sender).map(Err));
                    seat.map(|seat| {
                        tokio::task::spawn_local(self.clone().serve(socket, peer.ip(), port, seat))
                    });
                }
                Err(error) => {
                    patchlight_files::report!(warn, "a connection cannot be accepted: {error}");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }

    pub async fn serve_local(self: Rc<Self>, pipe: DuplexStream) {
        let seat = self.seats.admit(None);
        self.speak(Box::new(pipe), Ipv4Addr::LOCALHOST.into(), Instant::now(), seat.is_some()).await;
    }

    async fn serve(
        self: Rc<Self>,
        socket: TcpStream,
        peer: IpAddr,
        port: Port,
        mut seat: Result<Seat, Seat>,
    ) {
        let accepted = Instant::now();
        // Boxed, so that a connection does not carry the handshake's room for life.
        let handshake =
            Box::pin(timeout_at((accepted + self.handshake).into(), self.shake_hands(socket, peer, port)));
        let (stream, address) = match handshake.await {
            Ok(Some(upgraded)) => upgraded,
            Ok(None) => return,
            Err(_) => return self.hub.borrow_mut().core.metrics.count_disconnect(Reason::HandshakeTimeout),
        };
        if seat.is_ok() && self.proxies.contains(peer) {
            drop(seat);
            let sender = Some(address.into());
            let Some(own) =
                self.seats.admit(sender).map(Ok).or_else(|| self.turned_away.admit(sender).map(Err))
            else {
                return;
            };
            seat = own;
        }
        self.speak(stream, address, accepted, seat.is_ok()).await;
    }

    async fn shake_hands(
        &self,
        socket: TcpStream,
        peer: IpAddr,
        port: Port,
    ) -> Option<(Box<dyn Stream>, IpAddr)> {
        socket.set_nodelay(true).ok()?;
        let mut stream: Box<dyn Stream> = match &self.tls {
            Some(tls) if port == Port::Players => Box::new(tls.accept(socket).await.ok()?),
            _ => Box::new(socket),
        };
        self.answer_request(&mut stream, peer, port).await.map(|address| (stream, address))
    }

    async fn speak(&self, stream: Box<dyn Stream>, address: IpAddr, accepted: Instant, has_seat: bool) {
        let link = {
            let hub = &mut *self.hub.borrow_mut();
            let link = hub.core.connect(stream, address.into(), accepted);
            if hub.is_closing || !has_seat {
                hub.core
                    .hang_up(link, if hub.is_closing { Reason::ShuttingDown } else { Reason::Full }.into());
            }
            link
        };
        self.pump(link).await;
    }
}
