//! The engine, and what its colliders stand for.

use std::sync::Arc;

use hecs::Entity;
use rapier2d::prelude::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle,
    InteractionGroups, InteractionTestMode, PhysicsWorld, RigidBodyHandle, SharedShape,
};

use super::contacts::Contacts;
use super::history::History;
use super::one_way::OneWay;
use super::{Collider, Hooks, Physics};
use crate::shape::solid::theirs;
use crate::{Error, Result};

const DEFAULT_GROUP: &str = "default";

#[derive(Default)]
pub(crate) struct Simulation {
    pub engine: Box<PhysicsWorld>,
    pub(super) contacts: Contacts,
    pub(super) history: History,
    pub hooks: Hooks,
    /// By the index of a collider's handle.
    tags: Vec<Option<Arc<Tag>>>,
    /// By their bits.
    groups: Vec<String>,
}

/// What a collider is to the game. A contact keeps it, so that its end can name what is gone.
#[derive(Debug, PartialEq)]
pub(super) struct Tag {
    pub entity: Entity,
    pub name: String,
    pub event: Option<String>,
    pub is_trigger: bool,
}

impl Simulation {
    pub(super) fn reset(&mut self) {
        *self = Self { hooks: std::mem::take(&mut self.hooks), ..Self::default() };
    }

    pub(super) fn step(&mut self, laws: Physics, delta: f32) {
        let engine = &mut self.engine;
        if engine.gravity != theirs(laws.gravity) {
            engine.gravity = theirs(laws.gravity);
            engine.wake_up_all(true);
        }
        (engine.integration_parameters.dt, engine.integration_parameters.length_unit) = (delta, laws.unit);
        engine.step_with_events(&OneWay { unit: laws.unit, delta }, &self.contacts.heard);
    }

    pub(super) fn tag(&self, handle: ColliderHandle) -> Option<&Arc<Tag>> {
        self.tags.get(handle.into_raw_parts().0 as usize)?.as_ref()
    }

    /// All of a collider but its pose and its mass.
    pub fn builder(&mut self, collider: &Collider, solid: SharedShape) -> Result<ColliderBuilder> {
        let member = if collider.groups.is_empty() {
            self.bits(&[DEFAULT_GROUP.into()])
        } else {
            self.bits(&collider.groups)
        }?;
        let met = if collider.meets.is_empty() { u32::MAX } else { self.bits(&collider.meets)? };
        let met = met & !self.bits(&collider.ignores)?;
        let one_way = ActiveHooks::MODIFY_SOLVER_CONTACTS | ActiveHooks::FILTER_CONTACT_PAIRS;
        Ok(ColliderBuilder::new(solid)
            .collision_groups(InteractionGroups::new(member.into(), met.into(), InteractionTestMode::And))
            .friction(amount(collider.friction))
            .friction_combine_rule(CoefficientCombineRule::GeometricMean)
            .restitution(amount(collider.bounce))
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .sensor(collider.trigger)
            .active_events(ActiveEvents::COLLISION_EVENTS)
            .active_collision_types(ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED)
            .active_hooks(if collider.one_way { one_way } else { ActiveHooks::empty() }))
    }

    pub fn attach(
        &mut self,
        builder: ColliderBuilder,
        body: RigidBodyHandle,
        (entity, name, collider): (Entity, &str, &Collider),
    ) -> ColliderHandle {
        let handle = self.engine.insert_collider(builder, Some(body));
        let index = handle.into_raw_parts().0 as usize;
        self.tags.resize(self.tags.len().max(index + 1), None);
        let (name, event) = (name.into(), collider.event.clone());
        self.tags[index] = Some(Arc::new(Tag { entity, name, event, is_trigger: collider.trigger }));
        handle
    }

    /// Changes a collider in place, so that its contacts go on.
    pub(super) fn remake(&mut self, new: ColliderBuilder, handle: ColliderHandle) -> ColliderHandle {
        let collider = &mut self.engine.colliders[handle];
        collider.set_shape(new.shape);
        collider.set_position_wrt_parent(new.position);
        collider.set_friction(new.friction);
        collider.set_restitution(new.restitution);
        collider.set_collision_groups(new.collision_groups);
        handle
    }

    /// Lets queries see a body where it is now, ahead of the next step.
    pub fn publish(&mut self, handle: RigidBodyHandle) {
        let PhysicsWorld { bodies, colliders, broad_phase, integration_parameters, .. } = &mut *self.engine;
        let body = &bodies[handle];
        for &handle in body.colliders() {
            let collider = &mut colliders[handle];
            collider
                .set_position(*body.position() * collider.position_wrt_parent().copied().unwrap_or_default());
            broad_phase.set_aabb(
                integration_parameters,
                handle,
                collider.compute_broad_phase_aabb(integration_parameters, bodies),
            );
        }
    }

    fn bits(&mut self, names: &[String]) -> Result<u32> {
        for name in names {
            if !self.groups.contains(name) {
                if self.groups.len() == u32::BITS as usize {
                    return Err(Error::new(format!(
                        "the group `{name}` is one too many: a world has 32 at most"
                    )));
                }
                self.groups.push(name.clone());
            }
        }
        Ok(self.known_bits(names))
    }

    pub(super) fn known_bits(&self, names: &[String]) -> u32 {
        self.groups.iter().enumerate().filter(|(_, name)| names.contains(name)).map(|(bit, _)| 1 << bit).sum()
    }
}

/// Not negative, and finite.
pub(super) fn amount(number: f32) -> f32 {
    if number > 0.0 { number.min(1e12) } else { 0.0 }
}
