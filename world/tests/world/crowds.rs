//! Characters among things that move, and the contacts that they make.

use patchlight_world::glam::vec2;
use patchlight_world::*;

use crate::character::{hero, own, shapes, walk};
use crate::rig::*;

fn on_a_floor() -> (World, Entity) {
    let mut world = world(&[]);
    block(&mut world, [0.0, 20.0], [2000.0, 20.0]);
    let hero = hero(&mut world, shapes()[0].clone(), [0.0, -1.0]);
    walk(&mut world, hero, 0.0, 10);
    (world, hero)
}

fn phases(world: &World, hero: Entity, other: Entity) -> Vec<ContactPhase> {
    world.contacts_of(hero).filter(|it| it.other == other).map(|it| it.phase).collect()
}

#[test]
fn each_wall_that_stops_a_character_makes_one_contact() {
    for step in 0..40 {
        let (mut world, hero) = on_a_floor();
        let wall = block(&mut world, [14.0 + 0.17 * step as f32, 0.0], [10.0, 60.0]);
        let mut seen = Vec::new();
        for speed in [[20.0; 40], [-20.0; 40]].concat() {
            walk(&mut world, hero, speed, 1);
            let now = phases(&world, hero, wall);
            assert!(!own(&mut world, hero).on_wall || !now.is_empty());
            seen.extend(now);
        }
        seen.dedup();
        assert_eq!(seen, [ContactPhase::Start, ContactPhase::Continue, ContactPhase::End]);
    }
}

#[test]
fn a_character_touches_one_that_it_catches_up_with_and_rides_one_that_it_stands_on() {
    let (mut world, chaser) = on_a_floor();
    let [prey, rider] =
        [[30.0, -1.0], [30.0, -22.0]].map(|at| hero(&mut world, Shape::Box(vec2(12.0, 20.0)), at));
    run(&mut world, 10);
    let mut seen = Vec::new();
    for _ in 0..90 {
        own(&mut world, prey).velocity.x = 40.0;
        walk(&mut world, chaser, 120.0, 1);
        seen.extend(phases(&world, chaser, prey));
    }
    seen.dedup();
    assert_eq!(seen, [ContactPhase::Start, ContactPhase::Continue]);
    near2(position(&world, rider), [90.0, -20.2], 1.0);
}

#[test]
fn a_contact_outlasts_a_turn_a_squash_a_new_friction_and_a_pause() -> Result<()> {
    let (mut world, hero) = on_a_floor();
    let zone = Collider::new(Shape::Circle(40.0)).trigger();
    let zone = world.spawn((Body::new(BodyKind::Static).with("zone", zone),));
    run(&mut world, 2);
    let stays = |world: &mut World| {
        run(world, 2);
        let all = Vec::from_iter(world.contacts_of(hero).map(|it| it.phase));
        assert_eq!((all.len(), phases(world, hero, zone)), (2, vec![ContactPhase::Continue]));
    };
    for scale in [[-1.0, 1.0], [1.2, 0.99]] {
        world.set_field(hero, "transform.scale", scale)?;
        run(&mut world, 1);
        assert_eq!(phases(&world, hero, zone), [ContactPhase::Continue]);
    }
    world.set_field(hero, "body.colliders.main.friction", 0.1)?;
    stays(&mut world);
    for state in [EntityState::Paused, EntityState::Active] {
        world.set_state(hero, state)?;
        stays(&mut world);
    }
    Ok(())
}

#[test]
fn a_pebble_on_the_head_ends_no_jump_and_a_shield_drives_nobody() -> Result<()> {
    let (mut world, hero) = on_a_floor();
    let shield = block(&mut world, [6.0, 0.0], [4.0, 4.0]);
    world.set_parent(shield, hero)?;
    world.spawn((Body::default().with("main", Shape::Box(vec2(2.0, 2.0))), Transform::at([0.0, -13.0])));
    run(&mut world, 30);
    own(&mut world, hero).velocity.y = -300.0;
    run(&mut world, 18);
    near2(position(&world, hero), [0.0, -44.0], 6.0);
    Ok(())
}

#[test]
fn a_crusher_pushes_nobody_through_a_wall() {
    let mut world =
        world(&[("level.tmx", &crate::tmx::drawn(&["######", "     #", "     #", "######"], ""))]);
    world.load_scene("level.tmx").expect("it is sound");
    let hero = hero(&mut world, shapes()[0].clone(), [70.0, 37.0]);
    let ram = Body::new(BodyKind::Kinematic).with("main", Shape::Box(vec2(32.0, 32.0))).moving([60.0, 0.0]);
    let ram = world.spawn((ram, Transform::at([30.0, 32.0])));
    run(&mut world, 20);
    assert!(!own(&mut world, hero).crushed);
    run(&mut world, 14);
    assert!(own(&mut world, hero).crushed);
    world.despawn(ram);
    run(&mut world, 30);
    near2(position(&world, hero), [73.9, 37.9], 0.2);
}

#[test]
fn a_capsule_climbs_a_step_at_any_speed_and_nothing_higher() {
    for (height, speed) in
        [6.0, 10.0].into_iter().flat_map(|height| [10.0, 45.0, 90.0, 300.0].map(|it| (height, it)))
    {
        let mut world = world(&[]);
        block(&mut world, [0.0, 10.0], [900.0, 20.0]);
        block(&mut world, [212.0, -height / 2.0], [400.0, height]);
        let hero = hero(&mut world, Shape::Capsule(vec2(16.0, 32.0)), [0.0, -17.0]);
        own(&mut world, hero).step = 8.0;
        run(&mut world, 10);
        walk(&mut world, hero, speed, (1800.0 / speed) as usize);
        near(position(&world, hero).y, if height < 8.0 { -22.1 } else { -16.1 }, 0.1);
    }
}

#[test]
fn a_replay_across_a_platforms_turn_ends_where_the_ticks_did() -> Result<()> {
    let mut world = world(&[]);
    let deck = Body::new(BodyKind::Kinematic).with("deck", Shape::Box(vec2(200.0, 8.0)));
    let lift = world.spawn((deck, Transform::at([0.0, 12.0])));
    world.animate(
        lift,
        Track::new("transform.position").key(0.5, vec2(40.0, -8.0), Ease::Linear)?.repeat(Repeat::PingPong),
    )?;
    let hero = world.spawn((Body::default().with("main", Shape::Box(vec2(8.0, 16.0))), Character::default()));
    run(&mut world, 20);
    let state =
        |world: &World| (*world.get::<Transform>(hero).unwrap(), *world.get::<Character>(hero).unwrap());
    let (before, steps) = (state(&world), 25);
    let steer =
        |world: &mut World, step: usize| world.get_mut::<Character>(hero).unwrap().velocity.x = step as f32;
    for step in 0..steps {
        steer(&mut world, step);
        run(&mut world, 1);
    }
    let after = state(&world);
    world.insert(hero, before.0).and(world.insert(hero, before.1))?;
    for step in 0..steps {
        steer(&mut world, step);
        world.replay_character(hero, TICK, steps - 1 - step)?;
    }
    assert!(after.1.on_floor && after.0 != before.0);
    assert_eq!(state(&world), after);
    Ok(())
}
