//! Meters that give a value as it is at the last sample of each frame.

use patchlight_files::Files;
use patchlight_render::{Gives, Live, LiveContext, Result};

use super::{Meter, MeterInput, wired_as_meter};

/// A control signal as one number, such as an LFO, an envelope or a pitch: the last sample heard of its first channel.
///
/// A trigger can fall between two frames, so give that to a [`Level`](crate::Level).
#[derive(Clone, Debug)]
pub struct Control {
    meter: Meter,
}

impl Control {
    /// A node that gives the signal.
    pub fn new(name: &str, input: impl Into<MeterInput>) -> Self {
        Self { meter: Meter::new(name, input) }
    }
}

impl Live for Control {
    type State = ();
    const TYPE: &str = "control";

    wired_as_meter!();

    fn gives(&mut self, _: &Files) -> Result<Gives> {
        Ok(Gives::Numbers(1))
    }

    fn update(&self, (): &mut (), cx: &mut LiveContext<'_>) {
        let value = self.meter.tap(cx).and_then(|tap| {
            let end = tap.position();
            tap.samples(0, end.saturating_sub(1)..end).next()
        });
        cx.set_numbers(&[value.unwrap_or(0.0)]);
    }
}

/// The beat that is being heard, as one number that counts up from 0. In WGSL, `fract` of it is the time within a beat.
#[derive(Clone, Debug)]
pub struct Beat {
    meter: Meter,
}

impl Beat {
    /// A node that gives the beat of the sound that `input` is a part of.
    pub fn new(name: &str, input: impl Into<MeterInput>) -> Self {
        Self { meter: Meter::new(name, input) }
    }
}

impl Live for Beat {
    type State = ();
    const TYPE: &str = "beat";

    wired_as_meter!();

    fn gives(&mut self, _: &Files) -> Result<Gives> {
        Ok(Gives::Numbers(1))
    }

    fn update(&self, (): &mut (), cx: &mut LiveContext<'_>) {
        let beat = self.meter.tap(cx).map_or(0.0, |tap| tap.beat_at(tap.position().saturating_sub(1)));
        // Rounded down, so that a whole beat is never reached in the frame before it sounds.
        let near = beat as f32;
        cx.set_numbers(&[if f64::from(near) > beat { near.next_down() } else { near }]);
    }
}
