use std::time::Duration;

use super::Down;
use crate::{Button, Chord};

/// How far the latest presses have come in a sequence.
///
/// Every start of the sequence that still matches is kept, not only the longest. Falling back after a wrong
/// or late press then needs no history, and works where steps overlap, which a table of prefixes would not.
#[derive(Clone, Debug)]
pub(super) struct Progress {
    /// For each step, when it was completed, if the presses since a start of the sequence end with it.
    reached: Box<[Option<Duration>]>,
    /// The serial number of the last press that was seen.
    serial: u64,
}

impl Progress {
    pub(super) fn new(chord: &Chord) -> Self {
        Self { reached: vec![None; chord.steps().len()].into(), serial: 0 }
    }

    /// Takes in a press, which `down` already holds. Returns true, and starts over, if it ends the sequence.
    pub(super) fn advance(
        &mut self,
        chord: &Chord,
        down: &Down,
        pressed: Button,
        time: Duration,
        serial: u64,
    ) -> bool {
        // What came between was a blur or a button that no step has, and no start survives either.
        if self.serial + 1 != serial {
            self.reached.fill(None);
        }
        self.serial = serial;

        // From the end, so that one press cannot take two steps.
        for (index, step) in chord.steps().iter().enumerate().skip(1).rev() {
            let before = self.reached[index - 1].take().filter(|&then| time - then <= chord.time_limit());
            if before.is_some() && down.completed(step, pressed) {
                self.reached[index] = Some(time);
            } else if step.involves(pressed) {
                self.reached[index - 1] = before;
            }
        }
        if down.completed(&chord.steps()[0], pressed) {
            self.reached[0] = Some(time);
        }

        let finished = matches!(self.reached.last(), Some(Some(_)));
        if finished {
            self.reached.fill(None);
        }
        finished
    }
}
