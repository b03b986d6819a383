mod bounds;
mod track;

use std::ops::RangeInclusive;

pub(super) use self::bounds::Bounds;
pub(super) use self::track::Track;
use super::line::REACH;
use crate::dsp::built_in;
use crate::node_types::InletHelp;
use crate::replica::portable;
use crate::{Feed, Inlet, Inputs, Listing, NodeTypes, Outputs, Setup, Signal, SliceNode, Spec};

pub(super) const TIME: Inlet = Inlet::signal("time", 0.25).in_units("s");
pub(super) const TIME_HELP: InletHelp = ("time", 0.0..=2.0, "by how much the sound is late");

/// `delay`: `input`, `time` seconds later. The time may lie between samples, and move as fast as you like. A whole
/// number of samples is exact.
///
/// It can close a loop, which then takes exactly that time, and at least one sample. The loop runs in steps of
/// the least time, so a higher bound below makes it cheaper.
///
/// ```
/// # use patchlight_audio::*;
/// let patch = Patch::new();
/// let back = patch.forward();
/// patch.output(back.close(patch.impulse() + 0.5 * back.delay(2.0 / 48_000.0)));
/// let (_, mut engine) = Audio::detached(patch, 48_000)?;
/// assert_eq!(engine.render(5), [1.0, 0.0, 0.5, 0.0, 0.25]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Delay {
    bounds: Bounds,
    least: usize,
    tracks: Vec<Track>,
}

impl Delay {
    /// A delay whose time is held within these seconds: at most 60, or 2 in a voice. The default is from 0 to 2.
    ///
    /// A time that is too long is reported as a [fault](crate::Audio::take_faults).
    pub fn within(seconds: RangeInclusive<f32>) -> Self {
        Self::with_bounds(Bounds::new(*seconds.start(), *seconds.end()))
    }

    fn with_bounds(bounds: Bounds) -> Self {
        Self { bounds, ..Self::default() }
    }

    /// The delay of the nearest sample that a read can touch. A second is more than any block needs.
    fn least(&self, rate: f32) -> usize {
        let samples = f64::from(self.bounds.min.min(1.0)) * f64::from(rate);
        (samples as usize).saturating_sub(REACH - 1).max(1)
    }
}

portable!(Delay { bounds, least }..Self::default());

impl SliceNode for Delay {
    built_in!();

    fn spec(&self, rate: f32) -> Spec {
        Spec::new("delay")
            .inlets([Inlet::sound("input"), TIME])
            .tail(self.bounds.max + REACH as f32 / rate)
            .least_delay(self.least(rate) as u32)
            .settings(self.bounds.bits())
            .detail(format!("{} to {} s", self.bounds.min, self.bounds.max))
    }

    fn setup(&mut self, setup: &Setup) {
        (self.least, self.tracks) = (self.least(setup.rate), Track::all(self.bounds, setup));
    }

    fn memory(&self, setup: &Setup) -> usize {
        Track::memory(self.bounds, setup)
    }

    fn reset(&mut self, _seed: u32) {
        self.tracks.iter_mut().for_each(Track::clear);
    }

    fn take_over(&mut self, old: &Self) {
        Track::copy_all(&mut self.tracks, &old.tracks);
    }

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        for (channel, (track, out)) in self.tracks.iter_mut().zip(outputs.iter_mut()).enumerate() {
            let (input, time) = (inputs.get(0, channel), inputs.get(1, channel));
            for (frame, out) in out.iter_mut().enumerate() {
                *out = if inputs.is_late() {
                    track.read(time[frame], self.least, frame + 1)
                } else {
                    track.push(input[frame]);
                    track.read(time[frame], 0, 0)
                };
            }
        }
        Track::report(&mut self.tracks, outputs);
    }

    fn absorb(&mut self, inputs: &Inputs<'_>) {
        for (channel, track) in self.tracks.iter_mut().enumerate() {
            inputs.get(0, channel).iter().for_each(|&sample| track.push(sample));
        }
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let description =
        Listing::of(Delay::default(), "the input, later; a cycle through it takes exactly its time")
            .explain(&[TIME_HELP])
            .keys([Bounds::max_key(), Bounds::min_key()]);
    types.add(description, |settings| Ok(Delay::with_bounds(Bounds::from_file(settings, true)?)));
}

impl Signal<'_> {
    /// This signal, `time` seconds later. It can close a loop: see [`Delay`].
    ///
    /// A plain number gets bounds around itself, and any other time is held from 0 to 2 seconds.
    #[must_use]
    pub fn delay(self, time: impl Into<Feed>) -> Self {
        let time = time.into();
        self.through(Delay::with_bounds(Bounds::for_feed(time, self.patch()))).also("time", time)
    }

    /// A delay whose time moves within `bounds`, in seconds.
    #[must_use]
    pub fn delay_within(self, time: impl Into<Feed>, bounds: RangeInclusive<f32>) -> Self {
        self.through(Delay::within(bounds)).also("time", time)
    }
}
