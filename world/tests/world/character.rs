use patchlight_world::glam::{Vec2, vec2};
use patchlight_world::*;

use crate::rig::*;

pub fn hero(world: &mut World, shape: Shape, at: [f32; 2]) -> Entity {
    world.spawn((Body::default().with("main", shape), Character::default(), Transform::at(at)))
}

/// Both are 20 high.
pub fn shapes() -> [Shape; 2] {
    [Shape::Box(vec2(12.0, 20.0)), Shape::Capsule(vec2(12.0, 20.0))]
}

pub fn own(world: &mut World, hero: Entity) -> &mut Character {
    world.get_mut(hero).expect("it is a character")
}

/// Says in how many of the ticks it was on a floor.
pub fn walk(world: &mut World, hero: Entity, speed: f32, ticks: usize) -> usize {
    let step = |_: &usize| {
        own(world, hero).velocity.x = speed;
        run(world, 1);
        own(world, hero).on_floor
    };
    (0..ticks).filter(step).count()
}

fn hill(world: &mut World, corners: &[[f32; 2]]) {
    world.spawn((Body::new(BodyKind::Static)
        .with("hill", Shape::Polygon(corners.iter().map(|&it| it.into()).collect())),));
}

#[test]
fn a_jump_reaches_the_height_of_the_formula_and_a_ceiling_ends_it() {
    let mut world = world(&[]);
    let floor = block(&mut world, [0.0, 20.0], [900.0, 20.0]);
    let hero = hero(&mut world, shapes()[0].clone(), [0.0, -30.0]);
    walk(&mut world, hero, 0.0, 30);
    let rest = position(&world, hero);
    assert_eq!(
        (walk(&mut world, hero, 0.0, 30), position(&world, hero), own(&mut world, hero).floor.get()),
        (30, rest, Some(floor))
    );
    let top = |world: &mut World| {
        own(world, hero).velocity.y = -392.0;
        (0..60).fold(0.0, |top: f32, _| {
            run(world, 1);
            top.max(rest.y - position(world, hero).y)
        })
    };
    near(top(&mut world), 392.0 * 392.0 / (2.0 * 980.0), 0.01);
    block(&mut world, [0.0, -50.0], [50.0, 20.0]);
    near(top(&mut world), 30.0, 0.3);
}

#[test]
fn it_keeps_its_pace_and_its_footing_over_a_hill_and_stands_still_on_it() {
    for shape in shapes() {
        let mut world = world(&[]);
        block(&mut world, [0.0, 20.0], [2000.0, 20.0]);
        hill(&mut world, &[[50.0, 10.0], [150.0, -90.0], [200.0, -90.0], [400.0, 10.0]]);
        let hero = hero(&mut world, shape, [0.0, 0.0]);
        walk(&mut world, hero, 0.0, 2);
        assert_eq!(walk(&mut world, hero, 200.0, 30), 30);
        let halfway = position(&world, hero);
        near2(own(&mut world, hero).floor_normal, [-0.707, -0.707], 0.01);
        walk(&mut world, hero, 0.0, 60);
        near2(position(&world, hero), halfway.into(), 0.01);
        assert_eq!(walk(&mut world, hero, 200.0, 120), 120);
        near2(position(&world, hero), [500.0, -0.1], 0.3);
    }
}

#[test]
fn a_steep_slope_is_a_wall_that_it_slides_down_and_a_low_ledge_is_none() {
    for shape in shapes() {
        let mut world = world(&[]);
        block(&mut world, [0.0, 20.0], [2000.0, 20.0]);
        block(&mut world, [-100.0, 10.0], [100.0, 3.0]);
        hill(&mut world, &[[50.0, 10.0], [100.0, -90.0], [100.0, 10.0]]);
        let hero = hero(&mut world, shape, [80.0, -90.0]);
        walk(&mut world, hero, 0.0, 90);
        assert_eq!(walk(&mut world, hero, 100.0, 60), 60);
        assert!(
            own(&mut world, hero).on_wall
                && position(&world, hero).y > -0.5
                && position(&world, hero).x < 50.0
        );
        walk(&mut world, hero, -100.0, 90);
        assert!(position(&world, hero).x < -90.0);
        near(position(&world, hero).y, -1.6, 0.05);
    }
}

