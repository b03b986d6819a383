//! Live MIDI input, through midir.

mod link;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use midir::{Ignore, MidiInput, MidiInputConnection, MidiInputPort};

use self::link::{Driver, Link, Player, Status};
use crate::platform::quiet;
use crate::{Error, Result, Sender};

const CLIENT: &str = "Patchlight";

/// How often the list of ports is read. midir has no other way to tell that one was unplugged.
const ROUND: Duration = Duration::from_millis(100);

/// A MIDI input that is playing the patch. It needs the feature `midi-ports`.
///
/// When it is unplugged or dropped, it lets go of the notes, the pedal and the wheel on the channels that it has
/// played. It is opened again when it is plugged in again.
pub struct MidiPort {
    name: String,
    status: Arc<Status>,
    /// Dropping the sender ends the thread, which owns the connection.
    watcher: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl MidiPort {
    /// The names of the input ports.
    pub fn list() -> Result<Vec<String>> {
        quiet::apart(|| Ok(client()?.inputs().0)).map_err(Error::MidiPort)
    }

    /// Hands the messages of a port to `sender`, and so to its [routes](Sender::routed).
    ///
    /// The port is the one with this name, or else the only one whose name holds it, in any letter case.
    pub fn connect(name: &str, sender: &Sender) -> Result<Self> {
        let status = Arc::<Status>::default();
        let open = || {
            let mut link = Link::new(client()?, name, sender, &status);
            Ok((link.open()?, link))
        };
        let (name, mut link) = quiet::apart(open).map_err(Error::MidiPort)?;

        let (keep_open, closed) = mpsc::channel();
        let watch = move || {
            while closed.recv_timeout(ROUND) == Err(RecvTimeoutError::Timeout) {
                // A port that is away is tried again in the next round.
                quiet::here(|| link.follow()).ok();
            }
        };
        let thread = thread::Builder::new()
            .name("MIDI port".into())
            .spawn(watch)
            .map_err(|error| Error::MidiPort(format!("cannot start a thread: {error}")))?;
        Ok(Self { name, status, watcher: Some((keep_open, thread)) })
    }

    /// The port's full name, as it was first opened.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// False while it is unplugged.
    pub fn is_connected(&self) -> bool {
        self.status.is_connected.load(Ordering::Relaxed)
    }

    /// How many messages were garbled, or found the queue full.
    pub fn refused(&self) -> u64 {
        self.status.refused.load(Ordering::Relaxed)
    }
}

impl Drop for MidiPort {
    fn drop(&mut self) {
        if let Some((keep_open, thread)) = self.watcher.take() {
            drop(keep_open);
            thread.join().ok();
        }
    }
}

fn client() -> Result<MidiInput, String> {
    let mut input = MidiInput::new(CLIENT).map_err(|error| error.to_string())?;
    input.ignore(Ignore::All);
    Ok(input)
}

impl Driver for MidiInput {
    type Port = MidiInputPort;
    type Connection = MidiInputConnection<()>;

    fn inputs(&self) -> (Vec<String>, Vec<MidiInputPort>) {
        self.ports().into_iter().filter_map(|port| Some((self.port_name(&port).ok()?, port))).unzip()
    }

    /// A connection uses up its client, so it gets one of its own.
    fn open(&self, port: &MidiInputPort, mut player: Player) -> Result<Self::Connection, String> {
        client()?
            .connect(port, "input", move |_, bytes, _| player.play(bytes), ())
            .map_err(|error| error.to_string())
    }
}

impl fmt::Debug for MidiPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MidiPort").field("name", &self.name).finish_non_exhaustive()
    }
}
