//! Sounds that a world asks for. It plays none itself, so that it runs on a server.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec2;
use serde::Deserialize;

use crate::{FilePath, World};

/// A sound to play once.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Cue {
    /// A sound file, or a patch file.
    #[serde(skip)]
    pub path: FilePath,
    /// Multiplies its samples.
    pub gain: f32,
    /// Multiplies the speed and pitch of a sound file.
    pub speed: f32,
    /// Sets parameters of a patch.
    pub params: BTreeMap<String, f32>,
    /// Where in the world it is heard from, by a listener at the camera.
    pub at: Option<Vec2>,
    #[serde(skip)]
    tick: u64,
}

impl Default for Cue {
    fn default() -> Self {
        Self { path: FilePath::default(), gain: 1.0, speed: 1.0, params: BTreeMap::new(), at: None, tick: 0 }
    }
}

impl World {
    /// Asks for a sound, whose options can then be set.
    pub fn play(&mut self, path: impl AsRef<Path>) -> &mut Cue {
        self.cues.push_mut(Cue { path: FilePath::of(path), tick: self.ticks, ..Cue::default() })
    }

    /// The sounds that were asked for. Those that nobody takes are dropped after a tick.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.cues)
    }

    pub(crate) fn drop_old_cues(&mut self) {
        self.cues.retain(|cue| cue.tick == self.ticks);
    }
}
