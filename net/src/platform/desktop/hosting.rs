//! What a server asks of its system, and Linux, Windows and macOS give in different ways.

use std::fs::{DirBuilder, OpenOptions};
use std::io;
use std::net::SocketAddr;

use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket};

pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    if address.is_ipv6() {
        // `[::]` takes IPv4 too, which is not the default on Windows. A system that cannot do that still listens.
        SockRef::from(&socket).set_only_v6(false).ok();
    }
    // On Windows this would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// Waits until the system asks the process to end, other than by Ctrl+C. It gives nothing if that cannot be caught.
pub(crate) async fn termination() -> Option<()> {
    #[cfg(unix)]
    let signal = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate());
    #[cfg(windows)]
    let signal = tokio::signal::windows::ctrl_close();
    signal.ok()?.recv().await
}

/// Lowers the calling thread's priority on Linux. Elsewhere the same call would lower that of the whole process.
pub(crate) fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}

/// For making a file that other users cannot read. On Windows it has the rights of its folder.
pub(crate) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true);
    options
}

/// The same for a folder, and those above it.
pub(crate) fn private_folder() -> DirBuilder {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true);
    builder
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_listener_on_ipv6_takes_ipv4_too() {
        let listener = listen("[::ffff:127.0.0.1]:0".parse().unwrap()).unwrap();
        let client =
            std::net::TcpStream::connect(("127.0.0.1", listener.local_addr().unwrap().port())).unwrap();
        assert_eq!(listener.accept().await.unwrap().1.port(), client.local_addr().unwrap().port());
    }
}
