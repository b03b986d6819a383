//! Balls and boxes that bounce about a room with no gravity and no loss, so that none sleeps.

use patchlight_benchmarks::race;
use patchlight_world::glam::{Vec2, vec2};
use patchlight_world::{Body, BodyKind, Collider, Files, Physics, Shape, Transform, World};
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};

use crate::{Result, TICK};

const COLUMNS: usize = 50;
const BODIES: usize = 2000;
const SIZE: f32 = 16.0;

/// They take a fifth of the room, and meet all the time.
pub fn crowded() -> Result<f64> {
    over_floor(2.0 * SIZE, 80.0)
}

/// They never meet, which leaves rapier least to do.
pub fn apart() -> Result<f64> {
    over_floor(60.0 * SIZE, 20.0)
}

fn over_floor(spacing: f32, speed: f32) -> Result<f64> {
    let (mut ours, mut bare) = (World::new(&Files::new()), PhysicsWorld::new());
    ours.singleton_mut::<Physics>().gravity = Vec2::ZERO;
    (bare.gravity, bare.integration_parameters.length_unit) = (Vector::ZERO, Physics::default().unit);
    let (root, mut random) = (ours.spawn(()), fastrand::Rng::with_seed(1));
    let mut add = |kind: BodyKind, shape: Shape, at: Vec2, velocity: Vec2| {
        let body =
            if kind == BodyKind::Static { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let solid = match shape {
            Shape::Box(size) => ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0),
            _ => ColliderBuilder::ball(SIZE / 2.0),
        };
        bare.insert(
            body.translation(at.to_array().into()).linvel(velocity.to_array().into()),
            solid.friction(0.0).restitution(1.0),
        );
        let body =
            Body::new(kind).with("main", Collider::new(shape).friction(0.0).bounce(1.0)).moving(velocity);
        let entity = ours.spawn((body, Transform::at(at)));
        ours.set_parent(entity, root)
    };
    let room = vec2(COLUMNS as f32, (BODIES / COLUMNS) as f32) * spacing;
    for side in [vec2(-1.0, 0.0), vec2(1.0, 0.0), vec2(0.0, -1.0), vec2(0.0, 1.0)] {
        add(BodyKind::Static, Shape::Box(room), room / 2.0 + room * side, Vec2::ZERO)?;
    }
    for index in 0..BODIES {
        let shape = if index % 2 == 0 { Shape::Circle(SIZE / 2.0) } else { Shape::Box(Vec2::splat(SIZE)) };
        let at = (vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32) + 0.5) * spacing;
        add(BodyKind::Dynamic, shape, at, speed * Vec2::from_angle(random.f32() * std::f32::consts::TAU))?;
    }

    let [own, floor] = race(600, [&mut || ours.tick(TICK), &mut || bare.step()]);
    let moving = ours.query_mut::<&Body>().into_iter().filter(|body| body.velocity != Vec2::ZERO).count();
    assert!(
        moving.min(bare.islands.num_active_bodies()) >= BODIES * 99 / 100 && ours.take_faults().is_empty()
    );
    let touching = bare.narrow_phase.contact_pairs().filter(|pair| pair.has_any_active_contact()).count();
    eprintln!(
        "{:.3} ms against {:.3}, with {} contacts and ends against {touching} contacts",
        1e3 * own,
        1e3 * floor,
        ours.contacts().count()
    );
    Ok(own / floor)
}
