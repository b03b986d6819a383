//! Keeping components and the engine's bodies alike.

use std::collections::BTreeMap;

use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::{ColliderHandle, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

use super::simulation::{Simulation, amount};
use super::{Body, BodyKind, Character, Collider, laws};
use crate::shape::solid::{self, is_sane, ours, theirs};
use crate::systems::transform::surroundings;
use crate::{Error, Meta, Result, Transform, World};

/// A body as the engine last heard of it.
pub(super) struct Simulated {
    pub handle: RigidBodyHandle,
    pub mode: RigidBodyType,
    local: Transform,
    surroundings: Transform,
    motion: (Vec2, f32),
    settings: Settings,
    /// Whether an entity above it has a body too.
    is_nested: bool,
    parts: Box<Parts>,
}

#[derive(Default)]
struct Parts {
    colliders: BTreeMap<String, (Collider, ColliderHandle)>,
    /// The scale, the mass and the unit that they were built for.
    basis: (Vec2, Option<f32>, f32),
}

type Settings = (BodyKind, [f32; 3], [bool; 2], Option<f32>);

fn settings(body: &Body) -> Settings {
    (
        body.kind,
        [body.gravity_scale, body.damping, body.spin_damping],
        [body.fixed_rotation, body.bullet],
        body.mass,
    )
}

impl World {
    /// The mass of an entity's body.
    pub fn mass(&self, entity: Entity) -> Option<f32> {
        let engine = &self.systems.get::<Simulation>().engine;
        let colliders = engine.bodies.get(self.get::<Simulated>(entity)?.handle)?.colliders();
        let mass: f32 = colliders.iter().map(|&handle| engine.colliders[handle].mass()).sum();
        Some(if mass > 0.0 { mass } else { self.get::<Body>(entity)?.mass.unwrap_or(1.0) })
    }

    /// Changes the velocity of an entity's body, or of its character, by `impulse` over its mass.
    pub fn apply_impulse(&mut self, entity: Entity, impulse: impl Into<Vec2>) -> Result<()> {
        let mass =
            self.mass(entity).ok_or_else(|| Error::new(format!("{} has no body", self.describe(entity))))?;
        let change = impulse.into() / mass;
        if let Some(velocity) = velocity_mut(self, entity) {
            *velocity += change;
        }
        Ok(())
    }
}

impl Simulated {
    fn pull(&mut self, rigid: &rapier2d::prelude::RigidBody, local: &mut Transform, body: &mut Body) {
        let global = Transform::at(ours(rigid.translation())).rotated(rigid.rotation().angle());
        *local =
            if self.surroundings == Transform::IDENTITY { global } else { self.surroundings.within(&global) }
                .scaled(local.scale);
        (body.velocity, body.spin) = (ours(rigid.linvel()), rigid.angvel());
        (self.local, self.motion) = (*local, (body.velocity, body.spin));
    }
}

impl Parts {
    /// Adds, changes and removes the colliders that differ, and says whether there were any.
    fn rebuild(
        &mut self,
        simulation: &mut Simulation,
        (entity, handle): (Entity, RigidBodyHandle),
        body: &Body,
        basis: (Vec2, Option<f32>, f32),
    ) -> Result<bool> {
        let ((scale, mass, unit), mut has_changed) = (basis, self.basis != basis);
        let mirrors = |of: &Collider| {
            of.offset != Vec2::ZERO
                || of.rotation != 0.0
                || of.shape.scaled(scale) != of.shape.scaled(self.basis.0)
        };
        self.colliders.retain(|name, (old, handle)| {
            let role = |it: &Collider| (it.trigger, it.one_way);
            let stays = body
                .colliders()
                .get(name)
                .is_some_and(|new| role(new) == role(old) && new.event == old.event);
            has_changed |= !stays && simulation.engine.remove_collider(*handle).is_some();
            stays
        });
        for (name, collider) in body.colliders() {
            let old = self.colliders.get(name);
            if old.is_some_and(|(old, _)| old == collider && (scale == self.basis.0 || !mirrors(old))) {
                continue;
            }
            let refuse = |why: &str| Error::new(format!("collider `{name}`: {why}"));
            if !is_sane(collider.offset * scale) || !collider.rotation.is_finite() {
                return Err(refuse("its offset or rotation is not a number, or is beyond 10 million"));
            }
            let built = solid::build(&collider.shape.scaled(scale)).map_err(|why| refuse(&why))?;
            let pose = solid::pose(collider.offset * scale, collider.rotation * (scale.x * scale.y).signum());
            let builder = simulation.builder(collider, built)?.position(pose);
            let made = match old {
                Some(&(_, old)) => simulation.remake(builder, old),
                None => simulation.attach(builder, handle, (entity, name, collider)),
            };
            self.colliders.insert(name.clone(), (collider.clone(), made));
            has_changed = true;
        }
        self.basis = basis;
        if has_changed {
            self.weigh(simulation, handle, mass.map(amount).filter(|&mass| mass > 0.0), unit);
        }
        Ok(has_changed)
    }

    fn weigh(&self, simulation: &mut Simulation, handle: RigidBodyHandle, mass: Option<f32>, unit: f32) {
        let engine = &mut simulation.engine;
        let density = |of: &Collider| if of.trigger { 0.0 } else { amount(of.density) / (unit * unit) };
        let own: f32 = self
            .colliders
            .values()
            .map(|(it, handle)| density(it) * engine.colliders[*handle].volume())
            .sum();
        let factor = mass.filter(|_| own > 0.0).map_or(1.0, |mass| mass / own);
        for (collider, handle) in self.colliders.values() {
            engine.colliders[*handle].set_density(density(collider) * factor);
        }
        // Segments, points and triggers weigh nothing, and what has no mass cannot move.
        engine.bodies[handle].set_additional_mass(if own > 0.0 { 0.0 } else { mass.unwrap_or(1.0) }, true);
    }
}

pub(crate) fn sync_body(world: &mut World, entity: Entity) {
    sync(world, entity, false);
}

/// Even a kinematic body gets there at once.
pub(crate) fn place_body(world: &mut World, entity: Entity) {
    sync(world, entity, true);
}

pub(crate) fn drop_body(world: &mut World, entity: Entity) {
    if let Ok(simulated) = world.ecs.remove_one::<Simulated>(entity) {
        world.systems.get_mut::<Simulation>().engine.remove_body(simulated.handle);
    }
}

fn sync(world: &mut World, entity: Entity, jumps: bool) {
    if !(world.ecs.satisfies::<&Body>(entity)
        && world.get::<Meta>(entity).is_some_and(|meta| meta.is_shown()))
    {
        return drop_body(world, entity);
    }
    if let Err(error) = try_sync(world, entity, jumps) {
        drop_body(world, entity);
        world.fault_of(entity, Err(Error::new(format!("its body is left out: {error}"))));
    }
}

fn try_sync(world: &mut World, entity: Entity, jumps: bool) -> Result<()> {
    let (surroundings, unit) = (surroundings(world, entity), laws(world).unit);
    let is_nested = world.ancestors(entity).any(|above| world.ecs.satisfies::<&Body>(above));
    let is_new = !world.ecs.satisfies::<&Simulated>(entity);
    if is_new {
        let handle = world.systems.get_mut::<Simulation>().engine.insert_body(RigidBodyBuilder::fixed());
        let simulated = Simulated {
            handle,
            mode: RigidBodyType::Fixed,
            local: Transform::IDENTITY,
            surroundings,
            motion: (Vec2::ZERO, 0.0),
            settings: settings(&Body::default()),
            is_nested,
            parts: Box::default(),
        };
        world.ecs.insert_one(entity, simulated).ok();
    }
    type All<'a> = (&'a Meta, &'a Transform, &'a mut Body, &'a mut Simulated, Option<&'a Character>);
    let Ok((meta, local, body, was, character)) = world.ecs.query_one_mut::<All>(entity) else {
        return Ok(());
    };
    let global = surroundings.then(local);
    if !(is_sane(global.position) && is_sane(body.velocity) && (global.rotation + body.spin).is_finite()) {
        return Err(Error::new("its position or velocity is not a number, or is beyond 10 million"));
    }
    let mode = match body.kind {
        _ if character.is_some() => RigidBodyType::KinematicPositionBased,
        BodyKind::Static => RigidBodyType::Fixed,
        // A fixed one would lose its contacts with other fixed ones.
        _ if !meta.is_active() => RigidBodyType::KinematicPositionBased,
        BodyKind::Kinematic => RigidBodyType::KinematicPositionBased,
        BodyKind::Dynamic => RigidBodyType::Dynamic,
    };
    let simulation = world.systems.get_mut::<Simulation>();
    let (rigid, is_recast) = (&mut simulation.engine.bodies[was.handle], mode != was.mode);
    if is_recast {
        rigid.set_body_type(mode, true);
        rigid.set_next_kinematic_position(*rigid.position());
    }
    let has_moved = is_new || jumps || *local != was.local || surroundings != was.surroundings;
    let glides = mode.is_kinematic() && character.is_none() && !(is_new || jumps);
    if has_moved || character.is_none() {
        simulation.contacts.felt.swap_remove(&was.handle);
    }
    match (has_moved, glides) {
        (true, true) => rigid.set_next_kinematic_position(solid::pose(global.position, global.rotation)),
        (true, false) => rigid.set_position(solid::pose(global.position, global.rotation), true),
        (false, _) => {}
    }
    if mode.is_dynamic() && (is_recast || was.motion != (body.velocity, body.spin)) {
        rigid.set_linvel(theirs(body.velocity), true);
        rigid.set_angvel(body.spin, true);
    }
    if was.settings != settings(body) {
        rigid.set_gravity_scale(amount(body.gravity_scale.abs()).copysign(body.gravity_scale), true);
        rigid.set_linear_damping(amount(body.damping));
        rigid.set_angular_damping(amount(body.spin_damping));
        rigid.lock_rotations(body.fixed_rotation, true);
        rigid.enable_ccd(body.bullet);
    }
    let force =
        theirs(Some(body.forces().values().sum()).filter(|sum: &Vec2| sum.is_finite()).unwrap_or_default());
    if mode.is_dynamic() && force != rigid.user_force() {
        rigid.reset_forces(true);
        rigid.add_force(force, true);
    }
    let basis = (global.scale, body.mass, unit);
    let is_rebuilt = (!body.is_seen_by(entity) || was.parts.basis != basis)
        && was.parts.rebuild(simulation, (entity, was.handle), body, basis)?;
    if is_rebuilt || (has_moved && !glides) {
        simulation.publish(was.handle);
    }
    body.set_seen_by(entity);
    (was.mode, was.local, was.surroundings, was.is_nested) = (mode, *local, surroundings, is_nested);
    (was.motion, was.settings) = ((body.velocity, body.spin), settings(body));
    Ok(())
}

