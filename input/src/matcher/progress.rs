use std::time::Duration;

use super::down::{Down, Hearing, Held};
use super::tally::{Tally, Voice, Voices};
use crate::Chord;

/// How far the latest presses have come in a sequence.
///
/// Every start of the sequence that still matches is kept, not only the longest. Falling back after a wrong
/// or late press then needs no history, and works where steps overlap, which a table of prefixes would not.
#[derive(Clone, Debug)]
pub(super) struct Progress {
    /// For each step, when it was completed, if the presses since a start of the sequence end with it.
    reached: Box<[Option<Duration>]>,
    /// The kinds of press that can be wrong.
    voices: Voices,
    /// How many of those there had been, at the last press that it was shown.
    count: u64,
}

impl Progress {
    pub(super) fn new(chord: &Chord) -> Self {
        Self { reached: vec![None; chord.steps().len()].into(), voices: Voices::of(chord), count: 0 }
    }

    /// Forgets the steps so far, if a press that it was not shown has come since. Such a button is in no step.
    pub(super) fn catch_up(&mut self, tally: &Tally, voice: Voice) {
        let count = tally.count(self.voices);
        if self.count + u64::from(self.voices.has(voice)) != count {
            self.reached.fill(None);
        }
        self.count = count;
    }

    /// Takes in a press, which `down` already holds. Returns true, and starts over, if it ends the sequence.
    pub(super) fn advance(&mut self, chord: &Chord, down: &Down, new: &Held, time: Duration) -> bool {
        // From the end, so that one press cannot take two steps.
        for (index, step) in chord.steps().iter().enumerate().skip(1).rev() {
            let in_time = |&then: &Duration| time.saturating_sub(then) <= chord.time_limit();
            let before = self.reached[index - 1].take().filter(in_time);
            if before.is_some() && down.completed(step, Hearing::All, new) {
                self.reached[index] = Some(time);
            } else if new.press.is_any(step.buttons()) {
                self.reached[index - 1] = before;
            }
        }
        if down.completed(&chord.steps()[0], Hearing::All, new) {
            self.reached[0] = Some(time);
        }

        let finished = matches!(self.reached.last(), Some(Some(_)));
        if finished {
            self.reached.fill(None);
        }
        finished
    }
}
