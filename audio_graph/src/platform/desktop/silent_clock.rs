//! Runs the engine in real time while no device does, and throws the sound away.

use std::time::{Duration, Instant};

use super::stage::Stage;

/// How often the clock is to be asked to keep up.
pub(super) const TICK: Duration = Duration::from_millis(10);

/// It stays this many seconds ahead, as a device would, so that the beat does not wait for the next tick.
const LEAD: f64 = 0.02;

/// When it is more seconds behind than this, as after the process was suspended, that time is given up.
const BACKLOG_LIMIT: f64 = 1.0;

pub(super) struct SilentClock {
    /// A moment, and the engine's frame at it.
    anchor: Option<(Instant, u64)>,
    scratch: Vec<f32>,
}

impl SilentClock {
    pub fn new() -> Self {
        Self { anchor: None, scratch: vec![0.0; 512] }
    }

    pub fn stop(&mut self) {
        self.anchor = None;
    }

    pub fn keep_up(&mut self, stage: &Stage) {
        let mut place = stage.enter();
        let Some(engine) = place.as_deref_mut().and_then(Option::as_mut) else { return };
        let (now, rate, first) = (Instant::now(), f64::from(engine.rate()), engine.frame());
        let behind =
            |(then, frame): (Instant, u64)| (now - then).as_secs_f64() - (first - frame) as f64 / rate;
        let anchor = self.anchor.filter(|&anchor| behind(anchor) < BACKLOG_LIMIT).unwrap_or((now, first));
        self.anchor = Some(anchor);
        engine.will_be_heard(now, -behind(anchor), f64::INFINITY);
        engine.set_channels(1);

        let due = first + ((behind(anchor) + LEAD) * rate) as u64;
        while engine.frame() < due {
            let frames = self.scratch.len().min((due - engine.frame()) as usize);
            engine.fill(&mut self.scratch[..frames]);
        }
        stage.note_load(now.elapsed(), (due - first) as f64 / rate);
    }
}
