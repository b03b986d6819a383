use patchlight_world::glam::{Vec2, vec2};
use patchlight_world::*;

use crate::rig::*;

const G: f32 = 980.0;

fn drop_in(world: &mut World, collider: impl Into<Collider>, at: [f32; 2], velocity: [f32; 2]) -> Entity {
    world.spawn((Body::new(BodyKind::Dynamic).with("main", collider).moving(velocity), Transform::at(at)))
}

fn velocity(world: &World, entity: Entity) -> Vec2 {
    world.get::<Body>(entity).expect("it has a body").velocity
}

fn crate_of(friction: f32) -> Collider {
    Collider::new(Shape::Box(vec2(32.0, 16.0))).friction(friction)
}

#[test]
fn a_fall_is_a_parabola_and_named_forces_add_to_gravity() {
    let mut world = world(&[]);
    let [free, blown] =
        [0.0, 1000.0].map(|x| drop_in(&mut world, Shape::Box(vec2(64.0, 32.0)), [x, 0.0], [30.0, -100.0]));
    assert_eq!(world.mass(blown), Some(2.0));
    world
        .get_mut::<Body>(blown)
        .unwrap()
        .forces_mut()
        .extend([("wind".into(), vec2(40.0, 0.0)), ("lift".into(), vec2(0.0, -2.0 * G))]);
    run(&mut world, 60);
    near2(position(&world, free), [30.0, G / 2.0 - 100.0], 0.005 * G / 2.0);
    near2(velocity(&world, free), [30.0, G - 100.0], 0.01);
    near2(velocity(&world, blown), [50.0, -100.0], 0.01);
    world.get_mut::<Body>(blown).unwrap().forces_mut().remove("wind");
    world.apply_impulse(blown, [0.0, 200.0]).unwrap();
    run(&mut world, 60);
    near2(velocity(&world, blown), [50.0, 0.0], 0.01);
}

#[test]
fn a_box_slides_as_far_as_friction_allows() {
    let mut world = world(&[]);
    block(&mut world, [0.0, 18.0], [2000.0, 20.0]);
    let sled = drop_in(&mut world, crate_of(0.08), [0.0, 0.0], [300.0, 0.0]);
    run(&mut world, 150);
    let way = 300.0 * 300.0 / (2.0 * (0.08_f32 * 0.5).sqrt() * G);
    near(position(&world, sled).x, way, 0.02 * way);
}

#[test]
fn a_box_runs_down_a_slope_by_coulombs_law_or_stays() {
    for angle in [0.3_f32, 0.7] {
        let mut world = world(&[]);
        let slope = Transform::IDENTITY.rotated(angle);
        world.spawn((
            Body::new(BodyKind::Static)
                .with("slope", Collider::new(Shape::Box(vec2(4000.0, 20.0))).at([0.0, 18.0])),
            slope,
        ));
        let sled = world.spawn((Body::default().with("main", crate_of(0.5)), slope));
        run(&mut world, 60);
        near(velocity(&world, sled).length(), (G * (angle.sin() - 0.5 * angle.cos())).max(0.0), 4.0);
    }
}

#[test]
fn a_ball_comes_back_to_the_square_of_its_bounce_times_its_height() {
    for (bounce, height) in [(0.5, 200.0), (0.8, 200.0), (0.8, 333.0), (0.9, 97.0)] {
        let mut world = world(&[]);
        block(&mut world, [0.0, 58.0], [200.0, 100.0]);
        let ball =
            drop_in(&mut world, Collider::new(Shape::Circle(8.0)).bounce(bounce), [0.0, -height], [0.0, 0.0]);
        let path = Vec::from_iter((0..120).map(|_| {
            run(&mut world, 1);
            (velocity(&world, ball).y, -position(&world, ball).y)
        }));
        let top = path
            .iter()
            .skip_while(|(speed, _)| *speed > 0.0)
            .fold(0.0, |top: f32, (_, height)| top.max(*height));
        near(top, bounce * bounce * height, 0.05 * height);
    }
}

#[test]
fn nothing_tunnels_through_a_thin_wall_and_a_bullet_not_through_a_moving_one() {
    for speed in [900.0, 3000.0, 12_000.0] {
        for shape in [Shape::Circle(1.0), Shape::Box(vec2(2.0, 2.0)), Shape::Capsule(vec2(2.0, 4.0))] {
            for kind in [BodyKind::Static, BodyKind::Kinematic] {
                let mut world = world(&[]);
                let wall = Shape::Segment(vec2(0.0, -5000.0), vec2(0.0, 5000.0));
                world.spawn((Body::new(kind).with("wall", wall), Transform::at([333.0, 0.0])));
                let shot = drop_in(&mut world, shape.clone(), [0.0, 0.0], [speed, 0.0]);
                world.get_mut::<Body>(shot).unwrap().bullet = kind == BodyKind::Kinematic;
                run(&mut world, 40);
                assert!(position(&world, shot).x < 333.0, "{shape:?} at {speed} through a {kind:?} wall");
            }
        }
    }
}

