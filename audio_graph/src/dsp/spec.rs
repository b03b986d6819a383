use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::CHANNEL_LIMIT;

/// An input of a node. A number, a signal or a parameter can feed it, and several are summed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inlet {
    pub(crate) name: &'static str,
    pub(crate) role: Role,
    pub(crate) default: Option<f32>,
    pub(crate) unit: &'static str,
    pub(crate) mutes: bool,
    pub(crate) apart: bool,
    pub(crate) is_latched: bool,
    pub(crate) is_timing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Sound,
    Signal,
    Control,
}

impl Inlet {
    /// The sound that the node works on. It must be connected, and when it is silent the node may sleep.
    pub const fn sound(name: &'static str) -> Self {
        Self {
            name,
            role: Role::Sound,
            default: None,
            unit: "",
            mutes: false,
            apart: false,
            is_latched: false,
            is_timing: false,
        }
    }

    /// A value that is used as it is, each sample.
    pub const fn signal(name: &'static str, default: f32) -> Self {
        Self { role: Role::Signal, default: Some(default), ..Self::sound(name) }
    }

    /// A value that [`LaneNode::prepare`](crate::LaneNode::prepare) turns into coefficients.
    ///
    /// It may still change every sample. While no control does, the coefficients are worked out once.
    pub const fn control(name: &'static str, default: f32) -> Self {
        Self { role: Role::Control, ..Self::signal(name, default) }
    }

    /// Names the unit, for the list of nodes.
    #[must_use]
    pub const fn in_units(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Lets a sound inlet stay unconnected, and so silent.
    #[must_use]
    pub const fn optional(self) -> Self {
        Self { default: Some(0.0), ..self }
    }

    /// Promises that the node is silent while this is zero, so that what feeds its other inlets can sleep.
    #[must_use]
    pub const fn mutes(self) -> Self {
        Self { mutes: true, ..self }
    }

    /// Lets this inlet of a slice node keep its own number of channels, as a side chain does.
    #[must_use]
    pub const fn apart(self) -> Self {
        Self { apart: true, ..self }
    }

    /// Says that this inlet sets the node's pace, as a frequency or a clock does, and that a jump in it makes no click.
    ///
    /// A node that is heard and also feeds a note's pitch or a `hold` runs twice: once on gliding inputs, and once on
    /// their new values. Both get the new value of this inlet at once, so that they stay in time with each other.
    #[must_use]
    pub const fn timing(self) -> Self {
        Self { is_timing: true, ..self }
    }

    /// Says that the node reads this inlet only at the moment of a trigger, and keeps what it finds.
    pub(crate) const fn latched(self) -> Self {
        Self { is_latched: true, ..self }
    }

    /// The name, in code and in files.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The value when nothing is connected. An inlet without one must be connected.
    pub fn default(&self) -> Option<f32> {
        self.default
    }

    /// The unit; empty for a plain number.
    pub fn unit(&self) -> &'static str {
        self.unit
    }
}

/// What a node tells the engine about itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    pub(crate) name: &'static str,
    pub(crate) inlets: Cow<'static, [Inlet]>,
    pub(crate) outlets: &'static [&'static str],
    pub(crate) channels: Channels,
    pub(crate) rest: Rest,
    pub(crate) latency: u32,
    pub(crate) least_delay: u32,
    pub(crate) settings: Option<u64>,
    /// Sums up the fields that an edit can change without making it another node: see
    /// [`SliceNode::take_over`](crate::SliceNode::take_over).
    pub(crate) revision: u64,
    pub(crate) detail: String,
    pub(crate) length: f64,
    /// The output is the first input, so that there is nothing to run.
    pub(crate) is_identity: bool,
    /// The output is the product of the two inputs.
    pub(crate) is_product: bool,
    /// What goes in comes out at once, so a new one needs no fade at its input.
    pub(crate) is_prompt: bool,
    /// It is an envelope whose gate is the first inlet.
    pub(crate) envelope: Option<EnvelopeWords>,
    /// It streams a sound, and loads that whole if it is in a voice.
    pub(crate) stream: Option<StreamedSound>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StreamedSound {
    /// Nodes for which this is equal share the loaded sound.
    pub address: usize,
    /// What the sound takes once it is loaded.
    pub bytes: usize,
}

