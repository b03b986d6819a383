//! Sounds that a world asks for. It plays none itself, so that it runs on a server.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec2;
use serde::Deserialize;

use crate::{FilePath, Phase, Result, System, World};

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

/// Those that have not been taken yet.
#[derive(Default)]
pub(crate) struct Cues(pub Vec<Cue>);

impl System for Cues {
    const NAME: &str = "cues";
    const PHASES: &[Phase] = &[Phase::Start];

    fn tick(world: &mut World, _: Phase, _: f32) -> Result<()> {
        world.systems.get_mut::<Self>().0.retain(|cue| cue.tick == world.clock.ticks);
        Ok(())
    }
}

impl World {
    /// Asks for a sound, whose options can then be set.
    pub fn play(&mut self, path: impl AsRef<Path>) -> &mut Cue {
        let cue = Cue { path: FilePath::of(path), tick: self.ticks(), ..Cue::default() };
        self.systems.get_mut::<Cues>().0.push_mut(cue)
    }

    /// The sounds that were asked for. Those that nobody takes are dropped after a tick.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.systems.get_mut::<Cues>().0)
    }
}