#[test]
fn a_contact_starts_continues_and_ends_also_when_one_side_is_destroyed() {
    let mut world = world(&[]);
    let floor = block(&mut world, [0.0, 30.0], [200.0, 20.0]);
    let ball = drop_in(&mut world, Shape::Circle(8.0), [5.0, 0.0], [0.0, 0.0]);
    let mut seen = Vec::new();
    for tick in 0..200 {
        if tick == 190 {
            world.despawn(floor);
        }
        run(&mut world, 1);
        seen.extend(world.contacts_of(ball));
    }
    let (last, rest) = seen.split_last().unwrap();
    assert!(
        seen.len() > 170
            && seen[0].phase == ContactPhase::Start
            && rest[1..].iter().all(|it| it.phase == ContactPhase::Continue)
    );
    assert!(seen.iter().all(|it| (it.other, it.collider(), it.other_collider()) == (floor, "main", "block")));
    for contact in rest {
        near2(contact.normal, [0.0, -1.0], 1e-4);
        near2(contact.point, [5.0, 20.0], 3.0);
    }
    assert!(last.phase == ContactPhase::End && velocity(&world, ball).y > 100.0, "it wakes and falls");
}

#[test]
fn triggers_send_their_event_and_groups_choose_what_meets() {
    let mut world = world(&[]);
    let gate = Collider::new(Shape::Box(vec2(400.0, 30.0))).trigger().event("goal").meets("ball");
    let net = Collider::new(Shape::Box(vec2(400.0, 10.0))).at([0.0, 100.0]).ignores("ghost");
    let goal = world
        .spawn((Body::new(BodyKind::Static).with("gate", gate).with("net", net), Transform::at([0.0, 50.0])));
    let [ball, stone, ghost] = [("ball", 0.0), ("stone", 50.0), ("ghost", 100.0)].map(|(group, x)| {
        drop_in(&mut world, Collider::new(Shape::Circle(5.0)).group(group), [x, 0.0], [0.0, 0.0])
    });
    let mut events = Vec::new();
    for _ in 0..90 {
        run(&mut world, 1);
        events.extend(world.events().iter().map(|event| (event.name.clone(), event.source, event.other)));
    }
    assert_eq!(events, [("goal".into(), Some(goal), Some(ball))]);
    assert_eq!([ball, stone, ghost].map(|it| position(&world, it).y > 150.0), [false, false, true]);
}

#[test]
fn queries_see_a_body_at_once_and_what_was_asked_of_first_still_collides() -> Result<()> {
    let mut world = world(&[]);
    let [near_one, far] = [50.0, 100.0].map(|x| block(&mut world, [x, 0.0], [20.0, 20.0]));
    world.set_field(far, "body.colliders.block.groups", ["far"])?;
    let first = |world: &World, filter: ColliderFilter| {
        world.ray([0.0, 0.0], [200.0, 0.0], &filter).map(|(found, hit)| (found.entity, hit.point.x.round()))
    };
    assert_eq!(first(&world, ColliderFilter::new()), Some((near_one, 40.0)));
    assert_eq!(
        [ColliderFilter::new().except(near_one), ColliderFilter::new().group("far")]
            .map(|it| first(&world, it)),
        [Some((far, 90.0)); 2]
    );
    let (_, hit) =
        world.sweep(&Shape::Circle(5.0).at([0.0, 0.0]), [70.0, 0.0], &ColliderFilter::new()).unwrap();
    near(hit.fraction, 0.5, 1e-3);
    near2(hit.point, [40.0, 0.0], 0.05);
    assert_eq!(
        world.overlapping(&Shape::Box(vec2(40.0, 2.0)).at([75.0, 0.0]), &ColliderFilter::new()).len(),
        2
    );
    world.teleport(near_one, [0.0, 100.0])?;
    world.set_state(far, EntityState::Hidden)?;
    assert_eq!(
        (first(&world, ColliderFilter::new()), world.at_point([3.0, 95.0], &ColliderFilter::new())[0].entity),
        (None, near_one)
    );

    let ball = drop_in(&mut world, Shape::Circle(5.0), [0.0, 85.0], [0.0, 0.0]);
    run(&mut world, 30);
    near(position(&world, ball).y, 85.0, 0.1);
    Ok(())
}

