//! Counts presses, so that a sequence learns of a wrong one by a gap in the count, without being visited.

use crate::Chord;
use crate::button::Family;

/// What kind of press this is, to a sequence that does not name its button.
///
/// One movement can press several buttons: a key and a direction, or a leaning stick and a direction. A sequence
/// must not take the one as a mistake while it waits for the other.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Voice {
    Plain,
    /// A button of the axis that the directions come from.
    Steering,
    Direction,
    Lean,
    Wheel,
}

/// The voices in which a press is wrong for one sequence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Voices([bool; 5]);

impl Voices {
    pub(super) fn of(chord: &Chord) -> Self {
        let uses = |family| chord.buttons().any(|button| button.family() == family);
        let directions = uses(Family::Direction);
        Self([true, !directions, directions, uses(Family::Lean), uses(Family::Wheel)])
    }

    pub(super) fn has(self, voice: Voice) -> bool {
        self.0[voice as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tally([u64; 5]);

impl Tally {
    pub(super) fn add(&mut self, voice: Voice) {
        self.0[voice as usize] += 1;
    }

    pub(super) fn count(&self, voices: Voices) -> u64 {
        self.0.iter().zip(voices.0).filter(|(_, heard)| *heard).map(|(count, _)| count).sum()
    }
}
