use patchlight_world::Shape;
use patchlight_world::glam::{Vec2, vec2};

use crate::rig::*;

fn all() -> [Shape; 7] {
    let ell = [(-9, -9), (9, -9), (9, 1), (1, 1), (1, 9), (-9, 9)].map(|(x, y)| vec2(x as f32, y as f32));
    [
        Shape::Point,
        Shape::Segment(vec2(-8.0, -3.0), vec2(8.0, 3.0)),
        Shape::Circle(7.0),
        Shape::Box(vec2(16.0, 10.0)),
        Shape::Capsule(vec2(8.0, 20.0)),
        Shape::Polygon(vec![vec2(-8.0, 6.0), vec2(9.0, 5.0), vec2(0.0, -9.0)]),
        Shape::Polygon(ell.into()),
    ]
}

#[test]
fn overlaps_have_the_normal_depth_and_contacts_of_geometry() {
    let circles = Shape::Circle(3.0).at([3.0, 4.0]).overlap(&Shape::Circle(4.0).at([0.0, 0.0])).unwrap();
    near(circles.depth, 2.0, 1e-5);
    near2(circles.normal, [0.6, 0.8], 1e-5);
    near2(circles.contacts[0], [1.8, 2.4], 1e-5);

    let floor = Shape::Box(vec2(100.0, 20.0)).at([0.0, 10.0]);
    let mut resting = Shape::Box(vec2(10.0, 10.0)).at([20.0, -4.0]).overlap(&floor).unwrap();
    resting.contacts.sort_by(|a, b| a.x.total_cmp(&b.x));
    assert_eq!(
        (resting.depth, resting.normal, resting.contacts),
        (1.0, Vec2::NEG_Y, vec![vec2(15.0, 0.5), vec2(25.0, 0.5)])
    );
    let tilted = Shape::Box(vec2(10.0, 10.0)).at([0.0, -5.0]).rotated(45_f32.to_radians());
    near(tilted.overlap(&floor).unwrap().depth, 50_f32.sqrt() - 5.0, 1e-4);
    near(Shape::Point.at([0.0, 3.0]).overlap(&floor).unwrap().depth, 3.0, 1e-5);
    assert_eq!(Shape::Circle(3.0).at([0.0, -3.1]).overlap(&floor), None);
}

#[test]
fn moving_by_the_depth_along_the_normal_parts_any_two_convex_shapes() {
    let (mut random, mut met) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let mut place = || {
            all()[random.usize(..6)].at(vec2(random.f32(), random.f32()) * 20.0).rotated(random.f32() * 7.0)
        };
        let (one, other) = (place(), place());
        let Some(overlap) = one.overlap(&other) else { continue };
        met += 1;
        let moved = |by: f32| one.at(one.position() + overlap.normal * by).overlap(&other);
        assert_eq!(moved(overlap.depth + 0.05), None, "{one:?} {other:?} {overlap:?}");
        assert!(
            overlap.depth < 0.1 || moved(overlap.depth - 0.05).is_some(),
            "{one:?} {other:?} {overlap:?}"
        );
    }
    assert!(met > 500);
}

#[test]
fn a_sweep_ends_where_small_steps_first_overlap() {
    for mover in all() {
        for other in &all()[2..] {
            let (start, motion, other) =
                (vec2(-40.0, -9.0), vec2(80.0, 20.0), other.at([0.0, 0.0]).rotated(0.4));
            let first = (0..=1000)
                .map(|step| step as f32 / 1000.0)
                .find(|share| mover.at(start + motion * *share).overlap(&other).is_some());
            let hit = mover.at(start).sweep(motion, &other).unwrap();
            near(hit.fraction, first.unwrap(), 0.002);
            assert!(hit.normal.dot(motion) < 0.0 && hit.normal.is_normalized(), "{hit:?}");
            assert_eq!(mover.at(start).sweep(-motion, &other), None);
        }
    }
}

#[test]
fn a_ray_meets_a_circle_by_pythagoras_and_passes_through_a_polygons_notch() {
    let hit = Shape::Circle(5.0).at([10.0, 0.0]).ray([0.0, 3.0], [12.0, 3.0]).unwrap();
    near(hit.fraction, 0.5, 1e-5);
    near2(hit.normal, [-0.8, 0.6], 1e-5);
    let ell = all()[6].at([0.0, 0.0]);
    near2(ell.ray([5.0, 20.0], [5.0, -20.0]).unwrap().point, [5.0, 1.0], 1e-3);
    assert!(ell.contains([-5.0, 5.0]) && !ell.contains([5.0, 5.0]));
}

#[test]
fn a_wrong_shape_says_why_and_meets_nothing() {
    let bow = Shape::Polygon(vec![vec2(0.0, 0.0), vec2(9.0, 9.0), vec2(9.0, 0.0), vec2(0.0, 5.0)]);
    let flat = Shape::Polygon(vec![Vec2::ZERO, Vec2::X, 2.0 * Vec2::X]);
    let all = Shape::Circle(50.0).at([0.0, 0.0]);
    for wrong in [
        Shape::Circle(-1.0),
        Shape::Box(Vec2::NAN),
        Shape::Segment(Vec2::X, Vec2::X),
        Shape::Polygon(vec![]),
        bow,
        flat,
    ] {
        assert!(wrong.check().is_err() && wrong.at([0.0, 0.0]).overlap(&all).is_none(), "{wrong:?}");
    }
    assert_eq!(all.at(Vec2::NAN).overlap(&all), None);
}

#[test]
fn all_that_is_inside_a_concave_polygon_overlaps_it() {
    let corners = [(-20.0, -20.0), (0.0, -20.0), (0.0, 0.0), (20.0, 0.0), (20.0, 20.0), (-20.0, 20.0)];
    let bend = Shape::Polygon(corners.map(Vec2::from).into()).at([0.0, 0.0]);
    let points = (-19..20).flat_map(|x| (-19..20).map(move |y| vec2(x as f32, y as f32)));
    for point in points.filter(|&point| bend.contains(point)) {
        assert!(Shape::Box(vec2(4.0, 4.0)).at(point).overlap(&bend).is_some(), "{point}");
    }
}

#[test]
fn a_ball_leaves_a_face_along_its_normal() {
    let (ball, paddle) = (Shape::Circle(5.0).at([5.0, 20.0]), Shape::Box(vec2(10.0, 60.0)).at([0.0, 0.0]));
    assert_eq!(ball.overlap(&paddle).map(|it| (it.normal, it.depth)), Some((Vec2::X, 5.0)));
    assert_eq!(paddle.overlap(&ball).map(|it| it.normal), Some(-Vec2::X));

    let walls = [-100.0, 100.0].map(|y| Shape::Box(vec2(9000.0, 10.0)).at([0.0, y]));
    let (mut place, mut velocity) = (vec2(-1500.0, 0.0), vec2(20.0, 300.0));
    for wall in walls.iter().rev().cycle().take(250) {
        let hits = Vec::from_iter(walls.iter().filter_map(|wall| ball.at(place).sweep(velocity, wall)));
        assert_eq!(hits, Vec::from_iter(ball.at(place).sweep(velocity, wall)));
        (place, velocity) = (place + velocity * hits[0].fraction, velocity.reflect(hits[0].normal));
    }
    assert!(velocity.abs_diff_eq(vec2(20.0, 300.0), 0.01), "{velocity}");
}
