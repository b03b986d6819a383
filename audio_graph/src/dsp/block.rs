use std::ops::Range;

use crate::Transport;

/// When a block starts, and the musical time then.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub frame: u64,
    pub transport: Transport,
    pub real_time: bool,
}

/// Where the samples of one inlet are.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub start: usize,
    pub channels: usize,
    pub steady: bool,
}

/// One block of a [`SliceNode`](crate::SliceNode)'s inputs. Inlets go by their position in its spec.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    pub(crate) samples: &'a [f32],
    pub(crate) inlets: &'a [Span],
    pub(crate) frames: usize,
    pub(crate) moment: Moment,
    pub(crate) late: bool,
    pub(crate) heard: bool,
}

impl<'a> Inputs<'a> {
    /// How many frames the block has: at least one.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// One channel of one inlet. A mono inlet gives the same samples for every channel.
    pub fn get(&self, inlet: usize, channel: usize) -> &'a [f32] {
        let span = self.inlets[inlet];
        &self.samples[span.start + channel.min(span.channels - 1) * self.frames..][..self.frames]
    }

    /// How many different channels an inlet has: one, the node's number, or its own if it is kept apart.
    pub fn channels(&self, inlet: usize) -> usize {
        self.inlets[inlet].channels
    }

    /// The inlet's value, if it is known to be one number throughout the block. A shortcut only: the result must
    /// be the same as if it were not known.
    pub fn steady(&self, inlet: usize) -> Option<f32> {
        let span = self.inlets[inlet];
        (span.steady && span.channels == 1).then(|| self.samples[span.start])
    }

    /// The engine's sample count at the start of the block.
    pub fn start(&self) -> u64 {
        self.moment.frame
    }

    /// The musical time.
    pub fn transport(&self) -> &Transport {
        &self.moment.transport
    }

    /// Whether the node closes a loop, so that its first inlet is silent now and comes to
    /// [`SliceNode::absorb`](crate::SliceNode::absorb). The block is then no longer than its least delay.
    pub fn is_late(&self) -> bool {
        self.late
    }

    /// Whether a device is waiting for this block. If not, a node may wait for a thread of its own to catch up.
    pub fn is_real_time(&self) -> bool {
        self.moment.real_time
    }

    /// False while the node is muted. A source may then just keep its place, and fill its outputs with zeros.
    pub fn is_heard(&self) -> bool {
        self.heard
    }
}

/// One block of a [`SliceNode`](crate::SliceNode)'s outputs. They hold leftovers until the node fills them.
#[derive(Debug)]
pub struct Outputs<'a> {
    pub(crate) samples: &'a mut [f32],
    pub(crate) channels: usize,
    pub(crate) frames: usize,
    pub(crate) trouble: Option<&'static str>,
}

impl Outputs<'_> {
    /// How many channels each outlet has.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// One channel of one outlet.
    pub fn get(&mut self, outlet: usize, channel: usize) -> &mut [f32] {
        let range = self.range(outlet * self.channels + channel, 1);
        &mut self.samples[range]
    }

    /// The first `N` channels at once, counting on through the outlets: `let [left, right] = outputs.split()`.
    pub fn split<const N: usize>(&mut self) -> [&mut [f32]; N] {
        let range = self.range(0, N);
        let mut channels = self.samples[range].chunks_exact_mut(self.frames);
        std::array::from_fn(|_| channels.next().unwrap_or_default())
    }

    /// Every channel, counting on through the outlets.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [f32]> {
        self.samples.chunks_exact_mut(self.frames)
    }

    /// Tells the game of a problem, through [`Audio::take_faults`](crate::Audio::take_faults).
    pub fn report(&mut self, trouble: &'static str) {
        self.trouble = Some(trouble);
    }

    fn range(&self, first: usize, count: usize) -> Range<usize> {
        first * self.frames..(first + count) * self.frames
    }
}
