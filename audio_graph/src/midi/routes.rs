use std::ops::RangeInclusive;

use super::message::Message;
use crate::command::Cue;
use crate::directory::Directory;
use crate::handles::Key;
use crate::machine::{NoteEvent, NoteId};
use crate::sender::finite;
use crate::{Error, Note, Param, Poly, Result, ToHandle};

/// Which instruments the MIDI channels play, and which parameters the controllers turn. Channels count from 1 to 16.
///
/// ```
/// # use patchlight_audio::*;
/// # let patch = Patch::new();
/// # let level = patch.param("level", 1.0);
/// # let lead = patch.poly("lead", 8, |voice| voice.sine(voice.pitch()) * voice.gate());
/// # patch.output(patch.signal(lead) * level);
/// # let (audio, _engine) = Audio::detached(patch, 48_000)?;
/// let keys = audio.routed(&MidiRoutes::new().channel(1, lead).controller(7, "level", 0.0..=1.0))?;
/// keys.midi(&[0x90, 69, 100])?;
/// keys.at(When::NextBeat).midi(&[0x80, 69, 0])?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct MidiRoutes {
    instruments: Vec<(u8, Named)>,
    knobs: Vec<Knob>,
    bend_range: f32,
}

/// A handle, with its name for messages if it was given by one.
#[derive(Clone, Debug)]
struct Named(Key, Option<String>);

#[derive(Clone, Debug)]
struct Knob {
    channel: Option<u8>,
    controller: u8,
    param: Named,
    range: RangeInclusive<f32>,
}

impl MidiRoutes {
    /// Every channel plays every instrument, and no controller turns a parameter.
    pub fn new() -> Self {
        Self { instruments: Vec::new(), knobs: Vec::new(), bend_range: 2.0 }
    }

    /// Lets a channel play an instrument; it may play several. From the first call on, other channels play none.
    pub fn channel(mut self, channel: u8, poly: impl ToHandle<Poly>) -> Self {
        let poly = Named(poly.handle().0, poly.name().map(String::from));
        self.instruments.retain(|route| (route.0, route.1.0) != (channel, poly.0));
        self.instruments.push((channel, poly));
        self
    }

    /// Lets a controller, on any channel, turn a parameter: 0 is the start of the range and 127 is its end.
    pub fn controller(self, controller: u8, param: impl ToHandle<Param>, range: RangeInclusive<f32>) -> Self {
        self.knob(None, controller, param, range)
    }

    /// The same as [`MidiRoutes::controller`], for one channel only.
    pub fn controller_on(
        self,
        channel: u8,
        controller: u8,
        param: impl ToHandle<Param>,
        range: RangeInclusive<f32>,
    ) -> Self {
        self.knob(Some(channel), controller, param, range)
    }

    /// Sets how far the wheel bends, up to 96 semitones, in place of 2. A range that a file sets comes first.
    pub fn bend_range(self, semitones: f32) -> Self {
        Self { bend_range: semitones, ..self }
    }

    fn knob(
        mut self,
        channel: Option<u8>,
        controller: u8,
        param: impl ToHandle<Param>,
        range: RangeInclusive<f32>,
    ) -> Self {
        let param = Named(param.handle().0, param.name().map(String::from));
        self.knobs.push(Knob { channel, controller, param, range });
        self
    }

    pub(super) fn check(&self, directory: &Directory) -> Result<()> {
        let check_channel = |channel: u8| match channel {
            1..=16 => Ok(()),
            _ => Err(Error::Invalid(format!("a MIDI channel is from 1 to 16, not {channel}"))),
        };
        for (channel, Named(key, name)) in &self.instruments {
            check_channel(*channel)?;
            name.as_ref().map_or_else(|| directory.poly(Poly(*key)), |name| directory.poly(name))?;
        }
        for Knob { channel, controller, param: Named(key, name), range } in &self.knobs {
            channel.map_or(Ok(()), check_channel)?;
            if *controller > 119 {
                return Err(Error::Invalid(format!("a MIDI controller is from 0 to 119, not {controller}")));
            }
            name.as_ref().map_or_else(|| directory.param(Param(*key)), |name| directory.param(name))?;
            finite("the width of a controller's range", range.end() - range.start())?;
        }
        finite("a bend range", self.bend_range).map(drop)
    }

    /// Spells out a message. Here, as in the bytes, channels count from 0.
    pub(super) fn cues(&self, channel: u8, message: Message, glide: u64, mut each: impl FnMut(Cue)) {
        if let Message::Controller { number, value } = message {
            for knob in &self.knobs {
                if knob.controller == number && knob.channel.is_none_or(|only| only == channel + 1) {
                    let (start, end) = (knob.range.start(), knob.range.end());
                    let value = start + (end - start) * (f32::from(value) / 127.0);
                    each(Cue::Set { param: knob.param.0, value, frames: glide });
                }
            }
        }
        for event in self.note_events(channel, message).into_iter().flatten() {
            if self.instruments.is_empty() {
                each(Cue::Note(None, event));
            }
            for (_, poly) in self.instruments.iter().filter(|route| route.0 == channel + 1) {
                each(Cue::Note(Some(poly.0), event));
            }
        }
    }

    fn note_events(&self, channel: u8, message: Message) -> [Option<NoteEvent>; 2] {
        let event = match message {
            Message::Key { number, velocity: 0 } => {
                NoteEvent::Off { id: NoteId { channel, number }, notes: 1 }
            }
            Message::Key { number, velocity } => NoteEvent::On {
                id: NoteId { channel, number },
                pitch: Note::new(number).hz(),
                velocity: f32::from(velocity) / 127.0,
            },
            Message::Bend { amount, range } => {
                let semitones = amount * range.unwrap_or(self.bend_range).clamp(-96.0, 96.0);
                NoteEvent::Bend { channel, ratio: (semitones / 12.0).exp2() }
            }
            Message::Controller { number: 64, value } => NoteEvent::Sustain { channel, down: value >= 64 },
            // Reset all controllers.
            Message::Controller { number: 121, .. } => {
                return [
                    NoteEvent::Sustain { channel, down: false },
                    NoteEvent::Bend { channel, ratio: 1.0 },
                ]
                .map(Some);
            }
            message if message.ends_all_notes() => NoteEvent::ReleaseAll(Some(channel)),
            Message::Controller { .. } => return [None; 2],
        };
        [Some(event), None]
    }
}

impl Default for MidiRoutes {
    fn default() -> Self {
        Self::new()
    }
}