#[test]
fn it_jumps_up_through_a_one_way_platform_stands_there_and_drops_through() {
    for shape in shapes() {
        let mut world = world(&[]);
        block(&mut world, [0.0, 20.0], [900.0, 20.0]);
        world.spawn((
            Body::new(BodyKind::Static).with("top", Collider::new(Shape::Box(vec2(80.0, 6.0))).one_way()),
            Transform::at([0.0, -27.0]),
        ));
        let hero = hero(&mut world, shape, [0.0, 0.0]);
        for (jump, height) in [(250.0, -0.1), (330.0, -40.1)] {
            own(&mut world, hero).velocity.y = -jump;
            walk(&mut world, hero, 0.0, 60);
            near(position(&world, hero).y, height, 0.05);
        }
        own(&mut world, hero).drop_through = true;
        walk(&mut world, hero, 0.0, 60);
        near(position(&world, hero).y, -0.1, 0.05);
    }
}

#[test]
fn a_platform_carries_it_in_every_direction() {
    for (way, is_one_way) in
        [([60.0, 0.0], false), ([0.0, -90.0], true), ([-30.0, 120.0], false), ([40.0, -60.0], false)]
    {
        let (mut world, mut top) = (world(&[]), Collider::new(Shape::Box(vec2(60.0, 8.0))));
        top.one_way = is_one_way;
        let lift = world.spawn((Body::new(BodyKind::Kinematic).with("top", top), Transform::at([0.0, 14.0])));
        let hero = hero(&mut world, shapes()[0].clone(), [0.0, -1.0]);
        walk(&mut world, hero, 0.0, 10);
        world.get_mut::<Body>(lift).unwrap().velocity = way.into();
        assert_eq!(walk(&mut world, hero, 0.0, 60), 60);
        world.get_mut::<Body>(lift).unwrap().velocity = Vec2::ZERO;
        walk(&mut world, hero, 0.0, 30);
        near2(position(&world, hero), way, 0.2);
    }
}

#[test]
fn it_pushes_a_light_box_and_not_a_heavy_one_and_trips_triggers() {
    for (mass, moves) in [(1.0, true), (50.0, false)] {
        let (mut world, mut body) = (world(&[]), Body::default().with("main", Shape::Box(vec2(20.0, 20.0))));
        block(&mut world, [0.0, 20.0], [900.0, 20.0]);
        body.mass = Some(mass);
        let load = world.spawn((body, Transform::at([30.0, 0.0])));
        let zone = world.spawn((
            Body::new(BodyKind::Static).with("zone", Collider::default().trigger()),
            Transform::at([15.0, 0.0]),
        ));
        let hero = hero(&mut world, shapes()[0].clone(), [-10.0, 0.0]);
        walk(&mut world, hero, 60.0, 24);
        assert!(world.contacts_of(hero).any(|contact| contact.other == zone && contact.is_trigger()));
        walk(&mut world, hero, 60.0, 120);
        near(position(&world, load).x, if moves { 140.0 } else { 30.0 }, if moves { 12.0 } else { 1.0 });
    }
}

#[test]
fn with_no_gravity_it_slides_along_walls_and_no_speed_takes_it_through() {
    let mut world = world(&[]);
    world.singleton_mut::<Physics>().gravity = Vec2::ZERO;
    block(&mut world, [50.0, 0.0], [1.0, 9000.0]);
    let hero = hero(&mut world, Shape::Circle(5.0), [0.0, 0.0]);
    own(&mut world, hero).velocity = vec2(60_000.0, 600.0);
    run(&mut world, 2);
    near2(position(&world, hero), [44.4, 20.0], 0.2);
}

#[test]
fn stepping_it_alone_from_an_old_state_gives_what_the_ticks_gave() -> Result<()> {
    let mut world = world(&[]);
    block(&mut world, [0.0, 20.0], [2000.0, 20.0]);
    hill(&mut world, &[[50.0, 10.0], [150.0, -40.0], [150.0, 10.0]]);
    let hero = hero(&mut world, shapes()[1].clone(), [0.0, 0.0]);
    let steer = |world: &mut World, tick: usize| {
        let character = own(world, hero);
        character.velocity =
            vec2(150.0, if tick % 40 == 30 && character.on_floor { -200.0 } else { character.velocity.y });
    };
    let state =
        |world: &World| (*world.get::<Transform>(hero).unwrap(), *world.get::<Character>(hero).unwrap());
    let states = Vec::from_iter((0..100).map(|tick| {
        steer(&mut world, tick);
        run(&mut world, 1);
        state(&world)
    }));
    let stone = world.spawn((Body::default().with("main", Shape::Circle(2.0)), Transform::at([0.0, -900.0])));
    world.insert(hero, states[19].0)?;
    world.insert(hero, states[19].1)?;
    for (tick, wanted) in states.iter().enumerate().skip(20) {
        steer(&mut world, tick);
        world.step_character(hero, TICK)?;
        assert_eq!(state(&world), *wanted, "at tick {tick}");
    }
    assert_eq!(position(&world, stone), vec2(0.0, -900.0));
    Ok(())
}
