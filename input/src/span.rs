use std::ops::{Index, IndexMut};

/// A stretch of time over which presses, text and motion add up.
///
/// A game with fixed ticks and a variable frame reads each event twice: in the tick that covers its time, and in
/// its frame. A game with one rate needs only [`Input::clear_all`](crate::Input::clear_all).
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

/// What has happened, once for each span, until that is cleared.
#[derive(Clone, Debug)]
pub(crate) struct Log<T> {
    entries: PerSpan<Vec<T>>,
    /// How many entries there have ever been.
    count: u64,
    /// What the count was when each span was last cleared.
    starts: PerSpan<u64>,
}

impl<T: Clone> Log<T> {
    /// Returns a number for the entry, for [`Log::shows`].
    pub(crate) fn push(&mut self, entry: T) -> u64 {
        self.push_unless(entry, PerSpan::default())
    }

    /// The same, but leaves it out of the spans in which it is `hidden`.
    pub(crate) fn push_unless(&mut self, entry: T, hidden: PerSpan<bool>) -> u64 {
        for (entries, hidden) in self.entries.0.iter_mut().zip(hidden.0) {
            entries.extend((!hidden).then(|| entry.clone()));
        }
        self.count += 1;
        self.count - 1
    }

    /// Whether an entry has come since the span was cleared.
    pub(crate) fn shows(&self, span: Span, number: u64) -> bool {
        number >= self.starts[span]
    }

    pub(crate) fn of(&self, span: Span) -> &[T] {
        &self.entries[span]
    }

    pub(crate) fn clear(&mut self, span: Span) {
        self.entries[span].clear();
        self.starts[span] = self.count;
    }

    /// Clears all but the entries that `spares` accepts. It is given each with those before it.
    pub(crate) fn clear_but(&mut self, span: Span, spares: impl Fn(&T, &[T]) -> bool) {
        let entries = &mut self.entries[span];
        for index in (0..entries.len()).rev() {
            if !spares(&entries[index], &entries[..index]) {
                entries.remove(index);
            }
        }
        self.starts[span] = self.count;
    }
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        let entries = PerSpan([(); 2].map(|()| Vec::with_capacity(ROOM)));
        Self { entries, count: 0, starts: PerSpan::default() }
    }
}
