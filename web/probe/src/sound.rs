//! Pure tones, in which any gap shows: one of a patch that is edited all the time, and one of a file.

use std::f32::consts::TAU;
use std::io::Cursor;

use patchlight::prelude::*;

const LEVEL: f32 = 0.2;

pub fn patch() -> Patch {
    patch_with_gains(0)
}

/// Each number of gains gives another graph, and the same sound.
fn patch_with_gains(count: u64) -> Patch {
    let patch = Patch::new();
    let tone = (patch.sine(440.0).named("tone") * LEVEL).named("level");
    patch.output((0..count).fold(tone, |tone, _| tone * patch.param("unity", 1.0)));
    patch
}

/// A file with a second of a tone.
fn tone_file(hz: f32) -> Result<Files> {
    let (sample_rate, sample_format) = (48_000, hound::SampleFormat::Float);
    let spec = hound::WavSpec { channels: 1, sample_rate, bits_per_sample: 32, sample_format };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).map_err(Error::game)?;
    for frame in 0..sample_rate {
        let turns = (f64::from(hz) * f64::from(frame) / f64::from(sample_rate)).fract() as f32;
        writer.write_sample(LEVEL * (TAU * turns).sin()).map_err(Error::game)?;
    }
    writer.finalize().map_err(Error::game)?;
    Ok(Files::embedded([("tone.wav", bytes.into_inner())]))
}

pub struct Tones;

impl Layer for Tones {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        cx.audio.play(Sound::load(&tone_file(660.0)?, "tone.wav")?.looped())?;
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        if cx.time.ticks().is_multiple_of(15) {
            cx.mixer.replace(patch_with_gains(cx.time.ticks() / 15 % 2))?;
        }
        Ok(())
    }

    fn update(&mut self, cx: &mut Context) -> Result<()> {
        if cx.input.went_down(Button::S) {
            cx.audio.play(Sound::stream(&tone_file(880.0)?, "tone.wav")?.looped())?;
        }
        if cx.input.went_down(Button::C) {
            cx.audio.edit(|patch| {
                patch.output(patch.sine(1100.0).map(|sample| sample * LEVEL));
                Ok(())
            })?;
        }
        if cx.input.went_down(Button::R) {
            info!("latency {} underruns {}", cx.mixer.latency().as_millis(), cx.mixer.underruns());
        }
        Ok(())
    }
}
