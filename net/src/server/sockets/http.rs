//! The one request that a connection starts with: for WebSocket, for health, or for metrics.

use std::net::IpAddr;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tungstenite::handshake::server::{create_response, write_response};
use tungstenite::http::{Request, Version};

use super::{Port, Sockets};
use crate::server::hub::Stream;

const REQUEST_LIMIT: usize = 16 << 10;
const UPGRADE_REQUIRED: &str = "426 Upgrade Required";

/// A status and a text.
type Page = (&'static str, String);

impl Sockets {
    /// Returns whom it is from, if the connection now speaks WebSocket.
    pub(super) async fn answer_request(
        &self,
        stream: &mut Box<dyn Stream>,
        peer: IpAddr,
        port: Port,
    ) -> Option<IpAddr> {
        let mut bytes = Vec::with_capacity(1024);
        while !bytes.ends_with(b"\r\n\r\n") && bytes.len() <= REQUEST_LIMIT {
            stream.read_buf(&mut bytes).await.ok().filter(|&count| count > 0)?;
        }
        let (answer, address) = match self.route(&bytes, peer, port) {
            Ok((upgrade, address)) => (upgrade, Some(address)),
            Err((status, text)) => {
                let connection = match status {
                    UPGRADE_REQUIRED => {
                        "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nConnection: upgrade, close"
                    }
                    _ => "Connection: close",
                };
                let head = format!("Content-Type: text/plain; version=0.0.4; charset=utf-8\r\n{connection}");
                (
                    format!("HTTP/1.1 {status}\r\n{head}\r\nContent-Length: {}\r\n\r\n{text}", text.len())
                        .into(),
                    None,
                )
            }
        };
        stream.write_all(&answer).await.ok()?;
        if address.is_some() { stream.flush().await } else { stream.shutdown().await }.ok().and(address)
    }

    fn route(&self, bytes: &[u8], peer: IpAddr, port: Port) -> Result<(Vec<u8>, IpAddr), Page> {
        let request =
            parse(bytes).ok_or(("400 Bad Request", "This is no request, or too long a one.\n".into()))?;
        let texts = |name| request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or(""));
        let address = self.proxies.behind(peer, texts("x-forwarded-for").flat_map(|line| line.split(',')));
        // Anyone may be behind a proxy's own address, so it never counts as a reader's.
        let is_forwarded = texts("x-forwarded-for").chain(texts("forwarded")).next().is_some();
        let is_proxy = self.proxies.contains(address) || address == peer && is_forwarded;
        let is_reader = port == Port::Metrics || self.metrics_readers.contains(address) && !is_proxy;
        let is_allowed =
            |origin: &str| self.origins.iter().any(|own| own == "*" || own.eq_ignore_ascii_case(origin));
        match request.uri().path() {
            "/health" if self.hub.borrow().core.archive.is_up() => Err(("200 OK", "ok\n".into())),
            "/health" => Err(("503 Service Unavailable", "The database is down.\n".into())),
            "/metrics" if is_reader => Err(("200 OK", self.metrics())),
            "/metrics" => Err((
                "403 Forbidden",
                "Metrics are for the server's `metrics_address` or `metrics_readers`.\n".into(),
            )),
            _ if port == Port::Metrics => {
                Err(("404 Not Found", "This port has only /metrics and /health.\n".into()))
            }
            _ if !texts("origin").all(is_allowed) => {
                Err(("403 Forbidden", "This origin is not allowed.\n".into()))
            }
            _ => {
                let mut upgrade = Vec::new();
                let written =
                    create_response(&request).and_then(|response| write_response(&mut upgrade, &response));
                written.map(|()| (upgrade, address)).map_err(|error| (UPGRADE_REQUIRED, format!("{error}\n")))
            }
        }
    }
}

/// Unlike tungstenite's own parser, it takes HTTP/1.0, which health checks often speak.
fn parse(bytes: &[u8]) -> Option<Request<()>> {
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(bytes).ok().filter(|status| status.is_complete() && bytes.len() <= REQUEST_LIMIT)?;
    let version = if parsed.version? == 0 { Version::HTTP_10 } else { Version::HTTP_11 };
    let request = Request::builder().method(parsed.method?).uri(parsed.path?).version(version);
    parsed
        .headers
        .iter()
        .fold(request, |request, header| request.header(header.name, header.value))
        .body(())
        .ok()
}
