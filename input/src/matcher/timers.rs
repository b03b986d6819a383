//! Holds and repeats.

use std::time::Duration;

use super::Matcher;
use crate::controls::Actions;

/// After a leap of the clock, a chord makes up at most this many repeats, so that no leap can stall the game.
const MOST_REPEATS: u32 = 10_000;

impl Matcher {
    /// Fires all that is due up to and including `until`, in time order, and then in the order of binding.
    pub(crate) fn run_timers(&mut self, until: Duration, actions: &mut Actions) {
        loop {
            let waiting = self.timers.iter().filter_map(|&index| Some((self.bindings[index].due?, index)));
            let Some((due, index)) = waiting.min().filter(|&(due, _)| due <= until) else { break };
            let binding = &mut self.bindings[index];
            actions.record(due, binding.action, binding.fire(due));
            if let (Some(repeat), Some(next)) = (binding.chord.repeat, binding.due) {
                let behind = until.saturating_sub(next).as_nanos() / repeat.interval.as_nanos();
                let skipped = behind.saturating_sub(MOST_REPEATS.into()) * repeat.interval.as_nanos();
                binding.due = Some(next + Duration::from_nanos_u128(skipped));
            }
        }
        self.drop_idle_timers();
    }

    pub(super) fn drop_idle_timers(&mut self) {
        self.timers.retain(|&index| self.bindings[index].due.is_some());
    }
}
