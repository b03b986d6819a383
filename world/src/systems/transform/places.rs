//! Places in the world, now and between two ticks.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec4};
use hecs::Entity;
use smallvec::SmallVec;

use super::Transform;
use crate::registry::Field;
use crate::value::{Kind, Vector};
use crate::world::gone;
use crate::{Phase, Result, Spawn, System, World};

#[derive(Default)]
pub(crate) struct Transforms {
    /// Every transform after the last tick and after the one before, by its entity's index.
    last: Vec<Transform>,
    before: Vec<Transform>,
    /// Nearly every spawn sets this field.
    position: Option<Arc<Field>>,
    /// Called for each entity that has been put elsewhere at once, and for those under it.
    pub on_jump: Vec<fn(&mut World, Entity)>,
}

/// Stands for a tick in which an entity was not there, or since which it has jumped.
const UNKNOWN: Transform = Transform { rotation: f32::NAN, ..Transform::IDENTITY };

impl Transform {
    /// It turns the shorter way round. Mirroring is not eased.
    #[inline]
    fn towards(&self, next: &Self, share: f32) -> Self {
        let turn = next.rotation - self.rotation;
        let turn = if turn.abs() < PI { turn } else { (turn + PI).rem_euclid(TAU) - PI };
        Self {
            position: self.position + (next.position - self.position) * share,
            rotation: next.rotation - turn * (1.0 - share),
            scale: self.scale.copysign(next.scale).lerp(next.scale, share),
        }
    }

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
            if let Some(local) = world.get_mut::<Transform>(entity) {
                *local = global;
            }
        });
        world.registry.add_built_in::<Transform>("transform", None)?;
        world.systems.get_mut::<Self>().position = Some(world.registry.field("transform.position")?);
        Ok(())
    }

    fn tick(world: &mut World, _: Phase, _: f32) -> Result<()> {
        let Self { last, before, .. } = world.systems.get_mut();
        std::mem::swap(last, before);
        for archetype in world.ecs.archetypes() {
            let (ids, Some(transforms)) = (archetype.ids(), archetype.get::<&Transform>()) else { continue };
            last.resize(ids.iter().max().map_or(0, |&id| id as usize + 1).max(last.len()), UNKNOWN);
            for (&id, transform) in ids.iter().zip(transforms.iter()) {
                last[id as usize] = *transform;
            }
        }
        Ok(())
    }

    fn freed(world: &mut World, entity: Entity) {
        world.systems.get_mut::<Self>().forget(entity);
    }

    fn reparented(world: &mut World, entity: Entity) {
        jumped(world, entity);
    }
}

impl Transforms {
    /// An entity's own transform between the last two ticks. One that was moved since the last is where it was put.
    #[inline(always)]
    pub fn local_at(&self, entity: Entity, now: &Transform, fraction: f32) -> Transform {
        let (index, own) = (entity.id() as usize, now.to_vec4());
        let Some((last, before)) = self.last.get(index).zip(self.before.get(index)) else { return *now };
        let rest = Vec4::new(last.rotation, before.rotation, before.scale.x, before.scale.y);
        if last.to_vec4() != own {
            *now
        } else if rest == Vec4::new(now.rotation, now.rotation, now.scale.x, now.scale.y) {
            Transform { position: before.position + (now.position - before.position) * fraction, ..*now }
        } else if last.rotation == now.rotation && !before.rotation.is_nan() {
            before.towards(now, fraction)
        } else {
            *now
        }
    }

    fn forget(&mut self, entity: Entity) {
        for noted in
            [&mut self.last, &mut self.before].into_iter().filter_map(|it| it.get_mut(entity.id() as usize))
        {
            *noted = UNKNOWN;
        }
    }
}

fn jumped(world: &mut World, top: Entity) {
    let transforms = world.systems.get_mut::<Transforms>();
    transforms.forget(top);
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
        let field =
            |world: &World| world.systems.get::<Transforms>().position.clone().expect("it is installed");
        self.set_resolved(field, Kind::Vector(Vector::Two(position.into().as_dvec2().into())).into())
    }
}
