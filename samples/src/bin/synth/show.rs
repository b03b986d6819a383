//! What the layers share: which keys are lit.

use std::collections::HashMap;

use patchlight::prelude::*;

use crate::keys::Key;

/// The logical size of every canvas, whatever the window's.
pub const VIEW: Vec2 = vec2(1280.0, 720.0);

/// The middle of the scope, and of the kaleidoscope.
pub const CENTER: Vec2 = vec2(640.0, 272.0);

/// The seconds in which a key that is let go fades to about a third.
const AFTERGLOW: f32 = 0.2;

#[derive(Default)]
pub struct Show {
    /// When each key is let go, in seconds. For one that is held, that is never.
    ends: HashMap<Key, f32>,
}

impl Show {
    pub fn press(&mut self, key: Key) {
        self.ends.insert(key, f32::INFINITY);
    }

    pub fn release(&mut self, key: Key, now: f32) {
        self.ends.insert(key, now);
    }

    /// Lights a key for a moment, unless it is held.
    pub fn flash(&mut self, key: Key, now: f32) {
        let end = self.ends.entry(key).or_default();
        *end = end.max(now + 0.1);
    }

    /// How lit a key is: 1 while it is held, and then fading.
    pub fn light(&self, key: Key, now: f32) -> f32 {
        self.ends.get(&key).map_or(0.0, |end| ((end - now) / AFTERGLOW).exp().min(1.0))
    }
}