/// Which words of an envelope's state say how far it has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EnvelopeWords {
    pub level: usize,
    /// How much of the stage is left. It is zero once the level stands still.
    pub left: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Channels {
    /// As many as the widest input has, and no fewer than this.
    AtLeast(usize),
    Exactly(usize),
}

/// When a node need not run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rest {
    Never,
    WhenUnheard,
    /// After this many seconds of silence, in and out.
    AfterTail(f32),
}

impl Spec {
    /// A node of this type name with one outlet, `out`, as wide as its widest input. It never sleeps.
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            inlets: Cow::Borrowed(&[]),
            outlets: &["out"],
            channels: Channels::AtLeast(1),
            rest: Rest::Never,
            latency: 0,
            least_delay: 0,
            settings: None,
            revision: 0,
            detail: String::new(),
            length: 0.0,
            is_identity: false,
            is_product: false,
            is_prompt: false,
            envelope: None,
            stream: None,
        }
    }

    /// Sets the inlets of a slice node. A lane node has them in [`LaneNode::INLETS`](crate::LaneNode::INLETS).
    #[must_use]
    pub fn inlets(self, inlets: impl IntoIterator<Item = Inlet>) -> Self {
        Self { inlets: inlets.into_iter().collect(), ..self }
    }

    /// Names the outlets of a slice node that has several. All have the node's number of channels.
    #[must_use]
    pub fn outlets(self, outlets: &'static [&'static str]) -> Self {
        Self { outlets, ..self }
    }

    /// Fixes the number of channels, from 1 to 8. Inputs are mixed up or down to it.
    #[must_use]
    pub fn channels(self, channels: usize) -> Self {
        Self { channels: Channels::Exactly(channels.clamp(1, CHANNEL_LIMIT)), ..self }
    }

    /// Gives the node at least this many channels, and more if an input has more.
    #[must_use]
    pub fn at_least_channels(self, channels: usize) -> Self {
        Self { channels: Channels::AtLeast(channels.clamp(1, CHANNEL_LIMIT)), ..self }
    }

    /// Promises that the node makes no sound of its own, so that it can sleep until sound comes again.
    ///
    /// `seconds` is the longest that its input and output can both be silent with sound still inside it: a delay's
    /// time, not a reverb's decay. Voices wait as long before they end.
    #[must_use]
    pub fn tail(self, seconds: f32) -> Self {
        Self { rest: Rest::AfterTail(seconds.max(0.0)), ..self }
    }

    /// Lets a lane node stand still while it cannot be heard. Right for an oscillator, wrong for an LFO.
    #[must_use]
    pub fn pauses_when_unheard(self) -> Self {
        Self { rest: Rest::WhenUnheard, ..self }
    }

    /// Declares that the output lags by this many samples. Parallel paths are delayed to match.
    #[must_use]
    pub fn latency(self, samples: u32) -> Self {
        Self { latency: samples, ..self }
    }

    /// Promises that the first inlet of a slice node takes at least this many samples to reach the output.
    ///
    /// The node can then close a loop with no extra sample: see [`SliceNode::absorb`](crate::SliceNode::absorb).
    #[must_use]
    pub fn least_delay(self, samples: u32) -> Self {
        Self { least_delay: samples, ..self }
    }

    /// Sums up the node's fields, so that a rebuilt patch can tell that it is the same node and keep its state.
    ///
    /// Without this, a node that has fields is crossfaded to a fresh one whenever it is made again. Give a float
    /// by its bits: `.settings((self.steps, self.depth.to_bits()))`.
    #[must_use]
    pub fn settings(self, settings: impl Hash) -> Self {
        Self { settings: Some(fingerprint(settings)), ..self }
    }

    /// A few words on the settings, for pictures of the plan.
    #[must_use]
    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Says for how many seconds from its start the node has something to play, pauses included.
    ///
    /// Nothing that waits for a sound to end gives up before that. `f64::INFINITY` says that it never ends;
    /// a voice with such a node still ends when it falls silent.
    #[must_use]
    pub fn length(self, seconds: f64) -> Self {
        Self { length: seconds, ..self }
    }

    /// The type's name.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// A hash that is the same in every run.
pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
