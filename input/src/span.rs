use std::ops::{Index, IndexMut};

/// A stretch of time over which presses, text and motion add up.
///
/// A game with fixed ticks and a variable frame reads each event twice: in the tick that covers its time, and in
/// its frame. A game with one rate needs only [`Input::clear_edges`](crate::Input::clear_edges).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Span {
    /// Since the last frame.
    #[default]
    Frame,
    /// Since the last fixed tick.
    Tick,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PerSpan<T>(pub(crate) [T; 2]);

impl<T> Index<Span> for PerSpan<T> {
    type Output = T;

    fn index(&self, span: Span) -> &T {
        &self.0[span as usize]
    }
}

impl<T> IndexMut<Span> for PerSpan<T> {
    fn index_mut(&mut self, span: Span) -> &mut T {
        &mut self.0[span as usize]
    }
}

/// Room for this many entries is made at once, so that ordinary play never has to grow a list.
pub(crate) const ROOM: usize = 64;

/// What has happened, kept until both spans have been cleared of it.
#[derive(Clone, Debug)]
pub(crate) struct Log<T> {
    entries: Vec<T>,
    /// How many entries were dropped from the front.
    dropped: u64,
    starts: PerSpan<usize>,
}

impl<T> Log<T> {
    /// Returns a number for the entry, for [`Log::shows`].
    pub(crate) fn push(&mut self, entry: T) -> u64 {
        self.entries.push(entry);
        self.dropped + self.entries.len() as u64 - 1
    }

    pub(crate) fn shows(&self, span: Span, number: u64) -> bool {
        number >= self.dropped + self.starts[span] as u64
    }

    pub(crate) fn of(&self, span: Span) -> &[T] {
        &self.entries[self.starts[span]..]
    }

    pub(crate) fn clear(&mut self, span: Span) {
        self.starts[span] = self.entries.len();
        let seen = self.starts[Span::Frame].min(self.starts[Span::Tick]);
        self.entries.drain(..seen);
        self.dropped += seen as u64;
        self.starts.0 = self.starts.0.map(|start| start - seen);
    }
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { entries: Vec::with_capacity(ROOM), dropped: 0, starts: PerSpan::default() }
    }
}
