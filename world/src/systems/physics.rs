//! Bodies, on rapier.

mod body;
mod character;
mod contacts;
mod ground;
mod one_way;
#[cfg(feature = "draw")]
mod outlines;
mod queries;
mod seams;
mod simulation;
mod sync;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

pub use self::body::{Body, BodyKind, Collider};
pub use self::character::Character;
pub use self::contacts::{Contact, ContactPhase};
pub use self::queries::{ColliderFilter, Found};
pub(crate) use self::simulation::Simulation;
use crate::World;

/// The laws of a world: the singleton `physics`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Physics {
    /// In pixels a second, each second. For a view from above, make it zero.
    pub gravity: Vec2,
    /// About the size of a player, in pixels. Tolerances follow it, and a square of this side weighs its density.
    pub unit: f32,
}

impl Default for Physics {
    fn default() -> Self {
        Self { gravity: vec2(0.0, 980.0), unit: 32.0 }
    }
}

impl World {
    /// With nothing in them that the engine cannot take.
    pub(crate) fn laws(&self) -> Physics {
        let laws = self.singleton::<Physics>().map(|laws| *laws).unwrap_or_default();
        Physics {
            gravity: if laws.gravity.is_finite() { laws.gravity } else { Vec2::ZERO },
            unit: if laws.unit.is_nan() { 1.0 } else { laws.unit.clamp(1e-3, 1e5) },
        }
    }

    pub(crate) fn tick_physics(&mut self, delta: f32) {
        self.push_bodies(delta);
        self.sync_all_ground();
        self.simulation.step(self.laws(), delta);
        self.pull_bodies();
        self.tick_characters(delta);
        self.collect_contacts();
    }
}
