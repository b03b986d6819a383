//! Building signals of several channels, and taking them apart.

use crate::dsp::{built_in, precompiled};
use crate::replica::portable;
use crate::{
    CHANNEL_LIMIT, Error, Feed, Inlet, Inputs, Key, KeyKind, LaneContext, LaneNode, Lanes, Listing,
    NodeTypes, Outputs, Patch, Signal, SliceNode, Spec,
};

const PARTS: [&str; CHANNEL_LIMIT] = ["in0", "in1", "in2", "in3", "in4", "in5", "in6", "in7"];

/// `join`: a signal whose channels are the mono signals `in0`, `in1` and so on. One that is left out is silent.
///
/// An inlet with several channels is [remixed](Remix) to the node's number, and gives the channel of its own place.
#[derive(Clone, Copy, Debug)]
pub struct Join(usize);

impl Join {
    /// A join of this many channels, held from 1 to 8.
    pub fn new(channels: usize) -> Self {
        Self(channels.clamp(1, CHANNEL_LIMIT))
    }
}

portable!(Join { 0 });

impl LaneNode<CHANNEL_LIMIT> for Join {
    precompiled!();

    const INLETS: [Inlet; CHANNEL_LIMIT] = {
        let (mut inlets, mut part) = ([Inlet::sound(""); CHANNEL_LIMIT], 0);
        while part < CHANNEL_LIMIT {
            inlets[part] = Inlet::sound(PARTS[part]).optional();
            part += 1;
        }
        inlets
    };
    type Coefficients<L: Lanes> = usize;
    type State<L: Lanes> = ();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("join").channels(self.0).tail(0.0).settings(self.0)
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, _: [L; CHANNEL_LIMIT], cx: &LaneContext<L>) -> usize {
        cx.channel()
    }

    #[inline(always)]
    fn tick<L: Lanes>(&self, parts: [L; CHANNEL_LIMIT], &channel: &usize, _: &mut ()) -> L {
        parts[channel]
    }
}

/// `channel`: one channel of `input`, counted from 0. Mono is on every channel; any other that is not there is
/// silent.
#[derive(Clone, Copy, Debug)]
pub struct Channel(usize);

impl Channel {
    /// Picks the channel with this index.
    pub fn new(index: usize) -> Self {
        Self(index)
    }
}

portable!(Channel { 0 });

impl SliceNode for Channel {
    built_in!();

    fn spec(&self, _rate: f32) -> Spec {
        let spec = Spec::new("channel").inlets([Inlet::sound("input").apart()]).channels(1);
        spec.tail(0.0).settings(self.0).detail(self.0.to_string())
    }

    fn reset(&mut self, _seed: u32) {}

    fn process(&mut self, inputs: &Inputs<'_>, outputs: &mut Outputs<'_>) {
        match inputs.channels(0) {
            channels if channels == 1 || self.0 < channels => {
                outputs.get(0, 0).copy_from_slice(inputs.get(0, self.0))
            }
            _ => outputs.get(0, 0).fill(0.0),
        }
    }
}

/// `remix`: `input` with another number of channels, by the rules for any inlet.
///
/// Mono goes to every channel. A mix down to stereo folds in the centre and the surrounds 3 dB down, in WAV order,
/// and drops the low-frequency channel; mono is the mean of that. Otherwise channels keep their places.
#[derive(Clone, Copy, Debug)]
pub struct Remix(usize);

impl Remix {
    /// A mix to this many channels, held from 1 to 8.
    pub fn new(channels: usize) -> Self {
        Self(channels.clamp(1, CHANNEL_LIMIT))
    }
}

portable!(Remix { 0 });

impl LaneNode<1> for Remix {
    precompiled!();

    const INLETS: [Inlet; 1] = [Inlet::sound("input")];
    type Coefficients<L: Lanes> = ();
    type State<L: Lanes> = ();

    fn spec(&self, _rate: f32) -> Spec {
        Spec::new("remix").channels(self.0).tail(0.0).settings(self.0)
    }

    #[inline(always)]
    fn prepare<L: Lanes>(&self, _: [L; 1], _: &LaneContext<L>) {}

    #[inline(always)]
    fn tick<L: Lanes>(&self, [input]: [L; 1], _: &(), _: &mut ()) -> L {
        input
    }
}

pub(super) fn register(types: &mut NodeTypes) {
    const LIMIT: i64 = CHANNEL_LIMIT as i64;
    let join = Listing::of(Join(1), "one signal from mono ones, with channels up to the last that is given");
    types.add(join.explain(&PARTS.map(|part| (part, -1.0..=1.0, "one channel"))), |settings| {
        Ok(Join(PARTS.iter().rposition(|part| settings.get(part).is_some()).map_or(1, |last| last + 1)))
    });
    let index = Key::new("index", KeyKind::Whole(0..=LIMIT - 1), "which, where 0 is left").required();
    let channel = Listing::of(Channel(0), "one channel of the input").key(index);
    types.add(channel, |settings| Ok(Channel(settings.value("index")?.number()? as usize)));
    let channels = Key::new("channels", KeyKind::Whole(1..=LIMIT), "how many come out").required();
    let remix = Listing::of(Remix(1), "the input, mixed up or down").key(channels);
    types.add(remix, |settings| Ok(Remix(settings.value("channels")?.number()? as usize)));
}

impl Patch {
    /// One signal whose channels are these 1 to 8 mono ones: `patch.join([left, right])`.
    pub fn join(&self, channels: impl IntoIterator<Item = impl Into<Feed>>) -> Signal<'_> {
        let feeds: Vec<Feed> = channels.into_iter().map(Into::into).collect();
        self.check_channels(feeds.len());
        let join = self.add(Join::new(feeds.len()));
        PARTS.iter().zip(feeds).fold(join, |join, (part, feed)| join.also(part, feed))
    }

    fn check_channels(&self, channels: usize) {
        if !(1..=CHANNEL_LIMIT).contains(&channels) {
            let message = format!("a signal has 1 to {CHANNEL_LIMIT} channels, not {channels}");
            self.attempt::<()>(|_| Err(Error::Invalid(message)));
        }
    }
}

impl Signal<'_> {
    /// One channel of the signal, from 0 (left) to 7.
    #[must_use]
    pub fn channel(self, index: usize) -> Self {
        self.patch().check_channels(index.saturating_add(1));
        self.through(Channel(index))
    }

    /// The signal, mixed up or down to 1 to 8 channels by the rules of [`Remix`].
    #[must_use]
    pub fn remix(self, channels: usize) -> Self {
        self.patch().check_channels(channels);
        self.through(Remix::new(channels))
    }
}
