//! Bodies that walk.

mod nearby;
mod walk;

use glam::Vec2;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use self::nearby::Nearby;
use self::walk::Walk;
use super::history::{MOST_TICKS, Motion};
use super::sync::{Simulated, sync_body};
use super::{Simulation, laws};
use crate::shape::solid::{is_sane, ours, theirs};
use crate::systems::transform::surroundings;
use crate::{Body, Error, Link, Meta, Result, Transform, World};

/// Moves an entity by its velocity, sliding along what its [`Body`]'s colliders meet: the component `character`.
///
/// With gravity it walks on floors and slopes. With none, everything is a wall. It and the [`Transform`] are all of
/// its state, so a client can put both back and [step](World::step_character) it again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Character {
    /// In pixels a second. Gravity adds to it, and walls, floors and ceilings take from it.
    pub velocity: Vec2,
    /// Multiplies the gravity that it feels.
    pub gravity_scale: f32,
    /// The speed that a fall reaches at most.
    pub max_fall: f32,
    /// The steepest floor, in radians. Anything steeper is a wall, which it slides down.
    pub max_slope: f32,
    /// The highest ledge that it walks up, and the deepest that it walks down without falling.
    pub step: f32,
    /// The force with which it pushes dynamic bodies.
    pub push: f32,
    /// Set it to fall through the one-way platform that it stands on. The next step clears it.
    pub drop_through: bool,
    /// Makes ticks leave it alone, for a game that steps it itself.
    pub manual: bool,

    /// Whether its last step ended on a floor.
    pub on_floor: bool,
    /// Whether it met a wall.
    pub on_wall: bool,
    /// Whether it met a ceiling.
    pub on_ceiling: bool,
    /// Whether something that moves presses it against something else, and it has no room.
    pub crushed: bool,
    /// What it stands on, which carries it along.
    pub floor: Link,
    /// The unit vector out of that floor, or zero.
    pub floor_normal: Vec2,
    /// The unit vector out of that wall, or zero.
    pub wall_normal: Vec2,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            velocity: Vec2::ZERO,
            gravity_scale: 1.0,
            max_fall: 1000.0,
            max_slope: 0.875,
            step: 2.0,
            push: 2000.0,
            drop_through: false,
            manual: false,
            on_floor: false,
            on_wall: false,
            on_ceiling: false,
            crushed: false,
            floor: Link::NONE,
            floor_normal: Vec2::ZERO,
            wall_normal: Vec2::ZERO,
        }
    }
}

impl World {
    /// Moves one character by `delta` seconds, just as a tick would. Nothing else moves, and it pushes nothing.
    pub fn step_character(&mut self, entity: Entity, delta: f32) -> Result<()> {
        self.replay_character(entity, delta, 0)
    }

    /// The same among the platforms as they were so many ticks ago, up to 128. With 0, that is after the last tick.
    pub fn replay_character(&mut self, entity: Entity, delta: f32, ticks_ago: usize) -> Result<()> {
        if ticks_ago > MOST_TICKS {
            return Err(Error::new(format!("a replay goes back {MOST_TICKS} ticks at most")));
        }
        walk(self, entity, delta, Some(ticks_ago))
    }
}

pub(super) fn tick_characters(world: &mut World, delta: f32) {
    for entity in world.oldest_first::<&Character>(Meta::is_active) {
        if world.get::<Character>(entity).is_some_and(|character| !character.manual) {
            let outcome = walk(world, entity, delta, None);
            world.fault_of(entity, outcome);
        }
    }
}

/// Only a tick's own step, which has no `ticks_ago`, pushes other bodies.
fn walk(world: &mut World, entity: Entity, delta: f32, ticks_ago: Option<usize>) -> Result<()> {
    sync_body(world, entity);
    let Ok((&character, simulated)) = world.ecs.query_one_mut::<(&Character, &Simulated)>(entity) else {
        return Err(Error::new("to walk, it needs a `character` and a `body`, and may not be hidden"));
    };
    let (handle, laws) = (simulated.handle, laws(world));
    let (gravity, engine) =
        (laws.gravity * character.gravity_scale, &world.systems.get::<Simulation>().engine);
    let reach = (character.velocity.length() + gravity.length() * delta) * delta + character.step;
    if !(delta >= 0.0 && is_sane(Vec2::splat(reach))) {
        return Err(Error::new("its character's velocity, gravity or step is not a number, or is too large"));
    }
    let start = engine.bodies[handle].translation();
    let floor = character.floor.get().and_then(|floor| Some(world.get::<Simulated>(floor)?.handle));
    let past = world.systems.get::<Simulation>().history.past(ticks_ago.unwrap_or(0));
    let motion =
        floor.map(|floor| past.get(&floor).copied().unwrap_or_else(|| Motion::of(&engine.bodies[floor])));
    let carried = motion.map_or(Vec2::ZERO, |motion| ours(motion.velocity_at(start)) * delta);
    let bearer = character.floor.get().filter(|&floor| world.is_active(floor));
    let bearer =
        bearer.and_then(|floor| Some(world.get::<Character>(floor)?.velocity)).filter(|it| is_sane(*it));
    let carried = bearer.map_or(carried, |velocity| velocity * delta);
    // A slope can make the way longer, and more is seen below it.
    let reach = 4.0 * reach.abs() + carried.length() + laws.unit / 4.0;
    let is_own = |other| world.ancestors(other).any(|above| above == entity);
    let nearby = Nearby::gather(world.systems.get::<Simulation>(), &past, handle, reach, is_own);
    let mut walk = Walk::new(&nearby, character, gravity, laws.unit, delta);
    walk.step(carried);

    let felt = walk.felt().map(|(pair, (normal, point))| (pair, (normal, point + ours(start)))).collect();
    let (moved, mut character) = (walk.position, walk.character);
    for (body, into, speed) in walk.pushed.into_iter().filter(|_| ticks_ago.is_none()) {
        let Some(mass) = world.mass(body) else { continue };
        let Some(velocity) = world.get_mut::<Body>(body).map(|body| &mut body.velocity) else { continue };
        *velocity += into * (speed - velocity.dot(into)).min(character.push * delta / mass).max(0.0);
        // It keeps the pace of what it pushes.
        character.velocity += into * (velocity.dot(into).min(speed) - character.velocity.dot(into)).max(0.0);
    }
    let position = surroundings(world, entity).undo(ours(start + theirs(moved)));
    if let Ok((local, own)) = world.ecs.query_one_mut::<(&mut Transform, &mut Character)>(entity) {
        *own = character;
        if moved != Vec2::ZERO {
            local.position = position;
        }
    }
    sync_body(world, entity);
    world.systems.get_mut::<Simulation>().contacts.felt.insert(handle, felt);
    Ok(())
}
