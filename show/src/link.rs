//! A parameter that a frame and its sound both have. Whichever side moves it, the other follows.

use patchlight_audio::{Error, Sender, Tap};
use patchlight_render::{Frame, Result};

use crate::frame_sound::number;
use crate::refused;

pub(crate) struct Link {
    name: String,
    pub in_voices: Vec<String>,
    /// On the parameter in the sound.
    tap: Tap,
    /// What the frame last gave by itself, and not because the sound had moved it.
    own_value: f32,
    /// What both sides have agreed on.
    value: f32,
    /// Until this sample is heard, or that value is, the tap may still show an older one.
    settles_at: u64,
}

impl Link {
    pub fn new(name: &str, value: f32, tap: Tap, audio: &Sender) -> Self {
        // A sound that has not run yet has no older value.
        let settles_at = if audio.frame() == 0 { 0 } else { settling(audio) };
        Self { name: name.into(), in_voices: Vec::new(), tap, own_value: value, value, settles_at }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A reload gives a frame its file's value again. Unless that has changed, a knob that was turned stays where it is.
    pub fn outlast_reload(&self, frame: &mut Frame) -> Result<()> {
        let is_reset =
            self.value != self.own_value && frame.value(&self.name).and_then(number) == Some(self.own_value);
        if is_reset { frame.set(&self.name, self.value) } else { Ok(()) }
    }

    pub fn follow(&mut self, frame: &mut Frame, audio: &Sender) -> Result<()> {
        let Some(in_frame) = frame.value(&self.name).and_then(number) else { return Ok(()) };
        if in_frame != self.value {
            if send(audio, self.in_voices.iter().chain([&self.name]), in_frame)? {
                (self.own_value, self.value) = (in_frame, in_frame);
                self.settles_at = settling(audio);
            }
            return Ok(());
        }
        let end = self.tap.position();
        match self.tap.samples(0, end.saturating_sub(1)..end).next() {
            Some(heard) if heard == self.value => self.settles_at = 0,
            Some(heard) if end >= self.settles_at && send(audio, &self.in_voices, heard)? => {
                self.value = heard;
                frame.set(&self.name, heard)?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// Half a second on, which is time enough for any command to arrive and to glide.
fn settling(audio: &Sender) -> u64 {
    audio.frame() + u64::from(audio.rate() / 2)
}

/// Returns `false` if the engine's queue is full, and it has to be tried again.
fn send<'a>(audio: &Sender, params: impl IntoIterator<Item = &'a String>, value: f32) -> Result<bool> {
    match params.into_iter().try_for_each(|param| audio.set(param, value).map(drop)) {
        Err(Error::Full) => Ok(false),
        outcome => outcome.map(|()| true).map_err(refused),
    }
}
