//! Places in the world, now and between two ticks.

use std::f32::consts::{PI, TAU};

use glam::{BVec4A, Vec2, Vec4, Vec4Swizzles};
use hecs::Entity;
use smallvec::SmallVec;

use super::Transform;
use crate::world::gone;
use crate::{Phase, Result, Spawn, System, World};

#[derive(Default)]
pub(crate) struct Transforms {
    /// By an entity's index.
    trails: Vec<Trail>,
    /// Called for each entity that has been put elsewhere at once, and for those under it.
    pub on_jump: Vec<fn(&mut World, Entity)>,
}

/// An entity's transform after the last tick, and how that tick changed it.
#[derive(Clone, Copy)]
struct Trail {
    /// The position and the scale.
    last: Vec4,
    before: Vec4,
    rotation: f32,
    /// The shorter way round.
    turn: f32,
    /// It means nothing for any other.
    entity: Entity,
}

impl Trail {
    #[inline]
    fn at_rest(entity: Entity, now: &Transform) -> Self {
        Self { last: now.to_vec4(), before: now.to_vec4(), rotation: now.rotation, turn: 0.0, entity }
    }

    /// Mirroring is not eased.
    #[inline]
    fn follow(&mut self, now: &Transform) {
        let (last, turn) = (now.to_vec4(), now.rotation - self.rotation);
        self.before =
            Vec4::select(BVec4A::new(false, false, true, true), self.last.copysign(last), self.last);
        self.turn = if turn.abs() < PI { turn } else { (turn + PI).rem_euclid(TAU) - PI };
        self.last = last;
        self.rotation = now.rotation;
    }
}

impl Transform {
    #[inline]
    fn to_vec4(self) -> Vec4 {
        Vec4::new(self.position.x, self.position.y, self.scale.x, self.scale.y)
    }
}

impl System for Transforms {
    const NAME: &str = "transforms";
    const PHASES: &[Phase] = &[Phase::End];

    fn install(world: &mut World) -> Result<()> {
        world.give_to_all::<Transform>();
        world.entities.before_orphaned.push(|world, entity| {
            let global = world.global(entity).unwrap_or_default();
            world.get_mut::<Transform>(entity).into_iter().for_each(|local| *local = global);
        });
        world.registry.add_built_in::<Transform>("transform", None)
    }

    fn tick(world: &mut World, _: Phase, _: f32) -> Result<()> {
        let trails = &mut world.systems.get_mut::<Self>().trails;
        for (entity, now) in world.ecs.query_mut::<(Entity, &Transform)>() {
            let index = entity.id() as usize;
            match trails.get_mut(index) {
                Some(trail) if trail.entity == entity => trail.follow(now),
                Some(trail) => *trail = Trail::at_rest(entity, now),
                None => trails.resize(index + 1, Trail::at_rest(entity, now)),
            }
        }
        Ok(())
    }

    fn reparented(world: &mut World, entity: Entity) {
        jumped(world, entity);
    }
}

impl Transforms {
    /// An entity's own transform between the last two ticks. One that was moved since the last is where it was put.
    #[inline]
    pub fn local_at(&self, entity: Entity, now: &Transform, fraction: f32) -> Transform {
        match self.trails.get(entity.id() as usize) {
            Some(trail)
                if trail.entity == entity
                    && trail.last == now.to_vec4()
                    && trail.rotation == now.rotation =>
            {
                let both = trail.before + (trail.last - trail.before) * fraction;
                Transform {
                    position: both.xy(),
                    rotation: trail.rotation - trail.turn * (1.0 - fraction),
                    scale: both.zw(),
                }
            }
            _ => *now,
        }
    }
}

fn jumped(world: &mut World, top: Entity) {
    let transforms = world.systems.get_mut::<Transforms>();
    if let Some(trail) = transforms.trails.get_mut(top.id() as usize) {
        trail.entity = Entity::DANGLING;
    }
    let hooks = SmallVec::<[_; 4]>::from_slice(&transforms.on_jump);
    for entity in world.family(top) {
        if world.systems_of(entity) != 0 {
            hooks.iter().for_each(|hook| hook(world, entity));
        }
    }
}

/// The space that an entity's [`Transform`] counts from.
pub(crate) fn surroundings(world: &World, entity: Entity) -> Transform {
    world.parent(entity).and_then(|parent| world.global(parent)).unwrap_or_default()
}

fn compose(
    world: &World,
    entity: Entity,
    local: impl Fn(Entity, &Transform) -> Transform,
) -> Option<Transform> {
    let local = |entity| Some(local(entity, &*world.get::<Transform>(entity)?));
    if world.parent(entity).is_none() {
        return local(entity);
    }
    let line = SmallVec::<[Entity; 8]>::from_iter([entity].into_iter().chain(world.ancestors(entity)));
    line.into_iter().rev().try_fold(Transform::IDENTITY, |above, entity| Some(above.then(&local(entity)?)))
}

impl World {
    /// Where it is in the world, given the entities above it.
    pub fn global(&self, entity: Entity) -> Option<Transform> {
        compose(self, entity, |_, local| *local)
    }

    /// Where it is in the world at `fraction` of the way from the tick before the last to the last.
    ///
    /// One that was moved since the last tick is where it was put.
    pub fn interpolated(&self, entity: Entity, fraction: f32) -> Option<Transform> {
        let transforms = self.systems.get::<Transforms>();
        compose(self, entity, |entity, now| transforms.local_at(entity, now, fraction))
    }

    /// Puts it at a point of the world, with no blur of motion: it is not drawn on the way, and pushes nothing aside.
    pub fn teleport(&mut self, entity: Entity, position: impl Into<Vec2>) -> Result<()> {
        let position = surroundings(self, entity).undo(position);
        self.get_mut::<Transform>(entity).ok_or_else(|| gone(entity))?.position = position;
        jumped(self, entity);
        Ok(())
    }
}

impl Spawn<'_> {
    /// Sets its position, within its parent if it has one.
    #[inline]
    pub fn at(self, position: impl Into<Vec2>) -> Self {
        self.set("transform.position", position.into())
    }
}
