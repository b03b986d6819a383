//! Finds underruns by the clock, for a device that does not report them.

use std::time::{Duration, Instant};

/// Latencies are known only to a period of the system's mixer, which is this long.
const TOLERANCE: Duration = Duration::from_millis(10);

#[derive(Default)]
pub(super) struct UnderrunDetector {
    /// When the device will have played all that it was given.
    runs_dry: Option<Instant>,
}

impl UnderrunDetector {
    /// Notes that sound of this `length` was ready at `ready`, and was to be heard from `due`. Tells whether that
    /// was too late.
    pub fn note(&mut self, ready: Instant, due: Instant, length: Duration) -> bool {
        self.runs_dry.replace(due.max(ready) + length).is_some_and(|dry| ready > dry + TOLERANCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_that_comes_after_all_before_it_was_played_is_one_underrun() {
        let (start, mut detector) = (Instant::now(), UnderrunDetector::default());
        let at = |millis| start + Duration::from_millis(millis);
        // Callbacks of 10 ms, 20 ms ahead. The third is slow but in time, and the fifth is not.
        let callbacks = [(1, 20), (11, 30), (38, 40), (39, 50), (90, 60), (91, 100)];
        let late = callbacks.map(|(ready, due)| detector.note(at(ready), at(due), Duration::from_millis(10)));
        assert_eq!(late, [false, false, false, false, true, false]);
    }
}
