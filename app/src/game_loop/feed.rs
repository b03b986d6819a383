//! The events that are still to come, from a window, a test or a trace, and the recording of those that have.

mod mark;
mod recorder;

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

pub(crate) use self::mark::Mark;
use self::recorder::Recorder;
use crate::Result;
use crate::input::{Devices, Event, Trace};
use crate::window::Shape;

/// A recording has a line at least this often.
const PULSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Feed {
    /// Oldest first.
    queue: VecDeque<Event>,
    /// Nothing can be dated before this any more.
    reached: Duration,
    /// The time of the last event of any trace.
    replay_end: Option<Duration>,
    /// That trace is a game's recording, and so says what the window did and when each scene had loaded.
    is_recording_replayed: bool,
    /// How many scenes it has said to have loaded, that have not opened yet.
    loads: usize,
    recorder: Option<Recorder>,
}

impl Feed {
    pub fn record_to(&mut self, path: &Path) -> Result<()> {
        self.recorder = Some(Recorder::create(path)?);
        Ok(())
    }

    /// Starts the recording with what a replay has to know first.
    pub fn begin(&mut self, tick_rate: u32, shape: Shape, bindings: Option<String>) -> Result<()> {
        let marks = [Mark::Rate(tick_rate), Mark::Window(shape)];
        marks
            .into_iter()
            .chain(bindings.map(Mark::Bindings))
            .try_for_each(|mark| self.record(&mark.at(Duration::ZERO)))
    }

    /// Finds a wrong mark now, and not when its time comes.
    pub fn check(&self) -> Result<()> {
        self.queue.iter().try_for_each(|event| Mark::of(event).map(drop))
    }

    /// An event whose time has passed comes next.
    pub fn send(&mut self, event: Event) {
        let time = event.time().max(self.reached);
        self.queue.insert(self.queue.partition_point(|queued| queued.time() <= time), event.at(time));
    }

    pub fn replay(&mut self, trace: &Trace) {
        trace.events().iter().for_each(|event| self.send(event.clone()));
        let [first, last] = [trace.events().first(), trace.events().last()];
        let is_recording = matches!(first.map(Mark::of), Some(Ok(Some(Mark::Rate(_)))));
        // One that was cut off by a crash goes on for as long as the game can have.
        let is_cut_off = is_recording && !matches!(last.map(Mark::of), Some(Ok(Some(Mark::End))));
        let beyond = if is_cut_off { 2 * PULSE } else { Duration::ZERO };
        self.replay_end = self.replay_end.max(last.map(|event| event.time().saturating_add(beyond)));
        self.is_recording_replayed |= is_recording;
    }

    pub fn replay_end(&self) -> Option<Duration> {
        self.replay_end
    }

    pub fn is_replaying(&self) -> bool {
        self.replay_end.is_some_and(|end| end >= self.reached)
    }

    /// While it is, what the game asks of the window has no effect on what the layers are told.
    pub fn is_replaying_a_recording(&self) -> bool {
        self.is_recording_replayed && self.is_replaying()
    }

    /// The marks at the very start, which the first layers have to know of as they enter.
    pub fn opening_marks(&self) -> Result<Vec<Mark>> {
        let opening = self.queue.iter().take_while(|event| event.time().is_zero());
        opening.filter_map(|event| Mark::of(event).transpose()).collect()
    }

    pub fn next_before(&mut self, end: Duration) -> Result<Option<Event>> {
        let Some(event) = self.queue.pop_front_if(|event| event.time() < end) else {
            self.reached = self.reached.max(end);
            if self.recorder.as_ref().is_some_and(|recorder| self.reached >= recorder.latest + PULSE) {
                self.record(&Mark::Alive.at(self.reached - Duration::from_nanos(1)))?;
            }
            return Ok(None);
        };
        match Mark::of(&event)? {
            Some(Mark::Loaded) => self.loads += 1,
            Some(Mark::Alive | Mark::End | Mark::Rate(_) | Mark::Bindings(_)) => {}
            Some(_) => self.record(&event)?,
            None => {}
        }
        Ok(Some(event))
    }

    /// Records an event of input. That waits until it is routed, since only then is it known to be no password's.
    pub fn record_routed(&mut self, event: &Event, devices: &Devices) -> Result<()> {
        self.recorder.iter_mut().try_for_each(|recorder| recorder.write_routed(event, devices))
    }

    /// Whether the scene that is loading opens at the tick that ends now.
    pub fn has_loaded(&mut self, is_ready: bool, now: Duration) -> Result<bool> {
        let is_due = self.loads > 0 || is_ready && !self.is_replaying_a_recording();
        if is_due {
            self.loads = self.loads.saturating_sub(1);
            self.record(&Mark::Loaded.at(now.saturating_sub(Duration::from_nanos(1))))?;
        }
        Ok(is_due)
    }

    pub fn finish(&mut self, now: Duration) -> Result<()> {
        self.record(&Mark::End.at(now.max(self.reached)))
    }

    fn record(&mut self, event: &Event) -> Result<()> {
        self.recorder.iter_mut().try_for_each(|recorder| recorder.write(event))
    }
}
