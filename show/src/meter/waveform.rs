use patchlight_audio::Tap;
use patchlight_files::Files;
use patchlight_render::{Gives, Live, LiveContext, Result};

use super::{Meter, MeterInput, wired_as_meter};

/// The samples that were heard last, as a texture one pixel high with the newest at the right.
///
/// Red is the left channel, green the right one, and blue their mean. They swing about 0.
#[derive(Clone, Debug)]
pub struct Waveform {
    meter: Meter,
    length: u32,
    is_steady: bool,
}

impl Waveform {
    /// The most samples that it can have.
    pub const LENGTH_LIMIT: u32 = Tap::FRAME_LIMIT as u32 / 2;
    pub(crate) const LENGTH: u32 = 1024;

    /// The last 1,024 samples.
    pub fn new(name: &str, input: impl Into<MeterInput>) -> Self {
        Self { meter: Meter::new(name, input), length: Self::LENGTH, is_steady: false }
    }

    /// How many samples it has, which is its width in pixels.
    #[must_use]
    pub fn length(mut self, length: u32) -> Self {
        self.meter.node.revise();
        Self { length, ..self }
    }

    /// Whether it starts where the sound rises through 0, so that a tone stands still as on an oscilloscope. It is then
    /// late by up to its own length.
    #[must_use]
    pub fn steady(self, is_steady: bool) -> Self {
        Self { is_steady, ..self }
    }
}

impl Live for Waveform {
    type State = ();
    const TYPE: &str = "waveform";

    wired_as_meter!();

    fn gives(&mut self, _: &Files) -> Result<Gives> {
        match self.length {
            length @ 1..=Self::LENGTH_LIMIT => Ok(Gives::Picture(length, 1)),
            length => Err(self
                .meter
                .node
                .error(format!("`length` is from 1 to {}, not {length}", Self::LENGTH_LIMIT))),
        }
    }

    fn update(&self, (): &mut (), cx: &mut LiveContext<'_>) {
        let length = self.length as usize;
        let mut pixels = vec![[0.0, 0.0, 0.0, 1.0]; if self.is_steady { 2 * length } else { length }];
        if let Some(tap) = self.meter.tap(cx) {
            // One position for both channels, since it moves on between two looks.
            let end = tap.position();
            let span = end.saturating_sub(pixels.len() as u64)..end;
            let first = pixels.len() - (span.end - span.start) as usize;
            let samples = tap.samples(0, span.clone()).zip(tap.samples(1, span));
            for (pixel, (left, right)) in pixels[first..].iter_mut().zip(samples) {
                *pixel = [left, right, 0.5 * (left + right), 1.0];
            }
        }
        let latest = pixels.len() - length;
        cx.set_pixels(pixels[trigger(&pixels[..=latest]).unwrap_or(latest)..].iter().copied());
    }
}

/// Where the sound last rises through 0 after its deepest troughs. A rich tone also crosses 0 elsewhere in its cycle.
fn trigger(pixels: &[[f32; 4]]) -> Option<usize> {
    let depth = 0.8 * pixels.iter().fold(0.0, |lowest, pixel| pixel[2].min(lowest));
    let (mut is_armed, mut found) = (false, None);
    for (index, pixel) in pixels.iter().enumerate() {
        if pixel[2] < depth {
            is_armed = true;
        } else if is_armed && pixel[2] >= 0.0 {
            (is_armed, found) = (false, Some(index));
        }
    }
    found
}