/// Moves kinematic bodies by their velocities, and passes on what the game has changed.
pub(super) fn push_bodies(world: &mut World, delta: f32) {
    let (mut changed, mut above) = (Vec::new(), (None, Transform::IDENTITY));
    for (entity, body) in world.ecs.query::<(Entity, &Body)>().without::<&Simulated>().iter() {
        changed.push((entity, body.kind == BodyKind::Kinematic && world.is_active(entity)));
    }
    let is_rescaled =
        world.systems.get::<Simulation>().engine.integration_parameters.length_unit != laws(world).unit;
    for (entity, meta, local, body, was) in
        &mut world.ecs.query::<(Entity, &Meta, &Transform, &Body, &Simulated)>()
    {
        if meta.parent != above.0 {
            above = (meta.parent, surroundings(world, entity));
        }
        let motion = (body.velocity, body.spin);
        let drifts = was.mode.is_kinematic() && meta.is_active() && motion != (Vec2::ZERO, 0.0);
        let is_same = (*local, above.1, motion) == (was.local, was.surroundings, was.motion)
            && body.is_seen_by(entity)
            && settings(body) == was.settings;
        if drifts || !is_same || is_rescaled || was.is_nested {
            changed.push((entity, drifts));
        }
    }
    for &(entity, _) in changed.iter().filter(|(_, drifts)| *drifts) {
        let surroundings = surroundings(world, entity);
        if let Ok((local, body, None)) =
            world.ecs.query_one_mut::<(&mut Transform, &Body, Option<&Character>)>(entity)
        {
            local.position = surroundings.undo(surroundings.apply(local.position) + body.velocity * delta);
            local.rotation += surroundings.handedness() * body.spin * delta;
        }
    }
    changed.into_iter().for_each(|(entity, _)| sync_body(world, entity));
}

