//! Where the platforms were in the last ticks, so that a character's steps can be played again.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rapier2d::prelude::{PhysicsWorld, Pose, RigidBody, RigidBodyHandle, Vector};

use super::Character;
use super::simulation::Simulation;
use super::sync::Simulated;
use crate::World;

pub(super) const MOST_TICKS: usize = 128;

/// For each tick, the newest first, the kinematic bodies that moved in it: where from, and how they ended it.
#[derive(Default)]
pub(super) struct History(VecDeque<Vec<(RigidBodyHandle, Pose, Motion)>>);

/// How a body stood and moved at the end of a tick.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub pose: Pose,
    center: Vector,
    velocity: Vector,
    spin: f32,
}

impl Motion {
    pub fn of(body: &RigidBody) -> Self {
        Self {
            pose: *body.position(),
            center: body.center_of_mass(),
            velocity: body.linvel(),
            spin: body.angvel(),
        }
    }

    pub fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity + self.spin * (point - self.center).perp()
    }
}

/// The bodies that were not as they are now. The rest have not moved since, or are not platforms.
pub(super) type Past = IndexMap<RigidBodyHandle, Motion>;

/// A world with no character has no use for a history.
pub(super) fn about_to_move(world: &mut World) -> Vec<(RigidBodyHandle, Pose)> {
    if world.ecs.query_mut::<&Character>().into_iter().len() == 0 {
        return Vec::new();
    }
    let bodies = &world.systems.get::<Simulation>().engine.bodies;
    let platforms = world
        .ecs
        .query_mut::<&Simulated>()
        .without::<&Character>()
        .into_iter()
        .filter(|it| it.mode.is_kinematic());
    let moving = platforms
        .map(|it| (it.handle, &bodies[it.handle]))
        .filter(|(_, it)| it.position() != it.next_position());
    moving.map(|(handle, body)| (handle, *body.position())).collect()
}

impl History {
    pub fn record(&mut self, engine: &PhysicsWorld, moved: Vec<(RigidBodyHandle, Pose)>) {
        self.0.truncate(MOST_TICKS);
        self.0.push_front(
            moved.into_iter().map(|(body, from)| (body, from, Motion::of(&engine.bodies[body]))).collect(),
        );
    }

    pub fn past(&self, ticks_ago: usize) -> Past {
        let still = |pose| Motion { pose, center: Vector::ZERO, velocity: Vector::ZERO, spin: 0.0 };
        let since = self.0.iter().take(ticks_ago).flatten().map(|&(body, from, _)| (body, still(from)));
        let then = self.0.get(ticks_ago).filter(|_| ticks_ago > 0).into_iter().flatten();
        since.chain(then.map(|&(body, _, motion)| (body, motion))).collect()
    }
}
