//! Makes a connection, on a thread: looking a name up and shaking hands both block.

pub(crate) mod framed;
pub(crate) mod frames;
#[cfg(feature = "server")]
pub(crate) mod hosting;
pub(crate) mod tls;

use std::io::{self, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use http::Uri;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{ClientConnection, StreamOwned};

use self::framed::{Framed, Stream};
use self::tls::Trust;
use crate::transport::{Address, Dialed, Dialer};
use crate::{ClientSettings, Disconnect, Reason, Result};

struct Target {
    url: Uri,
    host: String,
    port: u16,
    /// For TLS: the certificates to trust besides the system's.
    trusted: Option<Vec<CertificateDer<'static>>>,
    timeout: Duration,
}

pub(crate) fn dialer(address: Address, settings: &ClientSettings) -> Result<Dialer> {
    let Address { url, host, port, is_encrypted } = address;
    let trusted = is_encrypted.then(|| settings.trusted.as_deref().map_or(Ok(Vec::new()), tls::certificates));
    let timeout = settings.connect_timeout.max(Duration::from_millis(1));
    let target = Arc::new(Target { url, host, port, trusted: trusted.transpose()?, timeout });
    Ok(Box::new(move || {
        let ((sender, receiver), target) = (channel(), Arc::clone(&target));
        // If no thread starts, the sender is dropped, which counts as a failure.
        _ = std::thread::Builder::new().spawn(move || sender.send(target.connect()));
        receiver
    }))
}

impl Target {
    fn connect(&self) -> Dialed {
        let socket = self.open_socket().map_err(|error| self.failure(&error))?;
        match &self.trusted {
            Some(trusted) => {
                let stream = self.secure(socket, trusted).map_err(|error| self.failure(&error))?;
                self.upgrade(stream, StreamOwned::get_ref)
            }
            None => self.upgrade(socket, |socket| socket),
        }
    }

    /// Asks for WebSocket. On Windows a clone of a socket has a mode of its own, so `socket` gives the stream's own.
    fn upgrade<S: Stream + 'static>(&self, mut stream: S, socket: fn(&S) -> &TcpStream) -> Dialed {
        let refusal = tungstenite::client(&self.url, Head(&mut stream)).err().map(|error| match error {
            tungstenite::HandshakeError::Interrupted(_) => "it did not answer in time".into(),
            tungstenite::HandshakeError::Failure(error) => error.to_string(),
        });
        refusal.map_or(Ok(()), |why| Err(self.failure(&io::Error::other(why))))?;
        socket(&stream).set_nonblocking(true).map_err(|error| self.failure(&error))?;
        Ok(Box::new(Framed::new(Box::new(stream))))
    }

    fn open_socket(&self) -> io::Result<TcpStream> {
        let addresses = Vec::from_iter((&*self.host, self.port).to_socket_addrs()?);
        let mut socket = Err(io::Error::other("the name has no address"));
        for address in &addresses {
            socket = socket
                .or_else(|_| TcpStream::connect_timeout(address, self.timeout / addresses.len() as u32));
        }
        let socket = socket?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(self.timeout))?;
        socket.set_write_timeout(Some(self.timeout))?;
        Ok(socket)
    }

    fn secure(
        &self,
        mut socket: TcpStream,
        trusted: &[CertificateDer<'static>],
    ) -> io::Result<StreamOwned<ClientConnection, TcpStream>> {
        let name = ServerName::try_from(self.host.clone()).map_err(io::Error::other)?;
        let config = tls::client_config(Trust { own: trusted.to_vec(), system: true });
        let mut tls = ClientConnection::new(Arc::new(config), name).map_err(io::Error::other)?;
        while tls.is_handshaking() {
            tls.complete_io(&mut socket)?;
        }
        Ok(StreamOwned::new(tls, socket))
    }

    fn failure(&self, error: &io::Error) -> Disconnect {
        let is_distrusted = matches!(
            error.get_ref().and_then(|inner| inner.downcast_ref()),
            Some(rustls::Error::InvalidCertificate(_))
        );
        let reason = if is_distrusted { Reason::Certificate } else { Reason::Unreachable };
        Disconnect::new(reason, format!("{}:{}: {error}", self.host, self.port))
    }
}

/// Reads no further than the end of HTTP's head. A frame may follow at once, and would be lost with tungstenite's buffer.
struct Head<'a>(&'a mut dyn Stream);

impl Read for Head<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut count = 0;
        while count < bytes.len()
            && !bytes[..count].ends_with(b"\r\n\r\n")
            && self.0.read(&mut bytes[count..=count])? == 1
        {
            count += 1;
        }
        Ok(count)
    }
}

impl Write for Head<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
