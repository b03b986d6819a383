//! The sounds and wavetables of the patch file that is being read.
//!
//! A few lines can name one large file thousands of times, through files that include each other. So each is made
//! once and shared, and together they have a limit.

use std::any::Any;
use std::cell::RefCell;
use std::hash::Hash;
use std::path::Path;

use foldhash::HashMap;
use patchlight_files::Files;

use crate::dsp::fingerprint;
use crate::program::in_units;
use crate::{Error, Patch, Result, Sound};

#[derive(Default)]
struct Loaded {
    by_key: HashMap<u64, Box<dyn Any>>,
    bytes: usize,
}

thread_local! {
    /// The graph's loader gives a node's recipe only the node's own keys, so this cannot be passed along.
    static LOADED: RefCell<Loaded> = RefCell::default();
}

/// Reads one patch file. Nothing is kept for the next, so that a reload sees files that have changed.
pub(super) fn during<T>(load: impl FnOnce() -> T) -> T {
    let outer = LOADED.take();
    let outcome = load();
    LOADED.set(outer);
    outcome
}

/// What was made for this key before, or else what `make` gives. It also gives the bytes that this takes.
pub(crate) fn shared<T: Any + Clone>(key: impl Hash, make: impl FnOnce() -> Result<(T, usize)>) -> Result<T> {
    let key = fingerprint(key);
    if let Some(known) = LOADED.with_borrow(|loaded| loaded.by_key.get(&key)?.downcast_ref::<T>().cloned()) {
        return Ok(known);
    }
    let (made, bytes) = make()?;
    LOADED.with_borrow_mut(|loaded| {
        loaded.bytes += bytes;
        if loaded.bytes > Patch::MEMORY_LIMIT {
            let [total, limit] = [loaded.bytes, Patch::MEMORY_LIMIT].map(|bytes| in_units(bytes as u64));
            return Err(Error::Invalid(format!(
                "here the patch's sounds and wavetables come to {total} of memory, and the limit is {limit}"
            )));
        }
        loaded.by_key.insert(key, Box::new(made.clone()));
        Ok(made)
    })
}

/// A sound file, decoded whole.
pub(crate) fn sound(files: &Files, path: &Path) -> Result<Sound> {
    shared(files.identify(path), || {
        let sound = Sound::load(files, path)?;
        let frames = sound.duration().unwrap_or_default().as_secs_f64() * f64::from(sound.rate());
        let bytes = frames as usize * sound.channels() * size_of::<f32>();
        Ok((sound, bytes))
    })
}
