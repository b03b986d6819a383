//! The order of a tick.

use super::World;
use crate::{Error, Phase, Result};

pub(super) type Deferred = Box<dyn FnOnce(&mut World) -> Result<()> + Send>;

pub(crate) struct Clock {
    pub time: f64,
    pub ticks: u64,
    pub last_delta: f32,
    pub random: fastrand::Rng,
    pub is_ticking: bool,
    /// How often the game itself has had the world [settle](World::settle), and how often it has ticked.
    pub turns: u64,
    deferred: Vec<Deferred>,
}

impl Default for Clock {
    fn default() -> Self {
        let random = fastrand::Rng::with_seed(0);
        Self {
            time: 0.0,
            ticks: 0,
            last_delta: 0.0,
            random,
            is_ticking: false,
            turns: 0,
            deferred: Vec::new(),
        }
    }
}

impl World {
    /// Moves the world on by `delta` seconds. The same world, input and deltas give the same result.
    ///
    /// Behaviours and scripts tick, then state machines and animation, then physics. Contacts and events are
    /// delivered after that, and cameras move last: see [`Phase`].
    pub fn tick(&mut self, delta: f32) {
        if self.entities.depth > 0 || !(delta > 0.0 && delta.is_finite()) {
            return self
                .fault(Error::new("a tick must be longer than 0, and cannot start inside a callback"));
        }
        let _span = tracing::debug_span!("world").entered();
        self.run_phase(Phase::Start, delta);
        self.settle();
        self.clock.is_ticking = true;
        self.clock.ticks += 1;
        self.clock.time += f64::from(delta);
        self.clock.last_delta = delta;
        self.run_phase(Phase::Logic, delta);
        self.settle();
        for phase in [Phase::Animation, Phase::Physics, Phase::Contacts] {
            self.run_phase(phase, delta);
        }
        self.calling(Self::deliver_events);
        self.settle();
        for phase in [Phase::Late, Phase::End] {
            self.run_phase(phase, delta);
            self.reap();
        }
        self.clock.is_ticking = false;
        if !self.clock.deferred.is_empty() {
            self.run_deferred();
            self.settle();
        }
    }

    /// Drops what callbacks defer meanwhile.
    pub(crate) fn without_deferring(&mut self, work: impl FnOnce(&mut Self)) {
        let earlier = std::mem::take(&mut self.clock.deferred);
        work(self);
        self.clock.deferred = earlier;
    }

    fn run_phase(&mut self, phase: Phase, delta: f32) {
        self.each_system(|world, hooks| match hooks.phases.contains(&phase) {
            true => world.calling(|world| (hooks.tick)(world, phase, delta)),
            false => Ok(()),
        });
    }

    /// Starts new behaviours and scripts, tells behaviours of changed states, and frees what callbacks despawned.
    ///
    /// A tick does this before and after each round of callbacks. Inside a callback it does nothing.
    pub fn settle(&mut self) {
        // What goes on spawning as it starts is left for later, so that a tick ends.
        const ROUNDS: usize = 8;
        if self.entities.depth > 0 {
            return;
        }
        self.clock.turns += u64::from(!self.clock.is_ticking);
        for _ in 0..ROUNDS {
            self.run_deferred();
            self.reap();
            let mut was_busy = false;
            self.each_system(|world, hooks| {
                was_busy |= world.calling(hooks.settle);
                Ok(())
            });
            if !was_busy {
                break;
            }
        }
        self.reap();
    }

    /// Runs `work` when the tick is over, or at once outside a tick and a callback. An error is a [fault](Self::take_faults).
    ///
    /// This is how a callback saves, restores or changes the scene.
    pub fn defer(&mut self, work: impl FnOnce(&mut World) -> Result<()> + Send + 'static) {
        self.clock.deferred.push(Box::new(work));
        self.run_deferred();
    }

    fn run_deferred(&mut self) {
        if self.entities.depth == 0 && !self.clock.is_ticking {
            for work in std::mem::take(&mut self.clock.deferred) {
                work(self).unwrap_or_else(|error| self.fault(error));
            }
        }
    }

    pub(crate) fn refuse_in_callback(&self, what: &str) -> Result<()> {
        match self.entities.depth {
            0 => Ok(()),
            _ => Err(Error::new(format!("a callback cannot {what}; give that to `World::defer`"))),
        }
    }

    /// The seconds that its ticks have covered.
    pub fn time(&self) -> f64 {
        self.clock.time
    }

    /// The time at `fraction` of the way from the tick before the last to the last.
    pub(crate) fn time_at(&self, fraction: f32) -> f64 {
        self.clock.time - f64::from((1.0 - fraction) * self.clock.last_delta)
    }

    /// How many ticks have begun.
    pub fn ticks(&self) -> u64 {
        self.clock.ticks
    }

    /// A number from 0 up to 1. Scripts draw from the same series, which starts from the seed 0 and is saved.
    pub fn random(&mut self) -> f64 {
        self.clock.random.f64()
    }

    /// Starts the random numbers anew.
    pub fn set_seed(&mut self, seed: u64) {
        self.clock.random.seed(seed);
    }
}