pub(super) fn pull_bodies(world: &mut World) {
    let (bodies, mut nested) = (&world.systems.get::<Simulation>().engine.bodies, Vec::new());
    for (entity, local, body, was) in
        world.ecs.query_mut::<(Entity, &mut Transform, &mut Body, &mut Simulated)>()
    {
        if was.mode.is_dynamic() {
            was.pull(&bodies[was.handle], local, body);
            nested.extend(was.is_nested.then_some(entity));
        }
    }
    // These count from parents that have just moved.
    nested.sort_by_cached_key(|&entity| world.ancestors(entity).count());
    for entity in nested {
        let surroundings = surroundings(world, entity);
        if let Ok((local, body, was)) =
            world.ecs.query_one_mut::<(&mut Transform, &mut Body, &mut Simulated)>(entity)
        {
            was.surroundings = surroundings;
            was.pull(&world.systems.get::<Simulation>().engine.bodies[was.handle], local, body);
        }
    }
}

/// That of its character, or else of its body.
pub(crate) fn velocity_mut(world: &mut World, entity: Entity) -> Option<&mut Vec2> {
    let (character, body) =
        world.ecs.query_one_mut::<(Option<&mut Character>, Option<&mut Body>)>(entity).ok()?;
    character.map(|character| &mut character.velocity).or(body.map(|body| &mut body.velocity))
}
