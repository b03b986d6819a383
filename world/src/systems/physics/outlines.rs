//! The colliders as lines, for the debug overlay.

use glam::Vec2;
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::shape::{Shape as Solid, TypedShape};
use rapier2d::prelude::Pose;

use super::Simulation;
use crate::shape::solid::{ours, theirs};
use crate::{Shape, World};

fn outline(solid: &dyn Solid, pose: &Pose, area: &Aabb, draw: &mut dyn FnMut(Vec<Vec2>)) {
    let local = area.transform_by(&pose.inverse());
    let corners = match solid.as_typed_shape() {
        TypedShape::Ball(ball) => Shape::Circle(ball.radius).outline(),
        TypedShape::Cuboid(cuboid) => Shape::Box(2.0 * ours(cuboid.half_extents)).outline(),
        TypedShape::Capsule(capsule) => {
            Shape::Capsule(2.0 * (ours(capsule.segment.b).abs() + capsule.radius)).outline()
        }
        TypedShape::Segment(segment) => vec![ours(segment.a), ours(segment.b)],
        TypedShape::Triangle(triangle) => triangle.vertices().map(ours).into(),
        TypedShape::ConvexPolygon(polygon) => polygon.points().iter().copied().map(ours).collect(),
        TypedShape::Polyline(line) => {
            return line
                .bvh()
                .intersect_aabb(&local)
                .for_each(|index| outline(&line.segment(index), pose, area, draw));
        }
        TypedShape::Compound(all) => {
            let near = all.bvh().intersect_aabb(&local).map(|index| &all.shapes()[index as usize]);
            return near.for_each(|(own, part)| outline(&**part, &(*pose * *own), area, draw));
        }
        _ => Vec::new(),
    };
    let closing = corners.first().filter(|_| corners.len() > 2);
    draw(corners.iter().chain(closing).map(|&corner| ours(*pose * theirs(corner))).collect());
}

/// Gives each line with a colour for its kind.
pub(crate) fn outline_colliders(
    world: &World,
    [from, to]: [Vec2; 2],
    fraction: f32,
    mut draw: impl FnMut(Vec<Vec2>, u32),
) {
    let (engine, area) = (&world.systems.get::<Simulation>().engine, Aabb::new(theirs(from), theirs(to)));
    for (handle, collider) in engine.query_pipeline().intersect_aabb_conservative(area) {
        let Some((tag, body)) =
            world.systems.get::<Simulation>().tag(handle).zip(collider.parent().map(|it| &engine.bodies[it]))
        else {
            continue;
        };
        let color = match () {
            () if collider.is_sensor() => 0xffe040,
            () if body.is_fixed() => 0x40e060,
            () if body.is_kinematic() => 0x40b0ff,
            () if body.is_sleeping() => 0xa0a0a0,
            () => 0xff9030,
        };
        let lag = world.interpolated(tag.entity, fraction).zip(world.global(tag.entity));
        let lag = Pose::from_translation(theirs(
            lag.map_or(Vec2::ZERO, |(drawn, now)| drawn.position - now.position),
        ));
        outline(collider.shape(), &(lag * *collider.position()), &area, &mut |points| draw(points, color));
    }
}
