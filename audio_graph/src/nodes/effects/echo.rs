use super::delay::{Bounds, TIME, TIME_HELP, Track};
use super::level::blend;
use super::line::REACH;
use crate::dsp::built_in;
use crate::replica::portable;
use crate::{Feed, Inlet, Inputs, Listing, NodeTypes, Outputs, Setup, Signal, SliceNode, Spec};

/// `echo`: repeats `input` every `time` seconds, each repeat `feedback` (-1 to 1) times the one before. `mix` goes
/// from only the input at 0 to only the repeats at 1.
///
/// For a filter in the loop, build one around a [`Delay`](super::Delay).
#[derive(Clone, Debug, Default)]
pub struct Echo {
    bounds: Bounds,
    tracks: Vec<Track>,
}

impl Echo {
    /// An echo whose time is held at these seconds: at most 60, or 2 in a voice. The default is 2.
    pub fn up_to(seconds: f32) -> Self {
        Self { bounds: Bounds::new(0.0, seconds), tracks: Vec::new() }
    }
}

portable!(Echo { bounds }..Self::default());

impl SliceNode for Echo {
    built_in!();

    fn spec(&self, rate: f32) -> Spec {
        Spec::new("echo")
            .inlets([Inlet::sound("input"), TIME, Inlet::signal("feedback", 0.4), Inlet::signal("mix", 0.3)])
            .tail(self.bounds.max + REACH as f32 / rate)
            .settings(self.bounds.bits())
    }

    fn setup(&mut self, setup: &Setup) {
        self.tracks = Track::all(self.bounds, setup);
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
            let [input, time, feedback, mix] = [0, 1, 2, 3].map(|inlet| inputs.get(inlet, channel));
            for (frame, out) in out.iter_mut().enumerate() {
                let repeat = track.read(time[frame], 1, 1);
                track.push(input[frame] + repeat * feedback[frame].clamp(-1.0, 1.0));
                *out = blend(input[frame], repeat, mix[frame]);
            }
        }
        Track::report(&mut self.tracks, outputs);
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    let feedback = ("feedback", -1.0..=1.0, "the gain from one repeat to the next, from -1 to 1");
    let description = Listing::of(Echo::default(), "the input with fading repeats")
        .explain(&[TIME_HELP, feedback, super::MIX])
        .key(Bounds::max_key());
    types.add(description, |settings| Ok(Echo::up_to(Bounds::from_file(settings, false)?.max)));
}

impl Signal<'_> {
    /// Adds repeats every `time` seconds, each `feedback` times the one before. `mix` is their share, from 0 to 1.
    ///
    /// A time that is not a plain number is held at 2 seconds; for more, use [`Echo::up_to`].
    #[must_use]
    pub fn echo(self, time: impl Into<Feed>, feedback: impl Into<Feed>, mix: impl Into<Feed>) -> Self {
        let time = time.into();
        let echo = Echo::up_to(Bounds::for_feed(time, self.patch()).max);
        self.through(echo).also("time", time).also("feedback", feedback).also("mix", mix)
    }
}
