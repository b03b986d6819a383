//! A network that a test can break.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

pub struct Proxy {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// With none, connections are closed at once.
    target: Option<SocketAddr>,
    sockets: Vec<TcpStream>,
    /// All is cut once so many more bytes have passed, and the bytes on their way are lost.
    fuse: Option<usize>,
    /// Connections from before this count swallow all in silence.
    muted: usize,
    /// Those from before this count swallow what the server sends.
    deafened: usize,
    is_gone: bool,
}

impl Proxy {
    pub fn to(target: Option<SocketAddr>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("there is a free port");
        let state = Arc::new(Mutex::new(State { target, ..State::default() }));
        let proxy = Self { address: listener.local_addr().expect("it listens"), state: state.clone() };
        thread::spawn(move || {
            for near in listener.incoming().flatten().take_while(|_| !lock(&state).is_gone) {
                let mut shared = lock(&state);
                let Some(Ok(far)) = shared.target.map(TcpStream::connect) else { continue };
                for (from, to) in [(&near, &far), (&far, &near)] {
                    let [kept, from, to] = [from, from, to].map(|own| own.try_clone().expect("it is open"));
                    let (state, number) = (state.clone(), shared.sockets.len());
                    shared.sockets.push(kept);
                    thread::spawn(move || carry(from, to, number, &state));
                }
            }
        });
        proxy
    }

    pub fn url(&self) -> String {
        format!("ws://{}", self.address)
    }

    /// Cuts all connections, and leads new ones here.
    pub fn switch(&self, target: Option<SocketAddr>) {
        let mut state = lock(&self.state);
        state.target = target;
        state.cut();
    }

    pub fn cut_after(&self, bytes: usize) {
        lock(&self.state).fuse = Some(bytes);
    }

    pub fn deafen(&self) {
        let mut state = lock(&self.state);
        state.deafened = state.sockets.len();
    }

    pub fn mute(&self, later_ones_too: bool) {
        let mut state = lock(&self.state);
        state.muted = if later_ones_too { usize::MAX } else { state.sockets.len() };
    }
}

impl State {
    fn cut(&mut self) {
        self.sockets.iter().for_each(|socket| _ = socket.shutdown(Shutdown::Both));
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.switch(None);
        lock(&self.state).is_gone = true;
        TcpStream::connect(self.address).ok();
    }
}

fn carry(mut from: TcpStream, mut to: TcpStream, number: usize, state: &Mutex<State>) {
    let mut bytes = [0; 4096];
    to.set_nodelay(true).ok();
    while let Ok(count @ 1..) = from.read(&mut bytes) {
        let mut shared = lock(state);
        if number < shared.muted || number < shared.deafened && number % 2 == 1 {
            continue;
        }
        if let Some(left) = shared.fuse.take_if(|left| *left < count) {
            to.write_all(&bytes[..left]).ok();
            return shared.cut();
        }
        shared.fuse = shared.fuse.map(|left| left - count);
        drop(shared);
        to.write_all(&bytes[..count]).ok();
    }
    if number >= lock(state).muted {
        to.shutdown(Shutdown::Write).ok();
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().expect("nothing panics with it")
}
