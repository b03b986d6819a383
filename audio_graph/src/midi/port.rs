//! Live MIDI input, through midir.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use midir::{Ignore, MidiInput, MidiInputConnection, MidiInputPort};
use patchlight_files::suggestion;

use crate::device::quiet;
use crate::{Error, Result, Sender};

const CLIENT: &str = "Patchlight";

/// A MIDI input that is playing the patch. It needs the feature `midi-ports`.
///
/// Dropping it closes the port, and lets go of the notes on the channels that it has played.
pub struct MidiPort {
    name: String,
    refused: Arc<AtomicU64>,
    _connection: MidiInputConnection<()>,
}

impl MidiPort {
    /// The names of the input ports.
    pub fn list() -> Result<Vec<String>> {
        quiet::apart(|| Ok(ports(&client()?).0)).map_err(Error::MidiPort)
    }

    /// Hands the messages of a port to `sender`, and so to its [routes](Sender::routed).
    ///
    /// The port is the one with this name, or else the only one whose name holds it, in any letter case.
    pub fn connect(name: &str, sender: &Sender) -> Result<Self> {
        let refused = Arc::<AtomicU64>::default();
        let mut player = Player { sender: sender.clone(), channels: 0, refused: refused.clone() };
        let connect = || {
            let input = client()?;
            let (mut names, ports) = ports(&input);
            let index = choose(name, &names)?;
            let connection = input
                .connect(&ports[index], "input", move |_, bytes, _| player.play(bytes), ())
                .map_err(|error| error.to_string())?;
            Ok(Self { name: names.swap_remove(index), refused, _connection: connection })
        };
        quiet::apart(connect).map_err(Error::MidiPort)
    }

    /// The port's full name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many messages were garbled, or found the queue full.
    pub fn refused(&self) -> u64 {
        self.refused.load(Ordering::Relaxed)
    }
}

fn client() -> Result<MidiInput, String> {
    let mut input = MidiInput::new(CLIENT).map_err(|error| error.to_string())?;
    input.ignore(Ignore::All);
    Ok(input)
}

fn ports(input: &MidiInput) -> (Vec<String>, Vec<MidiInputPort>) {
    input.ports().into_iter().filter_map(|port| Some((input.port_name(&port).ok()?, port))).unzip()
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
struct Player {
    sender: Sender,
    /// A bit for each channel that has been heard from.
    channels: u16,
    refused: Arc<AtomicU64>,
}

impl Player {
    fn play(&mut self, bytes: &[u8]) {
        if let Some(status @ 0x80..0xf0) = bytes.first().copied() {
            self.channels |= 1 << (status & 15);
        }
        if self.sender.midi(bytes).is_err() {
            self.refused.fetch_add(1, Ordering::Relaxed);
        }
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        for channel in (0..16).filter(|channel| self.channels & 1 << channel != 0) {
            // This is refused only where nothing is held.
            self.sender.midi(&[0xb0 | channel, 123, 0]).ok();
        }
    }
}

impl fmt::Debug for MidiPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MidiPort").field("name", &self.name).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Audio, Patch};

    #[test]
    fn a_port_is_chosen_by_its_name_or_by_a_part_that_only_it_has() {
        let names = ["Keys 1", "Keys 10", "Pads"].map(String::from);
        assert_eq!((choose("Keys 1", &names), choose("PAD", &names)), (Ok(0), Ok(2)));
        assert_eq!(choose("keys", &names).unwrap_err(), "`keys` could be `Keys 1` or `Keys 10`");
        assert_eq!(choose("Pods", &names).unwrap_err(), "none is named `Pods`; did you mean `Pads`?");
    }

    #[test]
    fn closing_a_port_lets_go_of_its_notes() {
        let patch = Patch::new();
        patch.output(patch.poly("keys", 4, |voice| voice.gate()));
        let (audio, mut engine) = Audio::detached(patch, 48_000).unwrap();
        let mut player = Player { sender: audio.sender(), channels: 0, refused: Arc::default() };
        player.play(&[0x9f, 60, 127]);
        player.play(&[60]);
        assert_eq!((engine.render(1), player.refused.load(Ordering::Relaxed)), (vec![1.0], 1));
        drop(player);
        assert_eq!(engine.render(1), [0.0]);
    }
}
