use patchlight_files::Files;
use patchlight_render::{Gives, Live, LiveContext, Result};

use super::smoothing::{Smoothing, smoothing_settings};
use super::{Meter, MeterInput, Playhead, wired_as_meter};

/// How loud a sound is, as one number: the peak of what is heard during each frame, over all channels.
#[derive(Clone, Debug)]
pub struct Level {
    meter: Meter,
    smoothing: Smoothing,
    is_rms: bool,
    range: [f32; 2],
}

impl Level {
    /// A meter with no smoothing, on which full scale is 1.
    pub fn new(name: &str, input: impl Into<MeterInput>) -> Self {
        Self {
            meter: Meter::new(name, input),
            smoothing: Smoothing::default(),
            is_rms: false,
            range: [0.0, 1.0],
        }
    }

    smoothing_settings!();

    /// Whether it takes the root of the mean square, in place of the peak.
    #[must_use]
    pub fn rms(self, is_rms: bool) -> Self {
        Self { is_rms, ..self }
    }

    /// What it gives for silence and for full scale, so that it can feed an effect's setting.
    #[must_use]
    pub fn range(self, silent: f32, full: f32) -> Self {
        Self { range: [silent, full], ..self }
    }

    /// Changes its [range](Self::range), with no new plan.
    pub fn set_range(&mut self, silent: f32, full: f32) {
        self.range = [silent, full];
    }
}

/// What a level remembers.
#[derive(Clone, Debug, Default)]
pub struct LevelState {
    playhead: Playhead,
    measured: f32,
    /// It follows the measurement, smoothed.
    reading: f32,
}

impl Live for Level {
    type State = LevelState;
    const TYPE: &str = "level";

    wired_as_meter!();

    fn gives(&mut self, _: &Files) -> Result<Gives> {
        self.smoothing.check(&self.meter.node).map(|()| Gives::Numbers(1))
    }

    fn update(&self, LevelState { playhead, measured, reading }: &mut LevelState, cx: &mut LiveContext<'_>) {
        match self.meter.tap(cx).map(|tap| (tap, playhead.advance(tap, cx.delta()))) {
            None => *measured = 0.0,
            // The sound is paused, or its device is late.
            Some((_, span)) if span.is_empty() => {}
            Some((tap, span)) => {
                let count = tap.channels() as f64 * (span.end - span.start) as f64;
                let samples = (0..tap.channels()).flat_map(|channel| tap.samples(channel, span.clone()));
                *measured = match self.is_rms {
                    true => {
                        (samples.map(|sample| f64::from(sample).powi(2)).sum::<f64>() / count).sqrt() as f32
                    }
                    false => samples.fold(0.0, |peak, sample| sample.abs().max(peak)),
                };
            }
        }
        self.smoothing.follow(reading, *measured, cx.delta());
        let [silent, full] = self.range;
        cx.set_numbers(&[silent + (full - silent) * *reading]);
    }
}