#[test]
fn a_kinematic_body_carries_and_a_paused_one_stands_and_then_goes_on() -> Result<()> {
    let mut world = world(&[]);
    let lift = world.spawn((Body::new(BodyKind::Kinematic)
        .with("top", Shape::Box(vec2(200.0, 10.0)))
        .moving([30.0, -20.0]),));
    let cargo = drop_in(&mut world, crate_of(1.0), [0.0, -13.0], [30.0, -20.0]);
    let stone = drop_in(&mut world, Shape::Circle(3.0), [900.0, 0.0], [10.0, 0.0]);
    world.set_state(stone, EntityState::Paused)?;
    run(&mut world, 120);
    near2(position(&world, lift), [60.0, -40.0], 0.01);
    near2(position(&world, cargo), [60.0, -53.0], 0.3);
    world.set_state(stone, EntityState::Active)?;
    run(&mut world, 6);
    near2(position(&world, stone), [901.0, 4.9], 0.3);
    Ok(())
}

#[test]
fn a_body_passes_a_one_way_platform_from_below_and_lands_on_it() {
    for speed in [420.0, 700.0, 1200.0] {
        let mut world = world(&[]);
        world
            .spawn((Body::new(BodyKind::Static)
                .with("top", Collider::new(Shape::Box(vec2(200.0, 4.0))).one_way()),));
        let thrown = drop_in(&mut world, crate_of(0.5), [0.0, 60.0], [0.0, -speed]);
        run(&mut world, 240);
        near(position(&world, thrown).y, -10.0, 0.2);
    }
}

#[test]
fn a_body_under_a_moved_and_scaled_parent_counts_from_it() -> Result<()> {
    let mut world = world(&[]);
    block(&mut world, [0.0, 210.0], [900.0, 20.0]);
    let parent = world.spawn((Transform::at([100.0, 0.0]).scaled([2.0, 2.0]),));
    let ball = drop_in(&mut world, Shape::Circle(5.0), [10.0, 0.0], [0.0, 0.0]);
    world.set_parent(ball, parent)?;
    run(&mut world, 120);
    near2(world.get::<Transform>(ball).unwrap().position, [10.0, 95.0], 0.1);
    world.get_mut::<Transform>(parent).unwrap().position.x = 0.0;
    run(&mut world, 1);
    near2(position(&world, ball), [20.0, 190.0], 0.2);
    Ok(())
}

#[test]
fn drawing_lies_between_the_last_two_ticks_but_not_after_a_teleport() -> Result<()> {
    let mut world = world(&[]);
    let mover = world.spawn((Body::new(BodyKind::Kinematic).moving([60.0, 0.0]),));
    run(&mut world, 10);
    near(world.interpolated(mover, 0.25).unwrap().position.x, 9.25, 1e-4);
    world.teleport(mover, [500.0, 0.0])?;
    run(&mut world, 1);
    assert!(world.interpolated(mover, 0.0).unwrap().position.x >= 500.0);
    Ok(())
}

#[test]
fn a_body_with_impossible_numbers_is_left_out_until_it_is_mended() {
    let mut world = world(&[]);
    let ball = drop_in(&mut world, Shape::Circle(5.0), [0.0, 0.0], [0.0, 0.0]);
    world.get_mut::<Body>(ball).unwrap().velocity.x = f32::NAN;
    (0..3).for_each(|_| world.tick(TICK));
    assert!(only_fault(&mut world).contains("its body is left out"));
    world.get_mut::<Body>(ball).unwrap().velocity.x = 0.0;
    run(&mut world, 6);
    near(position(&world, ball).y, 4.9, 0.3);
}

#[test]
fn a_heap_of_bodies_falls_the_same_way_twice() {
    let heap = || {
        let mut world = world(&[]);
        block(&mut world, [0.0, 300.0], [2000.0, 20.0]);
        for index in 0..80 {
            let (shape, at) = (
                [Shape::Circle(9.0), Shape::Box(vec2(18.0, 12.0))],
                [world.random() as f32 * 60.0, -22.0 * index as f32],
            );
            drop_in(&mut world, shape[index % 2].clone(), at, [0.0, 200.0]);
        }
        run(&mut world, 150);
        assert!(world.contacts().count() > 60);
        world.to_toml().unwrap()
    };
    assert!(heap() == heap());
}
