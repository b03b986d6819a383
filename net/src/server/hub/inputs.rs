//! Deals a player's inputs out to ticks: evenly, though they come in bunches, and never faster than time passes.

use std::collections::VecDeque;

use crate::wire::Input;

/// So many may stay waiting after a tick, to even out jitter. More would only be delay.
const SLACK: usize = 2;

#[derive(Default)]
pub(super) struct Inputs {
    waiting: VecDeque<Input>,
    /// Ticks that have had no input, for up to a second.
    credit: usize,
    /// The sequence of the last that has taken effect, or was dropped.
    pub done: u64,
}

impl Inputs {
    pub fn push(&mut self, input: Input, tick_rate: usize) {
        if self.waiting.len() > tick_rate + SLACK {
            self.pop();
        }
        self.waiting.push_back(input);
    }

    /// Adds this tick's to `due`.
    pub fn deal(&mut self, tick_rate: usize, mut due: impl FnMut(Vec<u8>)) {
        self.credit = (self.credit + 1).min(tick_rate);
        let count = self.waiting.len().saturating_sub(SLACK).max(1).min(self.waiting.len()).min(self.credit);
        self.credit -= count;
        (0..count).filter_map(|_| self.pop()).for_each(&mut due);
        while self.waiting.len() > 2 * SLACK {
            self.pop();
        }
    }

    fn pop(&mut self) -> Option<Vec<u8>> {
        let input = self.waiting.pop_front()?;
        self.done = input.sequence;
        Some(input.payload)
    }
}
