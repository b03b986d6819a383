//! A patch with its MIDI, from the start.

use patchlight_audio::{Audio, Engine, MidiFile, Patch};
use patchlight_files::Files;

use super::progress;
use crate::arguments::Render;
use crate::failure::{Failure, Outcome};

pub struct SoundJob<'a> {
    patch: Patch,
    midi: Option<MidiFile>,
    pub rate: u32,
    arguments: &'a Render,
}

impl<'a> SoundJob<'a> {
    pub fn new(patch: Patch, arguments: &'a Render) -> Outcome<Self> {
        let midi = arguments.sound.midi.load(&Files::new())?;
        Ok(Self { patch, midi, rate: arguments.sound.rate.unwrap_or(48_000), arguments })
    }

    /// Plays the MIDI file on a sound that has not run yet.
    pub fn play_midi(&self, audio: &Audio) -> Outcome {
        let keys = self.arguments.sound.midi.routed(audio)?;
        self.midi.as_ref().map(|midi| keys.play_midi(midi)).transpose()?;
        Ok(())
    }

    /// In samples, until it has ended.
    pub fn own_length(&self) -> Outcome<u64> {
        let advice = match self.start()?.1.run_to_end() {
            Some(0) => "is silent; give it notes with --midi, or a length with --seconds",
            Some(length) => return Ok(length),
            None => "never falls silent; give a length with --seconds",
        };
        Err(Failure::Usage(format!("{} {advice}", self.arguments.file.display())))
    }

    /// Writes it as a WAV file.
    pub fn save(&self) -> Outcome {
        let Render { output, seconds, sound, picture, .. } = self.arguments;
        let length = match (seconds, picture.frames) {
            (Some(seconds), _) => (seconds * f64::from(self.rate)).round() as u64,
            (None, Some(frames)) => picture.first_sample(frames, self.rate),
            (None, None) => self.own_length()?,
        };
        let ((mut audio, mut engine), bar) = (self.start()?, progress(length));
        engine.save_wav_with(output, length, sound.block.unwrap_or(512) as usize, |done| {
            bar.set_position(done)
        })?;
        bar.finish_and_clear();
        report_faults(&mut audio);
        Ok(())
    }

    fn start(&self) -> Outcome<(Audio, Engine)> {
        let (audio, engine) = Audio::detached(self.patch.clone(), self.rate)?;
        self.play_midi(&audio)?;
        Ok((audio, engine))
    }
}

pub fn report_faults(audio: &mut Audio) {
    for fault in audio.take_faults() {
        eprintln!("warning: {fault}");
    }
}
