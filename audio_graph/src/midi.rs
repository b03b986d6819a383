//! MIDI from files, from raw messages and from ports. All three go through the same routes.

mod file;
mod message;
mod pairing;
#[cfg(all(feature = "midi-ports", not(target_family = "wasm")))]
mod port;
mod routes;
mod track;

use std::sync::Arc;

use midly::live::LiveEvent;
use midly::stream::MidiStream;

pub use self::file::MidiFile;
use self::message::Message;
#[cfg(all(feature = "midi-ports", not(target_family = "wasm")))]
pub use self::port::MidiPort;
pub use self::routes::MidiRoutes;
use crate::command::{Action, Score};
use crate::{Error, GLIDE, Result, Sender, Ticket};

impl Sender {
    /// A sender whose MIDI follows these routes. They are refused if the patch lacks something that they name.
    pub fn routed(&self, routes: &MidiRoutes) -> Result<Self> {
        routes.check(&self.outbox().directory)?;
        let mut sender = self.clone();
        sender.routes = Arc::new(routes.clone());
        Ok(sender)
    }

    /// Plays one or more whole MIDI messages, such as `[0x90, 69, 100]`. Those that mean nothing here are passed over.
    ///
    /// When the queue is full, the error comes after all have been tried, so that no note-off is lost.
    pub fn midi(&self, bytes: &[u8]) -> Result<()> {
        let (mut outcome, mut is_midi, glide) = (Ok(()), bytes.is_empty(), self.frames(GLIDE));
        let mut play = |event: LiveEvent<'_>| {
            is_midi = true;
            if let LiveEvent::Midi { channel, message } = event
                && let Some(message) = Message::of(message)
            {
                self.routes.cues(channel.as_int(), message, glide, |cue| {
                    if let Err(error) = self.cue(cue) {
                        outcome = Err(error);
                    }
                });
            }
        };
        let mut stream = MidiStream::new();
        stream.feed(bytes, &mut play);
        stream.flush(&mut play);
        if !is_midi {
            return Err(Error::Invalid(format!("{:02x?} is no MIDI message", &bytes[..bytes.len().min(8)])));
        }
        outcome
    }

    /// Plays a MIDI file. [Cancel](Sender::cancel) the ticket to stop it. Notes still held at its end are let go.
    pub fn play_midi(&self, file: &MidiFile) -> Result<Ticket> {
        let (mut cues, mut silencers, glide) = (Vec::new(), Vec::new(), self.frames(GLIDE));
        for channel in (0..16).filter(|&channel| file.events.iter().any(|event| event.channel == channel)) {
            // An earlier file may have left the channel bent.
            self.routes.cues(channel, Message::UNBENT, glide, |cue| cues.push((0, cue)));
            self.routes.cues(channel, Message::ALL_NOTES_OFF, glide, |cue| silencers.push(cue));
        }
        let frame = |seconds: f64| (seconds * f64::from(self.rate())).round() as u64;
        for event in &file.events {
            self.routes
                .cues(event.channel, event.message, glide, |cue| cues.push((frame(event.seconds), cue)));
        }
        cues.extend(silencers.iter().map(|&cue| (frame(file.seconds), cue)));
        self.send(Action::Score(Box::new(Score { cues, started: None, next: 0, silencers })))
    }
}
