//! Keeps a named MIDI input playing the patch while it is plugged in and out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use patchlight_files::suggestion;

use crate::Sender;

/// The system's MIDI inputs.
pub(super) trait Driver {
    type Port: PartialEq;
    /// Dropping it closes the port, and drops the player.
    type Connection;

    /// The ports that are plugged in, and their names.
    fn inputs(&self) -> (Vec<String>, Vec<Self::Port>);
    fn open(&self, port: &Self::Port, player: Player) -> Result<Self::Connection, String>;
}

/// What the game can read about a port.
#[derive(Default)]
pub(super) struct Status {
    pub is_connected: AtomicBool,
    pub refused: AtomicU64,
}

pub(super) struct Link<D: Driver> {
    driver: D,
    wanted: String,
    sender: Sender,
    status: Arc<Status>,
    connection: Option<(D::Port, D::Connection)>,
}

impl<D: Driver> Link<D> {
    pub fn new(driver: D, wanted: &str, sender: &Sender, status: &Arc<Status>) -> Self {
        Self {
            driver,
            wanted: wanted.into(),
            sender: sender.clone(),
            status: status.clone(),
            connection: None,
        }
    }

    /// Returns the port's full name.
    pub fn open(&mut self) -> Result<String, String> {
        let (mut names, mut ports) = self.driver.inputs();
        let index = choose(&self.wanted, &names)?;
        let player = Player { sender: self.sender.clone(), channels: 0, status: self.status.clone() };
        let connection = self.driver.open(&ports[index], player)?;
        self.connection = Some((ports.swap_remove(index), connection));
        self.status.is_connected.store(true, Ordering::Relaxed);
        Ok(names.swap_remove(index))
    }

    /// Closes the port if it has gone, and opens it if it is back.
    pub fn follow(&mut self) -> Result<(), String> {
        if self.connection.as_ref().is_some_and(|(port, _)| self.driver.inputs().1.contains(port)) {
            return Ok(());
        }
        self.connection = None;
        self.status.is_connected.store(false, Ordering::Relaxed);
        self.open().map(drop)
    }
}

fn choose(wanted: &str, names: &[String]) -> Result<usize, String> {
    if let Some(index) = names.iter().position(|name| name == wanted) {
        return Ok(index);
    }
    let holds_it = |index: &usize| names[*index].to_lowercase().contains(&wanted.to_lowercase());
    match (0..names.len()).filter(holds_it).collect::<Vec<_>>()[..] {
        [index] => Ok(index),
        [] => Err(format!("none is named `{wanted}`{}", suggestion(wanted, names))),
        [first, second, ..] => Err(format!("`{wanted}` could be `{}` or `{}`", names[first], names[second])),
    }
}

/// Lives on the port's thread, for as long as the port is open.
pub(super) struct Player {
    sender: Sender,
    /// A bit for each channel that has been heard from.
    channels: u16,
    status: Arc<Status>,
}

impl Player {
    pub fn play(&mut self, bytes: &[u8]) {
        if let Some(status @ 0x80..0xf0) = bytes.first().copied() {
            self.channels |= 1 << (status & 15);
        }
        if self.sender.midi(bytes).is_err() {
            self.status.refused.fetch_add(1, Ordering::Relaxed);
        }
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        for channel in (0..16).filter(|channel| self.channels & 1 << channel != 0) {
            // "All notes off", which a full queue refuses only where nothing is held, and "reset all controllers".
            self.sender.midi(&[0xb0 | channel, 123, 0, 121, 0]).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};

    use super::*;
    use crate::{Audio, Patch};

    /// One keyboard, with the address that it has while it is plugged in.
    struct Keyboard(Cell<Option<u8>>);

    impl Driver for &Keyboard {
        type Port = u8;
        type Connection = RefCell<Player>;

        fn inputs(&self) -> (Vec<String>, Vec<u8>) {
            self.0.get().into_iter().map(|address| (format!("Keys {address}:0"), address)).unzip()
        }

        fn open(&self, _: &u8, player: Player) -> Result<Self::Connection, String> {
            Ok(RefCell::new(player))
        }
    }

    fn send(link: &Link<&Keyboard>, bytes: &[u8]) {
        link.connection.as_ref().unwrap().1.borrow_mut().play(bytes);
    }

    #[test]
    fn a_port_is_chosen_by_its_name_or_by_a_part_that_only_it_has() {
        let names = ["Keys 1", "Keys 10", "Pads"].map(String::from);
        assert_eq!((choose("Keys 1", &names), choose("PAD", &names)), (Ok(0), Ok(2)));
        assert_eq!(choose("keys", &names).unwrap_err(), "`keys` could be `Keys 1` or `Keys 10`");
        assert_eq!(choose("Pods", &names).unwrap_err(), "none is named `Pods`; did you mean `Pads`?");
    }

    #[test]
    fn a_port_that_is_unplugged_or_closed_lets_go_of_everything_and_one_that_is_back_plays() {
        let patch = Patch::new();
        patch.output(patch.poly("keys", 4, |voice| voice.pitch() * voice.gate()));
        let (audio, mut engine) = Audio::detached(patch, 48_000).unwrap();
        let mut heard = || engine.render(10)[9].round();
        let (keyboard, status) = (Keyboard(Some(20).into()), Arc::<Status>::default());
        let mut link = Link::new(&keyboard, "keys", &audio, &status);
        assert_eq!(link.open().unwrap(), "Keys 20:0");

        // Under the pedal and bent down by a tone, one B is let go and one is held.
        send(&link, &[0xbf, 64, 127, 0xef, 0, 0, 0x9f, 59, 127, 59, 0, 71, 127]);
        send(&link, &[60]);
        link.follow().unwrap();
        assert_eq!((heard(), status.refused.load(Ordering::Relaxed)), (220.0 + 440.0, 1));

        keyboard.0.set(None);
        assert!(link.follow().is_err());
        assert_eq!((heard(), status.is_connected.load(Ordering::Relaxed)), (0.0, false));

        keyboard.0.set(Some(24));
        link.follow().unwrap();
        send(&link, &[0x9f, 69, 127, 57, 127]);
        assert_eq!((heard(), status.is_connected.load(Ordering::Relaxed)), (440.0 + 220.0, true));
        send(&link, &[0x8f, 57, 0]);
        assert_eq!(heard(), 440.0);
        drop(link);
        assert_eq!(heard(), 0.0);
    }
}
