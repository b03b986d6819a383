//! Where the engine stays while streams come and go.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, TryLockError};
use std::time::Duration;

use crate::Engine;

/// The time over which the load is averaged, in seconds.
const LOAD_TIME: f32 = 0.5;

#[derive(Default)]
pub(super) struct Stage {
    /// A stream never owns the engine, because a dead one may hang when it is closed, and never give it back.
    ///
    /// This is only ever tried, so that it is a flag: nobody waits for it, and nobody is woken.
    engine: Mutex<Option<Engine>>,
    /// The engine's rate, once something has decided it.
    pub rate: OnceLock<u32>,
    pub underruns: AtomicU64,
    load: AtomicU32,
}

impl Stage {
    /// The engine's place, unless another thread is there at this moment.
    pub fn enter(&self) -> Option<MutexGuard<'_, Option<Engine>>> {
        match self.engine.try_lock() {
            Ok(place) => Some(place),
            Err(TryLockError::Poisoned(place)) => Some(place.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    pub fn load(&self) -> f32 {
        f32::from_bits(self.load.load(Ordering::Relaxed))
    }

    /// Notes that `seconds` of sound took `spent` to make.
    pub fn note_load(&self, spent: Duration, seconds: f64) {
        let seconds = seconds as f32;
        let load = (self.load() * LOAD_TIME + spent.as_secs_f32()) / (LOAD_TIME + seconds);
        self.load.store(load.to_bits(), Ordering::Relaxed);
    }
}
