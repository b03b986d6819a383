//! Bodies, on rapier.

mod body;
mod character;
mod contacts;
mod history;
mod one_way;
#[cfg(feature = "draw")]
mod outlines;
mod queries;
mod resumed;
pub(crate) mod seams;
mod simulation;
mod sync;

use glam::{Vec2, vec2};
use hecs::Entity;
use serde::{Deserialize, Serialize};

pub use self::body::{Body, BodyKind, Collider};
pub use self::character::Character;
pub(crate) use self::contacts::Listener;
pub use self::contacts::{Contact, ContactPhase};
#[cfg(feature = "draw")]
pub(crate) use self::outlines::outline_colliders;
pub use self::queries::{ColliderFilter, Found};
pub(crate) use self::simulation::Simulation;
#[cfg(feature = "lua")]
pub(crate) use self::sync::velocity_mut;
use super::transform::Transforms;
use crate::{Phase, Result, System, Transform, Value, World};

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

/// With nothing in them that the engine cannot take.
fn laws(world: &World) -> Physics {
    let laws = world.singleton::<Physics>().map(|laws| *laws).unwrap_or_default();
    Physics {
        gravity: if laws.gravity.is_finite() { laws.gravity } else { Vec2::ZERO },
        unit: if laws.unit.is_nan() { 1.0 } else { laws.unit.clamp(1e-3, 1e5) },
    }
}

/// What other systems have asked of the physics.
#[derive(Clone, Default)]
pub(crate) struct Hooks {
    listeners: Vec<Listener>,
    /// Called when the bodies have been pushed, right before the engine's step.
    pub before_step: Vec<fn(&mut World)>,
}

pub(crate) fn listen(world: &mut World, listener: Listener) {
    world.systems.get_mut::<Simulation>().hooks.listeners.push(listener);
}

impl System for Simulation {
    const NAME: &str = "physics";
    const PHASES: &[Phase] = &[Phase::Physics, Phase::Contacts];

    fn install(world: &mut World) -> Result<()> {
        world.registry.add_built_in::<Body>("body", None)?;
        world.registry.add_built_in::<Character>("character", None)?;
        world.registry.add_built_in::<Physics>("physics", None)?;
        world.systems.get_mut::<Transforms>().on_jump.push(sync::place_body);
        world.own::<Self, Body>()?;
        world.observe::<Self, Character>()?;
        world.observe::<Self, Transform>()
    }

    fn tick(world: &mut World, phase: Phase, delta: f32) -> Result<()> {
        if phase == Phase::Contacts {
            contacts::deliver_contacts(world);
            return Ok(());
        }
        sync::push_bodies(world, delta);
        for hook in world.systems.get::<Self>().hooks.before_step.clone() {
            hook(world);
        }
        let (laws, moving) = (laws(world), history::about_to_move(world));
        let simulation = world.systems.get_mut::<Self>();
        simulation.step(laws, delta);
        simulation.history.record(&simulation.engine, moving);
        sync::pull_bodies(world);
        character::tick_characters(world, delta);
        contacts::collect_contacts(world);
        Ok(())
    }

    fn changed(world: &mut World, entity: Entity) -> Result<()> {
        sync::sync_body(world, entity);
        Ok(())
    }

    fn save(world: &World) -> Result<Value> {
        resumed::save(world)
    }

    fn check_save(_: &mut World, saved: &Value) -> Result<()> {
        resumed::Resumed::read(saved).map(drop)
    }

    /// The engine starts afresh, so that what it does next depends on the save alone.
    fn restore(world: &mut World, saved: &Value) -> Result<()> {
        let simulation = world.systems.get_mut::<Self>();
        simulation.reset();
        simulation.contacts.resumed = resumed::Resumed::read(saved)?;
        Ok(())
    }
}
