use std::time::Duration;

use super::down::Hearing;
use super::progress::Progress;
use crate::chord::Trigger;
use crate::{Chord, EdgeKind};

/// One chord of one action, and how far it has come.
#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub(super) action: usize,
    pub(super) chord: Chord,
    /// `None` for a one-step chord.
    pub(super) progress: Option<Progress>,
    /// When the chord was completed, for as long as it stays down.
    pub(super) since: Option<Duration>,
    /// Whether it holds its action down. A hold does so later than `since`, and a tap only for an instant.
    pub(super) holding: bool,
    /// When its hold or its next repeat falls due.
    pub(super) due: Option<Duration>,
}

impl Binding {
    pub(super) fn new(action: usize, chord: Chord) -> Self {
        let progress = (chord.steps().len() > 1).then(|| Progress::new(&chord));
        Self { action, chord, progress, since: None, holding: false, due: None }
    }

    pub(super) fn hearing(&self) -> Hearing {
        if self.progress.is_some() { Hearing::All } else { Hearing::Unclaimed }
    }

    /// The chord was completed.
    pub(super) fn begin(&mut self, time: Duration) -> Option<EdgeKind> {
        self.since = Some(time);
        match self.chord.trigger {
            Trigger::AtOnce | Trigger::Hold(Duration::ZERO) => return Some(self.fire(time)),
            Trigger::Hold(wait) => self.due = time.checked_add(wait),
            Trigger::Tap(_) => {}
        }
        None
    }

    /// Presses the action, or repeats it, and sets the next repeat.
    pub(super) fn fire(&mut self, time: Duration) -> EdgeKind {
        let first = !std::mem::replace(&mut self.holding, true);
        let wait = self.chord.repeat.map(|repeat| if first { repeat.delay } else { repeat.interval });
        self.due = wait.and_then(|wait| time.checked_add(wait));
        if first { EdgeKind::Pressed } else { EdgeKind::Repeated }
    }

    /// Whether letting go at `time` makes a tap.
    pub(super) fn taps(&self, time: Duration) -> bool {
        let Trigger::Tap(limit) = self.chord.trigger else { return false };
        self.since.is_some_and(|since| time.saturating_sub(since) < limit)
    }

    /// The chord is no longer down.
    pub(super) fn end(&mut self) -> Option<EdgeKind> {
        (self.since, self.due) = (None, None);
        std::mem::take(&mut self.holding).then_some(EdgeKind::Released)
    }
}
