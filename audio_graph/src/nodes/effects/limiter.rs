//! The gain is the mean, over the look-ahead, of the least gain that any sample in the look-ahead needs. Every term
//! of that mean has seen the sample that is leaving, so the mean is low enough for it, and nothing is clipped.

use std::collections::VecDeque;

use super::level::{Absence, peak, refuse_decibels, retention};
use super::memo::Memo;
use crate::dsp::built_in;
use crate::replica::portable;
use crate::{
    CHANNEL_LIMIT, Feed, Inlet, Inputs, Key, KeyKind, Listing, NodeTypes, Outputs, Setup, Signal, SliceNode,
    Spec,
};

/// In seconds.
const LOOK_AHEAD: f32 = 0.005;
const LOOK_AHEAD_LIMIT: f32 = 0.05;
/// Gains are summed as whole numbers of this many steps, because a running sum of floats drifts.
const UNITY: u64 = 1 << 40;

/// `limiter`: turns `input` down just in time that no sample passes `ceiling`, which is linear: write `Db(-1.0)`.
/// The gain comes 63% of the way back in `release` seconds. All channels get the same gain.
///
/// Its look-ahead is its latency, which parallel paths are delayed to match. A change of `ceiling` is as late.
#[derive(Clone, Debug)]
pub struct Limiter {
    look_ahead: f32,
    rate: f32,
    retention: Memo<f32, f64>,
    /// The gains needed in the look-ahead, with their counts, but none that a later and lower one makes moot.
    needs: VecDeque<(u64, f64)>,
    count: u64,
    gain: f64,
    /// Two rings over the look-ahead and the present: of gains, and of whole frames.
    gains: Vec<u64>,
    frames: Vec<f32>,
    place: usize,
    sum: u64,
    absence: Absence,
}

impl Limiter {
    /// A limiter that looks this many seconds ahead, up to 0.05. The default is 0.005.
    pub fn looking_ahead(seconds: f32) -> Self {
        let look_ahead = if seconds > 0.0 { seconds.min(LOOK_AHEAD_LIMIT) } else { 0.0 };
        let (rate, retention, needs, count, gain, gains, frames, place, sum, absence) = Default::default();
        Self { look_ahead, rate, retention, needs, count, gain, gains, frames, place, sum, absence }
    }

    fn latency(&self, rate: f32) -> usize {
        (self.look_ahead * rate).round() as usize
    }

    /// Takes the gain that the newest sample needs, and returns the gain for the oldest.
    fn follow(&mut self, need: f64, retention: f64) -> f64 {
        let span = self.gains.len() as u64;
        self.count += 1;
        if self.needs.front().is_some_and(|&(count, _)| count + span <= self.count) {
            self.needs.pop_front();
        }
        while self.needs.back().is_some_and(|&(_, earlier)| earlier >= need) {
            self.needs.pop_back();
        }
        self.needs.push_back((self.count, need));
        let least = self.needs.front().map_or(need, |&(_, least)| least);
        self.gain = least.min(1.0 - (1.0 - self.gain) * retention);
        let steps = (self.gain * UNITY as f64) as u64;
        self.sum = self.sum + steps - std::mem::replace(&mut self.gains[self.place], steps);
        self.sum as f64 / (span * UNITY) as f64
    }
}

impl Default for Limiter {
    fn default() -> Self {
        Self::looking_ahead(LOOK_AHEAD)
    }
}

portable!(Limiter { look_ahead }..Self::default());

impl SliceNode for Limiter {
    built_in!();

    fn spec(&self, rate: f32) -> Spec {
        let inlets = [
            Inlet::sound("input"),
            Inlet::signal("ceiling", 1.0).in_units("linear"),
            Inlet::signal("release", 0.08).in_units("s"),
        ];
        let spec = Spec::new("limiter").inlets(inlets).latency(self.latency(rate) as u32);
        spec.tail(0.0).settings(self.look_ahead.to_bits())
    }

    fn setup(&mut self, setup: &Setup) {
        let span = self.latency(setup.rate) + 1;
        (self.rate, self.needs) = (setup.rate, VecDeque::with_capacity(span));
        (self.gains, self.frames) = (vec![UNITY; span], vec![0.0; span * setup.channels]);
    }

    fn memory(&self, setup: &Setup) -> usize {
        let frame = size_of::<(u64, f64)>() + size_of::<u64>() + setup.channels * size_of::<f32>();
        (self.latency(setup.rate) + 1) * frame
    }

    fn reset(&mut self, _seed: u32) {
        self.needs.clear();
        self.gains.fill(UNITY);
        self.frames.fill(0.0);
        (self.gain, self.sum, self.absence) = (1.0, UNITY * self.gains.len() as u64, Absence::default());
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        let (ceiling, release) = (inputs.get(1, 0), inputs.get(2, 0));
        let (channels, mut outputs) = (outputs.channels(), outputs.iter_mut());
        let mut outputs: [_; CHANNEL_LIMIT] = std::array::from_fn(|_| outputs.next().unwrap_or_default());
        let slept = self.absence.before(inputs);
        for frame in 0..inputs.frames() {
            let retention = *self.retention.get(release[frame], |release| retention(release, self.rate));
            if frame == 0 && slept > 0.0 {
                self.gain = 1.0 - (1.0 - self.gain) * retention.powf(slept);
            }
            let (level, ceiling) = (f64::from(peak(inputs, 0, frame)), f64::from(ceiling[frame].max(0.0)));
            let gain = self.follow(if level > ceiling { ceiling / level } else { 1.0 }, retention);
            let oldest = if self.place + 1 == self.gains.len() { 0 } else { self.place + 1 };
            for (channel, out) in outputs[..channels].iter_mut().enumerate() {
                self.frames[self.place * channels + channel] = inputs.get(0, channel)[frame];
                out[frame] = (f64::from(self.frames[oldest * channels + channel]) * gain) as f32;
            }
            self.place = oldest;
        }
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let look_ahead = Key::new("look_ahead", KeyKind::Number(0.0..=LOOK_AHEAD_LIMIT), "its latency");
    let description =
        Listing::of(Limiter::default(), "turns the input down so that no sample passes `ceiling`")
            .explain(&[
                ("ceiling", 0.0..=1.0, "the highest level"),
                ("release", 0.0..=1.0, "how long it takes to recover"),
            ])
            .key(look_ahead.unit("s").default(LOOK_AHEAD));
    types.add(description, |settings| {
        refuse_decibels(settings, "ceiling")?;
        Ok(Limiter::looking_ahead(settings.value("look_ahead")?.number()? as f32))
    });
}

impl Signal<'_> {
    /// Keeps every sample within `ceiling`, such as `Db(-1.0)`, without clipping. It makes the signal 5 ms late.
    #[must_use]
    pub fn limit(self, ceiling: impl Into<Feed>) -> Self {
        self.through(Limiter::default()).also("ceiling", ceiling)
    }
}
