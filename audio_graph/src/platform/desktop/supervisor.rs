//! The thread that keeps an engine running, whatever becomes of the device. It never calls a driver itself.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::line::Line;
use super::silent_clock::{SilentClock, TICK};
use super::stage::Stage;
use super::{Connection, DeviceSettings};
use crate::{Engine, Error, Result};

/// The engine's rate when neither the game nor a device gives one.
const USUAL_RATE: u32 = 48_000;

/// How long the game waits for a device to open, and for it to close.
const PATIENCE_TO_OPEN: Duration = Duration::from_secs(5);
const PATIENCE_TO_CLOSE: Duration = Duration::from_secs(1);

/// When a device is this late with a callback, the silent clock stands in for it.
const LATE: Duration = Duration::from_millis(500);

/// When it is this late, it is closed.
const STALLED: Duration = Duration::from_secs(3);

const RETRY: Duration = Duration::from_millis(500);

/// How often a device that plays is looked at.
const ROUND: Duration = Duration::from_millis(25);

/// No new try is made while this many old ones hang.
const HANGING_LIMIT: usize = 8;

type Report = Arc<Mutex<Result<Connection, String>>>;

/// The game's hold on the supervisor. Dropping it stops the sound and drops the engine.
pub(crate) struct Output {
    stage: Arc<Stage>,
    report: Report,
    running: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Output {
    /// Plays the engine that `make` gives for a sample rate.
    pub fn start<T>(
        settings: &DeviceSettings,
        make: impl FnOnce(u32) -> Result<(T, Engine)>,
    ) -> Result<(T, Self)> {
        settings.check()?;
        let stage = Arc::new(Stage::default());
        if let Some(rate) = settings.rate {
            stage.rate.get_or_init(|| rate);
        }
        let report = Arc::new(Mutex::new(Err("it does not answer".into())));
        let mut supervisor = Supervisor {
            settings: settings.clone(),
            stage: stage.clone(),
            report: report.clone(),
            state: State::Waiting(Instant::now()),
            closing: Vec::new(),
        };
        supervisor.state = supervisor.await_answer(Line::dial(settings, &stage), PATIENCE_TO_OPEN);
        let (made, engine) = make(*stage.rate.get_or_init(|| USUAL_RATE))?;
        // No callback has had a turn yet, so the place is free.
        if let Some(mut place) = stage.enter() {
            *place = Some(engine);
        }

        let (keep_running, stopped) = mpsc::channel();
        let thread = thread::Builder::new()
            .name("sound supervisor".into())
            .spawn(move || supervisor.run(&stopped))
            .map_err(|error| Error::Device(format!("cannot start a thread: {error}")))?;
        Ok((made, Self { stage, report, running: Some((keep_running, thread)) }))
    }

    pub fn connection(&self) -> Result<Connection> {
        self.report.lock().unwrap_or_else(PoisonError::into_inner).clone().map_err(Error::Device)
    }

    pub fn underruns(&self) -> u64 {
        self.stage.underruns.load(Ordering::Relaxed)
    }

    pub fn load(&self) -> f32 {
        self.stage.load()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if let Some((keep_running, thread)) = self.running.take() {
            drop(keep_running);
            thread.join().ok();
        }
    }
}

enum State {
    /// Until the next try.
    Waiting(Instant),
    Opening(Line),
    Open {
        line: Line,
        calls: u64,
        /// For how long `calls` has stood still.
        quiet: Duration,
    },
}

struct Supervisor {
    settings: DeviceSettings,
    stage: Arc<Stage>,
    report: Report,
    state: State,
    closing: Vec<JoinHandle<()>>,
}

impl Supervisor {
    fn run(mut self, stopped: &Receiver<()>) {
        let (mut clock, mut last) = (SilentClock::new(), Instant::now());
        loop {
            // A pause of the whole process, as in a debugger, is not the device's fault.
            let passed = last.elapsed().min(4 * ROUND);
            last = Instant::now();
            let state = std::mem::replace(&mut self.state, State::Waiting(last));
            self.state = self.next(state, passed);
            let pause = match &self.state {
                State::Open { line, .. } if line.signs.has_turn.load(Ordering::Relaxed) => {
                    clock.stop();
                    ROUND
                }
                _ => {
                    clock.keep_up(&self.stage);
                    TICK
                }
            };
            if stopped.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                return self.finish();
            }
        }
    }

    fn next(&mut self, state: State, passed: Duration) -> State {
        self.closing.retain(|thread| !thread.is_finished());
        match state {
            State::Waiting(until) if Instant::now() < until || self.closing.len() >= HANGING_LIMIT => state,
            State::Waiting(_) => State::Opening(Line::dial(&self.settings, &self.stage)),
            State::Opening(line) => self.await_answer(line, Duration::ZERO),
            State::Open { line, calls: before, quiet } => {
                let calls = line.signs.calls.load(Ordering::Relaxed);
                let quiet = if calls == before { quiet + passed } else { Duration::ZERO };
                let expected = 2 * Duration::from_micros(line.signs.longest.load(Ordering::Relaxed));
                let stall = (quiet > expected + STALLED).then(|| "it has stopped asking for sound".into());
                if let Some(reason) = line.trouble.loss(calls, quiet.saturating_sub(expected)).or(stall) {
                    return self.give_up(line, reason);
                }
                line.signs.has_turn.store(quiet <= expected + LATE, Ordering::Relaxed);
                State::Open { line, calls, quiet }
            }
        }
    }

    fn await_answer(&mut self, line: Line, patience: Duration) -> State {
        match line.answer(patience) {
            None => State::Opening(line),
            Some(Err(reason)) => self.give_up(line, reason),
            Some(Ok(connection)) => {
                self.tell(Ok(connection));
                State::Open { line, calls: 0, quiet: Duration::ZERO }
            }
        }
    }

    fn give_up(&mut self, line: Line, reason: String) -> State {
        self.closing.extend(line.hang_up());
        self.tell(Err(reason));
        State::Waiting(Instant::now() + RETRY)
    }

    fn tell(&self, news: Result<Connection, String>) {
        *self.report.lock().unwrap_or_else(PoisonError::into_inner) = news;
    }

    /// Waits a little for the device to close, so that the game can open it again at once.
    fn finish(self) {
        let thread = match self.state {
            State::Opening(line) | State::Open { line, .. } => line.hang_up(),
            State::Waiting(_) => None,
        };
        let deadline = Instant::now() + PATIENCE_TO_CLOSE;
        while thread.as_ref().is_some_and(|thread| !thread.is_finished()) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        drop(self.stage.enter().and_then(|mut place| place.take()));
    }
}
